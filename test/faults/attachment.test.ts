import { expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { WORST_ATTACHMENTS } from '../fuzz/texts.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

test('another channel is served while the worst attachment is read, which is read once and refused', async () => {
  const world = await startWorld({ repo: null });
  const downloads = () => world.slack.calls.filter(({ method }) => method === 'download');
  const slow = await Talk.start(world, 'Export orders as CSV');
  const refusal = () =>
    slow
      .posts()
      .map(textOf)
      .find((text) => text.includes("I couldn't read that file"));
  await slow.send('ana', '', [{ name: 'orders.txt', content: WORST_ATTACHMENTS['minified JSON'] }]);
  await world.slack.until(() => downloads()[0]);

  const other = await Talk.start(world, 'Gift cards', { who: 'ben', channel: 'CHARDWARE' });
  await other.say('ben', 'Customers ask for gift cards, and we have none to sell.');
  expect(other.topic).toBe('purpose.success');
  expect(refusal()).toBeUndefined();

  expect(await world.slack.until(refusal, { timeoutMs: 120_000 })).toMatch(
    /Reading orders\.txt .*, so I stopped\. Attach the part that matters/,
  );
  expect(downloads()).toHaveLength(1);
});
