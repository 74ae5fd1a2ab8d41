import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Contender } from './contender.js';
import { BOT_USER, type Seen } from './slack.js';
import { ANSWERS, IDEA } from './words.js';

export const AT_ONCE = 32;
/** A standard interview has 15 questions. The last answer brings the review, and not a question. */
export const TURNS_PER_INTERVIEW = 14;
const OPENED_AT_ONCE = 6;
const PATIENCE_MS = 180_000;
const ECHOED = Object.values(ANSWERS).flat();

export interface Interview {
  channel: string;
  user: string;
  thread: string;
  /** The topics of its questions so far. A baseline's have none. */
  asked: string[];
}

export interface Round {
  turns: number;
  perSecond: number;
  /** From each event to its question. */
  turnMs: number[];
  cpuMs: number;
  redisCpuMs: number;
  slackCalls: number;
}

export interface Ack {
  sentMs: number;
  tookMs: number;
}

export const channelAt = (index: number): string => `C${String(index % AT_ONCE).padStart(4, '0')}`;

/** Sends an event, and waits for its acknowledgement and for the bot to do what `isDone` looks for. */
export async function exchange(
  { slack, kind }: Contender,
  place: string,
  event: object,
  isDone: (seen: Seen) => boolean,
): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const done = new Promise<void>((resolve, reject) => {
    timer = setTimeout(
      () => reject(new Error(`${kind} didn't answer ${JSON.stringify(event)}`)),
      PATIENCE_MS,
    );
    slack.watchers.set(place, (seen) => isDone(seen) && resolve());
  });
  try {
    await Promise.all([slack.send(event), done]);
  } finally {
    clearTimeout(timer);
    slack.watchers.delete(place);
  }
}

/** Mentions the bot, and waits for a post with buttons, on `topic` if one is given. */
export async function mention(
  contender: Contender,
  channel: string,
  words: string,
  topic?: string,
): Promise<Interview> {
  const [user, thread, asked] = [`U${channel}`, contender.slack.nextTs(), new Array<string>()];
  const event = { type: 'app_mention', channel, user, ts: thread, text: `<@${BOT_USER}> ${words}` };
  await exchange(contender, topic === 'digest' ? channel : thread, event, (seen) => {
    const isAwaited = seen.method === 'post' && seen.hasButtons && (!topic || seen.topic === topic);
    if (isAwaited) asked.push(seen.topic);
    return isAwaited;
  });
  return { channel, user, thread, asked };
}

/** Brings interviews to their first question. This is never timed. */
export async function openInterviews(contender: Contender, count: number): Promise<Interview[]> {
  const opened = await pLimit(OPENED_AT_ONCE).map(Array.from({ length: count }), (_, index) =>
    mention(contender, channelAt(index), IDEA),
  );
  await contender.slack.settled();
  return opened;
}

/** The answer to the question on screen. Throws if the bot has asked again, or asked something else. */
function answerFor({ kind }: Contender, { asked }: Interview): string {
  const topic = asked.at(-1) ?? '';
  const isEcho = kind === 'bolt' || kind === 'peer';
  const answer = isEcho
    ? ECHOED[asked.length - 1]
    : ANSWERS[topic]?.[asked.filter((each) => each === topic).length - 1];
  if (answer === undefined) throw new Error(`The interview went astray: ${asked.join(', ')}`);
  return answer;
}

/** Ends once the reply is acknowledged, the next question posted and the last one updated. Gives the time to the question. */
export async function turn(
  contender: Contender,
  interview: Interview,
  text = answerFor(contender, interview),
): Promise<number> {
  const { channel, user, thread, asked } = interview;
  const ts = contender.slack.nextTs();
  const event = { type: 'message', channel, channel_type: 'channel', user, ts, thread_ts: thread, text };
  const sentMs = performance.now();
  let questionMs: number | undefined;
  let isUpdated = false;
  await exchange(contender, thread, event, ({ method, hasButtons, topic }) => {
    if (method === 'update') isUpdated = true;
    else if (hasButtons) {
      questionMs = performance.now() - sentMs;
      asked.push(topic);
    }
    return isUpdated && questionMs !== undefined;
  });
  return questionMs ?? Number.NaN;
}

const hasTurnsLeft = ({ asked }: Interview): boolean => asked.length <= TURNS_PER_INTERVIEW;

/**
 * Plays interviews to their last question, as fast as the contender goes, with 32 in mid-turn at any moment.
 * They take turns, so a thread rests between its question and its answer.
 */
export async function playRound(contender: Contender, interviewCount: number): Promise<Round> {
  const { slack } = contender;
  const ready = await openInterviews(contender, interviewCount);
  const [before, callsBefore, turnMs] = [await contender.usage(), slack.calls, new Array<number>()];
  const play = async () => {
    for (let next = ready.shift(); next; next = ready.shift()) {
      turnMs.push(await turn(contender, next));
      if (hasTurnsLeft(next)) ready.push(next);
    }
  };
  const tookMs = await contender.profiled(async () => {
    const startMs = performance.now();
    await Promise.all(Array.from({ length: AT_ONCE }, play));
    await slack.settled();
    return slack.lastActiveMs - startMs;
  });
  const after = await contender.usage();
  const turns = turnMs.length;
  return {
    turns,
    perSecond: (1000 * turns) / tookMs,
    turnMs,
    cpuMs: (after.cpuMs - before.cpuMs) / turns,
    redisCpuMs: (after.redisCpuMs - before.redisCpuMs) / turns,
    slackCalls: (slack.calls - callsBefore) / turns,
  };
}

/** Starts turns at a fixed rate, however slow the answers, until `ended`. Gives every event's acknowledgement. */
export async function playAtRate(
  contender: Contender,
  ready: Interview[],
  perSecond: number,
  ended: Promise<unknown>,
): Promise<Ack[]> {
  const [acks, running] = [new Array<Ack>(), new Array<Promise<void>>()];
  let isOver = false;
  const over = ended.finally(() => (isOver = true));
  contender.slack.onAck = (tookMs) => acks.push({ sentMs: performance.now() - tookMs, tookMs });
  const startMs = performance.now();
  while (!isOver) {
    while (running.length < ((performance.now() - startMs) * perSecond) / 1000) {
      // From the end, so that the interviews in play are at all stages, and the rest are left for later.
      const [next] = ready.splice(Math.max(0, ready.length - 1 - (running.length % (4 * AT_ONCE))), 1);
      // Should they run out, a new one starts in place of the turn, which is more work and not less.
      const played = next
        ? turn(contender, next).then(() => next)
        : mention(contender, channelAt(running.length), IDEA);
      running.push(
        played.then((interview) => {
          if (hasTurnsLeft(interview)) ready.push(interview);
        }),
      );
    }
    await sleep(1);
  }
  await Promise.all([over, ...running]);
  await contender.slack.settled();
  contender.slack.onAck = undefined;
  return acks;
}
