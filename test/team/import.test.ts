import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SPEC_SHORTCUT } from '../../handlers/manifest.js';
import { type Message, textOf } from '../../sandbox/index.js';
import { SHOP } from '../spec/team.js';
import { add } from '../spec/thread.js';
import { startVendor } from '../support/model.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { postDiscussion } from './discussion.js';

const BRIEF = { name: 'carts.md', content: readFileSync(new URL('brief.md', import.meta.url)) };
const summaryOf = (talk: Talk) => talk.posts('import').map(textOf).at(-1) ?? '';
const shortcut = (talk: Talk, who: string, on: Message = talk.root) =>
  talk.person(who).shortcut(on, SPEC_SHORTCUT.callback_id);

it('imports a thread page by page through a rate limit and a restart, and follows edits', async () => {
  const world = await startWorld({ repo: SHOP });
  const { slack } = world;
  const messages = await postDiscussion(slack);
  const talk = new Talk(world, messages[0]);
  slack.faults.shortPages = true;
  const when = ({ cursor }: Record<string, unknown>) => Boolean(cursor);
  slack.faults.inject({ method: 'conversations.replies', kind: 'rate_limit', retryAfterSeconds: 2, when });

  await talk.after(async () => {
    await shortcut(talk, 'ana', messages[5]);
    await slack.until(() =>
      talk.posts().find((post) => /15 of 40 Slack lets me go on in 2 s/.test(textOf(post))),
    );
    await talk.send('guest', 'story: Finance needs to filter orders by date');
    await world.restart();
  });
  // The catch-up after the restart reads the thread too, in pages of another size.
  const pages = slack.calls.filter(
    ({ method, args }) =>
      method === 'conversations.replies' && Number(args.limit) === 200 && !args.include_all_metadata,
  );
  expect(pages.filter(({ args }) => !args.cursor)).toHaveLength(1);
  expect(summaryOf(talk)).toMatch(/I read 41 messages/);
  expect(summaryOf(talk)).toMatch(/Stories.*filter orders by date.*Gus, guest/);

  const offer = talk.posts('notice').findLast((post) => textOf(post).includes("I haven't filed"));
  const ana = talk.person('ana');
  await ana.click(offer ?? talk.root, 'Sort messages');
  await slack.until(() => ana.modal());
  const sorted = {
    "Chloe: Support agents need to download last month's orders as a CSV file": 'Stories',
    'Ben: Keep exports for 30 days': 'Quality',
    'Ana: No, not for v1': 'Non-goals',
    'Reword “No, not for v1”': 'PDF export',
  };
  await talk.after(() => ana.submit(sorted), 'name');
  expect(talk.text).toMatch(/Non-goals.*PDF export/);
  expect(talk.text).toMatch(/Ana sorted \d+ messages:.*Stories/s);

  await talk.after(
    () => talk.person('ben').edit(messages[22] ?? talk.root, 'Keep exports for 14 days'),
    'notice',
  );
  expect(talk.text).toMatch(/Ben edited.*14 days/s);
  await talk.after(() => talk.person('chloe').delete(messages[6] ?? talk.root), 'notice');
  expect(talk.text).toContain('Chloe deleted an answer');
});

it('starts from a file, refuses what it cannot read, and takes a brief in mid-interview', async () => {
  const world = await startWorld({ repo: null });
  const ana = world.slack.as('UANA');
  const started = await Talk.openedBy(world, () =>
    ana.post('CGENERAL', '@discover spec', { files: [BRIEF] }),
  );
  expect(summaryOf(started)).toMatch(
    /I read carts.md.*Wish lists.*Sections I didn't use: 7. Risks.*“Saved carts”/s,
  );
  expect(started.topic).toBe('scope.size');

  const talk = await Talk.start(world, 'Saved carts');
  const note = await talk.whispered('ben', () =>
    talk.send('ben', '', [{ name: 'prd.pdf', content: Buffer.from('%PDF') }]),
  );
  expect(textOf(note)).toMatch(/didn't read prd.pdf.*Markdown/);
  await talk.after(
    () => talk.send('ben', '', [{ name: 'big.md', content: Buffer.alloc(300_000, 'a') }]),
    'notice',
  );
  expect(talk.text).toContain('big.md is over 200 KB');
  await talk.after(() => talk.send('ben', "here's our PRD", [BRIEF]));
  expect(talk.topic).toBe('scope.size');
  await talk.say('ana', 'undo');
  expect(talk.topic).toBe('purpose.problem');
});

it('joins a public channel, turns a guest away, and asks for a name when the thread gives none', async () => {
  const world = await startWorld({ repo: null });
  const [root] = await postDiscussion(world.slack, [['ben', 'thanks all']], 'CRANDOM');
  const talk = new Talk(world, root);
  await talk.after(() => shortcut(talk, 'ana'));
  expect(summaryOf(talk)).toContain('found nothing');
  expect(talk.topic).toBe('name');

  const [other] = await postDiscussion(world.slack, [['ben', 'We need gift cards']]);
  expect(textOf(await talk.whispered('guest', () => shortcut(talk, 'guest', other)))).toMatch(/member/i);
});

it('says where it stopped in a thread that is over the cap', async () => {
  const world = await startWorld({ repo: null });
  const [root] = await postDiscussion(
    world.slack,
    Array.from({ length: 510 }, () => ['ben', '+1']),
  );
  const talk = new Talk(world, root);
  await talk.say('ana', '@discover spec Gift cards');
  expect(summaryOf(talk)).toMatch(/limit of 500 messages, so I haven't read the last 10\./);
  expect(summaryOf(talk)).toContain('“Gift cards”');
});

it('has a model read the thread, and then ask about the gaps', async () => {
  const vendor = await startVendor();
  const turn = { reply: '', agenda: [], next: 'wait', question: null };
  const map = add('story', 'As a driver, I want a map view.', '', { quotes: ['a map view', "it's in then"] });
  vendor.on('read_discussion', (data) => ({
    ...turn,
    messages: data.new.map(({ id }: { id: number }) => ({
      id,
      kind: 'answer',
      operations: id === 4 ? [map] : [],
    })),
  }));
  const question = {
    topic: 'users.who',
    about: null,
    text: 'Who sees the map?',
    options: [],
    several: false,
  };
  vendor.on('read', () => ({ ...turn, messages: [], next: 'ask', question }));
  const world = await startWorld({ repo: null, env: vendor.env });
  const [root] = await postDiscussion(world.slack, [
    ['dev', 'Do drivers need a map view, <@UCHLOE>?'],
    ['ana', 'No'],
    ['ben', 'Yes they do, it is in the contract'],
    ['ana', "Ah right, it's in then"],
  ]);
  const talk = new Talk(world, root);
  await talk.after(() => shortcut(talk, 'ana'), 'users.who');
  expect(summaryOf(talk)).toMatch(/Stories.*I want a map view.*Dev · Ana/);
  expect(talk.text).toContain('Who sees the map?');
  expect(vendor.requests.map(({ task }) => task)).toEqual(['read_discussion', 'read']);
  expect(JSON.stringify(vendor.requests.map(({ data }) => data))).not.toMatch(/Chloe|Ana\b/);
});
