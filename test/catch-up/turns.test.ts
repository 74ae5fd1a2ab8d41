import { expect, it } from 'vitest';
import { Gaps } from '../../src/runtime/catch-up/gaps.js';
import { GAP_KEYS } from '../../src/runtime/catch-up/heard.js';
import { redis } from '../repo/world.js';

it('reads the quietest conversation too, when each gap comes before all are read', async () => {
  const gaps = new Gaps(redis);
  const ids = ['lively', 'slow', 'quiet'];
  for (const [index, id] of ids.entries()) await redis.zadd(GAP_KEYS.active, Date.now() - index * 60_000, id);
  const read: string[] = [];
  for (let gap = 0; gap < 6; gap++) {
    await gaps.record();
    const [first = ''] = (await gaps.next('reader', 60_000))?.behind ?? [];
    read.push(first);
    await redis.zrem(GAP_KEYS.behind, first);
  }
  expect(read).toEqual([...ids, ...ids]);
});
