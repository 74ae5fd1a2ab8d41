import type { z } from 'zod';
import { parseJson, parseWith, readTextFile } from '../src/adapters/files/read.js';

/** The lines that aren't blank. A bad one is refused by its number. */
export async function readJsonLines<Schema extends z.ZodType>(
  schema: Schema,
  path: string,
): Promise<z.output<Schema>[]> {
  return (await readTextFile(path)).split('\n').flatMap((line, index) => {
    const name = `Line ${index + 1} of ${path}`;
    return line.trim() ? [parseWith(schema, parseJson(line, name), name)] : [];
  });
}
