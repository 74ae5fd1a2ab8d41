import { describe, expect, it } from 'vitest';
import { renderDocuments } from '../../src/specification/documents/render.js';
import { statementById } from '../../src/specification/statements.js';
import { IDEA, said, startSpec, type Thread, TIDY, upTo } from './thread.js';

const PROBLEM = TIDY['purpose.problem'] ?? '';
const STORY = TIDY['users.stories'] ?? '';
const CRITERION = TIDY.criteria ?? '';
const RETYPES = 'Finance retypes every order into the ledger';

const inReview = (answers: Record<string, string> = {}): Thread => upTo('review', answers);
const wordsOfId = (thread: Thread, id: string) => statementById(thread.data.spec, id)?.text;
function prdOf({ data }: Thread): string {
  const rest = { confirmedBy: null, approvals: [], amendments: [], warnings: [], repo: null };
  return renderDocuments({ spec: data.spec, date: '2026-01-05', ...rest }).prd;
}

describe('a typed edit', () => {
  it.each([
    ['change 5 minutes to 3 minutes', 'from 45 minutes to 3 minutes'],
    ['replace "5" with "3"', 'from 45 minutes to 3 minutes'],
    ['Change 45 minutes -> 1 hour', 'from 1 hour to 5 minutes'],
    ['change 45 minutes to 5 minutes to 2 hours to 1 hour', 'from 2 hours to 1 hour'],
  ])('changes whole words only: %s', (typed, right) => {
    const thread = inReview({ 'purpose.success': 'Report time drops from 45 minutes to 5 minutes' });
    expect(said(thread.say('ana', typed), 'metric')).toEqual([`Report time drops ${right}`]);
  });

  it('reaches the fields of a form', () => {
    const thread = inReview().say('ben', 'change 5 minutes to 3 minutes');
    expect(said(thread, 'metric')[0]).toContain('now: 45 minutes; target: under 3 minutes');
  });

  it.each([
    ['change Tuesday to Friday', 'sounds good, next section'],
    ['remove the bit on invoices', 'ok that works for me, moving on'],
    ['replace Excel with Sheets', 'Looks right to me'],
  ])('that matches nothing leaves the next message alone: %s', (typed, next) => {
    const thread = inReview();
    const { statements } = thread.data.spec;
    expect(thread.say('ana', typed).told('ana')).toContain('I changed nothing');
    expect(thread.say('ana', next).data.spec.statements).toEqual(statements);
  });

  it.each(['add US-001: ', 'add criterion to US-001: ', 'Add AC for us-001: ', 'add criterion: '])(
    'gives a story a criterion from any page: %s',
    (opening) => {
      const words = 'When I export June, then the file has 0 rows';
      const thread = inReview().say('ana', opening + words);
      expect(statementById(thread.data.spec, 'AC-002')).toMatchObject({ text: words, parent: 'US-001' });
      expect(said(thread, 'problem')).toEqual([PROBLEM]);
    },
  );

  it.each(['proceed', 'Proceed.', 'confirm all', 'just go ahead anyway'])(
    'is no answer at a gate that is blocked: %s',
    (typed) => {
      const thread = startSpec().say('ana', 'draft now').say('ana', 'confirm all');
      expect(thread.question).toBe('purpose.success');
      expect(thread.say('ana', typed).told('ana')).not.toBe('');
      expect(said(thread, 'metric')).toEqual([]);
    },
  );

  it('makes all of its lines or none', () => {
    const thread = inReview().say('ana', 'remove NG-001\nremove AC-009');
    expect(thread.told('ana')).toContain('The spec has no AC-009');
    expect(said(thread, 'non_goal')).toEqual(['No PDF export']);
    thread.say('ana', '- remove NG-001\n- add non-goal: No Excel export');
    expect(wordsOfId(thread, 'NG-002')).toBe('No Excel export');
    expect(said(thread.say('ana', 'undo'), 'non_goal')).toEqual(['No PDF export']);
  });

  it('is refused if it has too many lines, or would make one too long', () => {
    const thread = inReview({ 'users.who': `Support agents${' and agents'.repeat(60)}` });
    expect(thread.say('ana', 'add: one more\n'.repeat(51)).told('ana')).toContain('at most 50');
    expect(thread.say('ana', `change agents to ${'x'.repeat(900)}`).told('ana')).toContain('too long');
  });

  it.each(['move US-001 to non-goals', 'Move us-001 and ST-004 under out of scope.'])(
    'moves by id, until it is deleted: %s',
    (typed) => {
      const thread = inReview();
      const { statements } = thread.data.spec;
      expect(said(thread.say('ben', typed), 'non_goal')).toContain(STORY);
      expect(said(thread, 'story', 'criterion')).toEqual([]);
      expect(thread.delete(typed).data.spec.statements).toEqual(statements);
    },
  );

  it('that names an id works while a question is open, which stays open', () => {
    const thread = upTo('constraints.quality').say('ben', 'NG-001: No Excel export');
    expect(said(thread, 'non_goal', 'quality')).toEqual(['No Excel export']);
    expect(thread.question).toBe('constraints.quality');
  });

  it.each(['remove NG-001', 'change Monday to Friday', `1: ${RETYPES}`])(
    'is not a guest’s to make: %s',
    (typed) => {
      const thread = inReview();
      const { statements } = thread.data.spec;
      expect(thread.say('guest', typed).told('guest')).toContain('Only members');
      expect(thread.data.spec.statements).toEqual(statements);
    },
  );

  it('never takes a guest’s instruction for an answer', () => {
    const thread = upTo('constraints.quality').say('guest', 'NG-001: No Excel export');
    expect(said(thread, 'non_goal', 'quality')).toEqual(['No PDF export']);
  });

  it('credits both people when one changes the words of the other', () => {
    const prd = prdOf(inReview().say('ben', 'change Monday to Friday'));
    expect(prd).toMatch(/every Friday\.\s?\[\^\d+\]\s?\[\^\d+\]/);
    expect(prd).toMatch(/\]: Ben, .*change Monday to Friday/);
  });

  it('asks about the criteria of a story that it rewrites', () => {
    const thread = inReview().say('ana', 'US-001: Email the orders to finance');
    expect(said(thread.click('ana', 'Keep criteria'), 'criterion')).toEqual([CRITERION]);
  });
});

describe('Undo and Move', () => {
  it.each(['move to non-goals', 'move it to edge cases'])('Undo puts back what was moved: %s', (typed) => {
    const thread = upTo('scope.size').say('ana', typed);
    expect(said(thread, 'story')).toEqual([]);
    expect(thread.question).toBe('users.stories');
    thread.say('ana', 'undo');
    expect(wordsOfId(thread, 'US-001')).toBe(STORY);
    expect(said(thread, 'non_goal', 'edge_case')).toEqual([]);
    expect(thread.question).toBe('scope.size');
  });

  it('Move to the open question answers that, and Undo asks it again', () => {
    const thread = upTo('edge_cases.strategy').click('ana', 'Move').click('ana', 'Failures');
    expect(said(thread, 'failure')).toEqual([TIDY['constraints.quality']]);
    expect(thread.question).toBe('constraints.quality');
    thread.say('ana', 'undo');
    expect(said(thread, 'failure')).toEqual([]);
    expect(thread.question).toBe('edge_cases.strategy');
  });

  it('Undo goes back answer by answer, leaves no gap in the ids, and stops at the idea', () => {
    const thread = upTo('scope.size').say('ana', 'undo').say('ana', 'Filter the orders by date range');
    expect(wordsOfId(thread, 'US-001')).toBe('Filter the orders by date range');
    for (let left = 4; left > 0; left -= 1) thread.say('ana', 'undo');
    expect(thread.question).toBe('purpose.problem');
    expect(thread.say('ana', 'undo').told('ana')).toContain('no answer to undo');
    expect(thread.data.spec.statements.map(({ text }) => text)).toEqual([IDEA]);
  });

  it('are not a guest’s to use', () => {
    const thread = upTo('scope.size').say('guest', 'undo').say('guest', 'move to non-goals');
    expect(said(thread, 'story', 'non_goal', 'size')).toEqual([STORY]);
  });

  it('a moved answer follows its message, also when it is put back', () => {
    const thread = upTo('scope.size').say('ana', 'move to non-goals').edit(STORY, 'Download all invoices');
    expect(said(thread, 'non_goal', 'story')).toEqual(['Download all invoices']);
    expect(wordsOfId(thread.say('ana', 'undo'), 'US-001')).toBe('Download all invoices');
  });
});

describe('unused messages', () => {
  const ASIDE = '@Ben Excel export';

  it('are listed in the review, and can be used in their author’s name', () => {
    expect(inReview().text).not.toContain('no document uses');
    const thread = upTo('review', {}, startSpec().say('cy', ASIDE));
    expect(thread.text).toMatch(/1 message that no document uses:\n1\. <.*\|Cy>: “Excel export”/);
    expect(thread.say('ana', 'use 1 as whatever').told('ana')).toContain('non-goals');
    expect(thread.say('ana', 'use 4 as story').told('ana')).toContain('no message 4');
    expect(thread.say('ana', 'use 1 as a non-goal').text).not.toContain('no document uses');
    expect(prdOf(thread)).toMatch(/Excel export\s?\[\^2\][^]*\[\^2\]: Cy, /);
    expect(thread.say('ana', 'undo').text).toContain('1 message that no document uses');
  });

  it('are named in the result in auto mode', () => {
    const thread = upTo('spec_done', {}, startSpec(IDEA, { config: { auto_mode: true } }).say('cy', ASIDE));
    expect(thread.shown).toMatch(/no document uses[^]*Excel export/);
  });

  it('follow an edit, and go when deleted', () => {
    const thread = startSpec().say('cy', ASIDE).edit(ASIDE, '@Ben Word export');
    expect(thread.say('ana', 'unused').told('ana')).toContain('“Word export”');
    expect(thread.delete('@Ben Word export').say('ana', 'unused').told('ana')).toContain('use every answer');
  });
});
