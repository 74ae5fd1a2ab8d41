import { z } from 'zod';

const MAX_TARGETS = 1000;

/** Models write these files, so a field of prose may hold a list or an object. Nothing in it is dropped. */
function flatten(value: unknown): string {
  if (typeof value === 'string') return value.replace(/\r\n?/g, '\n').trim();
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'object' || value === null) return '';
  if (Array.isArray(value)) return value.map(flatten).filter(Boolean).join('; ');
  const fields = Object.entries(value).map(([key, inner]) => [key, flatten(inner)]);
  return fields.flatMap(([key, text]) => (text ? [`${key}: ${text}`] : [])).join(', ');
}

const prose = z.unknown().optional().transform(flatten);

/** An enum value in any case, with stray spaces. A blank one is as good as none. */
function choice<const Values extends readonly [string, ...string[]]>(values: Values) {
  const canonical = (value: unknown) => {
    if (typeof value !== 'string') return value;
    const word = value.trim().toLowerCase();
    return word === '' ? null : (values.find((known) => known.toLowerCase() === word) ?? value);
  };
  return z.preprocess(canonical, z.enum(values).nullish()).optional();
}

/** A number may be written as a string, with a decimal point or a decimal comma. */
export function numberFrom(value: unknown): unknown {
  if (typeof value !== 'string' || value.length > 40) return value;
  const text = value.trim();
  return /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : value;
}

function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => `expected ${what}, found ${JSON.stringify(input)?.slice(0, 40) ?? 'nothing'}`,
  };
}

const oneOrMany = z
  .unknown()
  .optional()
  .transform((value): unknown[] => (Array.isArray(value) ? value : value ? [value] : []));

const subBrandSchema = z
  .object({ name: prose, hint: prose, github_org: prose, docs_portal: prose })
  .transform(({ name, ...hints }) => ({ name, hint: Object.values(hints).filter(Boolean).join(', ') }));

/** What every `discovery.json` has, whatever its verdict. */
export const discoverySchema = z.object({
  schema_version: z.preprocess(numberFrom, z.literal([1, 2, 3], expecting('1, 2 or 3')).nullish()).optional(),
  verdict: choice(['BUILD', 'SKIP', 'AMBIGUOUS']),
  mode: choice(['consume', 'produce']),
  company: z.union([z.object({ name: prose }).transform(({ name }) => name), prose]).optional(),
  company_slug: prose,
  skip_reason: prose,
  search_attempted: oneOrMany.transform((items) =>
    items.map((item) => (item === true ? 'A search was made. The file gives no details.' : flatten(item))),
  ),
  sub_brands_detected: oneOrMany.transform((items) =>
    items.map((item) => {
      const brand = subBrandSchema.safeParse(item).data;
      return brand?.name ? brand : { name: flatten(item), hint: '' };
    }),
  ),
  guidance: prose,
});
export type Discovery = z.infer<typeof discoverySchema>;

export const targetIdSchema = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().trim().min(1, 'expected an id, found a blank'),
);

const fraction = expecting('a number from 0 to 1');

const skillTargetSchema = z.object({
  id: targetIdSchema,
  confidence: z.preprocess(numberFrom, z.number(fraction).min(0, fraction).max(1, fraction)),
  title: prose,
  kind: prose,
  rationale: prose,
  differentiation_hypothesis: prose,
  existing_competition: prose,
  internal_usage_surface: prose,
  iu_level: prose,
  internal_usage_level: prose,
  pop_level: prose,
  target_population: z.object({ size_class: prose }).optional().catch(undefined),
  size_class: prose,
  ts_level: prose,
  task_shape: prose,
});
export type SkillTarget = z.infer<typeof skillTargetSchema>;

const usageSchema = z.object({ surface: prose, level: prose });

/** What a `BUILD` file has besides. */
export const buildSchema = z.object({
  // The length is checked first, so that a huge list is refused before its items are read.
  skill_targets: z
    .array(z.unknown())
    .max(MAX_TARGETS, `has more than the limit of ${MAX_TARGETS.toLocaleString('en')} targets`)
    .pipe(z.array(skillTargetSchema)),
  internal_usage: oneOrMany.transform((items) =>
    items.flatMap((item) => usageSchema.safeParse(item).data ?? []),
  ),
});
