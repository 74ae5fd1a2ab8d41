import type { Question } from '../../../schemas/interview.js';
import { isQuoted } from '../../text/quotation.js';
import { ANSWER_THRESHOLD, classify, type Talk } from './classifier.js';
import { asksForName, isTooLongForName } from './fit.js';
import { fillBlanks, readForm } from './forms.js';
import { TALK } from './labels.js';
import { chosenOptions } from './options.js';
import { piecesOf } from './pieces.js';
import { isAspect } from '../../specification/sections.js';
import { stemsOf } from '../../text/words.js';
import { classifyInGoal } from '../goal/values.js';

/** Assent confirms a page, so it takes more certainty than a guess that asks. */
const SURE = 0.85;
/** Chatter gets no reply, which can lose an answer. */
const SURE_OF_CHATTER = 0.98;
/** Beside an answer, a line counts as talk only when it is this unlikely to be more of it. */
const STRAY = 0.2;
/** This many words of substance are more than it takes to agree or to ask for time. */
const SUBSTANTIAL = 6;

export interface Sorted {
  kind: Talk;
  isSure: boolean;
  /** Of an answer, the lines that are talk. */
  strays: { text: string; kind: Talk }[];
}

export const ANSWER: Sorted = { kind: 'answer', isSure: true, strays: [] };

/** The likeliest kind of talk, whether or not it is likelier than an answer. */
function likeliestTalk(odds: Record<Talk, number>): Sorted {
  const kinds = TALK.filter((kind) => kind !== 'answer');
  const kind = kinds.reduce((best, each) => (odds[each] > odds[best] ? each : best));
  return { kind, isSure: odds[kind] >= (kind === 'chatter' ? SURE_OF_CHATTER : SURE), strays: [] };
}

/** A joke or a "yep". What reads as a question or a referral may yet hold a fact. */
export const isSmallTalk = (text: string): boolean => ['chatter', 'agree'].includes(sortMessage(text).kind);

/** It says too much to be dropped on the guess that it is talk. */
export const maySayMore = (text: string, { kind, isSure }: Omit<Sorted, 'strays'>): boolean =>
  !(isSure && ['chatter', 'question', 'steer'].includes(kind)) && stemsOf(text).size >= SUBSTANTIAL;

/** Whether a message answers, and if not, what else it probably is. With `wary`, only a sure answer counts as one. */
export function sortMessage(text: string, question?: Question, wary = false): Sorted {
  const isGoal = isAspect(question?.topic);
  const pieces = piecesOf(text, false, isGoal ? { kind: 'goal' } : {});
  if (question && chosenOptions(question, text).length > 0) return ANSWER;
  if (readForm(text) || (pieces.length > 0 && pieces.every(({ isMarked }) => isMarked))) return ANSWER;

  const oddsOf = isGoal ? classifyInGoal : classify;
  const odds = oddsOf(text);
  const talk = likeliestTalk(odds);
  // As in "minimal pls, we have two weeks".
  const opening = question?.options.some(
    ({ label, none }) => !none && isQuoted(label, text.slice(0, label.length + 1)),
  );
  if (opening && !text.includes('?') && odds.undecided < SURE) return ANSWER;
  // A name, or a few values for blanks, has too few words to be told from talk by them.
  const values = question?.rewrite ? fillBlanks(question.rewrite, text)?.quotes : undefined;
  if (values?.every((value) => /^\d/.test(value))) return ANSWER;
  const isName = asksForName(question);
  if (isName && isTooLongForName(text)) return { ...talk, isSure: false };
  if (isName ? odds[talk.kind] < SURE : values && odds[talk.kind] < 0.5) return ANSWER;

  const threshold = wary ? SURE : ANSWER_THRESHOLD;
  if (pieces.length < 2) return odds.answer >= threshold ? ANSWER : talk;
  const lines = pieces.map((piece) => ({ ...piece, odds: oddsOf(piece.text) }));
  const isAnswer =
    odds.answer >= threshold || lines.some((line) => line.isMarked || line.odds.answer >= SURE);
  // “Go back” is a step like any other.
  if (isAnswer && question?.topic === 'fix.steps') return ANSWER;
  const strays = lines
    .filter((line) => !line.isMarked && line.odds.answer < STRAY)
    .map((line) => ({ text: line.text, kind: likeliestTalk(line.odds).kind }));
  return isAnswer && strays.length < lines.length ? { ...ANSWER, strays } : talk;
}
