import { setTimeout as sleep } from 'node:timers/promises';
import type { Delivery, Slack } from '../../sandbox/index.js';

const POLL_MS = 40;
/** Longer than the bot's longest back-off, and than a dead worker's hold on a job. */
const GIVE_UP_SILENCE_MS = 45_000;
const GIVE_UP_MS = 300_000;

/** What Slack can tell of a run: which payloads were acknowledged, and when the bot last did anything. */
export class Watch {
  readonly sent = new Set<Delivery>();
  readonly acknowledged = new Set<Delivery>();
  /** What people have typed, clicked and submitted. */
  acts = 0;
  private lastCallMs = Date.now();

  constructor(readonly slack: Slack) {
    slack.onChange((change) => {
      if (change.type === 'call') this.lastCallMs = Date.now();
      if (change.type !== 'delivery') return;
      this.sent.add(change.delivery);
      if (change.acked) this.acknowledged.add(change.delivery);
    });
  }

  get silenceMs(): number {
    return Date.now() - this.lastCallMs;
  }

  /** Gives up only once the bot has gone silent everywhere, so that a slow machine is not taken for a fault. */
  async until<Value>(read: () => Value | false | undefined, everyMs = POLL_MS): Promise<Value | undefined> {
    const startMs = Date.now();
    for (;;) {
      const value = read();
      if (value) return value;
      const waitedMs = Date.now() - startMs;
      if (Math.min(waitedMs, this.silenceMs) > GIVE_UP_SILENCE_MS || waitedMs > GIVE_UP_MS) return undefined;
      await sleep(everyMs);
    }
  }
}
