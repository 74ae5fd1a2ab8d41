import type { Remark } from '../../../schemas/interview.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import type { Finding } from '../../specification/gate.js';
import { excerpt } from '../../text/phrases.js';
import { misfiledIn, misfiledWarning } from './hearing/misfiled.js';
import { doubtfulMetric } from './sorted-metric.js';
import { unfiledIn } from './unused.js';

export const unfiledWarning = ({ by, text }: Remark): string =>
  `No document has ${by.name}'s “${excerpt(text, 80)}”.`;

/** What nobody took up: a figure that may be no target, a line that may be misfiled, or a message that may hold a requirement. */
export function looseEnds(data: SpecData): Finding[] {
  const metric = doubtfulMetric(data);
  const untargeted = (metric ? [metric] : []).map(({ id, text }): Finding => ({
    code: 'no_metric',
    message: `“${excerpt(text, 80)}” may be today's figure, and no other metric has a target.`,
    ids: [id],
  }));
  const misfiled = misfiledIn(data).map((doubt): Finding => ({
    code: 'misfiled',
    message: misfiledWarning(doubt),
    ids: [doubt.id],
  }));
  const unused = unfiledIn(data).map((remark): Finding => ({
    code: 'unused',
    message: unfiledWarning(remark),
    ids: [],
  }));
  return [...untargeted, ...misfiled, ...unused];
}
