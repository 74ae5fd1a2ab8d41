import { createRequire } from 'node:module';
import type { ParsedResult } from 'chrono-node';
import { DAY_MS, EVERY_DAY, nextTimeMs } from '../../digest/calendar.js';
import { zoneOf } from '../../digest/timing.js';
import { Refusal } from '../../../refusal.js';
import { md, type Rich } from '../../../adapters/slack/markup.js';
import { counted, excerpt } from '../../../text/phrases.js';

const require = createRequire(import.meta.url);

export const DEFAULT_VOTE_MS = DAY_MS;
export const DEADLINE_EXAMPLES = '2 hours, tomorrow, Friday 9am or March 14 17:00';

const MAX_DAYS = 90;
const MAX_CHARS = 100;
/** "Friday 9" is in the morning, but "Friday 5" may not be. */
const LAST_NIGHT_HOUR = 7;
const UNITS: [RegExp, number][] = [
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hrs?|hours?)$/, 3_600_000],
  [/^(?:d|days?)$/, DAY_MS],
  [/^(?:w|weeks?)$/, 7 * DAY_MS],
];
const AMOUNT = /(\d+(?:\.\d+)?|\b(?:an?|one|another)(?= )) ?([a-z]+)(?:,? and |,? )?/g;
const LEAD = /^(?:(?:the|vote|deadline|it|is|in|by|for|to|until|till) )+/;
const ZONE = /(?: in)? \b([a-z]+\/[\w/+-]+|utc|gmt)(?![\w+-])/;
const END_OF_DAY = / ?\b(?:eod|end of (?:the )?day)\b ?/;
/** 3/4 is in March or in April, by where one lives. */
const AMBIGUOUS_DATE = /(?<![\d/.-])(?:0?[1-9]|1[0-2])(?:[/-](?:0?[1-9]|1[0-2])\b|\.(?:0?[1-9]|1[0-2])\.)/;

/** A number that could be read in several ways. Each of `readings` is a deadline that can't. */
export class UnclearDeadline extends Refusal {
  constructor(readonly readings: string[]) {
    super(`That deadline could be ${readings.join(' or ')}. Write which.`);
  }
}

function readingsOf(number: number): string[] {
  const times =
    number >= 1 && number <= 12 ? [`${number}am`, `${number}pm`] : number < 24 ? [`${number}:00`] : [];
  return [...times, counted(number, 'hour'), counted(number, 'day')];
}

function durationMs(words: string): number | undefined {
  if (words === '' || words.replace(AMOUNT, '') !== '') return undefined;
  const partsMs = Array.from(words.matchAll(AMOUNT), ([, amount = '', unit = '']) => {
    const unitMs = UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN;
    return (/\d/.test(amount) ? Number(amount) : 1) * unitMs;
  });
  const totalMs = partsMs.reduce((sum, partMs) => sum + partMs, 0);
  return Number.isNaN(totalMs) ? undefined : Math.round(totalMs);
}

/** The one moment that all of the words name. It and `todayMs` are a wall clock's reading, written as UTC. */
function momentIn(words: string, todayMs: number): ParsedResult | undefined {
  // Loaded for the first deadline that needs it, to keep an idle bot small.
  const chrono: typeof import('chrono-node/en') = require('chrono-node/en');
  const [found] = chrono.parse(words, { instant: new Date(todayMs), timezone: 0 }, { forwardDate: true });
  const rest = words.replace(found?.text ?? '', '').trim();
  return found && !found.end && ['', 'at', 'on'].includes(rest) ? found : undefined;
}

/** A day, a time or both, in the zone that the words name or else `ownZone`. A day alone lasts to its end. */
function calendarTimeMs(typed: string, nowMs: number, ownZone: string): number | undefined {
  if (AMBIGUOUS_DATE.test(typed) || typed.replace(ZONE, '') === '') return undefined;
  const [, named] = ZONE.exec(typed) ?? [];
  const zone = named ? zoneOf(named) : ownZone;
  const words = typed
    .replace(ZONE, '')
    .replace(END_OF_DAY, '')
    .replace(
      /(?<![\d.])(\d\d?)(?:h(\d\d)?\b|\.(\d\d)(?![\d.]))/,
      (_all, hour, a, b) => `${hour}:${a ?? b ?? '00'}`,
    );
  const todayMs = Date.parse(new Date(nowMs).toLocaleDateString('sv', { timeZone: zone }));
  const found = momentIn(words || 'today', todayMs) ?? momentIn(`${words}:00`, todayMs);
  if (!found) return undefined;
  const { start } = found;
  const at = start.date();
  const tags = [...found.tags()].join();
  if (tags.includes('relativeDateAndTime')) return nowMs + at.getTime() - todayMs;
  if (start.isCertain('timezoneOffset') && !tags.includes('relativeDate'))
    throw new Refusal("Name the deadline's time zone by region and city, such as Europe/Paris, or as UTC.");
  const hasTime = start.isCertain('hour') || /morning|noon|evening|night/.test(tags);
  const hour = start.get('hour') ?? 0;
  if (
    start.isCertain('hour') &&
    hour >= 1 &&
    hour <= LAST_NIGHT_HOUR &&
    !/:|\d ?[ap]\.?m?\b|morning|noon|evening|night/.test(words)
  ) {
    const digits = new RegExp(`\\b0?${hour}\\b(?: o'?clock)?(?!.*\\b0?${hour}\\b)`);
    if (digits.test(typed))
      throw new UnclearDeadline(['am', 'pm'].map((half) => typed.replace(digits, `${hour}${half}`)));
  }
  const hasDate = start.isCertain('day') || /\b(?:next|last)\b/.test(words);
  const hasWeekday = start.isCertain('weekday');
  if (!hasTime && !hasWeekday && !start.isCertain('day')) return undefined;
  const time = hasTime ? { hour: at.getUTCHours(), minute: at.getUTCMinutes() } : { hour: 23, minute: 59 };
  // Today's midnight is the one to come.
  const isFixed = hasDate && !(hasTime && at.getTime() === todayMs);
  const days = isFixed || hasWeekday ? [at.getUTCDay() || 7] : EVERY_DAY;
  return nextTimeMs({ days, ...time }, zone, isFixed ? at.getTime() - 3 * DAY_MS : nowMs);
}

/** Reads a length of time, which counts from `fromMs`, or a day and time in `zone`. Throws a `Refusal` otherwise. */
export function readDeadline(typed: string, nowMs: number, zone: string, fromMs = nowMs): number {
  const words = excerpt(typed, MAX_CHARS).toLowerCase().replace(LEAD, '').replace(/[.!]$/, '');
  if (/^\d{1,2}$/.test(words)) throw new UnclearDeadline(readingsOf(Number(words)));
  const lengthMs = durationMs(words);
  const atMs = lengthMs === undefined ? calendarTimeMs(words, nowMs, zone) : fromMs + lengthMs;
  if (atMs === undefined)
    throw new Refusal(`I can't read "${excerpt(typed, 40)}" as a deadline. Write ${DEADLINE_EXAMPLES}.`);
  if (atMs <= nowMs) throw new Refusal('That deadline has already passed.');
  if (atMs - nowMs > MAX_DAYS * DAY_MS) throw new Refusal(`A vote stays open for at most ${MAX_DAYS} days.`);
  return atMs;
}

/** Slack shows it in each reader's own time zone. */
export function shownTime(atMs: number): Rich {
  const fallback = `${new Date(atMs).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return md`<!date^${Math.floor(atMs / 1000)}^{date_short_pretty} at {time}|${fallback}>`;
}
