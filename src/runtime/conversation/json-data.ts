import type { z } from 'zod';
import { compiled } from '../../../schemas/compiled.js';

type Data = Record<string, unknown>;

export const isObject = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A deep copy of JSON data, without the fields that JSON would leave out. Several times as quick as `structuredClone`. */
export function copyOf<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  const copy = { ...value };
  for (const key in copy) {
    const field = copy[key];
    if (field === undefined) delete copy[key];
    else if (typeof field === 'object') copy[key] = copyOf(field);
  }
  return copy;
}

/** Whether two pieces of JSON data are equal, in any order of keys. `isDeepStrictEqual` is ten times as slow. */
export function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one)) {
    if (!Array.isArray(other) || one.length !== other.length) return false;
    for (let index = 0; index < one.length; index += 1) if (!isSame(one[index], other[index])) return false;
    return true;
  }
  if (!isObject(one) || !isObject(other)) return false;
  let unmatched = 0;
  for (const key in one) {
    const value = one[key];
    if (!isSame(value, other[key])) return false;
    if (value !== undefined) unmatched += 1;
  }
  for (const _ in other) unmatched -= 1;
  return unmatched === 0;
}

/**
 * Gives what `schema` makes of a copy of `value`, but parses only the parts that differ from `before`,
 * which has passed the same schema. All other parts are `before`'s own, so `===` tells what has changed.
 */
export function parseChanged(schema: z.ZodType, value: unknown, before: unknown): unknown {
  if (value === before) return before;
  // A refinement has to see the whole.
  if (typeof value === 'object' && !schema.def.checks?.length) {
    if (Array.isArray(value) && Array.isArray(before) && schema.def.type === 'array')
      return parseItems((schema as z.ZodArray<z.ZodType>).element, value, before);
    if (
      isObject(value) &&
      isObject(before) &&
      schema.def.type === 'object' &&
      !('catchall' in schema.def && schema.def.catchall)
    )
      return parseFields((schema as z.ZodObject).shape, value, before);
  }
  return isSame(value, before) ? before : schema.parse(copyOf(value));
}

function parseItems(schema: z.ZodType, list: unknown[], before: unknown[]): unknown[] {
  let items = list.length === before.length ? before : before.slice(0, list.length);
  for (let index = 0; index < list.length; index += 1) {
    if (index < before.length && isSame(list[index], before[index])) continue;
    if (items === before) items = [...before];
    items[index] = compiled(schema).parse(copyOf(list[index]));
  }
  return items;
}

function parseFields(shape: Record<string, z.ZodType>, object: Data, before: Data): Data {
  const fields: Data = {};
  let isChanged = false;
  for (const [key, schema] of Object.entries(shape)) {
    const field = parseChanged(schema, object[key], before[key]);
    if (field !== undefined) fields[key] = field;
    isChanged ||= field !== before[key];
  }
  return isChanged ? fields : before;
}
