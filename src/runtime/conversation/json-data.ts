import { z } from 'zod';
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
  const isPlain = !schema._zod.def.checks?.length;
  if (isPlain && schema instanceof z.ZodArray && Array.isArray(value) && Array.isArray(before)) {
    const element = schema.element as z.ZodType;
    const items = Array.from(value, (item, index) =>
      item !== undefined && isSame(item, before[index])
        ? before[index]
        : compiled(element).parse(copyOf(item)),
    );
    return items.length === before.length && items.every((item, index) => item === before[index])
      ? before
      : items;
  }
  if (
    isPlain &&
    schema instanceof z.ZodObject &&
    !schema.def.catchall &&
    isObject(value) &&
    isObject(before)
  ) {
    const fields: Data = {};
    let isChanged = false;
    for (const key in schema.shape) {
      const field = parseChanged(schema.shape[key], value[key], before[key]);
      if (field !== undefined) fields[key] = field;
      isChanged ||= field !== before[key];
    }
    return isChanged ? fields : before;
  }
  return isSame(value, before) ? before : schema.parse(copyOf(value));
}
