import { describe, expect, it } from 'vitest';
import type { Proposal } from '../../schemas/reading.js';
import { adr } from '../../src/specification/documents/adr.js';
import { Page } from '../../src/specification/documents/page.js';
import { prd } from '../../src/specification/documents/prd.js';
import { statementsIn } from '../../src/specification/statements.js';
import { add, modelReads, said, startSpec, type Thread, upTo } from './thread.js';

const OPTION = '1, 2 or 3 months, with 1 month as the default';
const TYPED = '1, 2 or 3 months, default 1. Halvorsen asked for it';
const FIXED = `A customer chooses a pause of ${OPTION}.`;
const SHORTER = 'A customer chooses a pause of 1 or 2 months, with 1 month as the default.';
const OPEN = 'A pause lasts until the customer resumes.';
const RULING = 'decided. the other way is just churn we dont see';
const TOLD = 'changes the view that was chosen';

const line = (text: string, quote: string, more = {}): Proposal =>
  add('criterion', text, quote, { parent: 'US-001', ...more });
const reword = (text: string, quote: string, id = 'AC-001'): Proposal =>
  line(text, quote, { op: 'reword', id });
const changed = (thread: Thread, ...operations: Proposal[]): Thread =>
  modelReads(thread, { kind: 'change', operations });

function written({ data: { spec } }: Thread, document: typeof prd): string {
  const edition = { spec, date: '2026-01-05', approvals: [], amendments: [], warnings: [], repo: null };
  return document(new Page(spec), { ...edition, confirmedBy: 'Ana' });
}

const asked = (text = 'How long is a pause?'): Thread =>
  modelReads(startSpec('let customers pause coffee', { model: true }), {
    operations: [add('story', 'As a customer, I want to pause coffee.', 'let customers pause coffee')],
    question: { text, options: [OPTION, 'No length'] },
  });

const answered = (typed: string, ...operations: Proposal[]): Thread =>
  modelReads(asked().say('chloe', typed), { operations, question: {} });

function decided(keep: 'statement' | 'objection', ...more: Proposal[]): Thread {
  const thread = answered(TYPED, line(FIXED, '1, 2 or 3 months, default 1'));
  changed(thread.say('ben', 'nah, open ended'), line(OPEN, 'open ended', { op: 'dispute', id: 'AC-001' }));
  const id = statementsIn(thread.data.spec, 'objection')[0]?.id ?? '';
  return changed(thread.say('ana', RULING), { op: 'settle', id, keep }, ...more);
}

const shortened = (): Thread =>
  changed(
    decided('statement').edit(TYPED, '1 or 2 months, default 1'),
    reword(SHORTER, '1 or 2 months, default 1'),
  );

describe('a decision', () => {
  it("is recorded with the decider's words, and lapses with them", () => {
    const thread = decided('statement');
    expect(written(thread, adr)).toContain(`“${RULING}”`);
    expect(said(thread.delete(RULING), 'objection', 'dissent')).toEqual([OPEN]);
  });

  it('stops quoting the decider once they ask for part of that message to be taken out', () => {
    const thread = decided('statement', line('Churn is unseen.', 'churn we dont see'));
    const removal: Proposal = { op: 'remove', id: 'AC-002', quotes: ['that last bit'] };
    modelReads(thread.say('ana', 'drop that last bit'), { kind: 'erase', operations: [removal] });
    expect(written(thread, adr)).toContain('Ana decided');
    expect(written(thread, adr)).not.toContain('churn');
  });

  it('survives an edit of the line that won, and the owner is told', () => {
    const thread = shortened();
    const record = written(thread, adr);
    expect(record).toMatch(
      /Ben held this: A pause lasts.*Ana went with Chloe's view.*now reads.*1 or 2 months/,
    );
    expect(record).toContain(RULING);
    expect(record).not.toContain('3 months');
    expect(thread.data.remarks.filter(({ state }) => state === 'unused')).toEqual([]);
    expect(thread.toString()).toContain(TOLD);
  });

  it('survives edits of the objection that won, until that is deleted', () => {
    const thread = decided('objection');
    changed(
      thread.edit('nah, open ended', 'nah, up to a year'),
      reword('A pause lasts up to a year.', 'up to a year'),
    );
    changed(
      thread.edit('nah, up to a year', 'nah, all winter'),
      reword('A pause lasts all winter.', 'all winter'),
    );
    expect(said(thread, 'criterion', 'objection')).toEqual(['A pause lasts all winter.']);
    expect(written(thread, adr)).toMatch(/Chloe held this.*Ana went with Ben's view.*all winter/);
    expect(JSON.stringify([thread.data.spec, thread.data.changes])).not.toMatch(/open ended|a year/);
    expect(said(thread.delete('nah, all winter'), 'criterion', 'dissent')).toEqual([FIXED]);
  });

  it.each([
    ['Ben', 'Keep exports for 30 days'],
    ['Chloe', 'disagree: Keep exports for 7 days'],
  ])("for %s's view survives its edit without a model", (name, typed) => {
    const thread = upTo('constraints.quality')
      .say('ben', 'Keep exports for 30 days')
      .say('chloe', 'disagree: Keep exports for 7 days')
      .click('ana', `Keep ${name}'s`)
      .edit(typed, typed.replace(/\d+ days/, '12 weeks'));
    expect(said(thread, 'quality', 'objection')).toEqual(['Keep exports for 12 weeks']);
    expect(said(thread, 'dissent')).toEqual([expect.stringContaining(`Ana went with ${name}'s view`)]);
    expect(thread.toString()).toContain(TOLD);
  });
});

it('blanks none of the wording that an edit left standing', () => {
  expect(shortened().toString()).not.toContain('chooses a [deleted]');
});

describe('correcting a word of your own', () => {
  function corrected(typed: string, now = 'Stripe Billing holds the tea plans.'): Thread {
    const thread = modelReads(asked('What holds the coffee plans?').say('ben', typed), {
      operations: [
        line('Stripe holds the coffee plans.', '', { quotes: ['stripe', 'holds the coffee plans'] }),
      ],
      question: {},
    });
    const own = reword('As a customer, I want to pause tea.', 'tea not coffee', 'US-001');
    return changed(thread.say('ana', 'sorry tea not coffee'), own, reword(now, 'tea not coffee'));
  }

  it('is no dispute with a colleague who never said it', () => {
    const thread = corrected('stripe yeah');
    expect(said(thread, 'criterion', 'objection')).toEqual(['Stripe Billing holds the tea plans.']);
  });

  it('is one if they did, or if more of their line goes', () => {
    for (const thread of [
      corrected('stripe has the coffee'),
      corrected('stripe', 'Paddle holds the tea plans.'),
    ])
      expect(said(thread, 'objection')).toHaveLength(1);
    const ruled = corrected('stripe has the coffee').click('ana', "Keep Ana's");
    expect(said(ruled, 'dissent')[0]).toContain('Ana decided for their own view');
  });
});

it.each<Proposal>([
  { op: 'remove', id: 'AC-001', quotes: ['take that out'] },
  reword('Packwell pulls the box.', 'take that out'),
])('does not repeat what someone asked to have taken out ($op)', (operation) => {
  const typed = 'packwell pulls the box for 3.20';
  const thread = answered(typed, line('Packwell pulls the box for 3.20.', typed));
  const mentions = (): number => thread.toString().split('3.20').length;
  const before = mentions();
  modelReads(thread.say('chloe', 'oops the price, take that out'), {
    kind: 'erase',
    operations: [operation],
  });
  expect(thread.toString()).toMatch(/As Chloe asked, I (took out|changed) AC-001/);
  expect(mentions()).toBe(before);
  expect(written(thread, prd)).not.toContain('3.20');
});

it('quotes a chosen option, and not its number', () => {
  const thread = answered(
    '1. and nothing else changes',
    line(FIXED, '', { quotes: ['1.', OPTION] }),
    line('A pause has a fixed length.', '1.', { id: 'n2' }),
  );
  expect(said(thread, 'criterion')).toHaveLength(2);
  expect(written(thread, prd)).not.toContain('“1.”');
});
