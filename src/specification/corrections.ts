/** Someone's slip, which the bot's wording has spread to a colleague's line, is theirs to correct there too. */
import type { Spec } from '../../schemas/spec.js';
import { isQuoted } from '../text/quotation.js';
import { wordsGone } from '../text/removal.js';
import { isAuthor, type Occasion, type Operation } from './operation.js';
import { sourcesOf, statementById, wordsOf } from './statements.js';

/** The words that the speaker takes out of statements of their own. */
export function correctedBy(spec: Spec, operations: Operation[], { speaker }: Occasion): string[] {
  return operations.flatMap((operation) => {
    if (operation.op !== 'reword' || !speaker) return [];
    const target = statementById(spec, operation.id);
    return target && isAuthor(spec, target, speaker) ? wordsGone(wordsOf(target), wordsOf(operation)) : [];
  });
}

/** Whether it takes out only `corrected` words, which the statement's authors neither typed nor chose as an option. */
export function carriesCorrection(
  spec: Spec,
  operation: Operation,
  { messages }: Occasion,
  corrected: string[],
): boolean {
  const target = operation.op === 'reword' && corrected.length > 0 && statementById(spec, operation.id);
  if (!target) return false;
  const theirs = sourcesOf(spec, target).flatMap(({ id, asked = '' }) => [
    ...messages.flatMap(({ source, text }) => (source.id === id ? text : [])),
    ...target.evidence.flatMap(({ source, kind, text }) =>
      source === id && (kind === 'quote' || !isQuoted(text, asked)) ? text : [],
    ),
  ]);
  const gone = wordsGone(wordsOf(target), wordsOf(operation));
  return (
    gone.length > 0 &&
    gone.every((word) => corrected.includes(word) && !theirs.some((text) => isQuoted(word, text)))
  );
}
