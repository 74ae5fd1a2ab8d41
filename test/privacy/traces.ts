import { connectRedis } from '../../src/adapters/redis/connect.js';
import type { Talk } from '../support/talk.js';
import type { World } from '../support/world.js';

/** Every key in Redis whose name or value has this word, in any case. */
export async function keysWith({ redisUrl }: World, word: string): Promise<string[]> {
  const redis = connectRedis(redisUrl);
  const readers: Record<string, (key: string) => Promise<unknown>> = {
    string: (key) => redis.get(key),
    hash: (key) => redis.hgetall(key),
    list: (key) => redis.lrange(key, 0, -1),
    set: (key) => redis.smembers(key),
    zset: (key) => redis.zrange(key, '0', '-1'),
    stream: (key) => redis.xrange(key, '-', '+'),
  };
  const found = (await redis.keys('*')).map(async (key) => {
    const value = await readers[await redis.type(key)]?.(key);
    return JSON.stringify([key, value]).toLowerCase().includes(word) ? [key] : [];
  });
  return (await Promise.all(found).finally(() => redis.disconnect())).flat();
}

/** The bot's messages and files, in any channel or thread, that have this word. */
export function postsWith({ slack }: World, word: string, afterTs = '0'): string[] {
  return slack
    .channels()
    .flatMap(({ id }) => slack.history(id).flatMap(({ ts }) => slack.thread(id, ts)))
    .filter(({ user, ts }) => user === slack.botUserId && Number(ts) > Number(afterTs))
    .flatMap((message) => [
      JSON.stringify([message.text, message.blocks]),
      ...(message.files ?? []).map(({ id }) => String(slack.file(id)?.content)),
    ])
    .filter((text) => text.toLowerCase().includes(word.toLowerCase()));
}

/** Ana answers until a message with this topic is on screen, and skips what has no answer. */
export async function talkUpTo(talk: Talk, topic: string, answers: Record<string, string>): Promise<void> {
  const words: Record<string, string> = { review: 'confirm all', gate_warning: 'proceed', ...answers };
  for (let turn = 0; talk.topic !== topic; turn += 1) {
    if (turn === 30) throw new Error(`It never reached ${topic}:\n${talk.toString()}`);
    await talk.say('ana', words[talk.topic] ?? 'skip');
  }
}
