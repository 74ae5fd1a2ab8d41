/** Answers to an open question that don't name it. */
import type { Remark } from '../../../../schemas/interview.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import { isOlderThan } from '../../../interview/record.js';
import { statementsIn } from '../../../specification/statements.js';
import { stemsOf } from '../../../text/words.js';

const MIN_SHARED = 2;
const MIN_SHARE_OF_QUESTION = 1 / 3;
/** A word is rare in up to this many statements, the question among them. */
const RARE = 4;

/** The open question that a one-line message may answer, because it repeats that question's rarer words. */
export function openQuestionLike({ spec }: SpecData, remark: Remark): Statement | undefined {
  const open = statementsIn(spec, 'question').filter(
    (question) => !question.fields?.awaits && isOlderThan(question, remark),
  );
  if (spec.kind || open.length === 0 || piecesOf(remark.text).length !== 1) return undefined;
  const said = stemsOf(remark.text);
  const alike = open
    .map((question) => {
      const asked = [...stemsOf(question.text)];
      return { question, asked, shared: asked.filter((word) => said.has(word)) };
    })
    .filter(
      ({ asked, shared }) => shared.length >= Math.max(MIN_SHARED, asked.length * MIN_SHARE_OF_QUESTION),
    )
    .toSorted((a, b) => b.shared.length - a.shared.length);
  if (alike.length === 0) return undefined;
  const lines = spec.statements.map(({ text }) => stemsOf(text));
  const isRare = (word: string): boolean => lines.filter((words) => words.has(word)).length <= RARE;
  return alike.find(({ shared }) => shared.some(isRare))?.question;
}
