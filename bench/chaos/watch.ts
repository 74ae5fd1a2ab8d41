import { z } from 'zod';
import type { Change, Delivery, Slack } from '../../sandbox/index.js';

/** Slack retries an event at once, after 1 minute and after 5, and then never. Here a minute is a second. */
export const RETRY_DELAYS_MS = [100, 1000, 5000];

/** For what Slack doesn't announce, such as a change at the forge. */
const POLL_MS = 250;
/** Longer than the bot's longest back-off, and than a dead worker's hold on a job. */
const SILENCE_MS = 35_000;
/** While other threads move, a job may be in line for a repository, and each strike on its process sends it to the back. */
const PATIENCE_MS = 300_000;
const LATE_MS = 1000;

const sentAtSchema = z.object({ event: z.object({ event_ts: z.coerce.number() }) });

export interface Waiting {
  /** The changes after which it is worth reading again. */
  concerns?: (change: Change) => boolean;
  patienceMs?: number;
}

/** Something that went wrong. `about` is the call or event that it hit, and one without hit everybody. */
export interface Mishap {
  atMs: number;
  what: string;
  about?: string;
}

/** What Slack can tell of a run: what became of each payload, and when the bot last showed anything. */
export class Watch {
  readonly sent = new Set<Delivery>();
  readonly acknowledged = new Set<Delivery>();
  /** Not acknowledged the first time, or so late that a catch-up could have read it first. */
  readonly missed = new Set<Delivery>();
  /** Not acknowledged at the last retry either. Slack has given up on these. */
  readonly gone = new Set<Delivery>();
  readonly mishaps: Mishap[] = [];
  /** What people have typed, clicked and submitted. */
  acts = 0;
  /** The longest wait that ended well, outages aside. */
  longestWaitMs = 0;
  /** The bot can't be expected to do anything, so nobody's patience runs out. */
  isOutage = false;
  private lastShownMs = Date.now();

  constructor(readonly slack: Slack) {
    slack.onChange((change) => {
      if ('message' in change) this.lastShownMs = Date.now();
      if (change.type === 'delivery') this.noteAttempt(change);
    });
  }

  get silenceMs(): number {
    return Date.now() - this.lastShownMs;
  }

  get isRetrying(): boolean {
    return [...this.missed].some(
      (sent) => sent.kind === 'event' && !this.acknowledged.has(sent) && !this.gone.has(sent),
    );
  }

  note(what: string, about?: object): void {
    this.mishaps.push({ atMs: Date.now(), what, ...(about && { about: JSON.stringify(about) }) });
  }

  /** Nothing if it has waited in vain. */
  async until<Value>(
    read: () => Value | false | undefined,
    { concerns, patienceMs = PATIENCE_MS }: Waiting = {},
  ): Promise<Value | undefined> {
    for (let waitedMs = 0; ;) {
      const value = read();
      if (value) {
        this.longestWaitMs = Math.max(this.longestWaitMs, waitedMs);
        return value;
      }
      if (Math.min(waitedMs, this.silenceMs) > SILENCE_MS || waitedMs > patienceMs) return undefined;
      const fromMs = Date.now();
      await this.next(concerns);
      if (this.isOutage) this.lastShownMs = Date.now();
      else waitedMs += Date.now() - fromMs;
    }
  }

  private next(concerns: Waiting['concerns']): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        stopListening();
        resolve();
      };
      const timer = setTimeout(wake, POLL_MS);
      const stopListening = this.slack.onChange((change) => concerns?.(change) && wake());
    });
  }

  private noteAttempt({ delivery, retryNum, acked }: Extract<Change, { type: 'delivery' }>): void {
    this.sent.add(delivery);
    if (this.acknowledged.has(delivery)) return;
    const { data: sentAt } = sentAtSchema.safeParse(delivery.payload);
    if (!acked || (sentAt && Date.now() - sentAt.event.event_ts * 1000 > LATE_MS)) this.missed.add(delivery);
    if (acked) this.acknowledged.add(delivery);
    else if (retryNum === RETRY_DELAYS_MS.length) this.gone.add(delivery);
  }
}
