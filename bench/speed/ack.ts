import { setTimeout as sleep } from 'node:timers/promises';
import { WORST_ATTACHMENTS } from '../../test/fuzz/texts.js';
import { quantile, show, type Bench } from './bench.js';
import { BACKLOG_FILE, CANDIDATES, type Contender } from './contender.js';
import {
  exchange,
  mention,
  openInterviews,
  playAtRate,
  playRound,
  TURNS_PER_INTERVIEW,
  type Ack,
} from './load.js';
import { BOT_USER } from './slack.js';
import { IDEA } from './words.js';

/** A machine that can't do twice this gets half of what it can do. */
const TURNS_PER_SECOND = 75;
/** Interviews are opened beforehand for this long under load. */
const BUSY_SECONDS = 50;
const SLACK_DEADLINE_MS = 3000;
/** A window with fewer says nothing of a 99th percentile. */
const MIN_ACKS = 200;

interface Reading {
  fromMs: number;
  toMs: number;
}

const p99 = (acks: Ack[]) =>
  quantile(
    acks.map(({ tookMs }) => tookMs),
    0.99,
  );

/** From the file's download to the bot's word on it. Throws unless both happen, and the bot did try to read it. */
async function attach(contender: Contender, name: string, content: string): Promise<Reading> {
  const { slack } = contender;
  let fromMs: number | undefined;
  let said = '';
  const [ts, files] = [slack.nextTs(), [slack.share(name, content, () => (fromMs ??= performance.now()))]];
  const text = `<@${BOT_USER}> ${IDEA}`;
  const event = { type: 'app_mention', channel: 'CFILES', user: 'UFILES', ts, text, files };
  await exchange(contender, ts, event, (seen) => {
    said += seen.text;
    return seen.hasButtons;
  });
  if (fromMs === undefined || !said.includes(name) || /over the limit|200 KB/.test(said))
    throw new Error(`${name} wasn't read. The bot said: ${said}`);
  return { fromMs, toMs: performance.now() };
}

/** Attaches the file again and again, until it has been read for `seconds` in all. */
async function keepReading(contender: Contender, name: string, content: string, seconds: number) {
  const readings: Reading[] = [];
  let readMs = 0;
  while (readMs < seconds * 1000) {
    const reading = await attach(contender, name, content);
    readings.push(reading);
    readMs += reading.toMs - reading.fromMs;
  }
  return { readings, readMs };
}

export function ack({ plan, using, report }: Bench): Promise<void> {
  return using(['bot'], async ([bot]) => {
    if (!bot) return;
    const rate = Math.min(TURNS_PER_SECOND, (await playRound(bot, plan.interviews / 2)).perSecond / 2);
    const turns = rate * (plan.calmSeconds + BUSY_SECONDS);
    const ready = await openInterviews(bot, Math.ceil(turns / TURNS_PER_INTERVIEW));
    /** The acknowledgements until `ended`, and the share of a core that the process used meanwhile. */
    const playUntil = async (ended: Promise<unknown>) => {
      const [startMs, before] = [performance.now(), await bot.usage()];
      const acks = await bot.profiled(() => playAtRate(bot, ready, rate, ended));
      const cores = ((await bot.usage()).cpuMs - before.cpuMs) / (performance.now() - startMs);
      return { acks, cores };
    };

    const calm = await playUntil(sleep(plan.calmSeconds * 1000));
    const calmMs = p99(calm.acks);
    const against = (acks: Ack[]) => `${show(p99(acks), 1)} ms, ${show(p99(acks) / calmMs, 1)} times`;
    report({
      figure: `p99 to acknowledge at ${show(rate)} turns a second: quiet`,
      result: `${show(calmMs, 1)} ms, on ${show(calm.cores, 2)} cores`,
    });

    for (const [name, content] of Object.entries(WORST_ATTACHMENTS)) {
      const reading = keepReading(bot, 'brief.md', content, plan.calmSeconds);
      const { acks } = await playUntil(reading);
      const { readings, readMs } = await reading;
      const during = acks.filter(({ sentMs }) =>
        readings.some(({ fromMs, toMs }) => fromMs <= sentMs && sentMs <= toMs),
      );
      report({
        figure: `p99 to acknowledge while the worst allowed attachment is read: ${name}`,
        result: `${against(during)}; ${show(during.length)} events in ${show(readMs / 1000)} s of reading`,
        target: 'at most 3 times',
        met: during.length >= MIN_ACKS && p99(during) <= 3 * calmMs,
      });
    }

    const { acks } = await playUntil(mention(bot, 'CPLAY', `tournament ${BACKLOG_FILE}`, 'tournament_done'));
    const longestMs = Math.max(...acks.map(({ tookMs }) => tookMs));
    report({
      figure: `p99 to acknowledge while ${show(CANDIDATES)} candidates are ranked`,
      result: `${against(acks)}; the longest ${show(longestMs)} ms`,
      target: 'at most 5 times; the longest under 1 s',
      met: p99(acks) <= 5 * calmMs && longestMs < SLACK_DEADLINE_MS / 3,
    });
  });
}
