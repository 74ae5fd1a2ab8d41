import type { LookUp } from '../../../../schemas/looking.js';
import type { Reading, Situation } from '../../../../schemas/reading.js';
import { wordsOf } from '../../../specification/statements.js';
import { Citations } from './citations.js';
import { lookUpRules, TURN } from './view.js';

export const NO_CODE = `You can't read the code. If a question about it is beyond the repository summary, say so and add it as an open question.`;

export const CODE_INSTRUCTIONS = `CODE. ${lookUpRules(TURN.lookUps)}
An answer with lookUps is used for nothing else, so leave its lists and reply empty, with next "wait". People are waiting meanwhile: look when it will change what you ask or answer, and otherwise give no lookUps. Look before your first question, to learn what exists already and how the nearest feature works; when someone asks about the code or names something in it; and before a question that the code may answer. Most later turns need none.
Never ask what the code answers, such as how it works today, where it lives or which roles exist. Ask for the decision that the code leaves open, and say what you found: "Feeds already have a \`disabled\` flag (\`storage/batch.go:41\`). Reuse it, or add a separate pause?" Such a question may have 35 words. Keep it plain enough for someone who doesn't code. If the idea is built already, or a message gets the code wrong, say so in the reply. If what the idea builds on isn't in this repository, say so, and add an open question on where it lives, as no document shows your replies.
Answer a question about the code in up to four sentences, from lines that you have read, each claim with its \`whole/path:line\`. If you looked and didn't find it, say that, and add an open question. Every path and line that you write is checked against "code", and a text with one that isn't there is not posted. What the code does is no requirement: it enters the spec only when a person takes it up.
notes: what you have learnt of the code that a later turn needs, such as the nearest feature, its layers, and what you searched for in vain. Up to 12 short ones, with \`whole/path:line\`. Only they and the lines that they cite are sure to be kept. Give the whole list when it changes, and [] to keep it as it is.`;

/** The look-ups that are to be carried out before this turn is taken. */
export function lookUpsIn({ code }: Situation, { lookUps = [] }: Reading): LookUp[] {
  return code && code.roundsLeft > 0 ? lookUps.slice(0, TURN.lookUps) : [];
}

/** Nothing if the model is shown no code. */
export function citationsFor({ code, spec, remarks, questions }: Situation): Citations | undefined {
  const said = (): string[] => [
    ...spec.statements.map(wordsOf),
    ...remarks.flatMap(({ text, reply = '' }) => [text, reply]),
    ...questions.flatMap(({ text, options }) => [text, ...options.map(({ label }) => label)]),
  ];
  return code && new Citations(code, said());
}

export const wordsAsked = ({ question }: Reading): string[] =>
  question ? [question.text, ...question.options] : [];
