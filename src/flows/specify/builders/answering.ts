import type { BuilderQuestion } from '../../../../schemas/builders.js';
import type { ReplyEvent } from '../../../../schemas/event.js';
import { md, text } from '../../../adapters/slack/markup.js';
import { likeliestSection, SURE } from '../../../interview/plain/likeliest.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { isDontKnow } from '../../../interview/typed-words.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { wasShown } from '../../../runtime/thread/match.js';
import { chosen } from '../../../runtime/thread/offers.js';
import { turnAwayGuest } from '../../../runtime/thread/ownership.js';
import { excerpt } from '../../../text/phrases.js';
import { markedAnswer } from '../ask/answering.js';
import type { MessageChange } from '../changing/revising.js';
import type { Context } from '../context.js';
import { withoutAddressee } from '../hearing/words.js';
import { isWritten } from '../phases.js';
import { showBuilderQuestion, slotOf } from './asking.js';
import { offerForSpec } from './offering.js';
import { buildersOf, openQuestions, questionNumbered, questionsOf } from './state.js';

type Answer = NonNullable<BuilderQuestion['answer']>;

const NUMBERED = /^\s*[*_`]*(?:answer )?Q(\d+)[*_`]* ?:[*_`]*\s*(\S.*)$/is;
const MAX_OFFERED = 10;
const MAX_QUOTED_CHARS = 60;
const PLACE_SLOT = 'builder_place';

const optionIn = ({ options }: BuilderQuestion, words: string): string | undefined =>
  chosen(
    options.map((label) => ({ label })),
    words,
  )?.label;

/** A later answer takes the place of an earlier one. */
export function answer(context: Context, question: BuilderQuestion, said: Answer): void {
  const { turn } = context;
  const { number, from } = question;
  const { by, ts, clicked } = said;
  const words = clicked ? said.text : (optionIn(question, said.text) ?? said.text);
  question.answer = { text: words, by, ts, clicked };
  delete question.isWithdrawn;
  turn.audit.confirmed(by, `Answer Q${number}, from ${from.name}`);
  turn.outcome = `${by.name} answered`;
  offerForSpec(context, question);
}

export function reopen(context: Context, question: BuilderQuestion): void {
  delete question.answer;
  delete question.statement;
  showBuilderQuestion(context, question);
}

function askWhich(
  { turn, data }: Context,
  said: Answer,
  questions: BuilderQuestion[],
  isAgain = false,
): void {
  const builders = buildersOf(data);
  builders.unplaced = [...builders.unplaced.filter(({ by }) => by.id !== said.by.id), said];
  const lines = questions.slice(0, MAX_OFFERED).map(({ number, text: asked }) => ({
    ...text(md`*Q${number}* ${excerpt(asked, MAX_QUOTED_CHARS)}`),
    button: { id: `builder_place:${number}`, label: `Use for Q${number}` },
  }));
  const which = lines.length > 1 ? 'one of these' : 'this';
  const opening = md`Does “${excerpt(said.text, MAX_QUOTED_CHARS)}” answer ${which}${isAgain ? ' too?' : "? I haven't passed it on."}`;
  turn.askPrivately(said.by, [text(opening), ...lines], PLACE_SLOT);
}

/** One message may answer several. A private note goes once it is used, so the rest are offered anew. */
export function place(context: Context, question: BuilderQuestion, said: Answer): void {
  answer(context, question, said);
  const rest = openQuestions(context.data).filter(
    ({ key, from }) => from.user !== said.by.id && wasShown(context.turn.info, key, said.ts ?? ''),
  );
  if (rest.length > 0) askWhich(context, said, rest, true);
}

/** `Q2: …` is an answer at any time. */
export function onNumberedAnswer(context: Context, { text: typed, by, ts }: ReplyEvent): boolean {
  const { turn, data } = context;
  const [, number, words] = NUMBERED.exec(typed) ?? [];
  if (!words || questionsOf(data).length === 0) return false;
  const question = questionNumbered(data, number);
  if (by.access !== 'member') turnAwayGuest(turn, by, 'Only members of this workspace can answer a builder.');
  else if (question) answer(context, question, { text: words, by, ts });
  else turn.whisper(by, `There is no Q${number} here, so I passed nothing on.`);
  return true;
}

/** Sees whether a reply in a finished thread answers a builder. Where that is unclear, its author is asked. */
export function onPlainAnswer(context: Context, reply: ReplyEvent): boolean {
  const { turn, data } = context;
  const { by, ts } = reply;
  const open = openQuestions(data).filter(
    ({ key, from }) => from.user !== by.id && wasShown(turn.info, key, ts),
  );
  const marked = markedAnswer(reply.text);
  const said = { text: marked || withoutAddressee(reply), by, ts };
  const isAside = reply.toColleague && !open.some(({ from }) => from.user === reply.mentions[0]?.id);
  const fitting = open.filter((question) => optionIn(question, said.text));
  const isClear = Boolean(marked) || fitting.length > 0;
  if (open.length === 0 || isAside || !(marked || isWritten(data))) return false;
  const { kind, isSure } = sortMessage(said.text);
  // What only reads like a question may be an answer, which must not be lost.
  const isQuestion = kind === 'question' && said.text.includes('?');
  if (!isClear && (isChatter(said.text) || isQuestion)) return false;

  const own = open.filter(({ to }) => to.id === by.id);
  const [meant, other] = [fitting, own, open].find(({ length }) => length > 0) ?? [];
  // A yes or a no may be for a colleague, unless it comes from the person who was asked.
  const isVerdict = kind === 'agree' || kind === 'correct';
  const isAnswer = isClear || kind === 'answer' || (isVerdict && own.length > 0);
  // An exclusion may be meant for the spec, whatever the builder asked.
  const isExclusion = !isClear && likeliestSection(said.text, SURE) === 'non_goal';
  if (by.access !== 'member') {
    if (isAnswer) turnAwayGuest(turn, by, 'Only members of this workspace can answer a builder.');
    return isAnswer;
  }
  if (!isClear && isDontKnow(said.text)) turn.whisper(by, 'No problem. It stays open for someone else.');
  else if (meant && !other && isAnswer && !isExclusion) answer(context, meant, said);
  else if (isAnswer || isVerdict || kind === 'refer' || kind === 'question' || !isSure)
    askWhich(context, said, open);
  else return false;
  return true;
}

/** An answer follows its message. Gives the change as the spec should take it. */
export function followAnswer(context: Context, change: MessageChange): MessageChange {
  const { builders } = context.data;
  if (!builders) return change;
  builders.unplaced = builders.unplaced.filter(({ ts }) => ts !== change.ts);
  const answered = builders.questions.filter((each) => each.answer?.ts === change.ts && !each.answer.clicked);
  return answered.map((question) => follow(context, question, change))[0] ?? change;
}

function follow(context: Context, question: BuilderQuestion, change: MessageChange): MessageChange {
  const { turn } = context;
  if (!question.answer) return change;
  const words =
    change.type === 'edited' &&
    (NUMBERED.exec(change.text)?.[2] || markedAnswer(change.text) || withoutAddressee(change));
  const shown = turn.prompt(slotOf(question));
  if (words && (optionIn(question, words) ?? words) === question.answer.text)
    return { ...change, text: words };
  // The old words go from the bot's message too.
  if (shown) shown.parts = [text(md`An answer to *Q${question.number}* was ${change.type}.`)];
  if (words) answer(context, question, { ...question.answer, text: words });
  else reopen(context, question);
  return words ? { ...change, text: question.answer.text } : change;
}
