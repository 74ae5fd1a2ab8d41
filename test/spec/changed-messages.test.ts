import { describe, expect, it } from 'vitest';
import type { Proposal } from '../../schemas/reading.js';
import { readingTask } from '../../src/interview/model/turn.js';
import { statementById } from '../../src/specification/statements.js';
import { add, IDEA, modelReads, said, startSpec, type Thread, TIDY, upTo } from './thread.js';

const PROBLEM = TIDY['purpose.problem'] ?? '';
const STORY = TIDY['users.stories'] ?? '';
const RETYPES = 'Finance retypes every order into the ledger';

const inReview = (answers: Record<string, string> = {}): Thread => upTo('review', answers);
const wordsOfId = (thread: Thread, id: string) => statementById(thread.data.spec, id)?.text;
/** All that a document, Undo or a question could draw on. */
function kept({ data }: Thread): string {
  const { spec, changes, questions, queue, remarks, lead } = data;
  return JSON.stringify({ spec, changes, questions, queue, remarks, lead });
}

describe('an edited message', () => {
  it.each([
    ['Use a queue', 'Use a nightly cron job'],
    ['We build it on the reporting service', 'We build it on the orders service'],
  ])('changes the decision, and its reason stays a reason: %s', (first, second) => {
    const thread = upTo('design.decision')
      .say('ana', first)
      .say('ana', 'It keeps the API free of slow requests');
    thread.edit(first, second);
    expect(said(thread, 'decision')).toEqual([second]);
    expect(said(thread, 'reason')).toEqual(['It keeps the API free of slow requests']);
    expect(kept(thread)).not.toContain(first);
  });

  it.each(['Email the orders to finance every week', 'Admins can delete old exports'])(
    'that becomes another story asks about the old criteria: %s',
    (words) => {
      const thread = inReview().edit(STORY, words);
      expect(thread.shown).toContain(`US-001 now reads “${words}”. It has 1 criterion from before`);
      expect(said(thread.click('ana', 'Drop criteria'), 'story', 'criterion')).toEqual([words]);
      expect(kept(thread)).not.toContain(STORY);
    },
  );

  it('keeps the id of the line that was edited when another goes', () => {
    const stories = 'Download the orders as a file\nFilter the orders by date';
    const thread = inReview({ 'users.stories': stories }).edit(stories, 'Filter the orders by date range\n');
    expect(wordsOfId(thread, 'US-001')).toBeUndefined();
    expect(wordsOfId(thread, 'US-002')).toBe('Filter the orders by date range');
  });

  it.each([
    [
      'a form',
      'purpose.success',
      'what: Report time; target: 3 minutes',
      'metric',
      'Report time (target: 3 minutes)',
    ],
    ['an option', 'scope.size', 'standard', 'size', 'Standard'],
    [
      'struck words',
      'constraints.quality',
      'Exports are limited to ~10~ 25 MB',
      'quality',
      'Exports are limited to 25 MB',
    ],
    [
      'a sign after code',
      'constraints.quality',
      'Refuse it when `rows` > 5000',
      'quality',
      'Refuse it when `rows` > 5000',
    ],
    [
      'a first word like a command',
      'users.stories',
      'Edit the columns of an export',
      'story',
      'Edit the columns of an export',
    ],
  ] as const)('follows %s', (_, topic, words, section, right) => {
    expect(said(inReview().edit(TIDY[topic] ?? '', words), section)).toEqual([right]);
  });

  it('keeps a target that was given afterwards, and follows that too', () => {
    const thread = upTo('purpose.success')
      .say('ana', 'The weekly report takes less time')
      .say('ben', 'under 5 minutes');
    thread.edit('The weekly report takes less time', 'The monthly report takes less time');
    thread.edit('under 5 minutes', 'under 9 minutes');
    expect(said(thread, 'metric')).toEqual(['The monthly report takes less time (target: under 9 minutes)']);
    expect(said(thread.delete('under 9 minutes'), 'metric')).toEqual(['The monthly report takes less time']);
  });

  it('that answers the follow-up on screen moves the thread on', () => {
    const thread = upTo('design.decision').say('ana', 'Use a queue');
    expect(thread.edit('Use a queue', 'Use a queue, because exports are slow').question).toBe('criteria');
  });

  it('changes what was added to the idea while the repository is read', () => {
    const thread = startSpec(IDEA, { repo: 'shop' }).say('ben', 'Support retypes every order by hand');
    thread.edit('Support retypes every order by hand', RETYPES).fail('scan');
    expect(said(thread, 'summary')).toEqual([RETYPES]);
    expect(thread.shown).not.toContain('Support retypes');
  });

  it('unconfirms its section, and Undo does not bring the old words back', () => {
    const thread = inReview().say('ana', 'confirm').edit(PROBLEM, RETYPES);
    expect(thread.shown).toContain('0 confirmed');
    expect(kept(thread)).not.toContain('Monday');
  });

  it('leaves the statement of a colleague who said the same', () => {
    const thread = upTo('constraints.integrations');
    thread.say('ben', 'non-goal: No PDF export').edit('No PDF export', 'No Excel export');
    expect(said(thread, 'non_goal')).toEqual(['No PDF export', 'No Excel export']);
  });

  it('is carried out afresh if it was an edit, and taken back when it is deleted', () => {
    const thread = inReview().say('ana', `1: ${RETYPES}`).say('ana', 'confirm');
    thread.edit(`1: ${RETYPES}`, '1: Sales retypes orders');
    expect(said(thread, 'problem')).toEqual(['Sales retypes orders']);
    expect(said(thread.delete('1: Sales retypes orders'), 'problem')).toEqual([PROBLEM]);
    expect(kept(thread)).not.toContain('retypes');
  });

  it('brings back what it no longer removes', () => {
    const thread = inReview().say('ana', 'remove 1, 2').edit('remove 1, 2', 'remove 2');
    expect(said(thread, 'problem', 'user')).toEqual([PROBLEM]);
  });

  it('that was not filed is read again while its question is open', () => {
    const thread = startSpec().say('ben', 'what do you want me to say here?');
    thread.edit('what do you want me to say here?', PROBLEM);
    expect(said(thread, 'problem')).toEqual([PROBLEM]);
    expect(thread.question).toBe('purpose.success');
  });

  it.each(['// never mind', `~${PROBLEM}~`, 'idk', 'Can I change my answers later?'])(
    'is withdrawn by: %s',
    (words) => {
      expect(said(inReview().edit(PROBLEM, words), 'problem')).toEqual([]);
    },
  );

  it('waits for an amendment after the handoff', () => {
    const thread = upTo('spec_done', {}, startSpec()).edit('No PDF export', 'No Excel export');
    expect(thread.shown).toContain('need an amendment');
    expect(thread.click('ana', 'Amend').text).toMatch(/NG-001\*: No Excel export\n.*No PDF export/);
  });
});

describe('a deleted message', () => {
  it.each([
    ['deleted', (thread: Thread) => thread.delete(STORY)],
    ['withdrawn', (thread: Thread) => thread.edit(STORY, '// wrong thread')],
    ['removed', (thread: Thread) => thread.say('ana', 'remove US-001')],
  ])('that held the only story makes the gate warn: %s', (_, act) => {
    const thread = act(inReview()).say('ana', 'confirm all');
    expect(thread.question).toBe('gate_warning');
    expect(thread.text).toContain('no story');
  });

  it('leaves the messages that hung on it listed as unused', () => {
    expect(inReview().delete(STORY).say('ana', 'unused').told('ana')).toContain('Given 3 orders in May');
  });

  it('is quoted by no question that Undo asks again', () => {
    const thread = inReview().delete(STORY).say('ana', 'undo');
    expect(thread.text).not.toContain('last month');
    expect(kept(thread)).not.toContain('last month');
  });

  it('is quoted by no question, even after it was undone', () => {
    const thread = upTo('criteria');
    while (said(thread, 'story').length > 0) thread.say('ana', 'undo');
    expect(kept(thread.delete(STORY))).not.toContain('last month');
  });

  it('ends the question about it', () => {
    const thread = upTo('design.decision').say('ana', 'Use a queue').delete('Use a queue');
    expect(thread.question).toBe('criteria');
  });

  it('does not come back when a later edit is undone', () => {
    const thread = inReview().say('ben', `1: ${RETYPES}`).say('cy', '1: Sales retypes orders');
    thread.delete(`1: ${RETYPES}`);
    expect(said(thread, 'problem')).toEqual(['Sales retypes orders']);
    expect(said(thread.say('ana', 'undo'), 'problem')).toEqual([PROBLEM]);
  });

  it('does not come back when its removal is undone', () => {
    const thread = inReview().say('ben', 'remove NG-001').delete('No PDF export').say('ana', 'undo');
    expect(kept(thread)).not.toContain('PDF export');
  });

  it('stays where a colleague has reworded it, and goes where only its author has', () => {
    expect(said(inReview().say('ben', 'change Monday to Friday').delete(PROBLEM), 'problem')).toHaveLength(1);
    expect(said(inReview().say('ana', 'change Monday to Friday').delete(PROBLEM), 'problem')).toEqual([]);
  });

  it('saves a parked draft again', () => {
    const saved: string[] = [];
    const thread = startSpec().say('ana', RETYPES).say('ana', 'draft now').say('ana', 'confirm all');
    thread.handlers.save_documents = ({ documents }) => (saved.push(documents.prd), { docsDir: '/docs' });
    thread.say('ana', 'park').delete(RETYPES);
    expect(thread.data.phase.name).toBe('parked');
    expect(saved.map((prd) => prd.includes('retypes'))).toEqual([true, false]);
  });
});

describe('an edited or deleted message, with a model', () => {
  const TYPED = 'they could pause for 3 months, code zebra';
  const PAUSE = 'A customer can pause for 3 months';
  const reword = (text: string, quote: string): Proposal =>
    add('story', text, quote, { op: 'reword', id: 'US-001' });
  const promptOf = (thread: Thread): string => JSON.stringify(readingTask(thread.inputOf('read')).data);

  function withStory(): Thread {
    const thread = modelReads(startSpec(IDEA, { model: true }), { question: {} }).say('ana', TYPED);
    return modelReads(thread, {
      operations: [add('story', PAUSE, TYPED)],
      question: { text: 'Who is told?' },
    });
  }

  it('an edit rewords the statement, and the old words are in no prompt', () => {
    const thread = withStory().edit(TYPED, 'they could pause for 2 months');
    expect(promptOf(thread)).not.toContain('zebra');
    modelReads(thread, { operations: [reword('A customer can pause for 2 months', 'pause for 2 months')] });
    expect(wordsOfId(thread, 'US-001')).toBe('A customer can pause for 2 months');
    expect(kept(thread)).not.toMatch(/zebra|3 months/);
    expect(said(thread.say('ana', 'undo'), 'story')).toEqual([]);
  });

  it('what the model leaves alone rests on the new words, and Undo still takes it back', () => {
    const thread = modelReads(withStory().edit(TYPED, 'they could pause for 3 months'), {});
    expect(said(thread, 'story')).toEqual([PAUSE]);
    expect(kept(thread)).not.toContain('zebra');
    expect(said(thread.say('ana', 'undo'), 'story')).toEqual([]);
  });

  it('a figure that was edited out goes, even if the model overlooks it', () => {
    const thread = modelReads(withStory().edit(TYPED, 'they could pause for 2 months'), {});
    expect(said(thread, 'story')).toEqual([]);
    expect(thread.say('ana', 'unused').told('ana')).toContain('pause for 2 months');
  });

  it('the edit is followed word for word if the model fails', () => {
    const thread = withStory().edit(TYPED, 'they could pause for 2 months').fail('read');
    expect(said(thread, 'story')).toEqual(['they could pause for 2 months']);
  });

  it('deleting a correction brings back what it corrected', () => {
    const thread = withStory().say('ana', 'make it 2 months');
    modelReads(thread, {
      kind: 'change',
      operations: [reword('A customer can pause for 2 months', '2 months')],
    });
    expect(said(thread.delete('make it 2 months'), 'story')).toEqual([PAUSE]);
  });

  it('a message that is deleted while it is read is never filed', () => {
    const thread = withStory().say('ben', 'email the giraffe').delete('email the giraffe');
    modelReads(thread, { operations: [add('quality', 'Email the giraffe', 'email the giraffe')] });
    expect(kept(thread)).not.toContain('giraffe');
    expect(promptOf(thread.say('ben', 'nobody is told'))).not.toContain('giraffe');
  });
});
