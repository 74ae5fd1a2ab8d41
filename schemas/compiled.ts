import { z } from 'zod';

const made = new WeakMap<z.ZodType, z.ZodType>();

/** The same schema, several times as quick. Compiling takes time and memory, so it is for what every turn parses. */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  if (!made.has(schema)) made.set(schema, z.compile(schema));
  return made.get(schema) as Schema;
}
