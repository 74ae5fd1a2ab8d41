import { expect, test } from 'vitest';
import { LANE_WIDTH, laneOf } from '../../jobs/lanes.js';
import { emit } from './echo-flow.js';
import { useRig } from './rig.js';

const rig = useRig();
const PATIENT = { timeout: 20_000 };
const cleaned = { removed: true, changedFiles: [] };

const jobs = (count: number, name: string, inputOf: (index: number) => unknown) =>
  Array.from(
    { length: count },
    (_, index) => ({ type: 'job', id: `$.${500 + index}`, name, input: inputOf(index) }) as const,
  );

/** `hang` waits until `release`. */
function outage() {
  const state = { hanging: 0, release: () => {} };
  const released = new Promise<void>((resolve) => (state.release = resolve));
  return Object.assign(state, { hang: () => (state.hanging++, released) });
}

test.each([
  ['one repository', () => 'stuck', LANE_WIDTH],
  ['forty repositories on one host', (index: number) => `stuck-${index}`, 40],
])('jobs that hang on %s leave room for another, and all end afterwards', async (_, repoOf, atOnce) => {
  const remote = outage();
  await rig.bot.work({ clean_up: async ({ repo }) => (repo !== 'shop' && (await remote.hang()), cleaned) });
  const [stuck, other] = [await rig.open(), await rig.open()];
  try {
    await stuck.send(emit(...jobs(40, 'clean_up', (index) => ({ repo: repoOf(index), sessionId: 'a' }))));
    await other.send(emit(...jobs(1, 'clean_up', () => ({ repo: 'shop', sessionId: 'a' }))));
    await other.reads(['Hello', expect.stringMatching(/^done/)]);
    expect(remote.hanging).toBe(atOnce);
  } finally {
    remote.release();
  }
  await expect.poll(() => stuck.texts().filter((text) => text.startsWith('done')), PATIENT).toHaveLength(40);
  expect(remote.hanging).toBe(40);
});

test("one conversation's many model jobs leave room for another's", async () => {
  const vendor = outage();
  await rig.bot.work({ consult: async (input) => (input === 'slow' && (await vendor.hang()), 'answer') });
  const [greedy, other] = [await rig.open(), await rig.open()];
  try {
    await greedy.send(emit(...jobs(40, 'consult', () => 'slow')));
    await other.send(emit(...jobs(1, 'consult', () => 'quick')));
    await other.reads(['Hello', 'done: "answer"']);
    expect(vendor.hanging).toBe(LANE_WIDTH);
  } finally {
    vendor.release();
  }
});

const lane = (name: string, input: unknown, conversation = 'a') =>
  laneOf({ queueName: 'repo', name, data: { conversation, input } });

test.each([
  ['scan', { repo: 'shop' }],
  ['check_run', { location: { repo: 'shop' } }],
  ['write_goal', { project: { repo: 'shop' } }],
  ['read_field', { source: { kind: 'named', repo: 'shop' } }],
  ['rank_targets', { source: { kind: 'located', location: { repo: 'shop' } } }],
])("%s shares its lane with other threads' jobs on its repository", (name, input) => {
  expect(lane(name, input, 'a')).toBe(lane(name, input, 'b'));
});

test("a repository's remote, forge and tracker have a lane each, as has each spec with no repository", () => {
  const onShop = ['scan', 'watch_pull', 'write_tickets'].map((name) => lane(name, { repo: 'shop' }));
  const without = ['a', 'b'].map((conversation) => lane('handoff', { repo: null }, conversation));
  expect(new Set([...onShop, ...without]).size).toBe(5);
});
