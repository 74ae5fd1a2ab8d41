import { setTimeout as sleep } from 'node:timers/promises';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import type { World } from '../../test/support/world.js';
import type { Act } from './cues.js';
import { RETRY_DELAYS_MS } from './watch.js';

export const PROCESSES = 3;
const MAX_FAILED_STARTS = 20;
/** Long enough for what is typed in its first moments to outlive its retries. */
const OUTAGE_MS = RETRY_DELAYS_MS.reduce((sum, delayMs) => sum + delayMs) + 1500;

export interface Outage {
  name: string;
  /** It begins as someone is about to do this. */
  cue: Act;
  /** Gives the function that ends it. */
  begin(world: World): Promise<() => Promise<unknown>>;
}

/** A process refuses to start while Slack or Redis is failing. A supervisor would start it again. */
export async function startProcess(world: World): Promise<void> {
  for (let failures = 0; ; failures++) {
    try {
      await world.addService();
      return;
    } catch (error) {
      // It did start, and is only waiting for another process's socket.
      if (String(error).includes('Waited')) return;
      if (failures === MAX_FAILED_STARTS) throw error;
    }
  }
}

export async function redisPid({ redisUrl }: World): Promise<number> {
  const redis = connectRedis(redisUrl, { maxRetriesPerRequest: 100 }).on('error', () => undefined);
  try {
    return Number(/^process_id:(\d+)/m.exec(await redis.info('server'))?.[1]);
  } finally {
    redis.disconnect();
  }
}

/** With no address and no socket, each of Slack's tries fails at once. */
function cutOff({ slack }: World): void {
  slack.deliverTo([]);
  slack.faults.dropSockets();
}

export const outagesOver = (transport: 'socket' | 'http'): Outage[] => [
  {
    name: 'Outages: every process down',
    cue: 'several',
    async begin(world) {
      await world.kill();
      cutOff(world);
      return () => Promise.all(Array.from({ length: PROCESSES }, () => startProcess(world)));
    },
  },
  {
    name: 'Outages: Redis away',
    cue: 'click',
    async begin(world) {
      await world.stopRedis();
      return () => world.startRedis();
    },
  },
  {
    name: 'Outages: the machine asleep',
    cue: 'reply',
    async begin(world) {
      const pids = [await redisPid(world), ...world.services.map(({ pid }) => pid)];
      const signal = (name: NodeJS.Signals): void => pids.forEach((pid) => process.kill(pid, name));
      const wake = (): void => signal('SIGCONT');
      // A stopped Redis would outlive an interrupted run.
      process.prependListener('exit', wake);
      signal('SIGSTOP');
      cutOff(world);
      return async () => {
        process.off('exit', wake);
        wake();
        if (transport === 'http')
          world.slack.deliverTo(world.services.map(({ url }) => `${url}/slack/events`));
      };
    },
  },
];

/** `onBegun` is called once the bot is out of reach. */
export async function undergo(world: World, outage: Outage, onBegun: () => void): Promise<void> {
  const end = await outage.begin(world);
  onBegun();
  await sleep(OUTAGE_MS);
  await end();
}
