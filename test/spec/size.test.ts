import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { FLOWS, stepIsolated } from '../../src/app/flows.js';
import { specFlow } from '../../src/flows/specify/flow.js';
import { stepPacked } from '../../src/runtime/conversation/heavy.js';
import { reply } from '../runtime/echo-flow.js';
import { PEOPLE, play, playFrom, SPEC_CONFIG } from '../support/play.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { IDEA, startSpec, type Thread, TIDY, upTo, WRITERS } from './thread.js';

const log = (chars: number, name = 'worker'): string =>
  Array.from({ length: chars / 40 }, (_, line) => `10:00 ERROR ${name} request ${line} timed out after 30 s`)
    .join('\n')
    .slice(0, chars);

/** The thread as it would be stored after messages of these lengths that nobody filed. */
function holding(thread: Thread, lengths: number[]): Thread {
  const state = structuredClone(thread.state);
  for (const length of lengths) {
    const id = (state.data.remarks.at(-1)?.id ?? 0) + 1;
    state.data.remarks.push({ id, by: PEOPLE.ben, atMs: 0, text: 'x'.repeat(length), state: 'chatter' });
  }
  return playFrom(specFlow, state, { jobs: WRITERS });
}

const logs = (count: number): number[] => Array<number>(count).fill(40_000);

test('a long message that would pass the limit is refused, and nothing of it is kept', () => {
  const thread = holding(startSpec(), logs(12));
  const before = thread.data;
  expect(thread.say('ben', log(40_000)).shown).toContain(
    "I didn't take Ben's message of 40,000 characters: a conversation holds 500,000 characters, and it wouldn't fit. Everything before it is kept.",
  );
  expect(thread.data).toEqual(before);
});

test('a conversation that is stored past the limit takes commands and short answers, up to its handoff', () => {
  const thread = holding(startSpec(), logs(30));
  thread.say('ana', TIDY['purpose.problem']).say('ana', 'undo');
  expect(thread.question).toBe('purpose.problem');
  expect(thread.say('ana', 'cancel').shown).toContain('cancelled this');
  thread.click('ana', 'Resume');
  expect(upTo('spec_done', {}, thread).data.phase.name).toBe('done');
  expect(thread.say('ana', 'delete data').buttons).toContain('Delete for good');
});

test('at the limit, an edit may shorten a message but not lengthen it', () => {
  const thread = holding(startSpec(), [...logs(12), 14_000]).say('ana', log(5000));
  const { ts } = thread.said();
  expect(thread.edit(ts, log(9000)).shown).toContain("I didn't take Ana's edit");
  expect(thread.edit(ts, log(2000)).data.remarks.at(-1)?.text).toBe(log(2000));
});

test('short replies to a full conversation have an end too, after which buttons and their names work', () => {
  const state = structuredClone(holding(startSpec(), Array<number>(2000).fill(5)).state);
  state.thread.repliesPastLimit = 199;
  const thread = playFrom(specFlow, state, { jobs: WRITERS }).say('ana', TIDY['purpose.problem']);
  expect(thread.question).toBe('purpose.success');
  expect(thread.say('ana', TIDY['purpose.success']).told('ana')).toContain(
    'past its limit of 2,000 messages',
  );
  expect(thread.say('ana', 'undo').question).toBe('purpose.problem');
});

test('a brief that would pass the limit is left out, by name', () => {
  const thread = holding(startSpec(), logs(12)).say('ana', '', { files: [{ id: 'F1', name: 'brief.md' }] });
  thread.finish('read_brief', { passages: [{ topic: 'purpose.problem', text: log(30_000) }], unread: [] });
  expect(thread.shown).toContain("I didn't take brief.md: a conversation holds 500,000 characters");
  expect(thread.data.importing).toBeUndefined();
});

test('the import of a discussion stops at the limit, and says where', () => {
  const posts = logs(14).map((chars, index) => ({
    ts: `${index + 1}.000001`,
    by: PEOPLE.ben,
    text: 'x'.repeat(chars),
    files: [],
  }));
  const thread = play(specFlow, { prompt: IDEA, config: SPEC_CONFIG, discussion: '1.000001' });
  thread.finish('read_thread', { status: 'page', posts, automatic: 0, more: true, cursor: 'next' });
  expect(thread.shown).toContain('I stopped reading this thread at');
  expect(thread.data.remarks.filter(({ by }) => by.name === 'Ben')).toHaveLength(12);
  expect(thread.pending('read_thread')).toEqual([]);
});

test('a step is heavy by the size of what is kept or what comes, and is the same in a worker thread', async () => {
  const { state } = upTo('review');
  expect(specFlow.isHeavy?.(state, reply('confirm all'))).toBe(false);
  expect(specFlow.isHeavy?.(state, reply(log(40_000)))).toBe(true);
  expect(specFlow.isHeavy?.(state, reply('- a\n'.repeat(1000)))).toBe(true);
  expect(specFlow.isHeavy?.(holding(startSpec(), logs(1)).state, reply('?'))).toBe(true);

  const root = 'https://shop.slack.com/archives/C1/p1000001';
  const packed = {
    flow: 'spec',
    state,
    event: reply('audit'),
    id: 'a',
    model: false,
    root,
    posted: new Map(),
  };
  expect(await stepIsolated(packed)).toEqual(stepPacked(FLOWS, packed));
});

test('of more logs than fit, the last are refused, a short reply then writes little, and the spec is handed off', async () => {
  const world = await startWorld({ repo: null, patienceMs: 150_000 });
  const talk = await Talk.start(world, IDEA);
  for (let turns = 0; talk.topic !== 'review' && turns < 20; turns++)
    await talk.say('ana', TIDY[talk.topic] ?? 'skip');
  for (let count = 0; count < 14; count++) await talk.send('ben', `add: ${log(39_000, `worker${count}`)}`);
  const refusals = () => talk.posts().filter((post) => textOf(post).includes("I didn't take Ben's message"));
  await expect.poll(refusals, { timeout: 150_000 }).toHaveLength(2);

  const redis = new Redis(world.redisUrl);
  onTestFinished(() => redis.disconnect());
  const received = async () => Number(/total_net_input_bytes:(\d+)/.exec(await redis.info('stats'))?.[1]);
  const before = await received();
  await talk.send('ana', '?');
  // Replies are handled in order, so this one's answer comes after.
  await talk.say('ana', 'delete data', 'delete_data');
  expect((await received()) - before).toBeLessThan(100_000);

  await talk.say('ana', 'confirm all');
  if (talk.topic === 'gate_warning') await talk.say('ana', 'proceed');
  expect(talk.topic).toBe('spec_done');
  expect(talk.posts('error')).toEqual([]);
});
