import type { Redis } from 'ioredis';
import { PREFIX } from './keys.js';

export interface Broadcast {
  send: (message: string) => void;
  close: () => void;
}

/** Tells every process on this Redis at once. One that is disconnected just then misses it. */
export async function openBroadcast(
  redis: Redis,
  name: string,
  hear: (message: string) => void,
): Promise<Broadcast> {
  const topic = PREFIX + name;
  // The main connection already reports an outage.
  const listener = redis.duplicate().on('error', () => undefined);
  listener.on('message', (_topic: string, message: string) => hear(message));
  // An account that may not subscribe loses only promptness.
  await listener.subscribe(topic).catch(() => undefined);
  return {
    send: (message) => void redis.publish(topic, message).catch(() => undefined),
    close: () => listener.disconnect(),
  };
}
