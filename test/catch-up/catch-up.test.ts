import { WebClient } from '@slack/web-api';
import { describe, expect, it } from 'vitest';
import { textOf, type Slack } from '../../sandbox/index.js';
import { Talk, topicOf } from '../support/talk.js';
import { FIRST, HOUR_MS, SECOND, startInterview, THIRD, whileAway } from './away.js';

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

describe('its own posts whose events never came', () => {
  const postAsBot = (slack: Slack, { root }: Talk, key: string, text: string) =>
    new WebClient(slack.botToken, { slackApiUrl: slack.apiUrl }).chat.postMessage({
      channel: root.channel,
      thread_ts: root.ts,
      text,
      metadata: { event_type: 'discover_message', event_payload: { key } },
    });
  const stamps = (talk: Talk) => talk.messages().map(({ ts }) => ts);

  it('deletes a second copy and a note of work that is over, and says nothing', async () => {
    const { world, slack, talk, id, settled } = await startInterview();
    await talk.say('ana', FIRST);
    await settled();
    const [before, { metadata, text }] = [stamps(talk), talk.last];
    await whileAway(world, async () => {
      await postAsBot(slack, talk, String(metadata?.event_payload.key), text);
      await postAsBot(slack, talk, `${id}.90.working`, "I'm reading…");
      expect(stamps(talk)).toHaveLength(before.length + 2);
    });
    await settled();
    await expect.poll(() => stamps(talk), { timeout: 15_000 }).toEqual(before);
  });

  it('keeps what was posted after a backup, whose keys the restored conversation uses again', async () => {
    const { world, slack, talk, id, redis, settled } = await startInterview();
    await settled();
    const last = Number(String(talk.last.metadata?.event_payload.key).split('.')[1]);
    const keys = [1, 2, 3, 4].map((step) => `${id}.${last + step}`);
    await whileAway(world, () =>
      Promise.all(keys.map((key) => postAsBot(slack, talk, key, 'An older post'))),
    );
    await settled();
    await talk.send('ana', FIRST);
    await settled();
    expect(keys).toContain(talk.messages().at(-1)?.metadata?.event_payload.key);
    const before = stamps(talk);
    await whileAway(world, async () => undefined);
    await settled();
    await expect.poll(() => redis.exists(`discover:c:${id}:chores`), { timeout: 15_000 }).toBe(0);
    expect(stamps(talk)).toEqual(before);
  });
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

it("takes Slack's late retries for duplicates, of a reply and of its edit", async () => {
  const { world, slack, talk, taken, settled } = await startInterview();
  const deliveries = await whileAway(world, async () => {
    const sent = await talk.send('ana', SECOND);
    const edits = [await talk.person('ana').edit(sent, THIRD), await talk.person('ana').edit(sent, FIRST)];
    return [sent, ...edits].flatMap((each) => each.deliveries);
  });
  await settled();
  const messages = talk.messages().length;
  for (const delivery of deliveries) expect((await slack.faults.redeliver(delivery, 3)).acked).toBe(true);
  await settled();
  expect(await taken()).toEqual([FIRST]);
  expect(talk.messages()).toHaveLength(messages);
});

it('follows edits and deletions that were made meanwhile, once', async () => {
  const { world, talk, taken, settled } = await startInterview();
  await talk.say('ana', FIRST);
  await talk.say('ana', SECOND);
  const [first, second] = talk.messages().filter(({ user }) => user === 'UANA');
  await whileAway(world, async () => {
    await talk.person('ana').edit(first, THIRD);
    await talk.person('ana').delete(second);
  });
  await settled();
  expect(await taken()).toEqual([THIRD, '']);

  const messages = talk.messages().length;
  await whileAway(world, () => Promise.resolve());
  await settled();
  expect(talk.posts('away')).toHaveLength(1);
  expect(talk.messages()).toHaveLength(messages);
});

it("reads a forward, pasted cells, a file and what came through an app as it does live, and no bot's words", async () => {
  const { world, slack, talk, state, settled } = await startInterview();
  const ana = talk.person('ana');
  const thread = talk.root.ts;
  const forward = await talk.person('ben').post('CHARDWARE', 'Carts vanish overnight');
  slack.addUser({ id: 'UROBOT', name: 'Robot', kind: 'bot' });
  slack
    .channels()
    .find(({ id }) => id === 'CGENERAL')
    ?.members.add('UROBOT');
  await whileAway(world, async () => {
    await ana.post('CGENERAL', '', { thread, forward });
    const table = [
      ['Who', 'Loses'],
      ['Shoppers', 'carts'],
    ];
    await ana.post('CGENERAL', '', { thread, table });
    await ana.post('CGENERAL', SECOND, { thread, throughApp: true });
    await slack.as('UROBOT').post('CGENERAL', 'Build 7 is green', { thread });
    await ana.post('CGENERAL', '', { thread, files: [{ name: 'notes.md', content: `# Problem\n${THIRD}` }] });
  });
  await expect.poll(state, { timeout: 30_000 }).toContain(THIRD);
  await settled();
  for (const words of ['Forwarded from @Ben: Carts vanish overnight', 'Who: Shoppers; Loses: carts', SECOND])
    expect(await state()).toContain(words);
  expect(await state()).not.toContain('Build 7');
});

it("doesn't take messages that the workspace's retention removed for withdrawn", async () => {
  const { world, talk, taken, settled } = await startInterview();
  await talk.say('ana', FIRST);
  await whileAway(world, async () => {
    const [, ...replies] = talk.messages();
    await talk.person('ana').delete(replies[1]);
    // All that is older has gone too.
    for (const message of talk.messages().filter(({ ts }) => ts < replies[1].ts))
      message.subtype = 'tombstone';
  });
  await settled();
  expect(await taken()).toEqual([FIRST]);
});

it('keeps a click behind the reply that was missed', async () => {
  const { world, slack, talk, state, settled } = await startInterview();
  const question = talk.last;
  const lift = slack.faults.inject({ method: 'conversations.replies', kind: 'rate_limit', times: Infinity });
  await whileAway(world, () => talk.send('ana', FIRST));
  const note = await talk.whispered('ben', async () => {
    await talk.person('ben').click(question, 'Skip');
    lift();
  });
  await settled();
  expect(textOf(note)).toContain('changed nothing');
  expect(await state()).toContain(FIRST);
});

it('hears a finished thread', async () => {
  const { world, talk, settled } = await startInterview();
  await talk.say('ana', 'cancel');
  await talk.after(() => whileAway(world, () => talk.send('ana', 'resume')));
  await settled();
  expect(talk.buttons).toContain('Skip');
});

it('reads a conversation in the direct messages, in its thread and outside it', async () => {
  const { world, slack, talk, taken, settled } = await startInterview({}, (each) => each.dmWith('UANA'));
  const { channel } = talk.root;
  const ana = talk.person('ana');
  await talk.after(() => ana.post(channel, FIRST));
  await ana.post(channel, '// just a thought');
  await whileAway(world, async () => {
    slack.advance(72 * HOUR_MS);
    await ana.post(channel, SECOND);
    await talk.send('ana', THIRD);
  });
  await settled();
  expect(await taken()).toEqual([FIRST, SECOND, THIRD]);
  expect(talk.posts('away')).toHaveLength(1);
});

it.each(['under', 'after'])(
  'takes an answer %s a question that was sent in a direct message',
  async (where) => {
    const { world, slack, talk, state, settled } = await startInterview();
    const dm = slack.dmWith('UBEN');
    await talk.say('ana', 'ask @Ben');
    const question = await slack.until(() => slack.history(dm)[0]);
    await whileAway(world, () =>
      talk.person('ben').post(dm, FIRST, where === 'under' ? { thread: question.ts } : {}),
    );
    await slack.until(() => talk.posts('ask_answered')[0]);
    await settled();
    expect(await state()).toContain(FIRST);
    expect(slack.history(dm).filter((message) => topicOf(message) === 'away')).toHaveLength(1);
    expect(talk.posts('away')).toEqual([]);
  },
);

it("doesn't take the discussion above its first message for replies", async () => {
  const { world, slack, talk, settled } = await startInterview();
  const ben = talk.person('ben');
  const root = await ben.post('CGENERAL', 'Exports are a pain');
  await ben.post('CGENERAL', 'cancel', { thread: root.ts });
  const other = new Talk(world, root);
  await other.after(() => other.send('ben', '@discover export invoices'));
  await whileAway(world, () => Promise.resolve());
  await settled();
  expect(slack.calls.filter(({ args }) => args.ts === root.ts && args.inclusive)).toHaveLength(1);
  expect(other.posts('away')).toEqual([]);
});

describe('a conversation from before messages were noted', () => {
  it.each([
    ['an hour', HOUR_MS],
    ['three days', 72 * HOUR_MS],
  ])('replays nothing, %s on, and reads what is new', async (_when, awayMs) => {
    const { world, slack, talk, redis, id, taken, settled } = await startInterview();
    await talk.say('ana', FIRST);
    await talk.whispered('ben', () => talk.send('ben', 'cancel'));
    const notes = talk.person('ben').ephemerals().length;
    await whileAway(world, async () => {
      await redis.del(`discover:c:${id}:heard`, ...(await redis.keys('discover:catchup:*')));
      if (awayMs > 48 * HOUR_MS) await redis.del(await redis.keys('discover:seen:*'));
      slack.advance(awayMs);
      await talk.send('ana', SECOND);
    });
    await slack.until(() => talk.posts('away')[0]);
    await settled();
    await whileAway(world, async () => {
      await redis.del(await redis.keys('discover:seen:*'));
      await talk.send('ana', THIRD);
      slack.advance(72 * HOUR_MS);
    });
    await settled();
    expect(await taken()).toEqual([FIRST, SECOND, THIRD]);
    expect(talk.person('ben').ephemerals()).toHaveLength(notes);
  });
});
