import type { ChainableCommander, Redis } from 'ioredis';
import { PREFIX } from '../../adapters/redis/keys.js';

const SCAN_STEP = 1000;

/** Indexes, which a restore rebuilds; BullMQ's own keys; and locks, which mean nothing to another Redis. */
const NOT_CARRIED =
  /^(?:due$|aside$|stalled$|dataset$|(?:thread|open|waiting|finished|rooting|jobs|lock|hold|memory|catchup|rewrite):)|^c:.*:(?:lease|hold)$/;

/** The names of the bot's keys, without the prefix, in batches that don't block Redis. One may come twice. */
export async function* scanNames(redis: Redis): AsyncGenerator<string[]> {
  let cursor = '0';
  do {
    const [next, found] = await redis.scan(cursor, 'MATCH', `${PREFIX}*`, 'COUNT', SCAN_STEP);
    cursor = next;
    if (found.length > 0) yield found.map((key) => key.slice(PREFIX.length));
  } while (cursor !== '0');
}

export const isCarried = (name: string): boolean => !NOT_CARRIED.test(name);

/** The conversation that a key is part of. */
export const ownerOf = (name: string): string | undefined => /^c:([0-9a-f]{16})(?::|$)/.exec(name)?.[1];

/** A link names no team, which the thread's key has. */
export async function findThread(redis: Redis, channel: string, thread: string): Promise<string | undefined> {
  for await (const names of scanNames(redis)) {
    const found = names.find((name) => name.startsWith('thread:') && name.endsWith(`:${channel}:${thread}`));
    if (found) return (await redis.get(PREFIX + found)) ?? undefined;
  }
  return undefined;
}

/** ioredis hands a failed command back as a result. This throws it. */
export async function runAll(commands: ChainableCommander): Promise<unknown[]> {
  return ((await commands.exec()) ?? []).map(([error, result]) => {
    if (error) throw error;
    return result;
  });
}
