import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Metrics } from '../src/adapters/metrics.js';
import { PREFIX } from '../src/adapters/redis/keys.js';
import type { Schedules } from '../src/flows/digest/schedules.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { repeat } from './repeat.js';

/** A random name for the data in this Redis. It goes when the data goes, and each process sees it change. */
const DATASET = `${PREFIX}dataset`;
const CHECK_EVERY_MS = 5000;
const COPY_EVERY_MS = 60_000;

export interface DataWatch {
  /** Empty until data is lost. `digests` is then false until their schedules are stored again. */
  readiness(): { dataLostAt?: string; digests?: boolean };
  stop(): void;
}

async function datasetIn(redis: Redis): Promise<string> {
  for (;;) {
    const name = await redis.get(DATASET);
    if (name !== null) return name;
    await redis.set(DATASET, randomUUID(), 'NX');
  }
}

/** Notices when Redis is flushed or comes back empty, says so, and puts the digests' schedules back. */
export function watchForDataLoss(parts: {
  redis: Redis;
  schedules: Schedules;
  logger: Logger;
  metrics: Metrics;
  now: () => number;
}): DataWatch {
  const { redis, schedules, logger, metrics, now } = parts;
  let known: string | undefined;
  let loss: { dataLostAt: string; digests: boolean } | undefined;

  async function check(): Promise<number> {
    const found = await datasetIn(redis);
    if (known !== undefined && found !== known) {
      loss = { dataLostAt: new Date(now()).toISOString(), digests: false };
      metrics.dataLosses.inc();
      logger.error(
        'Redis has lost its data: open threads, queued jobs and timers are gone. New threads work. ' +
          'To get the old ones back, stop the service and run `discover-bot restore --replace` on a backup',
      );
    }
    known = found;
    if (loss?.digests === false) {
      await schedules.putBack();
      loss.digests = true;
    }
    return CHECK_EVERY_MS;
  }

  const loops = [check, () => schedules.copy().then(() => COPY_EVERY_MS)].map((tick) =>
    repeat(tick, (error) => logger.debug(traceOf(error), 'Could not check for lost data')),
  );
  return { readiness: () => ({ ...loss }), stop: () => loops.forEach((loop) => void loop.stop()) };
}
