import type { Redis } from 'ioredis';
import { PREFIX } from './keys.js';

export interface Broadcast {
  send: (message: string) => void;
  close: () => void;
}

/** Its messages are the ids of conversations from which words have been deleted. */
export const ERASED = 'erased';

/** Sends without listening. An account that may not publish loses only promptness. */
export async function announce(redis: Redis, name: string, message: string): Promise<void> {
  await redis.publish(PREFIX + name, message).catch(() => undefined);
}

/** Tells every process on this Redis at once. One that is disconnected just then misses it. */
export async function openBroadcast(
  redis: Redis,
  name: string,
  hear: (message: string) => void,
): Promise<Broadcast> {
  // The main connection already reports an outage.
  const listener = redis.duplicate().on('error', () => undefined);
  listener.on('message', (_topic: string, message: string) => hear(message));
  // An account that may not subscribe loses only promptness.
  await listener.subscribe(PREFIX + name).catch(() => undefined);
  return {
    send: (message) => void announce(redis, name, message),
    close: () => listener.disconnect(),
  };
}
