// The helper process and its threads inherit no loader. Only a run from the sources uses this file.
import { register } from 'tsx/esm/api';

register();
