import type { Schedule, Timing } from '../../../schemas/digest.js';
import { Refusal } from '../../refusal.js';
import { excerpt, listed } from '../../text/phrases.js';
import { EVERY_DAY } from './calendar.js';

const DAY_NAMES = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const WEEKDAYS = [1, 2, 3, 4, 5];
const DAY_GROUPS = new Map([
  ['weekdays', WEEKDAYS],
  ['weekends', [6, 7]],
  ['daily', EVERY_DAY],
]);
const SYNONYMS = new Map([
  ['weekday', 'weekdays'],
  ['weekend', 'weekends'],
  ['day', 'daily'],
  ['everyday', 'daily'],
  ['week', 'weekly'],
  ['noon', '12:00'],
  ['midnight', '0:00'],
]);
/** How often, and so on which days unless some are named. */
const FREQUENCIES = new Map([
  ['daily', EVERY_DAY],
  ['weekly', [1]],
]);
const FILLERS = new Set(['', 'a', 'once', 'from', 'at', 'on', 'in', 'and', 'every', 'each']);
const MAX_CHARS = 200;
const TIME = /^(\d{1,2})(?:[:.h](\d\d)|h)?(am|pm)?$/;

function weekdayOf(word: string): number {
  const stem = word.replace(/days$/, 'day');
  return stem.length < 3 ? 0 : DAY_NAMES.findIndex((name) => name.toLowerCase().startsWith(stem)) + 1;
}

/** A group, a day, or a range such as `sun-thu`. */
function daysOf(word: string): number[] | undefined {
  const [first = 0, last = first, ...more] = word.split(/[-–]/).map(weekdayOf);
  if (!first || !last || more.length > 0) return DAY_GROUPS.get(word);
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => ((first - 1 + step) % 7) + 1);
}

function timeOf(word: string): Pick<Schedule, 'hour' | 'minute'> {
  const [, hours, minutes = '0', half] = TIME.exec(word) ?? [];
  const [hour, minute] = [Number(hours), Number(minutes)];
  if (minute < 60 && (half ? hour >= 1 && hour <= 12 : hour < 24))
    return { hour: half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour, minute };
  throw new Refusal(`"${excerpt(word, 40)}" isn't a time of day. Write it as 09:00, 14:30 or 8:30am.`);
}

/** Abbreviations are refused: "EST" ignores daylight saving, and "IST" names three zones. */
export function zoneOf(word: string): string {
  try {
    if (word.includes('/') || /^(?:utc|gmt)$/i.test(word)) {
      const known = new Intl.DateTimeFormat('en', { timeZone: word }).resolvedOptions().timeZone;
      // Intl mends the case, but also turns Asia/Kolkata into its older name.
      return known.toLowerCase() === word.toLowerCase() ? known : word;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new Refusal(
    `"${excerpt(word, 40)}" isn't a time zone that I know. Name a region and a city, such as Europe/Paris or America/New_York, or UTC.`,
  );
}

/** Reads `off`, or days, a time and a zone. Nothing for other words, and a `Refusal` for a schedule with a fault. */
export function readTiming(typed: string): Timing | undefined {
  if (typed.length > MAX_CHARS) return undefined;
  if (typed.trim().toLowerCase() === 'off') return { schedule: 'off' };
  const days = new Set<number>();
  const times: string[] = [];
  const others: string[] = [];
  let usualDays: number[] = [];
  const joined = typed
    .replace(/(\d) ([ap]m)\b/gi, '$1$2')
    .replace(/\b(week) (days?)\b/gi, '$1$2')
    .replace(/ (?:to|through|[-–]) (?=\D)/gi, '-');
  for (const written of joined.split(/[\s,]+/)) {
    const word = SYNONYMS.get(written.toLowerCase()) ?? written.toLowerCase();
    const named = daysOf(word);
    const usual = FREQUENCIES.get(word);
    if (usual) usualDays = usual;
    else if (named) for (const day of named) days.add(day);
    else if (/^\d/.test(word)) times.push(word);
    else if (!FILLERS.has(word)) others.push(written);
  }
  if (days.size === 0) for (const day of usualDays) days.add(day);

  const [[time], [zone]] = [times, others];
  // "weekly newsletters" and "3 reports" are the starts of ideas.
  const isSchedule = zone
    ? others.length === 1 && time !== undefined && (days.size > 0 || /\D/.test(time) || zone.includes('/'))
    : days.size > 0 || time !== undefined;
  if (!isSchedule && !(others.length === 1 && days.size > 0 && zone?.includes('/'))) return undefined;
  if (time === undefined)
    throw new Refusal('That schedule has no time of day. Add one, as in weekdays 09:00.');
  if (zone && /^[a-z]{5,}$/.test(zone))
    throw new Refusal(
      `I can't read "${excerpt(zone, 40)}" in a schedule. Name the days of each week, a time and a zone, as in mon-thu 9am Europe/Paris.`,
    );
  if (times.length > 1) throw new Refusal(`A digest has one time of day, and that names ${listed(times)}.`);
  return {
    schedule: { days: days.size > 0 ? [...days].sort((a, b) => a - b) : WEEKDAYS, ...timeOf(time) },
    zone: zone && zoneOf(zone),
  };
}

export function describeSchedule({ days, hour, minute }: Schedule, zone: string): string {
  const [group] = [...DAY_GROUPS].find(([, members]) => members.join() === days.join()) ?? [];
  const when = group ?? listed(days.map((day) => `${DAY_NAMES[day - 1]}s`));
  const time = [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
  return `${when} at ${time} (${zone})`;
}
