import { describe, expect, it } from 'vitest';
import { unusedIn } from '../../src/flows/specify/unused.js';
import { applyOperations } from '../../src/specification/operations.js';
import { emptySpec } from '../../src/specification/statements.js';
import { revert } from '../../src/specification/taking-back.js';
import { add, modelReads, said, startSpec, upTo } from './thread.js';

const RESETS = 'Support resets about 40 passwords a week by hand and customers wait up to 2 days.';
const named = () => startSpec('').say('ana', 'Password reset');

describe('a message that is filed late', () => {
  it('answers the question on screen if it crossed with one that it cannot answer', () => {
    const thread = named().say('ben', RESETS, { afterMs: 2000 });
    expect([said(thread, 'name'), said(thread, 'problem')]).toEqual([['Password reset'], [RESETS]]);
    const scope = upTo('scope.out').say('ben', 'No Excel files', { afterMs: 2000 });
    expect([said(scope, 'size'), said(scope, 'non_goal')]).toEqual([['Minimal'], ['No Excel files']]);
  });

  it('goes under the question that was on screen, which the offer names', () => {
    const thread = upTo('constraints.integrations').say('ben', 'do we even need mobile?', { afterMs: 2000 });
    expect(thread.told('ben')).toContain('files it under *Integrations*');
    expect(thread.notes('ben').at(-1)?.buttons).toContain('Use for Non-goals');
    thread.say('ana', 'none').click('ben', 'Use as answer');
    expect(said(thread, 'integration')).toEqual(['do we even need mobile?']);
    expect(thread.question).toBe('constraints.quality');
  });

  it('replaces the name only after asking', () => {
    const words = 'I think we could well call it the new self-service reset flow';
    const thread = startSpec('').say('ben', words).say('ana', 'Password reset').click('ben', 'Use as answer');
    expect(thread.told('ben')).toContain('*Name* already reads “Password reset”');
    expect(said(thread, 'name')).toEqual(['Password reset']);
    expect(said(thread.click('ben', 'Replace Name'), 'name')).toEqual([words]);
  });

  it('leaves the name alone when a few words cross with the next question', () => {
    const thread = named().say('ben', 'Resets take days', { afterMs: 2000 });
    expect(said(thread, 'name')).toEqual(['Password reset']);
    expect(said(thread, 'problem')).toEqual(['Resets take days']);
  });
});

describe('a question that takes only its options', () => {
  it.each([
    'No SMS reset. My manager Gerald thinks it is a waste of money',
    'Standard shipping is left out of the first version',
    '- no SMS\n- no fax',
  ])('stays open after “%s”, which can go elsewhere', (words) => {
    const thread = upTo('scope.size').say('ben', words);
    expect([thread.question, said(thread, 'size')]).toEqual(['scope.size', []]);
    expect(thread.notes('ben').at(-1)?.buttons).not.toContain('Use as answer');
    expect(unusedIn(thread.data).map(({ text }) => text)).toEqual([words]);
    thread.click('ben', 'Non-goals');
    expect([thread.question, said(thread, 'non_goal').length > 0]).toEqual(['scope.size', true]);
    expect(said(thread.say('ana', 'minimal pls, we have two weeks'), 'size')).toHaveLength(1);
  });

  it('stays open after a labelled line, which goes under its label', () => {
    const thread = upTo('scope.size').say('ben', 'non-goal: SMS');
    expect([thread.question, said(thread, 'non_goal')]).toEqual(['scope.size', ['SMS']]);
  });
});

describe('dismissing an unused message', () => {
  const withTwo = () =>
    upTo('users.who').say('ana', 'sorry, I meant by April not March').say('ben', 'do we even need mobile?');

  it('takes it off the list, and leaves the question open', () => {
    const thread = withTwo().say('ana', 'dismiss 1');
    expect(thread.shown).toMatch(/Ana dismissed Ana's “sorry, I meant[^]*Still unused:\n1\. .*mobile/);
    expect([unusedIn(thread.data).length, thread.question]).toEqual([1, 'users.who']);
    expect(unusedIn(thread.say('ana', 'dismiss all').data)).toEqual([]);
  });

  it('is for its author or the owner, and names a wrong number', () => {
    const thread = withTwo();
    expect(thread.say('ben', 'dismiss 1, 2').told('ben')).toContain('Only its author or Ana');
    expect(thread.say('ana', 'dismiss 1 and 7').told('ana')).toContain('no message 7');
    expect(unusedIn(thread.data)).toHaveLength(2);
    expect(unusedIn(thread.say('ben', 'dismiss all').data).map(({ by }) => by.name)).toEqual(['Ana']);
  });
});

describe('an open question', () => {
  const ANSWER = 'OQ-001: just the Darjeeling';
  const withOpen = () =>
    modelReads(startSpec(undefined, { model: true }), {
      operations: [add('question', 'Which teas are held?', 'Export orders')],
      question: {},
    });

  it('has its answer read by the model, if it names no section', () => {
    const thread = withOpen().say('ben', ANSWER);
    expect(said(thread, 'quality')).toEqual([]);
    expect(thread.inputOf('read').remarks.at(-1)).toMatchObject({ text: ANSWER, state: 'unread' });
    expect(said(thread.fail('read'), 'quality', 'question')).toEqual(['just the Darjeeling']);
  });

  it('comes back in its place among the others', () => {
    const ask = (text: string) => ({ op: 'add' as const, section: 'question' as const, text, evidence: [] });
    const occasion = { speaker: undefined, messages: [], atMs: 0 };
    const made = applyOperations(emptySpec(), ['A?', 'B?', 'C?'].map(ask), occasion);
    if ('refusal' in made) throw new Error(made.refusal);
    const [first, ...rest] = made.spec.statements;
    const { spec } = revert({ ...made.spec, statements: rest }, [{ before: first, at: 9 }]);
    expect(spec.statements.map(({ id }) => id)).toEqual(['OQ-001', 'OQ-002', 'OQ-003']);
  });

  it('shows that the bot is working from an answer, through Draft now, to the check', () => {
    const thread = withOpen().say('ben', 'Download a file').say('ana', 'draft now');
    const reading = { operations: [add('story', 'Download a file', 'Download a file')] };
    // Draft now leaves the question open in the spec, so the model reads a second time.
    for (let reads = 0; reads < 2; reads += 1) {
      expect(thread.state.thread.working?.words).toBe('reading that');
      modelReads(thread, reading);
    }
    expect(thread.state.thread.working?.words).toBe('checking the draft');
  });
});
