import type { Question } from '../../../schemas/interview.js';
import type { Section } from '../../../schemas/spec.js';
import type { Operation } from '../../specification/operation.js';
import { classify } from './classifier.js';

/** Their headings don't say what was asked, and their questions quote nobody. */
const OPEN_ENDED: Section[] = ['integration', 'quality', 'failure', 'edge_case'];
const LIKELY = 0.5;

/** It opens with a yes or points at something, as "yes, keep those" does, or is one word for what should happen. */
function leans(text: string, section: Section): boolean {
  if (section === 'failure' && !text.includes(' ')) return true;
  const { agree, refer } = classify(text.split(/[,.;:!\n]/, 1).join(''));
  return agree + refer >= LIKELY;
}

/** Keeps a stock question beside the first line of its answer, if that says little without it. */
export function withQuestion(operations: Operation[], { text, kind, byModel }: Question): Operation[] {
  const first = operations.find((each) => each.op === 'add');
  const isLeaning =
    first &&
    kind === 'plain' &&
    !byModel &&
    OPEN_ENDED.includes(first.section) &&
    leans(first.text, first.section);
  return operations.map((each) =>
    isLeaning && each === first ? { ...first, fields: { ...first.fields, asked: text } } : each,
  );
}
