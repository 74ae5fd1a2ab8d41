import { describe, expect, it } from 'vitest';
import type { Proposal } from '../../schemas/reading.js';
import { pagesOf } from '../../src/flows/specify/review/pages.js';
import { adr } from '../../src/specification/documents/adr.js';
import { Page } from '../../src/specification/documents/page.js';
import { prd } from '../../src/specification/documents/prd.js';
import { statementsIn } from '../../src/specification/statements.js';
import { add, modelReads, said, startSpec, type Thread, upTo } from './thread.js';

const FIXED = 'The customer picks a fixed length.';
const DEFAULT = 'The default length is 1 month.';
const DATE = 'The customer picks a restart date.';
const RULING = "ok so Chloe's idea it is, restart date. no fixed months";

const criterion = (text: string, quote: string, more = {}): Proposal =>
  add('criterion', text, quote, { parent: 'US-001', ...more });
const DROP_DEFAULT: Proposal = { op: 'remove', id: 'AC-002', quotes: ['no fixed months'] };

function stated(who = 'ben'): Thread {
  const thread = modelReads(startSpec('let customers pause', { model: true }), {
    operations: [add('story', 'As a customer, I want to pause.', 'let customers pause')],
    question: { text: 'How long is a pause?' },
  });
  return modelReads(thread.say(who, 'fixed lengths, default 1'), {
    operations: [criterion(FIXED, 'fixed lengths'), criterion(DEFAULT, 'default 1', { id: 'n2' })],
    question: {},
  });
}

const changed = (thread: Thread, ...operations: Proposal[]): Thread =>
  modelReads(thread, { kind: 'change', operations });

function decided(...operations: Proposal[]): Thread {
  const dispute = criterion(DATE, 'ppl want a date', { op: 'dispute', id: 'AC-001' });
  const thread = changed(stated().say('chloe', 'no, ppl want a date'), dispute);
  const id = statementsIn(thread.data.spec, 'objection')[0]?.id ?? '';
  return changed(thread.say('ana', RULING), { op: 'settle', id, keep: 'objection' }, ...operations);
}

function written({ data: { spec } }: Thread, document: typeof prd): string {
  const edition = { spec, date: '2026-01-05', approvals: [], amendments: [], warnings: [], repo: null };
  return document(new Page(spec), { ...edition, confirmedBy: 'Ana' });
}

describe("an owner's decision", () => {
  it('covers what else their message changes, and is on record', () => {
    const thread = decided(DROP_DEFAULT);
    expect(said(thread, 'criterion', 'objection')).toEqual([DATE]);
    expect(said(thread, 'dissent')[1]).toMatch(/^Ben held this: The default .* Ana decided to take that out/);
    expect(said(thread.delete(RULING), 'criterion', 'objection', 'dissent').toSorted()).toEqual(
      [FIXED, DEFAULT, DATE].toSorted(),
    );
  });

  it('is recorded with quotation marks only around what someone typed', () => {
    const thread = decided(DROP_DEFAULT);
    const typed = [...thread.data.remarks, ...thread.data.questions].map(({ text }) => text).join('\n');
    const quotations = written(thread, adr).match(/(?<=“).*?(?=”)/g) ?? [];
    expect(quotations).toContain(RULING);
    for (const words of quotations) expect(typed).toContain(words);
  });

  it('is cited with the line, whose footnotes put the view that won first', () => {
    const document = written(decided(), prd);
    expect(document).toMatch(/restart date\.\[\^3\]\[\^2\]\[\^decided\d+\]/);
    expect(document).toContain('“fixed lengths” (since overruled); “default 1”');
    expect(document).toMatch(/\[\^decided\d+\]: Ana, [\d-]+, chose this over another view/);
  });
});

it('says what a colleague wants taken out, and does not offer to keep both', () => {
  const thread = changed(stated().say('chloe', 'no fixed months'), DROP_DEFAULT);
  expect(thread.toString()).toContain(`*Not agreed*: Take out: ${DEFAULT}`);
  expect(thread.toString()).not.toContain('Both hold');
  expect(thread.click('ana', "Keep Chloe's").shown).toContain(`on *Criteria*: Take out: ${DEFAULT}`);
});

it('marks the words that a correction replaced', () => {
  const correction = criterion(DEFAULT.replace('1', '2'), 'default 2', { op: 'reword', id: 'AC-002' });
  const document = written(changed(stated().say('ben', 'sorry, default 2'), correction), prd);
  expect(document).toContain('“fixed lengths”; “default 1” (said of an earlier wording)');
});

it.each([
  ['guest', 'a guest'],
  ['ext', 'from another organisation'],
])('says in the review and the PRD that %s is %s', (who, standing) => {
  const thread = stated(who);
  expect(JSON.stringify(pagesOf(thread.data.spec))).toMatch(new RegExp(`said by \\w+ \\(${standing}\\)`));
  expect(written(thread, prd).split(`(${standing})`)).toHaveLength(3);
});

it('blanks in a quotation only the words that an edit took out', () => {
  const was = 'Support copies each order into a spreadsheet, taking Halvorsen ages, by hand every Monday.';
  const thread = upTo('purpose.problem')
    .say('ben', was)
    .edit(was, was.replace(' taking Halvorsen ages,', ''));
  expect(thread.toString()).toContain(was.replace('taking Halvorsen ages', '[deleted]'));
});
