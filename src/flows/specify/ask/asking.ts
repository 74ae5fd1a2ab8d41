import { isDeepStrictEqual } from 'node:util';
import type { Referral } from '../../../../schemas/asking.js';
import type { ReplyEvent } from '../../../../schemas/event.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Person } from '../../../../schemas/person.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, mention, note, text } from '../../../adapters/slack/markup.js';
import { wasShown } from '../../../runtime/thread/match.js';
import { withoutOffers } from '../../../runtime/thread/offers.js';
import { turnAway } from '../../../runtime/thread/ownership.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { advance } from '../advance.js';
import { apply } from '../changing/apply.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { ASK_SOMEONE } from '../offers.js';
import { openQuestionFor } from '../questions/answers.js';
import { requestEnding, requestParts } from './messages.js';
import { askingOf, awaited, questionLabel, questionOf, unanswered } from './referrals.js';

const REMIND_AFTER_MS = 24 * 60 * 60 * 1000;
/** An older look-up, such as one that waited out a cancellation, is made again. */
const SIGHT_LASTS_MS = 30_000;
const NOBODY = /^ask(?: @[^\s@]+)?[.!]?$/i;

interface Request {
  by: Person;
  people?: Person[] | undefined;
  remark?: string;
}

/** "ask @Ben", perhaps with a remark. "Ask the customer first" is an answer. */
export function onTypedAsk(context: Context, reply: ReplyEvent): boolean {
  const { turn, data } = context;
  const current = currentQuestion(data);
  const { text: typed, by, ts, mentions } = reply;
  const rest = /^ask:?\s+(@.*)$/is.exec(typed)?.[1] ?? '';
  const name = `@${mentions[0]?.name}`;
  if (mentions.length > 0 ? !rest.startsWith(name) : !NOBODY.test(typed)) return false;
  const remark = rest.slice(name.length).replace(/^[\s,:;.!–—-]+/, '');
  const screen = data.screens.find(({ question }) => question === current?.id);
  if (by.access !== 'member') turnAway(turn, ASK_SOMEONE, by);
  else if (screen && !wasShown(turn.info, screen.key, ts))
    turn.whisper(by, 'That crossed with my last question, so I asked nobody.');
  else refer(context, { by, remark, people: mentions });
  return true;
}

function whomToAsk(turn: Turn, { by, people = [] }: Request): Person | undefined {
  const [to] = people;
  if (!to) turn.whisper(by, "Name a colleague, picked from Slack's list: `ask @name`.");
  else if (people.length > 1) turn.whisper(by, 'Name one person: `ask @name`. Anyone else can still answer.');
  else if (to.bot) turn.whisper(by, md`${to.name} is a bot. Name a person: \`ask @name\`.`);
  else if (to.deactivated) turn.whisper(by, md`${to.name} has been deactivated. Name someone else.`);
  else if (to.id === by.id) turn.whisper(by, "That's you. To leave the question open, type *Skip*.");
  else return to;
  return undefined;
}

/** Refers the question on screen to a colleague, or passes on an earlier referral. */
export function refer(context: Context, request: Request, number?: number): void {
  const { turn, data } = context;
  const current = currentQuestion(data);
  const { by } = request;
  const to = whomToAsk(turn, request);
  if (!to) return;
  const prompt = turn.prompt();
  if (number !== undefined || !current || !prompt) return passOn(turn, data, request, to, number);

  const question = current.id;
  apply(context, { by }, openQuestionFor(context, current, to.name), {
    kind: 'skip',
    question,
    isQuiet: true,
  });
  turn.outcome = `${by.name} asked ${to.name}`;
  turn.retire();
  const at = prompt.parts.findLastIndex((part) => isDeepStrictEqual(part, text(current.text)));
  const above = withoutOffers(prompt.parts.slice(0, Math.max(at, 0)));
  addReferral(
    turn,
    data,
    { question, message: { key: prompt.key, topic: prompt.topic, above } },
    request,
    to,
  );
  tell(context, note(md`*${questionLabel(current)}* is with ${to.name}, and open until it is answered.`));
  advance(context);
}

function passOn(turn: Turn, data: SpecData, request: Request, to: Person, number?: number): void {
  const { by } = request;
  const before = unanswered(data).findLast((referral) =>
    number === undefined ? referral.ended || referral.unreached : referral.number === number,
  );
  if (!before) return turn.whisper(by, 'No question is open just now, so I asked nobody.');
  if (before.to.id === to.id && !before.ended && !before.unreached)
    return turn.whisper(by, md`${to.name} already has that question.`);
  before.ended = 'passed_on';
  addReferral(turn, data, before, request, to);
  turn.say(md`${by.name} asked ${to.name} about *${questionLabel(questionOf(data, before))}*.`);
}

function addReferral(
  turn: Turn,
  data: SpecData,
  { question, message }: Pick<Referral, 'question' | 'message'>,
  { by, remark = '' }: Request,
  to: Person,
): void {
  const referrals = askingOf(data).parked;
  const { atMs } = turn;
  const number = referrals.length + 1;
  referrals.push({ number, question, message, by, to, remark, atMs, directs: [] });
  turn.audit.confirmed(by, `Ask ${to.name} about ${questionLabel(questionOf(data, { question }))}`);
  turn.run('check_sight', { user: to.id, number, reminder: false });
  turn.run('timer', { dueAtMs: atMs + REMIND_AFTER_MS }, '', REMIND_AFTER_MS);
}

export function onTimer({ turn, data }: Context, { dueAtMs }: JobInput<'timer'>): void {
  const due = awaited(data).filter(({ reminded, atMs }) => !reminded && atMs + REMIND_AFTER_MS === dueAtMs);
  if (due.length > 0 && turn.atMs < dueAtMs) {
    turn.run('timer', { dueAtMs }, '', dueAtMs - turn.atMs);
    return;
  }
  for (const referral of due) {
    referral.reminded = true;
    turn.run('check_sight', { user: referral.to.id, number: referral.number, reminder: true });
  }
}

/** The only place that sends a question out of its channel. */
export function onSight(
  { turn, data }: Context,
  input: JobInput<'check_sight'>,
  { canSee, atMs }: JobOutput<'check_sight'>,
): void {
  const referral = awaited(data).find(({ number }) => number === input.number);
  if (!referral) return;
  if (turn.atMs - atMs > SIGHT_LASTS_MS) {
    turn.run('check_sight', input);
    return;
  }
  const { by, to } = referral;
  referral.unreached = !canSee;
  if (canSee) {
    const parts = requestParts(turn, data, referral);
    const key = turn.askDirectly(to, 'ask', [...parts, ...requestEnding(data, referral)]);
    referral.directs.push({ key, parts });
    return;
  }
  const why =
    canSee === null
      ? md`Slack didn't tell me whether ${mention(to.id)} can see this channel`
      : md`${mention(to.id)} can't see this channel`;
  turn.whisper(
    by,
    md`${why}, so I sent them ${input.reminder ? 'no reminder' : 'nothing'}. *${questionLabel(questionOf(data, referral))}* stays open. Once they are here, or for another person, use *Ask someone else* on that question.`,
  );
}
