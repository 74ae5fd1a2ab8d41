import { describe, expect, it } from 'vitest';
import type { Proposal } from '../../schemas/reading.js';
import { disagreementsIn } from '../../src/specification/disagreements.js';
import { renderDocuments } from '../../src/specification/documents/render.js';
import { statementById } from '../../src/specification/statements.js';
import { add, IDEA, modelReads, said, startSpec, type Thread, TIDY, upTo } from './thread.js';

const LIMIT = 'Exports are limited to 10 MB';
const RAISED = 'Exports are limited to 25 MB';
const VIEW = 'disagree: 25 MB';

const open = ({ data }: Thread): number => disagreementsIn(data.spec).length;
const shown = (thread: Thread): string => thread.posts('conflict').at(-1)?.text ?? '';
const auditOf = ({ state }: Thread): string => state.thread.audit.map(({ text }) => text).join('\n');
function documentsOf({ data }: Thread) {
  const rest = { confirmedBy: null, approvals: [], amendments: [], warnings: [], repo: null };
  return renderDocuments({ spec: data.spec, date: '2026-01-05', ...rest });
}
const inAutoMode = (): Thread => startSpec(IDEA, { config: { auto_mode: true } });
const disputed = (thread = startSpec()): Thread => upTo('edge_cases.strategy', {}, thread).say('ben', VIEW);

describe('raising a disagreement', () => {
  it('shows both views, keeps them out of the documents, and leaves the question open', () => {
    const thread = disputed();
    expect(shown(thread)).toContain(`Ana: “${LIMIT}”\n• Ben: ${RAISED}`);
    expect(thread.question).toBe('edge_cases.strategy');
    expect(thread.summary.stage).toContain('1 disagreement to decide');
    const [agreed, questions] = documentsOf(thread).prd.split('## Open Questions');
    expect(agreed).not.toContain('MB');
    expect(questions).toContain(`“${LIMIT}” (Ana) or ${RAISED} (Ben)`);
  });

  it.each([
    'No, every agent must be allowed to',
    "no that's wrong, all agents need to export",
    'Actually no, it should be open to everyone',
  ])('is offered to someone who contradicts a colleague: %s', (words) => {
    const thread = upTo('edge_cases.strategy', { 'constraints.quality': 'Only admins may export' });
    expect(said(thread.say('ben', words), 'failure')).toEqual([]);
    thread.fill('ben', 'Disagree', {});
    expect(shown(thread)).toContain(`Ana: “Only admins may export”\n• Ben: “${words}”`);
  });

  it('is open to a guest, by form', () => {
    const thread = upTo('users.stories').fill('guest', 'Disagree', {
      Statement: 'Users: Support agents (Ana)',
      'What should it say instead?': 'Finance clerks',
    });
    expect(said(thread.click('ana', "Keep Gus's"), 'user')).toEqual(['Finance clerks']);
  });

  it('needs someone else to have spoken', () => {
    expect(upTo('users.who').say('ana', VIEW).told('ana')).toContain('Nobody else has said anything');
  });

  it('is not an answer that starts alike', () => {
    expect(open(upTo('edge_cases.boundaries').say('ben', 'Disagree votes are counted once'))).toBe(0);
  });

  it('waits its turn behind an open one', () => {
    const thread = disputed().say('cy', 'disagree: finance agents, not support agents');
    expect(thread.told('cy')).toContain('once the open disagreement is decided');
    expect(shown(thread.say('ana', 'keep the first'))).toContain('Cy:');
  });

  it('follows from another choice of an option', () => {
    const thread = upTo('scope.out').say('ben', 'standard', { crossed: true });
    expect(shown(thread)).toContain('*Size*');
    expect(thread.question).toBe('scope.out');
  });

  it('follows from a colleague’s new answer at a Revisit', () => {
    const thread = upTo('review');
    for (const words of ['confirm', 'confirm', 'confirm', 'revisit']) thread.say('ana', words);
    thread.say('ben', 'Build it in a nightly job, because it is cheap');
    expect(shown(thread)).toMatch(/Ana: “Stream the file[^]*Ben: “Build it/);
  });
});

describe('deciding', () => {
  it('is for the owner, leaves a record, and can be undone', () => {
    const thread = disputed().say('ben', "Keep Ben's").click('guest', "Keep Ben's");
    expect(open(thread)).toBe(1);
    expect(said(thread.say('ana', 'keep ben’s'), 'quality')).toEqual([RAISED]);
    expect(documentsOf(thread).adr).toMatch(
      /Ana had said “.*10 MB”.*Ana gave that up for Ben's view: [^“]*25 MB/,
    );
    expect(auditOf(thread)).toContain(`keep “${RAISED}”`);
    expect(open(thread.say('ana', 'undo'))).toBe(1);
    expect(said(thread, 'dissent')).toEqual([]);
  });

  it.each([
    ['keep the first', [LIMIT]],
    ['go with Ben', [RAISED]],
    ['both hold', [LIMIT, RAISED]],
    ['drop both', []],
  ])('“%s”', (typed, left) => {
    const thread = disputed().say('ana', typed);
    expect(said(thread, 'quality', 'objection', 'failure')).toEqual(left);
  });

  it.each(['disagree: we need PDF export too', 'I disagree, auditors download a PDF export'])(
    'against a non-goal brings a requirement: %s',
    (typed) => {
      const thread = upTo('edge_cases.strategy').say('ben', typed).say('ana', "keep Ben's");
      expect(said(thread, 'non_goal')).toEqual([]);
      expect(typed).toContain(statementById(thread.data.spec, 'US-002')?.text);
    },
  );

  it.each(["Download any month's orders as a CSV file", 'Agents download last week of orders'])(
    'for another wording of a story keeps its id and its criteria: %s',
    (words) => {
      const thread = upTo('review').fill('ben', 'Disagree', { statement: 'US-001', view: words });
      thread.click('ana', "Keep Ben's");
      expect(statementById(thread.data.spec, 'US-001')?.text).toBe(words);
      expect(statementById(thread.data.spec, 'AC-001')).toMatchObject({
        text: TIDY.criteria,
        parent: 'US-001',
      });
    },
  );

  it.each(["Fair enough, let's go with 10 MB", 'ok you convinced me, 10 MB is fine', 'I take that back'])(
    'is offered to someone who gives in: %s',
    (words) => {
      const thread = disputed().say('ben', words);
      expect(said(thread, 'failure')).toEqual([]);
      thread.click('ben', 'Withdraw my view');
      expect(said(thread, 'quality', 'objection', 'dissent')).toEqual([
        LIMIT,
        expect.stringContaining('Ben gave that up'),
      ]);
      expect(thread.say('ana', 'unused').told('ana')).toContain('use every answer');
    },
  );

  it.each([
    ['Take it out', 'the first is taken out', ['No PDF export']],
    ['Make it a non-goal', 'the first becomes a non-goal', ['No PDF export', TIDY['users.stories']]],
  ])('for “%s” files no reason as a requirement', (aim, effect, left) => {
    const thread = upTo('edge_cases.strategy').fill('ben', 'Disagree', {
      statement: 'US-001',
      aim,
      view: 'thats v2',
    });
    expect(shown(thread)).toContain(`Ben: ${aim.replace('Take it out', 'Drop that line')}: “thats v2”`);
    expect(shown(thread)).toContain(effect);
    expect(thread.click('ana', "Keep Ben's").shown).toContain('Ana decided on *Stories*');
    expect(said(thread, 'story', 'non_goal')).toEqual(left);
  });

  it('is offered to an owner who gives in', () => {
    const thread = disputed().say('ana', "Fair enough, let's go with 25 MB");
    thread.click('ana', "Keep Ben's", { on: thread.notes('ana').at(-1) });
    expect(said(thread, 'quality', 'failure')).toEqual([RAISED]);
  });

  it('does not keep either side from answering the open question', () => {
    const thread = disputed().say('ben', 'Show an error and let the agent retry the export');
    expect(said(thread, 'failure')).toHaveLength(1);
  });

  it('is asked for again after Cancel and Resume', () => {
    const thread = disputed().say('ana', 'cancel').say('ana', 'resume');
    expect(thread.shown).toContain(RAISED);
  });

  it('stops auto mode at the gate, where Address shows it again and the owner may proceed', () => {
    const thread = upTo('gate_warning', {}, disputed(inAutoMode()));
    expect(thread.say('ben', 'address').shown).toContain('Two views');
    expect(thread.say('ana', 'proceed').data.phase.name).toBe('done');
    expect(thread.data.handedOff?.documents.prd).toContain('Not agreed');
  });

  it('can’t be passed over where it concerns the only metric', () => {
    const thread = upTo('users.who', {}, inAutoMode()).say('ben', 'disagree: 3 minutes');
    expect(upTo('gate_warning', {}, thread).posts('gate_warning').at(-1)?.buttons).not.toContain('Proceed');
    expect(thread.say('ana', 'proceed').data.phase.name).toBe('gate');
    thread.say('ana', 'go with Ben');
    expect(thread.data.handedOff?.documents.prd).toContain('under 3 minutes');
  });
});

describe('when a side’s message changes', () => {
  it('both views are shown as they now read', () => {
    const thread = disputed().edit(VIEW, 'disagree: 14 MB');
    expect(shown(thread)).toContain('Ben: Exports are limited to 14 MB');
    expect(shown(thread.edit(LIMIT, 'Exports are limited to 12 MB'))).toContain(
      'Ana: “Exports are limited to 12 MB”',
    );
    expect(open(thread)).toBe(1);
  });

  it('it ends if the two now agree', () => {
    const thread = disputed().edit(LIMIT, RAISED);
    expect(said(thread, 'quality', 'objection')).toEqual([RAISED]);
  });

  it('it ends with a deleted view', () => {
    expect(said(disputed().delete(VIEW), 'quality', 'objection')).toEqual([LIMIT]);
  });

  it('the view of a deleted statement is listed as unused', () => {
    const thread = disputed().delete(LIMIT);
    expect(said(thread, 'quality', 'objection')).toEqual([]);
    expect(thread.say('ana', 'unused').told('ana')).toContain(VIEW);
  });

  it('a decision for a view outlasts an edit of it, and lapses when it is deleted', () => {
    const thread = disputed().say('ana', "keep Ben's").edit(VIEW, 'disagree: 99 MB');
    expect(said(thread, 'quality', 'dissent')).toEqual([
      'Exports are limited to 99 MB',
      expect.stringContaining("Ana went with Ben's view"),
    ]);
    expect(thread.shown).toContain('The decision stands');
    thread.delete('disagree: 99 MB');
    expect(said(thread, 'quality', 'dissent')).toEqual([LIMIT]);
  });

  it('an overruled view that is deleted leaves the record, and Undo does not bring it back', () => {
    const thread = disputed().say('ana', "keep Ben's").delete(LIMIT);
    expect(said(thread, 'quality', 'dissent')).toEqual([RAISED]);
    expect(JSON.stringify(thread.say('ana', 'undo').data.spec)).not.toContain('10 MB');
  });
});

describe('with a model', () => {
  const OBJECTION = 'No, every agent must be allowed to';
  const giveIn: Proposal[] = [{ op: 'settle', id: 'ST-002', keep: 'statement' }];

  function contested(op: 'dispute' | 'reword' | 'replace' = 'dispute'): Thread {
    const thread = modelReads(startSpec(IDEA, { model: true }), { question: {} }).say('ana', 'admins only');
    modelReads(thread, {
      operations: [add('quality', 'Only admins may export', 'admins only')],
      question: {},
    });
    const view = add('quality', 'Every agent may export', OBJECTION, { op, id: 'ST-001' });
    return modelReads(thread.say('ben', OBJECTION), { kind: 'change', operations: [view] });
  }

  it.each(['dispute', 'reword', 'replace'] as const)('a colleague’s %s opens one', (op) => {
    expect(shown(contested(op))).toContain('Ana: Only admins may export\n• Ben: Every agent may export');
  });

  it('giving in settles it', () => {
    const thread = modelReads(contested().say('ben', 'Fair enough, admins it is'), {
      kind: 'change',
      operations: giveIn,
    });
    expect(said(thread, 'quality', 'objection')).toEqual(['Only admins may export']);
  });

  it('a third person can’t settle it', () => {
    const thread = modelReads(contested().say('cy', 'go with admins'), {
      kind: 'change',
      operations: giveIn,
    });
    expect(open(thread)).toBe(1);
  });

  it('an edited view is read as if it were new', () => {
    const thread = contested().edit(OBJECTION, 'Fine by me');
    expect(JSON.stringify(thread.inputOf('read'))).not.toMatch(/every agent/i);
  });
});
