import { describe, expect, test } from 'vitest';
import { BOT_SCOPES } from '../../handlers/manifest.js';
import { triage } from '../../handlers/triage.js';
import { composed, tableOf } from '../../sandbox/composer.js';
import type { Json } from '../../sandbox/index.js';
import { messageEventSchema } from '../../schemas/slack-payload.js';
import { contentOf } from '../../src/adapters/slack/content.js';
import { asTyped } from '../../src/adapters/slack/incoming-text.js';
import { piecesOf, spoken } from '../../src/interview/plain/pieces.js';
import { asForward, forwardedFrom } from '../../src/text/forward.js';
import { startSpec, upTo } from '../spec/thread.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { interview, question, stored } from './watching.js';

const eventOf = (fields: Json) => messageEventSchema.parse({ channel: 'C1', ts: '1.1', ...fields });
const read = (fields: Json) => asTyped(contentOf(eventOf(fields)).own, new Map([['UBEN', 'Ben']]), 'UBOT');
const filed = (text: string) =>
  piecesOf(spoken(text, [])).map((piece) => [piece.leadIn, piece.text].filter(Boolean).join(' '));

const words = (text: string, style?: Json) => ({ type: 'text', text, style });
const line = (...elements: Json[]) => ({ type: 'rich_text_section', elements });
const rich = (...elements: Json[]) => ({ type: 'rich_text', elements });
const list = (style: string, items: string[], rest: Json = {}) => ({
  type: 'rich_text_list',
  style,
  elements: items.map((item) => line(words(item))),
  ...rest,
});
const readRich = (...parts: Json[]) => read({ text: 'fallback', blocks: [rich(...parts)] });

describe('rich text', () => {
  test('a list keeps its nesting and its numbers', () => {
    const text = readRich(
      line(words('Admins only:\n')),
      list('ordered', ['Snooze a feed']),
      list('bullet', ['until morning', 'for a week\nor two'], { indent: 1 }),
      list('ordered', ['Wake it'], { offset: 1 }),
    );
    expect(filed(text)).toEqual([
      'Admins only: Snooze a feed\n    ◦ until morning\n    ◦ for a week\n        or two',
      'Admins only: Wake it',
    ]);
    expect(piecesOf(text).map(({ number }) => number)).toEqual([1, 2]);
  });

  test('code and quotations are marked, and what looks like markup stays text', () => {
    const link = { type: 'link', url: 'http://a.example', text: 'a.example' };
    expect(
      readRich(
        { type: 'rich_text_quote', elements: [words('Who?\nAnd why?')] },
        list('bullet', ['Agents'], { border: 1 }),
        line(
          words('Call', { bold: true }),
          words(' '),
          words('a<b>', { code: true }),
          words(' <@UBEN> &lt;'),
        ),
        { type: 'rich_text_preformatted', elements: [words('GET '), link] },
      ),
    ).toBe('> Who?\n> And why?\n> • Agents\nCall `a<b>` <@UBEN> &lt;\n```\nGET a.example\n```');
  });

  const struck = (text: string, style?: Json) => words(text, { strike: true, ...style });
  test.each([
    ['with its space', [words('to '), struck('25 '), words('10')], 'to 10'],
    ['in two styles', [struck('not '), struck('ever', { bold: true }), words(' daily')], 'daily'],
    ['in half a word', [struck('un'), words('limited')], 'limited'],
    ['over two lines', [struck('PDF\nXML'), words('\nCSV')], 'CSV'],
    ['with a tilde', [struck('~25'), words(' 10')], '10'],
    ['in code', [struck('v1', { code: true }), words(' v2')], 'v2'],
    ['as a mention', [{ type: 'user', user_id: 'UBEN', style: { strike: true } }, words(' me')], 'me'],
  ])('what is struck out %s is not filed', (_how, spans, left) => {
    expect(filed(readRich(line(...spans)))).toEqual([left]);
  });

  test.each([
    [{ type: 'user', user_id: 'UBEN' }, '@Ben'],
    [{ type: 'channel', channel_id: 'COPS' }, '#ops'],
    [{ type: 'usergroup', usergroup_id: 'S1' }, '@design'],
    [{ type: 'usergroup', usergroup_id: 'S2' }, '@S2'],
    [{ type: 'broadcast', range: 'here' }, '@here'],
    [{ type: 'emoji', name: 'wave', unicode: '1f44b-1f3fc' }, '👋🏼'],
    [{ type: 'emoji', name: 'shipit' }, ':shipit:'],
    [{ type: 'link', url: 'https://a.example/?a&b', text: 'the plan' }, 'the plan (https://a.example/?a&b)'],
    [{ type: 'date', timestamp: 1, format: '{date}', fallback: '1 May' }, '1 May'],
  ])('%j reads as %s', (span, expected) => {
    expect(read({ text: '<#COPS|ops> <!subteam^S1|@design>', blocks: [rich(line(span))] })).toBe(expected);
  });

  test.each([
    [[rich(line(words('Half of it'), { type: 'hologram' }))]],
    [[rich(line(words('Half of it'))), { type: 'hologram' }]],
    [[rich(list('bullet', ['Half of it'], { indent: -1 }))]],
    [[null]],
    ['blocks'],
  ])('with %j the text is read', (blocks) => {
    expect(read({ text: 'All of it', blocks, attachments: [7] })).toBe('All of it');
  });

  test('the sandbox composes what was typed', () => {
    const typed = 'Do ~not~ `this`:\n1. One\n    ◦ Under\n2. Two\n&gt; Said\n```\na &lt; b\n```\nAsk <@UBEN>';
    expect(composed(typed).blocks).toMatchObject(
      [
        {
          elements: [
            line(
              words('Do '),
              words('not', { strike: true }),
              words(' '),
              words('this', { code: true }),
              words(':'),
            ),
            list('ordered', ['One']),
            list('bullet', ['Under'], { indent: 1 }),
            list('ordered', ['Two'], { offset: 1 }),
            { type: 'rich_text_quote' },
            { type: 'rich_text_preformatted', elements: [words('a < b')] },
            line(words('Ask '), { type: 'user', user_id: 'UBEN' }),
          ],
        },
      ].map((block): unknown => JSON.parse(JSON.stringify(block))),
    );
    expect(read(composed(typed))).toBe(read({ text: typed }));
  });
});

test.each([
  ['Plan,Seats,Note|Free,3,|Team,50,<new>', ['Plan: Free; Seats: 3', 'Plan: Team; Seats: 50; Note: <new>']],
  ['Free,$0|Team,$9', ['Free; $0', 'Team; $9']],
  ['PDF|XML', ['PDF', 'XML']],
])('the pasted table %s is a statement a row', (table, rows) => {
  const attachments = [tableOf(table.split('|').map((row) => row.split(',')))];
  expect(filed(read({ text: '', attachments }))).toEqual(rows);
});

test("an app's sections are read, without its footer", () => {
  const text = (said: string) => ({ type: 'mrkdwn', text: said });
  const blocks = [
    { type: 'section', text: text('p95 &lt; 2s') },
    { type: 'context', elements: [text('Sent using Notes')] },
  ];
  expect(read({ text: 'New message', blocks })).toBe('p95 < 2s');
});

test("each forwarded statement carries its author's name", () => {
  const text = asForward('@Ben', 'approved\n\nFor admins:\n• export\nIt fails with\n```\n500\n```');
  expect(filed(`I agree\n${text}`)).toEqual([
    'I agree',
    'Forwarded from @Ben: approved',
    'Forwarded from @Ben: For admins:\n    • export',
    'Forwarded from @Ben: It fails with\n```\n500\n```',
  ]);
  expect(forwardedFrom(text)).toEqual(['Ben']);
});

test("a forward's footnote names both people", () => {
  const thread = upTo('review', {}, startSpec().say('ana', asForward('@Ben', 'Orders get lost')));
  expect(thread.say('ana', 'confirm all').file('PRD.md')).toMatch(
    /Orders get lost[^]*\]: Ana, forwarding Ben, /,
  );
});

test('an idea that is only a forward is its summary, and not its name', () => {
  const { statements } = startSpec(asForward('@Ben', 'Carts vanish')).data.spec;
  expect(statements.map(({ section }) => section)).toEqual(['summary']);
});

test('a forwarded command is not carried out', () => {
  expect(upTo('review').say('ana', asForward('@Ben', 'confirm all')).data.phase.name).toBe(
    upTo('review').data.phase.name,
  );
});

test('a changed table is an edit, and the preview of a link to a message is not', () => {
  const workspace = { url: '', team: 'T1', botUserId: 'UBOT', botId: 'BBOT' };
  const before = { ts: '1.0', user: 'UANA', text: 'See this' };
  const changeTo = (attachment: Json) => {
    const message = { ...before, attachments: [attachment] };
    return triage(eventOf({ subtype: 'message_changed', previous_message: before, message }), workspace).kind;
  };
  expect(changeTo(tableOf([['PDF']]))).toBe('edited');
  expect(changeTo({ ...tableOf([['PDF']]), is_msg_unfurl: true, from_url: 'https://a.example' })).toBe(
    'silent',
  );
});

test('a forward, a table and an edit, sent through an app, reach the spec', async () => {
  const world = await startWorld();
  const { slack } = world;
  const ana = slack.as('UANA');
  const bens = await slack.as('UBEN').post('CHARDWARE', 'Carts vanish overnight, says @chloe');
  const root = await interview(world);
  const talk = new Talk(world, root);

  await ana.post('CGENERAL', '', { thread: root.ts, forward: bens });
  await question(world, root, 2);
  const table = [
    ['Who', 'Loses'],
    ['Shoppers', 'carts'],
  ];
  const sent = await ana.post('CGENERAL', '• Lost carts on ~desktop~ phones fall by 20%', {
    thread: root.ts,
    table,
    throughApp: true,
  });
  await question(world, root, 3);
  await talk.after(() => ana.edit(sent, '• Lost carts on tablets fall by 20%, see #hardware'), 'notice');

  const kept = await stored(world);
  expect(kept).toContain('Forwarded from @Ben: Carts vanish overnight, says @Chloe');
  expect(kept).toContain('"mentions":["Ben","Chloe"]');
  expect(kept).toContain('"text":"Who: Shoppers; Loses: carts"');
  expect(kept).toContain('"text":"Lost carts on tablets fall by 20%, see #hardware"');
});

test.each([
  ['its handle', ['usergroups:read'], '@design'],
  ['its id, without the scope for it', [], '@SDESIGN'],
])('a group is named by %s, and a private channel by its id', async (_how, more, group) => {
  const world = await startWorld({ slack: { scopes: [...Object.keys(BOT_SCOPES), ...more] } });
  const root = await interview(world);
  await world.slack
    .as('UANA')
    .post('CGENERAL', 'Mockups by @design get lost in #private :fire:', { thread: root.ts });
  await question(world, root, 2);
  expect(await stored(world)).toContain(`"text":"Mockups by ${group} get lost in #CPRIVATE 🔥"`);
});

test("an imported thread has forwards and what people sent through apps, but no bot's words", async () => {
  const world = await startWorld();
  const { slack } = world;
  slack.addUser({ id: 'UCI', name: 'CI', kind: 'bot' });
  slack.addChannel({ id: 'CSHOP', members: ['UANA', 'UBEN', 'UCI'] });
  const chloes = await slack.as('UCHLOE').post('CHARDWARE', 'Shoppers lose their carts');
  const root = await slack.as('UANA').post('CSHOP', '', { forward: chloes });
  await slack.as('UBEN').post('CSHOP', '*non-goal:* wish lists', { thread: root.ts, throughApp: true });
  await slack.as('UCI').post('CSHOP', 'non-goal: green builds', { thread: root.ts });

  const talk = new Talk(world, root);
  await talk.after(() => slack.as('UANA').post('CSHOP', '@discover spec', { thread: root.ts }));

  const kept = await stored(world);
  expect(kept).toContain('Forwarded from @Chloe:\\n• Shoppers lose their carts');
  expect(kept).toContain('"text":"wish lists"');
  expect(kept).not.toContain('green builds');
});
