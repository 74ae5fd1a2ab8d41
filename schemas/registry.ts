import { z } from 'zod';

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'expected one line with no control characters');
const text = z
  .string()
  .nullish()
  .transform((value) => value?.trim() ?? '');
const list = z
  .union([z.array(z.string()), z.string().transform((value) => [value])])
  .nullish()
  .transform((value) => value ?? []);

/** One installed agent. Only `slug` and `name` are required; `name` is what gets spawned. */
export const agentSchema = z.object({
  slug: label,
  name: label,
  category: text,
  description: text,
  whenToUse: text,
  capabilities: list,
  tags: list,
  taskTypes: list,
  deprecated: z
    .boolean()
    .nullish()
    .transform((value) => value ?? false),
});
export type Agent = z.output<typeof agentSchema>;

/** `.monomind/registry.json`. */
export const registrySchema = z.object({ agents: z.array(agentSchema) });

const looseText = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join(' '))])
  .transform((value) => value.trim())
  .catch('');
const looseList = list.catch([]);

/** An agent file's front matter, with every scalar read as text. A field of another shape counts as missing. */
export const frontMatterSchema = z.object({
  slug: looseText,
  name: looseText,
  category: looseText,
  description: looseText,
  when_to_use: looseText,
  capabilities: looseList,
  capability: z.object({ expertise: looseList }).catch({ expertise: [] }),
  tags: looseList,
  task_types: looseList,
  deprecated: looseText.transform((value) => /^(?:true|yes|on)$/i.test(value)),
});
