import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ERASED, openBroadcast } from '../../src/adapters/redis/broadcast.js';
import { Purge } from '../../src/app/purge.js';
import { copyOf, parseChanged } from '../../src/runtime/conversation/json-data.js';
import {
  applyChanges,
  changedFields,
  joinState,
  stateFieldsIn,
  type StateFields,
} from '../../src/runtime/conversation/state-fields.js';
import { reply } from './echo-flow.js';
import { useRig } from './rig.js';

const rig = useRig();

const sentence = (number: number) =>
  `Answer ${number}: support copies the orders into a spreadsheet by hand.`;
const hashOf = (id: string) => rig.bot.redis.hgetall(`discover:c:${id}`);
const stateOf = async (id: string) => JSON.parse(joinState(stateFieldsIn(await hashOf(id))));

test('any state comes back as the same JSON, and none does with a field missing', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 300, size: 'max' }),
    fc.constantFrom('', '0', '__proto__', '\u001fstate\u001f', 'a"/"b', '#1.0', '\ud800'),
  );
  const leaf = fc.oneof(text, fc.integer(), fc.constantFrom(null, undefined, true));
  const list = fc.array(leaf, { maxLength: 80, size: 'max' });
  const object = <Value>(value: fc.Arbitrary<Value>) =>
    fc.dictionary(text, value, { maxKeys: 12, size: 'max' });
  const states = object(fc.oneof(leaf, list, fc.array(object(leaf), { maxLength: 12 })));
  fc.assert(
    fc.property(states, fc.nat(), (state, pick) => {
      const fields = changedFields(new Map(), state);
      expect(joinState(fields)).toBe(JSON.stringify(state));
      fields.delete([...fields.keys()][pick % fields.size]);
      expect(() => JSON.parse(joinState(fields))).toThrow(SyntaxError);
    }),
    { seed: 1, numRuns: 60 },
  );
});

const itemSchema = z.object({ text: z.string().min(1), tags: z.array(z.string()).default([]) });
const listsSchema = z.object({
  items: z.array(itemSchema),
  inner: z.object({ items: z.array(itemSchema), note: z.string().optional() }),
  pair: z.object({ low: z.int(), high: z.int() }).refine(({ low, high }) => low <= high),
});
type Lists = z.infer<typeof listsSchema>;
const emptyLists = (): Lists => ({ items: [], inner: { items: [] }, pair: { low: 0, high: 1 } });

test('after any run of changes the fields hold the state, and nothing else', () => {
  const text = fc
    .tuple(fc.nat(9), fc.constantFrom(1, 40, 600))
    .map(([digit, times]) => `${digit}`.repeat(times));
  const change = fc.record({
    isInner: fc.boolean(),
    at: fc.nat(90),
    removed: fc.constantFrom(0, 0, 1, 8, 200),
    added: fc.array(text, { maxLength: 40, size: 'max' }),
    tag: fc.option(text, { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 20, size: 'max' }), (changes) => {
      const fields: StateFields = new Map();
      let before = emptyLists();
      applyChanges(fields, changedFields(fields, before));
      for (const { isInner, at, removed, added, tag } of changes) {
        const draft = copyOf(before);
        const { items } = isInner ? draft.inner : draft;
        items.splice(at, removed, ...added.map((words) => ({ text: words, tags: [] })));
        if (tag) items[at % 9]?.tags.push(tag);
        draft.inner.note = tag;
        const state = parseChanged(listsSchema, draft, before) as Lists;
        applyChanges(fields, changedFields(fields, state, before));
        expect(joinState(fields)).toBe(JSON.stringify(listsSchema.parse(copyOf(draft))));
        const named = [...fields.values()].flatMap((each) =>
          each.split('\u001f').filter((_, index) => index % 2),
        );
        expect(new Set(fields.keys())).toEqual(new Set(['state', ...named]));
        before = state;
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('only what changed is parsed, and whatever the whole schema refuses is still refused', () => {
  const before = { ...emptyLists(), items: [{ text: 'one', tags: [] }] };
  const after = (change: (draft: Lists) => unknown) => {
    const draft = copyOf<Lists>(before);
    change(draft);
    return parseChanged(listsSchema, draft, before) as Lists;
  };
  const grown = after(({ items }) => items.push({ text: 'two', tags: [] }));
  expect(grown.items[0]).toBe(before.items[0]);
  expect(grown.inner).toBe(before.inner);
  const faults: ((draft: Lists) => unknown)[] = [
    ({ items }) => items.push({ text: '', tags: [] }),
    ({ items }) => Object.assign(items[0] ?? {}, { text: undefined }),
    ({ items }) => (items.length = 3),
    ({ inner }) => Reflect.deleteProperty(inner, 'items'),
    ({ pair }) => (pair.low = 2),
    ({ pair }) => (pair.high = Number.NaN),
  ];
  for (const fault of faults) expect(() => after(fault)).toThrow(z.core.$ZodError);
});

test('a process that has just run a conversation reads little of it for the next turn', async () => {
  const talk = await rig.open();
  await talk.send('word '.repeat(400));
  for (let number = 0; number < 60; number += 1) await talk.send(sentence(number));
  const before = rig.bot.redis.stream.bytesRead;
  await talk.send('one more');
  expect(rig.bot.redis.stream.bytesRead - before).toBeLessThan(2000);
});

test('a process that hears of an erasure lets go of its copy', async () => {
  const talk = await rig.open();
  const { redis, conversations } = rig.bot;
  for (let number = 0; number < 40; number += 1) await talk.send(sentence(number));
  const heard: string[] = [];
  const broadcast = await openBroadcast(redis, ERASED, (id) => heard.push(id));
  await new Purge(redis, talk.id, { user: 'UBEN' }, new Set()).run();
  await expect.poll(() => heard).toEqual([talk.id]);
  broadcast.close();
  conversations.forget(talk.id);
  const before = redis.stream.bytesRead;
  await talk.send('one more');
  expect(redis.stream.bytesRead - before).toBeGreaterThan(4000);
});

test('a process goes on from what another has stored meanwhile', async () => {
  const talk = await rig.open();
  const { conversations } = await rig.startProcess();
  for (let number = 0; number < 20; number += 1) await talk.send(sentence(number));
  for (const words of ['forget', 'from the other']) await conversations.append(talk.id, reply(words));
  await conversations.advance(talk.id);
  await talk.send('last ts');
  expect((await stateOf(talk.id)).said).toEqual(['from the other', talk.messages().at(-2)?.ts]);
});

test('a process goes on from a restored Redis, even one that has reached the same revision again', async () => {
  const talk = await rig.open();
  const [{ redis }, key] = [rig.bot, `discover:c:${talk.id}`];
  for (let number = 0; number < 20; number += 1) await talk.send(sentence(number));
  const backup = await hashOf(talk.id);
  await talk.send('lost with the restore');
  await redis.multi().del(key).hset(key, backup).exec();
  const { conversations } = await rig.startProcess();
  await conversations.append(talk.id, reply('after the restore'));
  await conversations.advance(talk.id);
  await talk.send('one more');
  expect((await stateOf(talk.id)).said.slice(-2)).toEqual(['after the restore', 'one more']);
});

test('a post that was recorded between two turns is known to the second', async () => {
  const talk = await rig.open();
  await talk.send('one');
  const post = { channel: 'CGENERAL', ts: '1.000009', key: `${talk.id}.3` };
  await rig.bot.conversations.noticeOwnPost(post);
  await talk.send('already there');
  expect(talk.texts()).toEqual(['Hello', 'one']);
});

test('a turn late in a long conversation sends Redis about as many bytes as an early one', async () => {
  const talk = await rig.open();
  let turns = 0;
  async function bytesPerTurn(count: number): Promise<number> {
    const before = rig.bot.redis.stream.bytesWritten;
    for (const end = turns + count; turns < end; turns += 1) await talk.send(sentence(turns));
    return (rig.bot.redis.stream.bytesWritten - before) / count;
  }
  // The first turn also sends the scripts.
  await bytesPerTurn(1);
  const early = await bytesPerTurn(16);
  await bytesPerTurn(300);
  const late = await bytesPerTurn(16);
  expect(late).toBeLessThan(early * 1.2);
  expect((await stateOf(talk.id)).said).toEqual(talk.texts());
}, 60_000);

test('what leaves the state leaves Redis', async () => {
  const talk = await rig.open();
  for (let number = 0; number < 20; number += 1) await talk.send(sentence(number));
  expect(stateFieldsIn(await hashOf(talk.id)).size).toBeGreaterThan(1);
  await talk.send('forget');
  expect(JSON.stringify(await hashOf(talk.id))).not.toContain('spreadsheet');
});

test('a conversation in format 1 opens whole, and its next turn upgrades it', async () => {
  const talk = await rig.open();
  const said = Array.from({ length: 100 }, (_, number) => sentence(number));
  const state = JSON.stringify({ said, posts: 1, done: false, movedAtMs: 0 });
  await rig.bot.redis.hset(`discover:c:${talk.id}`, { version: '1', state });
  await talk.send('one more');
  const hash = await hashOf(talk.id);
  expect(hash.version).toBe('2');
  expect(hash.state).not.toContain('spreadsheet');
  expect((await stateOf(talk.id)).said).toEqual([...said, 'one more']);
});
