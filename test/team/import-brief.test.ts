import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { unreadIn } from '../../src/interview/record.js';
import { statementById, wordsOf } from '../../src/specification/statements.js';
import { said, startSpec, type Thread, upTo } from '../spec/thread.js';
import { briefArrives, FILE, fromBrief } from './importing.js';

const BRIEF = readFileSync(new URL('brief.md', import.meta.url), 'utf8');

function linesOf({ data: { spec } }: Thread): string[] {
  return spec.statements.map((statement) => {
    const parent = statementById(spec, statement.parent);
    return `${statement.section}${parent ? ` of ${parent.id}` : ''}: ${wordsOf(statement)}`;
  });
}

it("files another team's headings, tables and checklists, and asks only about the gaps", () => {
  const thread = fromBrief(BRIEF);
  expect(linesOf(thread)).toEqual([
    'summary: Shoppers can keep a cart for another day.',
    'problem: Shoppers lose their cart when they switch devices.',
    'user: Returning shoppers',
    'metric: Abandonment rate (now: 70%; target: under 60%)',
    'story: As a shopper, I want to save my cart, so that I can come back to it.',
    'story: As a shopper, I want to restore a saved cart.',
    'non_goal: Wish lists',
    'quality: Saved carts expire after 90 days',
    'name: Saved carts',
    'criterion of US-001: Given a cart with 2 items, when I save it, then it shows under Saved',
    'criterion of US-001: Saving an empty cart shows an error',
    'criterion of US-002: Restoring puts all items back within 2 seconds',
  ]);
  expect(thread.data.spec.sources).toMatchObject([{ by: { name: 'Ana' }, file: 'brief.md' }]);
  expect(thread.posts('import')[0]?.text).toMatch(
    /I read brief.md.*Wish lists.*Sections I didn't use: 7. Risks.*“Saved carts”/s,
  );
  expect(thread.question).toBe('scope.size');
});

it.each([
  ['a brief', () => upTo('review', {}, fromBrief(BRIEF))],
  ['an interview', () => upTo('review')],
  [
    'a form',
    () => upTo('review', { 'users.stories': 'who: Support agents; can: Download orders; why: To save time' }),
  ],
])('reads back the PRD that came of %s', (_, reviewed) => {
  const first = reviewed().say('ana', 'confirm all');
  const prd = first.file('PRD.md') ?? '';
  expect(prd).toMatch(/\[\^\w+\]/);
  const second = fromBrief(prd);
  const inPrd = [
    'name',
    'problem',
    'user',
    'goal',
    'metric',
    'story',
    'criterion',
    'non_goal',
    'integration',
    'quality',
  ] as const;
  for (const section of inPrd) expect(said(second, section)).toEqual(said(first, section));
  expect(second.data.remarks.filter(({ state }) => state === 'unused')).toEqual([]);
});

it('leaves out what our own PRD marks as assumed', () => {
  const prd = '*(assumed)* marks what nobody said.\n## Non-Goals\n- NG-001: PDF\n- NG-002: XML *(assumed)*';
  expect(linesOf(fromBrief(prd))).toEqual(['non_goal: PDF']);
});

it('carries open questions and goals over', () => {
  const thread = fromBrief(
    '# Gift cards\n## Goals\n- Reach new buyers\n- Sell 500 cards a month\n## Open questions\n- Do they expire?',
  );
  expect(linesOf(thread)).toEqual([
    'goal: Reach new buyers',
    'metric: Sell 500 cards a month',
    'question: Do they expire?',
    'name: Gift cards',
  ]);
});

it('gives criteria beside the stories to the only story, and guesses at none of several', () => {
  const brief = (stories: string) =>
    `## Acceptance criteria\n- A code works once\n## User stories\n${stories}`;
  expect(linesOf(fromBrief(brief('- Buy a card')))).toContain('criterion of US-001: A code works once');
  expect(linesOf(fromBrief(brief('- Buy a card\n- Redeem a code')))).toContain('quality: A code works once');
});

const PROSE =
  'Gift cards for the shop.\n\nNon-goal: printed cards\n\nBuyers should be able to add a greeting.';

it('offers prose under no heading for sorting, or gives it to the model', () => {
  const plain = fromBrief(PROSE);
  expect(linesOf(plain)).toEqual(['summary: Gift cards for the shop.', 'non_goal: printed cards']);
  plain.fill('ben', 'Sort messages', { 'Ana: Buyers should be able to add a greeting.': 'Stories' });
  expect(said(plain, 'story')).toEqual(['Buyers should be able to add a greeting.']);

  expect(unreadIn(fromBrief(PROSE, true).inputOf('read_discussion'))).toMatchObject([
    { text: 'Buyers should be able to add a greeting.', file: 'brief.md' },
  ]);
});

it('takes a file in mid-interview as one edit, and not the words above it as an answer', () => {
  const thread = startSpec('Carts').say('ben', "here's our PRD", { files: [FILE] });
  expect(thread.notes('ben').at(-1)?.buttons).toContain('Use as answer');
  briefArrives(thread, BRIEF);
  expect(said(thread, 'name', 'problem')).toEqual([
    'Carts',
    'Shoppers lose their cart when they switch devices.',
  ]);
  expect(thread.question).toBe('scope.size');
  thread.say('ana', 'undo');
  expect(linesOf(thread)).toEqual(['name: Carts']);
  expect(thread.question).toBe('purpose.problem');
});

it('keeps a file when the words above it change, and drops it with its message', () => {
  const thread = briefArrives(startSpec('Carts').say('ben', 'thanks', { files: [FILE] }), BRIEF);
  expect(said(thread.edit('thanks', 'our PRD'), 'non_goal')).toEqual(['Wish lists']);
  expect(linesOf(thread.delete('our PRD'))).toEqual([
    'name: Carts',
    'question: What problem does this solve?',
  ]);
});

it.each([
  ['a BOM and CRLF', `\uFEFF${BRIEF.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${BRIEF}`, 'utf16le')],
  ['* bullets', BRIEF.replace(/^- /gm, '* ')],
  ['deeper headings', BRIEF.replace(/^#/gm, '###')],
  ['sections at the level of the title', BRIEF.replace(/^##/gm, '#')],
  [
    'footnotes and assumptions',
    `${BRIEF.replace('devices.', 'devices.[^1] It is costly. (Assumption: from the idea.)')}\n[^1]: Ana, in Slack\n`,
  ],
])('reads the same with %s', (_, content) => {
  expect(linesOf(fromBrief(content))).toEqual(linesOf(fromBrief(BRIEF)));
});

it.each([
  ['', 'found nothing'],
  ['word '.repeat(50_000), 'over 200 KB'],
  [Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 0, 0, 0, 3]), 'brief.md'],
])('refuses a file with its cause (%#)', (content, cause) => {
  expect(() => fromBrief(content)).toThrow(cause);
});
