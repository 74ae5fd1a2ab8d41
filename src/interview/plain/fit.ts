import type { Question } from '../../../schemas/interview.js';
import { isNumericTarget } from '../../specification/check-documents/target.js';
import { bulkIn } from '../../text/bulk.js';
import { openingOf } from '../../text/overflow.js';
import { isQuoted } from '../../text/quotation.js';
import { TOPICS } from '../topics.js';
import { readForm } from './forms.js';
import { chosenOptions } from './options.js';
import { piecesOf } from './pieces.js';

const MAX_WORDS_IN_A_NAME = 7;
/** As in "minimal for now, we have two weeks", but not "standard shipping is out of scope". */
const MAX_WORDS_IN_A_CHOICE = 3;

export const asksForName = (question: Question | undefined): boolean =>
  question?.topic === 'name' && !question.byModel;

export const isTooLongForName = (text: string): boolean => text.split(/\s+/).length > MAX_WORDS_IN_A_NAME;

/** Its answer must be one of its options. */
export const isClosed = ({ topic, byModel, options }: Question): boolean =>
  TOPICS[topic].closed === true && !byModel && options.length > 0;

function opensWithChoice({ options }: Question, line: string): boolean {
  const [clause = ''] = line.split(/[,.;:!(–—\n]| - /, 1);
  const [only, other] = options.filter(({ label }) => isQuoted(label, clause));
  return (
    only !== undefined &&
    !other &&
    isQuoted(only.label, clause.slice(0, only.label.length + 1)) &&
    clause.trim().split(/\s+/).length <= MAX_WORDS_IN_A_CHOICE
  );
}

/** False for words that can't be this question's answer, whatever their author says. */
export function canAnswer(question: Question, text: string): boolean {
  if (asksForName(question)) return bulkIn(text).length === 0;
  if (question.kind === 'target') return readForm(text) !== undefined || isNumericTarget(openingOf(text));
  if (!isClosed(question) || chosenOptions(question, text).length > 0) return true;
  const own = piecesOf(text).filter(({ section }) => !section || section === TOPICS[question.topic].section);
  return own.length > 0 && own.every((piece) => opensWithChoice(question, piece.text));
}

/** It has the shape of an answer to this question. */
export const looksLikeAnswer = (question: Question, text: string): boolean =>
  asksForName(question) ? !isTooLongForName(text) : canAnswer(question, text);
