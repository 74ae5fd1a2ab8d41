// A worker thread doesn't inherit its parent's loader. Only a run from the sources uses this file.
import { register } from 'tsx/esm/api';

register();
