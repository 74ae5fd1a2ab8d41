import { describe, expect, it } from 'vitest';
import { HOUR_MS, startInterview, whileAway } from './away.js';

const FIRST = 'Shoppers copy their orders into a spreadsheet by hand.';
const SECOND = 'Support gets forty tickets a week about it.';
const THIRD = 'Accountants ask for the same list every quarter.';

describe.each(['socket', 'http'] as const)('over %s', (transport) => {
  it('reads replies that came while it was down, in order, and says so once', async () => {
    const { world, talk, taken, settled } = await startInterview({ transport });
    const asked = talk.topic;
    await talk.after(() =>
      whileAway(world, async () => {
        await talk.send('ana', FIRST);
        await talk.send('ben', SECOND);
      }),
    );
    await settled();
    expect(await taken()).toEqual([FIRST, SECOND]);
    expect(talk.topic).not.toBe(asked);
    expect(talk.posts('away')).toHaveLength(1);
    expect(Number(talk.posts('away')[0]?.ts)).toBeLessThan(Number(talk.last.ts));
  });
});

it('posts nothing where nothing was missed, even once the de-duplication keys have gone', async () => {
  const { world, slack, talk, redis, taken, settled } = await startInterview();
  await talk.say('ana', FIRST);
  await talk.send('ben', 'thanks');
  await settled();
  const [before, messages] = [await taken(), talk.messages().length];
  await whileAway(world, async () => {
    slack.advance(72 * HOUR_MS);
    await redis.del(await redis.keys('discover:seen:*'));
  });
  await settled();
  expect(await taken()).toEqual(before);
  expect(talk.messages()).toHaveLength(messages);
});

it("doesn't let a live reply overtake a missed one", async () => {
  const { world, slack, talk, taken, settled } = await startInterview();
  const lift = slack.faults.inject({ method: 'conversations.replies', kind: 'rate_limit', times: Infinity });
  await whileAway(world, () => talk.send('ana', FIRST));
  expect((await talk.send('ana', THIRD)).acked).toBe(true);
  expect(await taken()).toEqual([]);
  lift();
  await settled();
  expect(await taken()).toEqual([FIRST, THIRD]);
});
