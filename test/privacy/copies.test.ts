import { assert, expect, onTestFinished, test, vi } from 'vitest';
import { Conversations } from '../../src/runtime/conversation/conversations.js';
import { createEraser } from '../../jobs/erase.js';
import { FIRST, startInterview } from '../catch-up/away.js';

test('every process drops its copy of a conversation when words are erased, and when all of it is', async () => {
  const { world, talk, redis, id } = await startInterview();
  await world.addService('worker');
  await talk.say('ana', FIRST);
  const forget = vi.spyOn(Conversations.prototype, 'forget');
  onTestFinished(() => forget.mockRestore());
  async function expectBothToForget(): Promise<void> {
    await expect.poll(() => new Set(forget.mock.contexts).size, { timeout: 30_000 }).toBe(2);
    expect(new Set(forget.mock.calls.flat())).toEqual(new Set([id]));
    forget.mockClear();
  }

  const said = talk.messages().find(({ user }) => user === 'UANA');
  assert(said);
  await talk.person('ana').delete(said);
  await expectBothToForget();

  await createEraser(redis, world.dataDir).erase(id);
  await expectBothToForget();
}, 120_000);
