import { CronExpressionParser } from 'cron-parser';
import type { Schedule } from '../../../schemas/digest.js';

export const DAY_MS = 24 * 60 * 60 * 1000;
export const EVERY_DAY = [1, 2, 3, 4, 5, 6, 7];
/** Every schedule has a time in any stretch this long. */
const LOOK_BACK_MS = 8 * DAY_MS;

export function nextTimeMs({ days, hour, minute }: Schedule, zone: string, afterMs: number): number {
  const cron = `${minute} ${hour} * * ${days.join(',')}`;
  // Begun inside an hour that the clocks skip or repeat, the parser would miss a time or give it twice.
  const times = CronExpressionParser.parse(cron, { tz: zone, currentDate: new Date(afterMs - 2 * DAY_MS) });
  for (;;) {
    const atMs = times.next().getTime();
    if (atMs > afterMs) return atMs;
  }
}

/** The last scheduled time since `settledMs`. It stands for all that were missed before it. */
export function owedTimeMs(
  schedule: Schedule,
  zone: string,
  settledMs: number,
  nowMs: number,
): number | undefined {
  let owedMs: number | undefined;
  let atMs = nextTimeMs(schedule, zone, Math.max(settledMs, nowMs - LOOK_BACK_MS));
  for (; atMs <= nowMs; atMs = nextTimeMs(schedule, zone, atMs)) owedMs = atMs;
  return owedMs;
}
