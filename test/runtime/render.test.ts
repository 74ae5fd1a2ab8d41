import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import type { Form, Message, Part } from '../../schemas/message.js';
import { readClick } from '../../src/adapters/slack/click.js';
import { splitMarkup } from '../../src/adapters/slack/fit.js';
import { readFormValues, renderForm } from '../../src/adapters/slack/form.js';
import { join, link, note, text } from '../../src/adapters/slack/markup.js';
import { postPage } from '../../src/adapters/slack/messages.js';
import { renderMessage } from '../../src/adapters/slack/render.js';
import { emit, saying } from './echo-flow.js';
import { useRig } from './rig.js';

const rig = useRig();
const KEY = `${'a'.repeat(16)}.1`;
const message = (...parts: Part[]): Message => ({ topic: 'notice', parts });
const skip: Part = { kind: 'buttons', buttons: [{ id: 'skip', label: 'Skip' }] };
const table: Part = { kind: 'table', rows: [['Name', 'Score'], ['a < b', ''], ['c']] };

async function show(...parts: Part[]) {
  const before = rig.slack.history('CGENERAL').length;
  for (const page of renderMessage(message(...parts), KEY))
    await postPage(rig.bot.client, { channel: 'CGENERAL' }, page);
  return rig.slack.history('CGENERAL').slice(before);
}

const awkward = fc.constantFrom(
  '',
  ' ',
  '\n',
  'a',
  '😀',
  '&',
  '<!channel>',
  '@here ',
  '`',
  '```',
  '"',
  'word ',
);
const words = fc
  .tuple(fc.array(awkward, { maxLength: 5 }), fc.constantFrom(1, 1, 1, 30, 900))
  .map(([pieces, times]) => pieces.join('').repeat(times));

test('Slack takes any message, and nobody is pinged', async () => {
  const button = fc.record({ id: fc.uuid(), label: words });
  const cell = words.map((value) => value.slice(0, 40).toWellFormed());
  const part = fc.oneof(
    words.map((value) => text(value)),
    words.map((value) => note(value)),
    fc.tuple(words, button).map(([value, accessory]): Part => ({ ...text(value), button: accessory })),
    fc.record({ kind: fc.constantFrom('header', 'code'), text: words }),
    fc.record({
      kind: fc.constant('table'),
      rows: fc.array(fc.array(cell, { maxLength: 22 }), { maxLength: 6 }),
    }),
    fc.record({
      kind: fc.constant('buttons'),
      buttons: fc.array(button, { maxLength: 30, size: 'max' }),
      menu: fc.array(button, { maxLength: 7 }),
    }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 6 }), async (parts) => {
      expect(await show(...parts)).not.toEqual([]);
      expect(rig.slack.pings).toEqual([]);
    }),
    { seed: 1, numRuns: 120, endOnFailure: true },
  );
});

test('splitting loses nothing, and cuts no entity, link or emoji', () => {
  const piece = fc.constantFrom('😀', '&', '<', 'x', link('https://example.com/a', 'two words'), 'a b');
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 200, size: 'max' }), (pieces) => {
      const { markup } = join(pieces, '');
      const split = splitMarkup(markup, 50);
      expect(split.join('')).toBe(markup);
      for (const part of split) {
        expect(part.length).toBeLessThanOrEqual(50);
        expect(part.replace(/<[^<>]+>|&amp;|&lt;|😀/gu, '')).toMatch(/^[xab ]*$/);
      }
    }),
    { seed: 1 },
  );
});

test('40,000 characters go on in further messages, with the buttons last', async () => {
  const pages = await show(skip, text('<&😀'.repeat(10_000)));
  expect(pages.map(textOf).join('').replaceAll('\n', '')).toBe('<&😀'.repeat(10_000));
  expect(pages.map(buttonsOf)).toEqual([...pages.slice(1).map(() => []), ['Skip']]);
  expect(new Set(pages.map(({ metadata }) => metadata?.event_payload.key)).size).toBe(pages.length);
});

test('many parts, a long title and a long table are shown whole', async () => {
  expect(await show(...Array.from({ length: 120 }, () => text('line')))).toHaveLength(3);
  const [title] = await show({ kind: 'header', text: 'T'.repeat(5000) });
  expect(textOf(title).replaceAll('\n', '')).toBe('T'.repeat(5000));
  const [rows] = await show({ kind: 'table', rows: Array.from({ length: 150 }, (_, row) => [`r${row}`]) });
  expect(textOf(rows)).toContain('r149');
});

test('backticks cannot close a code block', async () => {
  const [shown] = await show({ kind: 'code', text: '```js\nlet a\n```' });
  expect(textOf(shown).match(/```/g)).toHaveLength(2);
});

test('a refused table is posted and updated as sections', async () => {
  const talk = await rig.open();
  const when = (args: object) => JSON.stringify(args).includes('"table"');
  for (const method of ['chat.postMessage', 'chat.update']) {
    rig.slack.faults.inject({ method, when, kind: { error: 'invalid_blocks' } });
  }
  await talk.send(
    emit(
      { type: 'post', key: '$.50', message: message(table) },
      { type: 'update', key: '$.1', message: message(table) },
    ),
  );
  const lines = '• *Name:* a < b · *Score:* –\n• *Name:* c · *Score:* –';
  expect(talk.texts()).toEqual([lines, lines]);
});

test('an update adds and removes pages', async () => {
  const talk = await rig.open();
  await talk.send('short');
  await talk.send(emit({ type: 'update', key: '$.2', message: message(text('long '.repeat(6000)), skip) }));
  await rig.bot.conversations.advance(talk.id);
  expect(talk.texts().join(' ').match(/long/g)).toHaveLength(6000);
  expect(talk.messages().flatMap(buttonsOf)).toEqual(['Skip']);
  await talk.send(emit({ type: 'update', key: '$.2', message: saying('short again') }));
  expect(talk.texts()).toEqual(['Hello', 'short again']);
});

test('a click names its message and button, and a link names nothing', async () => {
  const buttons = [
    { id: 'skip', label: 'Skip' },
    { id: 'docs', label: 'Docs', url: 'https://example.com' },
  ];
  const [shown] = await show({ kind: 'buttons', buttons, menu: [{ id: 'cancel', label: 'Cancel' }] });
  const clicks = [];
  for (const label of ['Skip', 'Cancel', 'Docs']) {
    const { deliveries } = await rig.slack.as('UANA').click(shown, label);
    clicks.push(readClick((deliveries[0].payload.actions as unknown[])[0]));
  }
  expect(clicks).toEqual([{ key: KEY, button: 'skip' }, { key: KEY, button: 'cancel' }, undefined]);
});

test('a form returns what was entered, with text too long for one input intact', async () => {
  const long = Array.from({ length: 6000 }, (_, index) => `w${index}`).join(' ');
  const form: Form = {
    title: 'A title that is far too long for a modal',
    submit: 'Save',
    fields: [
      { id: 'long', label: 'Long', kind: 'lines', initial: long },
      { id: 'name', label: 'Name', kind: 'line', optional: true, initial: '', hint: '' },
      { id: 'size', label: 'Size', kind: 'choice', choices: [{ value: 's', label: 'Small' }] },
      { id: 'who', label: 'Who', kind: 'people' },
      { id: 'file', label: 'File', kind: 'file' },
    ],
  };
  const ana = rig.slack.as('UANA');
  const trigger_id = String((await ana.command('CGENERAL', 'x')).deliveries[0].payload.trigger_id);
  await rig.bot.client.call((web) => web.views.open({ trigger_id, view: renderForm(form, 'meta') }));
  const { deliveries } = await ana.submit({
    Size: 'Small',
    Who: ['UBEN'],
    File: [{ name: 'a.csv', content: 'a' }],
  });
  expect(readFormValues(deliveries[0].payload.view)).toMatchObject({
    values: { long, name: '', size: 's', who: 'UBEN' },
    userIds: ['UBEN'],
    files: [{ name: 'a.csv' }],
  });
});

test('long text and code are shown whole, not folded', async () => {
  const long = 'A line to confirm.\n'.repeat(200);
  const [posted] = await show(text(long), { kind: 'code', text: long });
  expect(posted?.blocks).toEqual(Array(4).fill(expect.objectContaining({ type: 'section', expand: true })));
});
