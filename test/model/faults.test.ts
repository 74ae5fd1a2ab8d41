import { expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { handoffOf, IDEA, MINIMAL, questionsOf, startSpec } from '../spec/team.js';
import { faults, startVendor, USAGE } from '../support/model.js';
import { Talk } from '../support/talk.js';

const ONCE = { interview: { defaults: { retries: { same_agent: 0, fresh_agent: 0 } } } };
const RAMBLE = `${MINIMAL['purpose.problem']} It takes ages, and the wombat column is always wrong.`;

test.each([
  ['bad JSON', 'openai', faults.badJson, {}, "didn't have the form"],
  ['a refusal', 'anthropic', faults.refusal, {}, 'declined to answer'],
  ['a cut-off answer', 'openai', faults.cutOff, {}, 'was cut off'],
  ['a 429', 'anthropic', faults.rateLimited(600), {}, 'limiting requests'],
  ['a hang', 'openai', faults.hang, { timeoutSeconds: 1 }, 'took too long'],
  ['a spent budget', 'anthropic', faults.badJson, { tokenBudget: 10 }, 'used its token budget'],
] as const)(
  'after %s (%s), an interview ends with a spec, says so once, and waits for the model no more',
  async (_, protocol, fault, model, reason) => {
    const vendor = await startVendor({ protocol });
    vendor.on('read', () => fault);
    const talk = await startSpec(IDEA, { env: vendor.env, config: { ...ONCE, model } });
    await talk.answer({ ...MINIMAL, 'purpose.problem': RAMBLE });
    expect(questionsOf(talk)).toEqual(Object.keys(MINIMAL));
    while (talk.topic === 'review') await talk.click('ana', 'Confirm');

    expect(talk.topic).toBe('spec_done');
    const notices = talk
      .posts()
      .map(textOf)
      .join('\n')
      .match(/without the model.*/g);
    expect(notices).toEqual([expect.stringContaining(reason)]);
    const { state, document } = handoffOf(talk);
    expect(document('PRD.md')).toMatch(/wombat column[^]*p95 < 200ms/);

    const { usage } = state.token_tracking.phases.discovery;
    const answers = 'content' in (fault.response(protocol) ?? {}) ? vendor.requests.length : 0;
    expect(usage).toMatchObject({
      inputTokens: answers * USAGE.inputTokens,
      outputTokens: answers * USAGE.outputTokens,
    });
    const reads = vendor.requests.filter(({ task }) => task === 'read');
    expect(usage.calls).toBeGreaterThanOrEqual(reads.length);
    expect(reads).toHaveLength('tokenBudget' in model ? 0 : 1);
    expect(talk.world.logs.join()).not.toMatch(/wombat|the-vendor-key/);
  },
);

test('while the model hangs, a second thread sends it nothing, says so once, and keeps every answer', async () => {
  const vendor = await startVendor();
  for (const task of ['read', 'probe']) vendor.on(task, () => faults.hang);
  const first = await startSpec(IDEA, { env: vendor.env, config: { model: { timeoutSeconds: 1 } } });
  const second = await Talk.start(first.world, 'Let shoppers save a cart for later');
  await second.answer({ ...MINIMAL, 'purpose.problem': RAMBLE });
  while (second.topic === 'review') await second.click('ana', 'Confirm');

  expect(second.toString().match(/without the model.*/g)).toEqual([
    expect.stringContaining('stopped answering'),
  ]);
  expect(handoffOf(second).document('PRD.md')).toContain('wombat column');
  expect(vendor.requests.filter(({ task }) => task === 'read')).toHaveLength(1);
});
