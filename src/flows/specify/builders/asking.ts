import type { Asked, BuilderQuestion } from '../../../../schemas/builders.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, mention, note, text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { sourcesOf, statementById, wordsOf } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import type { Context } from '../context.js';
import { buildersOf, statedSpec } from './state.js';

const MAX_QUOTED_CHARS = 200;

export const slotOf = ({ number }: BuilderQuestion): string => `builder:${number}`;

export function offerOn({ number }: BuilderQuestion, action: string, label: string): Offer {
  return { id: `builder_${action}:${number}`, label, anytime: true };
}

/** An agent's words are never a button's label, which could be typed in place of one of the bot's own. */
function questionParts(data: SpecData, question: BuilderQuestion): OfferPart[] {
  const { number, from, to, about, options } = question;
  const statement = statementById(statedSpec(data), about);
  const subject = statement
    ? wordsOf(statement)
    : data.builders?.tasks?.find(({ id }) => id === about)?.title;

  return [
    text(
      md`*Q${number}* · ${from.name}${from.user ? '' : ', a coding agent,'} asks ${to.id === from.user ? 'the team' : mention(to.id)}:\n${question.text}`,
    ),
    ...(about && subject ? [note(md`About ${about}: ${excerpt(subject, MAX_QUOTED_CHARS)}`)] : []),
    ...options.map((option, index) => ({
      ...text(`${index + 1}. ${option}`),
      button: { id: `builder_choose:${number}:${index}`, label: 'Choose' },
    })),
    note(md`Any member can answer: reply here, or start with \`Q${number}:\` to be sure.`),
    buttons(
      [offerOn(question, 'answer', `Answer Q${number}`)],
      [offerOn(question, 'dismiss', `Dismiss Q${number}`)],
    ),
  ];
}

export function showBuilderQuestion({ turn, data }: Context, question: BuilderQuestion): void {
  question.key = turn.ask('builder_question', questionParts(data, question), slotOf(question));
}

/** Goes to the last member who had a say in the statement, and otherwise to the owner. */
export function askTeam(context: Context, asked: Asked, from: BuilderQuestion['from']): void {
  const { turn, data } = context;
  const { questions } = buildersOf(data);
  if (questions.some(({ id }) => id === asked.id)) return;
  const spec = statedSpec(data);
  const statement = statementById(spec, asked.about);
  const cannotAnswer = (user: string): boolean =>
    user === from.user || data.remarks.findLast(({ by }) => by.id === user)?.by.access !== 'member';
  const author = statement && sourcesOf(spec, statement).findLast(({ by }) => !cannotAnswer(by.id))?.by;
  const { id, name } = author ?? turn.thread.owner;
  const question = {
    ...asked,
    number: questions.length + 1,
    from,
    to: { id, name },
    atMs: turn.atMs,
    key: '',
  };
  questions.push(question);
  showBuilderQuestion(context, question);
}
