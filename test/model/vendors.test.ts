import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelTask } from '../../src/adapters/model/task.js';
import { checkModel } from '../../src/app/doctor/model.js';
import { loadSettings } from '../../src/app/settings/load.js';
import { readsWith } from '../doctor/reader.js';
import { redis } from '../repo/world.js';
import { faults, startVendor, VendorError, type Vendor } from '../support/model.js';
import { temporaryFolder } from '../support/repo.js';
import { playVote } from '../tournament/play-vote.js';
import { modelOn } from './vendor-model.js';

const TASK: ModelTask<{ colour: string }> = {
  name: 'pick_colour',
  instructions: 'Pick a colour.',
  data: null,
  schema: z.object({ colour: z.string() }),
  maxOutputTokens: 100,
};
const RED = { colour: 'crimson' };
const ONE = { conversation: 'one' };
const tasksOf = ({ requests }: Vendor) => requests.map(({ task }) => task);

async function doctorOn({ env }: Vendor): Promise<string[]> {
  const { model } = await loadSettings(env, temporaryFolder());
  return (await checkModel(model)).map(({ status, detail }) => `${status}: ${detail}`);
}

async function scored(vendor: Vendor) {
  const talk = playVote({ names: ['Search', 'Billing'], criteria: ['Impact'], model: await modelOn(vendor) });
  return talk.click('ana', 'Score with model').settled();
}

describe.each(['anthropic', 'openai'] as const)('a model that thinks (%s)', (protocol) => {
  test('has room to score a tournament, and its thoughts are charged', async () => {
    const vendor = await startVendor({ protocol });
    vendor.on('score_candidate', ({ candidate }) =>
      faults.thinks(candidate === 'Search' ? 3000 : 12_000, { reason: 'It helps.', marks: [4] }),
    );
    expect((await scored(vendor)).topic).toBe('tournament_done');
    const [key = ''] = await redis.keys('*:tokens');
    // Billing's first try spends its whole limit on thoughts.
    expect(await redis.hgetall(key)).toEqual({ used: String(3 * 100 + 3020 + 8205 + 12_020) });
  });

  test.each(['doctor', 'read'])(
    'past its limit fails doctor as cut off, and not as weak (%s)',
    async (task) => {
      const vendor = await startVendor({ protocol });
      readsWith(vendor);
      vendor.on(task, () => faults.thinks(100_000, {}));
      expect(await doctorOn(vendor)).toContainEqual(expect.stringMatching(/^fail: .*cut off.*thinks less/));
    },
  );
});

test('a long reason is shortened, and costs no retry', async () => {
  const vendor = await startVendor({ protocol: 'anthropic' });
  vendor.on('score_candidate', () => ({ reason: 'Buyers want it. '.repeat(60), marks: [4] }));
  expect((await scored(vendor)).topic).toBe('tournament_done');
  expect(vendor.requests).toHaveLength(2);
});

const invalid = (message: string, more = {}) =>
  new VendorError(400, { type: 'invalid_request_error', message, ...more });

test.each([
  ['anthropic', invalid('Your credit balance is too low to access the Anthropic API.')],
  ['anthropic', invalid('You have reached your specified workspace API usage limits.')],
  ['anthropic', new VendorError(402, { type: 'billing_error', message: 'Check your payment details.' })],
  [
    'anthropic',
    new VendorError(429, {
      type: 'rate_limit_error',
      message: 'You have reached your API usage limits.',
      details: { error_code: 'enforced_spend_limit_reached' },
    }),
  ],
  [
    'openai',
    new VendorError(429, {
      type: 'insufficient_quota',
      code: 'insufficient_quota',
      param: null,
      message: 'You exceeded your current quota, please check your plan and billing details.',
    }),
  ],
] as const)('an empty account is named, and asked once (%s, %#)', async (protocol, error) => {
  const vendor = await startVendor({ protocol });
  vendor.on(TASK.name, () => error);
  vendor.on('doctor', () => error);
  expect(await (await modelOn(vendor)).ask(TASK, ONE)).toMatchObject({
    reason: expect.stringContaining('out of credit'),
    usage: { calls: 1 },
  });
  expect(await redis.keys('discover:hold:*')).toEqual([]);
  expect((await doctorOn(vendor))[0]).toMatch(/^fail: .*out of credit.*billing settings\.$/);
});

test.each([
  ['anthropic', invalid('prompt is too long: 210000 tokens > 200000 maximum')],
  ['openai', invalid('The maximum context length is 8192 tokens.', { code: 'context_length_exceeded' })],
] as const)(
  "a prompt that the server finds too long isn't held against the model (%s)",
  async (protocol, error) => {
    const vendor = await startVendor({ protocol });
    vendor.on(TASK.name, () => error);
    expect(await (await modelOn(vendor)).ask(TASK, ONE)).toMatchObject({
      tooLong: true,
      usage: { calls: 2 },
    });
  },
);

test('a server that refuses max_tokens gets the newer name from then on, and never a temperature', async () => {
  const vendor = await startVendor();
  const refusal = invalid(
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    { param: 'max_tokens', code: 'unsupported_parameter' },
  );
  vendor.on(TASK.name, (_data, _attempt, body) =>
    'max_tokens' in body || 'temperature' in body ? refusal : RED,
  );
  const model = await modelOn(vendor);
  expect([await model.ask(TASK, ONE), await model.ask(TASK, ONE)]).toMatchObject([
    { ok: true },
    { ok: true },
  ]);
  expect(vendor.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 8100, 8100]);
});

test("a slow model has its whole timeout, whatever fetch's own is", async () => {
  const usual = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(usual));
  const vendor = await startVendor();
  const model = await modelOn(vendor);
  vendor.on(TASK.name, async () => {
    await sleep(1500);
    setGlobalDispatcher(usual);
    return RED;
  });
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  expect(await model.ask(TASK, ONE)).toMatchObject({ ok: true, usage: { calls: 1 } });
});

describe('after a timeout', () => {
  const limits = { timeoutMs: 1000, concurrency: 1 };
  const silent = { reason: 'the model has stopped answering', usage: { calls: 0 } };

  test('no conversation and no process asks, until the model answers a probe', async () => {
    const vendor = await startVendor();
    const [one, other] = [await modelOn(vendor, limits), await modelOn(vendor, limits)];
    for (const task of [TASK.name, 'probe']) vendor.on(task, () => faults.hang);

    expect(await Promise.all([one.ask(TASK, ONE), one.ask(TASK, { conversation: 'queued' })])).toMatchObject([
      { reason: 'the model took too long' },
      silent,
    ]);
    expect(await other.ask(TASK, { conversation: 'two' })).toMatchObject(silent);
    expect(tasksOf(vendor).filter((task) => task !== 'probe')).toEqual([TASK.name]);

    vendor.on(TASK.name, () => RED);
    vendor.on('probe', () => ({ ready: true }));
    await expect.poll(() => redis.keys('discover:hold:*'), { timeout: 20_000 }).toEqual([]);
    expect(await other.ask(TASK, { conversation: 'two' })).toMatchObject({ ok: true });
  });

  test('of one slow request, the others still get their answers', async () => {
    const vendor = await startVendor();
    const model = await modelOn(vendor, { timeoutMs: 2000 });
    vendor.on(TASK.name, (_, attempt) => (attempt === 1 ? faults.hang : RED));
    vendor.on('probe', () => ({ ready: true }));
    await model.ask(TASK, ONE);
    expect(await model.ask(TASK, { conversation: 'two' })).toMatchObject({ ok: true });
    expect(tasksOf(vendor)).toEqual([TASK.name, 'probe', TASK.name]);
  });
});

test('doctor says how a container reaches a model on the host', async () => {
  const vendor = await startVendor();
  await vendor.close();
  expect((await doctorOn(vendor))[0]).toMatch(/^fail: .*couldn't reach.*host\.docker\.internal.*OLLAMA_HOST/);
});
