import { z } from 'zod';

/** Also takes a number that was saved as a string. */
export function wholeNumber(least: number): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
    z.int(`expected a whole number, ${least} or more`).min(least, `expected ${least} or more`),
  );
}
