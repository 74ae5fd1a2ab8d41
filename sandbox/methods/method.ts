import { z } from 'zod';
import type { Json } from '../model.js';
import { parseOrRefuse } from '../refused.js';
import type { World } from '../world.js';

export interface Method {
  scope: string | undefined;
  run(world: World, args: Json): Json;
}

export const idArg: z.ZodString = z.string().min(1);
export const tsArg: z.ZodString = z.string().regex(/^\d+\.\d{6}$/, 'must be a ts, as a string');
/** A form sends every value as text. */
export const flagArg: z.ZodType<boolean | undefined> = z
  .union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)])
  .optional();

export function method<Shape extends z.ZodRawShape>(
  scope: string | undefined,
  shape: Shape,
  run: (world: World, args: z.infer<z.ZodObject<Shape>>, raw: Json) => Json,
): Method {
  const schema = z.object(shape);
  return { scope, run: (world, args) => run(world, parseOrRefuse(schema, args, 'invalid_arguments'), args) };
}
