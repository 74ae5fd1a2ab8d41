import { expect, test } from 'vitest';
import { eventSchema } from '../../schemas/event.js';
import { requestErasure } from '../../src/app/purge.js';
import { Gaps } from '../../src/runtime/catch-up/gaps.js';
import { GAP_KEYS, Heard } from '../../src/runtime/catch-up/heard.js';
import { conversationIdFor } from '../../src/runtime/conversation/ids.js';
import { emit, reply, start } from '../runtime/echo-flow.js';
import { useRig } from '../runtime/rig.js';

const rig = useRig();

async function catchUp(id: string): Promise<void> {
  const { redis, conversations } = rig.bot;
  await new Heard(redis, id).release({ gap: (await redis.get(GAP_KEYS.gap)) ?? '', rest: 'none' });
  await conversations.advance(id);
}

test('a thread that another thread started is read after a gap, before anyone has written in it', async () => {
  const talk = await rig.open();
  await talk.send(emit({ type: 'start', id: '$.9', event: start('Second') }));
  const gaps = new Gaps(rig.bot.redis);
  await gaps.record();
  expect((await gaps.next('reader', 1000))?.behind).toContain(conversationIdFor(`${talk.id}.9`));
});

test('a reply that was stored and read back waits for the catch-up like any other', async () => {
  const talk = await rig.open();
  await new Gaps(rig.bot.redis).record();
  await talk.send(eventSchema.parse(reply('Later')));
  expect(talk.texts()).not.toContain('Later');
  await catchUp(talk.id);
  expect(talk.texts().at(-1)).toBe('Later');
});

test('an erasure finds words that wait for the catch-up, and comes after them', async () => {
  const talk = await rig.open();
  await new Gaps(rig.bot.redis).record();
  const said = reply('From Ben');
  await talk.send({ ...said, by: { ...said.by, id: 'UBEN', name: 'Ben' } });
  expect(await requestErasure(rig.bot.redis, 'UBEN', Date.now())).toEqual([talk.id]);
  await catchUp(talk.id);
  expect(talk.texts().slice(-2)).toEqual(['From Ben', 'erase']);
});
