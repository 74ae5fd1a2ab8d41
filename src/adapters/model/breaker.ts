import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { ModelSettings } from '../../../schemas/model.js';
import { PREFIX } from '../redis/keys.js';
import type { ModelParts } from './model.js';
import { cleanPrompt } from './prompt.js';
import type { ModelTask } from './task.js';
import type { Vendor } from './vendor.js';

/** Any reply shows that the server is back, even an error or a cut-off answer. */
const PROBE: ModelTask<unknown> = {
  name: 'probe',
  instructions: 'Say that you are ready.',
  data: null,
  schema: z.object({ ready: z.boolean() }),
  maxOutputTokens: 16,
};
/** Requests wait this long for the first probe, so that one slow answer doesn't take the model from everyone. */
const DOUBT_MS = 5000;
const POLL_MS = 200;
/** A request that began to hang says nothing once the server is back, so a probe isn't given long. */
const PROBE_MS = 60_000;
const SPARE_MS = 10_000;

/**
 * After a timeout, no process asks the model until it has answered a probe. The process that saw the timeout sends
 * the probes. If it dies, its key runs out and requests go out again.
 */
export class Breaker {
  /** Holds the time until which requests wait for the first probe. */
  private readonly key: string;
  private readonly probeMs: number;

  constructor(
    private readonly vendor: Vendor,
    { name, timeoutMs }: ModelSettings,
    private readonly parts: ModelParts,
  ) {
    this.key = `${PREFIX}hold:model:silent:${name}`;
    this.probeMs = Math.min(timeoutMs, PROBE_MS);
  }

  async isOpen(): Promise<boolean> {
    const { redis, stopping } = this.parts;
    const latestMs = Date.now() + DOUBT_MS;
    for (let doubtEnds; (doubtEnds = await redis.get(this.key)) !== null;) {
      if (Date.now() >= Math.min(Number(doubtEnds), latestMs)) return true;
      await sleep(POLL_MS, undefined, { signal: stopping });
    }
    return false;
  }

  async trip(): Promise<void> {
    const { redis, logger } = this.parts;
    const doubtEnds = Date.now() + Math.min(DOUBT_MS, this.probeMs);
    if (!(await redis.set(this.key, doubtEnds, 'PX', this.probeMs + SPARE_MS, 'NX'))) return;
    logger.warn('The model timed out, and is left alone until it answers a probe');
    this.probeUntilAnswered().catch(() => logger.warn('Stopped probing the model'));
  }

  private async probeUntilAnswered(): Promise<void> {
    const { redis, logger, stopping } = this.parts;
    while (
      (await this.vendor.send(PROBE, cleanPrompt(PROBE), PROBE.maxOutputTokens, this.probeMs)).kind ===
      'timeout'
    ) {
      if ((await redis.pexpire(this.key, this.probeMs + SPARE_MS)) === 0) return;
    }
    await redis.del(this.key);
    if (!stopping.aborted) logger.info('The model answers again');
  }
}
