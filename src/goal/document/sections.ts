import { type Dimension, dimensionSchema } from '../../../schemas/goal-jobs.js';

const NAMES: Record<Dimension, RegExp> = {
  functionality: /^function(?:ality|al)?\b/i,
  ppa: /^(?:ppa|power, performance)\b/i,
  scope: /^scope\b/i,
  verification: /^verification\b/i,
};

/** The dimension that a heading names, past numbering such as "2." or "Dimension 2:". */
export function dimensionNamed(heading: string): Dimension | undefined {
  const name = heading.replace(/^\P{L}*(?:dimension\P{L}+)?/iu, '');
  return dimensionSchema.options.find((dimension) => NAMES[dimension].test(name));
}
