import { expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { MINIMAL } from '../spec/team.js';
import { gate, startAdvised } from './interviewer.js';

test('a slow model shows progress in one message, which leaves no trace', async () => {
  const slow = gate();
  const { talk, world } = await startAdvised(async ({ next }) => {
    if (next?.topic === 'purpose.success') await slow.wait();
    return {};
  });
  const before = talk.posts().map(({ ts }) => ts);
  await talk.say('ana', MINIMAL['purpose.problem'], 'notice');
  expect(talk.text).toBe('Working: prepare the next question…');

  world.slack.faults.inject({ method: 'chat.delete', kind: 'rate_limit' });
  const question = await talk.after(async () => slow.open());
  expect(textOf(question)).toContain('How will you know');
  await world.slack.until(() => talk.posts().length === before.length + 1);
  expect(talk.posts().map(({ ts }) => ts)).toEqual([...before, question.ts]);
});
