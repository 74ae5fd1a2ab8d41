import { describe, expect, it } from 'vitest';
import {
  add,
  IDEA,
  modelFinds,
  modelReads,
  said,
  startSpec,
  type Thread,
  TIDY,
  upTo,
  WRITERS,
} from '../spec/thread.js';

const ANSWERS = {
  'scope.out': 'PDF export\nScheduled exports',
  criteria: `${TIDY.criteria}\nThe download link expires after 30 days\nReturns HTTP 403 for a guest`,
};

const handedOff = (thread = startSpec()) => upTo('spec_done', ANSWERS, thread);
const criteriaIn = (thread: Thread) => thread.file('PRD.md')?.match(/(?<=^- \[.\] )AC-\d+/gm);
const isAsHandedOff = ({ data }: Thread) =>
  JSON.stringify(data.spec.statements) === JSON.stringify(data.handedOff?.edition.spec.statements);

describe('an amendment', () => {
  it('lists what changes, and is written once the owner confirms it, in auto mode too', () => {
    const thread = handedOff(startSpec(IDEA, { config: { auto_mode: true } }));
    thread.say('ben', 'amend: change 30 days to 14 days');
    expect(thread.text).toMatch(/Changed[^]*AC-002.*14 days[^]*was.*30 days/);
    thread.say(
      'ben',
      'remove AC-003\nremove NG-001\nadd criterion to US-001: Returns HTTP 429 after 5 exports',
    );
    expect(thread.text).toMatch(/Added[^]*AC-004[^]*Removed[^]*AC-003[^]*NG-001/);
    expect(thread.say('ben', 'confirm').told('ben')).toContain('owner');
    expect(thread.say('ana', 'confirm').topic).toBe('amend_done');
    expect(thread.file('PRD.md')).toMatch(
      /Amendment 1, .*by Ben.*added AC-004; changed AC-002; removed AC-003 and NG-001/,
    );
  });

  it('changes nothing for a guest, an unknown id, Cancel, or Undo of what was handed off', () => {
    const thread = handedOff();
    expect(thread.say('guest', 'amend: remove NG-001').told('guest')).toContain('Only members');
    expect(thread.click('ben', 'Amend').buttons).not.toContain('Confirm');
    expect(thread.say('guest', 'remove NG-001').told('guest')).toContain('Only members');
    expect(thread.say('ben', 'undo').told('ben')).toContain('no change to take back');
    expect(thread.say('ben', 'AC-009: nothing').told('ben')).toContain('no AC-009');
    expect(thread.say('ana', 'cancel').told('ana')).toContain('drop amendment');
    expect(isAsHandedOff(thread)).toBe(true);
  });

  it('is pointed to when someone states a change under the finished spec', () => {
    const thread = handedOff().say('ben', 'Refunds should be listed as negative amounts');
    expect(thread.told('ben')).toContain('`amend:`');
    expect([thread.say('ben', 'thanks all').told(), isAsHandedOff(thread)]).toEqual(['', true]);
  });

  it('gives no id twice, even one that was undone or dropped', () => {
    const thread = handedOff().say('ben', 'amend: add criterion to US-001: Returns HTTP 429 after 5 exports');
    thread.say('ben', 'undo').say('ben', 'remove US-001').say('ben', 'drop amendment');
    expect(isAsHandedOff(thread)).toBe(true);
    expect(thread.buttons).toEqual(expect.arrayContaining(['Plan tasks', 'Amend']));
    thread
      .say('ben', 'amend: add criterion to US-001: Returns HTTP 404 for an unknown month')
      .say('ana', 'confirm');
    expect(criteriaIn(thread)).toEqual(['AC-001', 'AC-002', 'AC-003', 'AC-005']);
  });

  it('takes in an answer that was edited after the handoff', () => {
    const thread = handedOff().edit(ANSWERS['scope.out'], 'PDF export\nScheduled exports by email');
    expect(thread.text).toContain('need an amendment');
    expect(thread.say('ana', 'amend').text).toMatch(/Changed\*\n.*NG-002.*by email/);
    expect(thread.text).not.toContain('Removed');
  });

  it('follows an edit to the message that opened it', () => {
    const thread = handedOff().say('ana', 'amend: change 10 MB to 20 MB');
    thread.edit('amend: change 10 MB to 20 MB', 'amend: change 10 MB to 30 MB');
    expect(thread.text).toMatch(/Changed\*\n.*30 MB\n.*was.*10 MB/);
    expect(thread.text).not.toContain('Added');
  });

  it('edits a section in a form, and asks where other words go', () => {
    const thread = handedOff().say('ana', 'amend').click('ana', 'Edit');
    thread.fill('ana', 'Goals and non-goals', { 'Non-goals': 'Scheduled exports\nA mobile app' });
    expect(thread.text).toMatch(/Added[^]*NG-003.*mobile[^]*Removed[^]*NG-001/);
    expect(thread.say('ben', 'Refunds are listed as negative amounts').told('ben')).toContain(
      'where it goes',
    );
    thread.say('ben', 'Edge cases').say('ana', 'confirm');
    expect(thread.file('TECHNICAL_DESIGN.md')).toContain('Refunds are listed as negative amounts');
  });

  it('goes back to its changes from a form that changed nothing', () => {
    const thread = handedOff().say('ana', 'amend: remove NG-001').click('ana', 'Edit');
    thread.fill('ana', 'Goals and non-goals', {}).say('ana', 'back').say('ana', 'confirm');
    expect(thread.topic).toBe('amend_done');
  });

  it('passes the gate again', () => {
    const thread = handedOff().say('ana', 'amend: remove NG-001\nremove NG-002').say('ana', 'confirm');
    expect(thread.text).toContain('needs a non-goal');
    expect(thread.say('ana', 'A mobile app').text).toMatch(/Added\*\n.*NG-003/);
    thread.say('ana', 'confirm');
    expect(thread.file('PRD.md')).toMatch(/NG-003: A mobile app/);
  });

  it('is confirmed again if it changes after a clash, and a failure loses nothing', () => {
    const thread = handedOff();
    delete thread.handlers.amend;
    thread.say('ana', 'amend: remove NG-001').say('ana', 'confirm');
    thread.finish('amend', { status: 'clash', files: ['PRD.md'] }).click('ana', 'Keep hand edits');
    expect(thread.inputOf('amend').prefer).toBe('hand');
    expect(thread.fail('amend', 'The disk is full.').text).toContain('The disk is full.');
    thread.say('ben', 'remove AC-003');
    expect([thread.question, thread.pending('amend').length]).toEqual(['amendment', 0]);
    expect(thread.say('ana', 'confirm').inputOf('amend').amendments[0]?.removed).toEqual([
      'AC-003',
      'NG-001',
    ]);
  });

  it('is shown again, and not retried, if an answer was edited while it was being written', () => {
    const thread = handedOff();
    delete thread.handlers.amend;
    thread.say('ana', 'amend: remove NG-001').say('ana', 'confirm');
    thread.edit('Exports are limited to 10 MB', 'Exports are limited to 99 MB');
    thread.fail('amend').click('ana', 'Retry');
    expect([thread.question, thread.pending('amend').length]).toEqual(['amendment', 0]);
    expect(thread.text).toContain('99 MB');
  });

  it('shows a disagreement as undecided, and forgets its ruling when it is dropped', () => {
    const thread = handedOff();
    expect(thread.say('cy', 'disagree: Exports are limited to 50 MB').told('cy')).toContain('`amend');
    thread.say('cy', 'amend').say('cy', 'disagree: Exports are limited to 50 MB');
    expect(thread.shown).toMatch(/Added\*\n• \*Not agreed\*.*50 MB/);
    expect(thread.say('ana', 'confirm').question).toBe('gate_warning');
    const labels = thread
      .posts('gate_warning')
      .at(-1)
      ?.offers.map(({ label }) => label);
    expect(labels?.filter((label) => /Park|Cancel|Drop/.test(label))).toEqual(['Drop amendment']);

    thread.say('ana', 'keep the second');
    expect(thread.shown).toMatch(/Dissent.*Ana had said[^]*Changed\*\n.*50 MB/);
    expect(isAsHandedOff(thread.say('ana', 'drop amendment'))).toBe(true);
    expect(thread.say('ana', 'amend').text).toContain('What should change?');
  });

  it('takes in a late answer, whose question is open again if it is dropped', () => {
    const thread = handedOff(upTo('constraints.quality').say('ana', 'ask @Cy'));
    thread.say('ana', 'amend: remove NG-001').say('cy', 'answer: Only admins may export');
    expect(thread.text).toMatch(/Added\*\n.*Only admins may export\n\*Removed\*[^]*NG-001/);
    expect(thread.summary.asks).toBeUndefined();
    expect(isAsHandedOff(thread.say('ana', 'drop amendment'))).toBe(true);
    expect(thread.summary.asks).toHaveLength(1);
  });
});

describe('an amendment with a model', () => {
  function handedOffWithModel(): Thread {
    const idea = 'Export orders as CSV in under 5 minutes, with no PDF. 3 orders give 3 rows. Cap at 10 MB.';
    const thread = startSpec(idea, { model: true, config: { auto_mode: true }, jobs: WRITERS });
    const operations = [
      add('story', 'Export orders as CSV', 'Export orders as CSV', { id: 'story' }),
      add('criterion', 'Given 3 orders, the file has 3 rows', '3 orders give 3 rows', { parent: 'story' }),
      add('metric', 'An export takes under 5 minutes', 'under 5 minutes'),
      add('non_goal', 'PDF export', 'no PDF'),
      add('quality', 'A file is at most 10 MB', 'Cap at 10 MB'),
    ];
    modelFinds(modelReads(thread, { operations, next: 'draft' }));
    expect(thread.topic).toBe('spec_done');
    return thread;
  }
  const EXCEL = { kind: 'change', operations: [add('non_goal', 'Excel export', 'no excel')] } as const;
  const reads = (thread: Thread) => modelReads(thread, { ...EXCEL, operations: [...EXCEL.operations] });

  it('takes plain words, and carries out a typed edit without a call', () => {
    const thread = reads(handedOffWithModel().say('ben', 'amend: oh and no excel either'));
    expect(thread.text).toMatch(/Added\*\n.*NG-002.*Excel export/);
    thread.say('ben', 'remove NG-001');
    expect(thread.pending('read')).toEqual([]);
    expect(thread.say('ana', 'confirm').topic).toBe('amend_done');
    expect(thread.file('PRD.md')).toMatch(/Amendment 1.*added NG-002; removed NG-001/);
  });

  it('writes nothing while a message is being read', () => {
    const thread = handedOffWithModel().say('ben', 'amend: change 10 MB to 20 MB');
    reads(thread.say('ben', 'oh and no excel either').say('ana', 'confirm'));
    expect([thread.question, thread.posts('amend_done')]).toEqual(['amendment', []]);
    expect(thread.text).toContain('Excel export');
  });

  it('leaves the spec alone when it is dropped before the model has read it', () => {
    const thread = handedOffWithModel()
      .say('ben', 'amend: oh and no excel either')
      .say('ben', 'drop amendment');
    reads(thread);
    expect([said(thread, 'non_goal'), thread.data.phase.name]).toEqual([['PDF export'], 'done']);
  });

  it('asks where the words go when the model fails', () => {
    const thread = handedOffWithModel()
      .say('ben', 'amend: Refunds are listed as negative amounts')
      .fail('read');
    expect(thread.told('ben')).toContain('where it goes');
    expect(thread.click('ben', 'Edge cases').text).toMatch(/Added\*\n.*Refunds/);
  });
});
