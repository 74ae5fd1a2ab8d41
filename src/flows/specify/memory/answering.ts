import type { Answer } from '../../../../schemas/answering.js';
import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { LookUp } from '../../../../schemas/looking.js';
import { isStep } from '../../../../schemas/steps.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { cardLines } from '../../../delivery/memory/cards.js';
import { lineText } from '../../../delivery/memory/hit-text.js';
import { citationsIn, faultIn, idsIn, lookUpsFor } from '../../../interview/model/answer.js';
import { Pseudonyms } from '../../../interview/model/pseudonyms.js';
import { requestIn } from '../../../interview/plain/requests.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { isChatter, isForBot } from '../../../runtime/thread/chatter.js';
import { failedResult, hasModel, takeResult } from '../../../runtime/thread/model.js';
import { excerpt } from '../../../text/phrases.js';
import { record } from '../changing/apply.js';
import { type Context, tell } from '../context.js';
import { typedView } from '../disagreements/raising.js';
import { codeOf, quotedCode, viewAfter } from '../model/looking.js';
import { offerToAmend, plainKindOf, quoteClosest, WHAT_NOW, writtenFiles, writtenSpec } from './closest.js';
import { offerPending } from './pending.js';
import { offerStep, offerSteps, stepParts } from './steps.js';
import { offerErasure } from '../hearing/erasure.js';

const EARLIER_EXCHANGES = 3;
const MAX_QUOTED = 4;
const MAX_REPLY_CHARS = 1500;
const UNCOVERED = md`The spec doesn't cover all of that. To add to it, type \`amend:\` and the change.`;

type Input = JobInput<'answer_question'>;

/** The team may go on talking under a finished spec. Only a question, a request, a change or a mention gets a word. */
export function afterHandoff(context: Context, reply: ReplyEvent): void {
  const { turn, data } = context;
  const toBot = reply.toBot === true;
  if (toBot && reply.text.trim() === '') return turn.say(WHAT_NOW);
  if (isChatter(reply.text) && !reply.toColleague && onAssent(context, reply)) return;
  if (!isForBot(reply)) return toBot ? quoteClosest(context, reply.text) : undefined;
  if (hasModel(turn)) {
    (data.unanswered ??= []).push({ remark: record(context, reply, { state: 'chatter' }).id, toBot });
    if (!turn.isRunning('look_to_answer') && !turn.isRunning('answer_question')) answerFirst(context);
    return;
  }
  const isOffered = plainKindOf(reply.text).isChange || requestIn(reply.text).steps.length > 0;
  if (reply.by.access === 'member' && isOffered) record(context, reply, { state: 'chatter' });
  answerPlainly(context, reply, toBot);
}

const onAssent = ({ turn }: Context, { text: words, by }: ReplyEvent | Remark): boolean =>
  sortMessage(words).kind === 'agree' && offerPending(turn, by);

/** A change that is put to the bot gets both: what the spec says, and the way to change it. */
function answerPlainly(context: Context, said: ReplyEvent | Remark, toBot: boolean): void {
  const { isQuestion, isChange } = plainKindOf(said.text);
  const { kind, isSure, steps } = requestIn(said.text);
  if (isSure && isStep(kind) && !typedView(said.text)) return offerStep(context, said, kind);
  if (onAssent(context, said)) return;
  const quotes = toBot || isQuestion || (isSure && kind === 'question');
  const below = isSure ? [] : stepParts(context, said, steps);
  if (quotes) quoteClosest(context, said.text);
  if (isChange) offerToAmend(context, said, below);
  else if (quotes || isStep(kind)) offerSteps(context, said, below);
}

/** Nothing if the message has been deleted meanwhile. */
const firstRemark = ({ data }: Context): Remark | undefined =>
  data.remarks.find(({ id, text: words }) => id === data.unanswered?.[0]?.remark && words !== '');

function answerFirst(context: Context): void {
  const remark = firstRemark(context);
  if (!remark || !hasModel(context.turn)) return giveUp(context);
  if (!lookAtCode(context, { about: remark.text })) askModel(context);
}

function answerNext(context: Context): void {
  const { data } = context;
  data.unanswered?.shift();
  if (data.unanswered?.length) answerFirst(context);
  else delete data.unanswered;
}

function giveUp(context: Context): void {
  const remark = firstRemark(context);
  if (remark) answerPlainly(context, remark, context.data.unanswered?.[0]?.toBot === true);
  answerNext(context);
}

function lookAtCode(context: Context, asked: { about?: string; lookUps?: LookUp[] }): boolean {
  const code = codeOf(context);
  if (code) context.turn.run('look_to_answer', { ...code, lookUps: [], files: [], ...asked });
  if (asked.lookUps) context.turn.working('looking at the code');
  return code !== undefined;
}

function askModel(context: Context): void {
  const { turn, data } = context;
  const remark = firstRemark(context);
  if (!remark) return answerNext(context);
  const { code, toBot } = data.unanswered?.[0] ?? {};
  const spec = writtenSpec(data);
  const people = data.remarks.flatMap(({ by, mentions = [] }) => [by.name, ...mentions]);
  turn.run('answer_question', {
    message: remark.text,
    // A reply may hold code, which goes to the model only while the code may.
    earlier: data.remarks
      .flatMap(({ text: message, reply, state }) =>
        state === 'chatter' && message && reply ? [{ message, reply: code ? reply : '' }] : [],
      )
      .slice(-EARLIER_EXCHANGES),
    people: [...new Set([...people, ...spec.sources.map(({ by }) => by.name)])],
    spec,
    repo: turn.thread.repo,
    files: code ? writtenFiles(data) : [],
    code,
    retries: data.request.config.retries,
  });
  if (toBot || plainKindOf(remark.text).isQuestion) turn.working('reading that');
}

/** With null, the model goes on without the code. */
export function onLookedToAnswer(context: Context, output: JobOutput<'look_to_answer'>): void {
  const first = context.data.unanswered?.[0];
  if (!first) return;
  if (output) first.code = viewAfter(first.code, output);
  else delete first.code;
  askModel(context);
}

function postAnswer({ turn }: Context, remark: Remark, input: Input, answer: Answer): void {
  const lines = cardLines(input.spec);
  const quoted = idsIn(answer).flatMap((id) => lines.find((line) => line.id === id) ?? []);
  remark.reply = excerpt(new Pseudonyms(input.people).show(answer.reply), MAX_REPLY_CHARS);
  turn.post('notice', [
    text(remark.reply),
    ...quoted.slice(0, MAX_QUOTED).map((line) => text(lineText(line))),
    ...quotedCode(citationsIn(input), answer.reply),
    ...(answer.isCovered ? [] : [note(UNCOVERED)]),
  ]);
}

export function onAnswered(context: Context, input: Input, output: JobOutput<'answer_question'>): void {
  const { turn, data } = context;
  if (!output) return onLookedToAnswer(context, null);
  const { value: answer, notice } = takeResult(turn, output);
  tell(context, ...notice);
  const first = data.unanswered?.[0];
  const remark = firstRemark(context);
  if (!answer || !first || !remark) return giveUp(context);
  const lookUps = lookUpsFor(input, answer);
  if (first.code && lookUps.length > 0) {
    first.code.roundsLeft -= 1;
    return lookAtCode(context, { lookUps }) ? undefined : onLookedToAnswer(context, null);
  }
  if (faultIn(input, answer)) {
    tell(context, note("I couldn't confirm my own answer, so I've left it out."));
    quoteClosest(context, remark.text);
  } else if (answer.kind === 'question' || answer.kind === 'both') postAnswer(context, remark, input, answer);
  else if (answer.kind === 'erase') offerErasure(context, remark);
  else if (isStep(answer.kind)) offerStep(context, remark, answer.kind);
  else if (answer.kind === 'chatter' && !offerPending(turn, remark.by) && first.toBot) turn.say(WHAT_NOW);
  if (answer.kind === 'change' || answer.kind === 'both') offerToAmend(context, remark);
  answerNext(context);
}

export function onAnswerFailed(context: Context, error: string): void {
  tell(context, ...takeResult(context.turn, failedResult(error)).notice);
  giveUp(context);
}
