import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SPEC_SHORTCUT } from '../../handlers/manifest.js';
import { type Message, textOf } from '../../sandbox/index.js';
import { SHOP } from '../spec/team.js';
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
    await talk.send('guest', 'Finance needs to filter orders by date');
    await world.restart();
  });
  const pages = slack.calls.filter(
    ({ method, args }) => method === 'conversations.replies' && !args.include_all_metadata,
  );
  expect(pages.filter(({ args }) => !args.cursor)).toHaveLength(1);
  expect(summaryOf(talk)).toMatch(/I read 41 messages/);
  expect(summaryOf(talk)).toMatch(/Stories.*Chloe · Emi · Gus, guest/);
  expect(summaryOf(talk)).toMatch(/Keep exports for 30 days/);
  expect(summaryOf(talk)).toContain('I call it “CSV export for orders”');

  await talk.after(
    () => talk.person('ben').edit(messages[16] ?? talk.root, 'Emailed exports can wait.'),
    'notice',
  );
  expect(talk.text).toMatch(/Ben edited.*Emailed exports/s);
  await talk.after(() => talk.person('ana').delete(messages[10] ?? talk.root), 'notice');
  expect(talk.text).toContain('Ana deleted an answer');
  expect(talk.posts('purpose.problem')).toEqual([]);
  expect(talk.posts('scope.size')).toHaveLength(1);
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
  const [root] = await postDiscussion(world.slack, [['ben', 'anyone up for lunch?']], 'CRANDOM');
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

it('gives a model the unplaced statements in one call, and takes only what it quotes', async () => {
  const unplaced = 'An overview of open refunds per region is the thing that finance asks about';
  const vendor = await startVendor();
  vendor.on('consult', () => ({
    facts: [
      { topic: 'users.stories', quote: 'An overview of open refunds per region' },
      { topic: 'users.stories', quote: 'push refunds to a dashboard' },
    ],
    question: '',
    choices: [],
    criteria: [],
  }));
  const world = await startWorld({ repo: null, env: vendor.env });
  const filler = [1, 2, 3, 4].map((n): [string, string] => [
    'dev',
    `The old admin had something of this kind before migration ${n}`,
  ]);
  const [root] = await postDiscussion(world.slack, [
    ['ana', 'We need a refunds report'],
    ...filler,
    ['ben', 'maybe we could push refunds to a dashboard for the whole company'],
    ['emi', unplaced],
  ]);
  const talk = new Talk(world, root);
  await talk.say('ana', '@discover spec');
  expect(talk.text).toMatch(/From Emi, under.*overview of open refunds/);
  expect(talk.text).not.toContain('dashboard');
  expect(vendor.requests.at(-1)?.data.messages).toHaveLength(5);
});
