import { describe, expect, test } from 'vitest';
import { specFlow } from '../../src/flows/specify/flow.js';
import { removesWords } from '../../src/text/removal.js';
import { startGoal } from '../goal/thread.js';
import { add, IDEA, modelReads, said, startSpec, upTo, WRITERS } from '../spec/thread.js';
import { playFrom } from '../support/play.js';

const WORDS = 'No export of the quokka ledger';
const specBranch = { branch: 'spec/x', folder: 'docs/specs/x' };
const git = { branch: 'create/x', worktree: '/w', pushed: false, pushError: null, specBranch };
const CLEAN = { out: [], builtOn: [], pushed: false, pushError: null };

function finished() {
  const thread = startSpec(IDEA, {
    repo: 'shop',
    jobs: {
      map_code: () => {
        throw new Error('There is no code.');
      },
      handoff: () => ({ status: 'done', docsDir: '/d', git, handoffJson: '{}', mayPublish: true }),
      amend: (...input) => Object.assign((WRITERS.amend ?? expect.unreachable())(...input), { git }),
    },
  }).fail('scan');
  return upTo(
    'spec_done',
    {},
    upTo('scope.out', {}, thread).say('ben', 'No PDF export').say('ben', `non-goal: ${WORDS}`),
  );
}
type Thread = ReturnType<typeof finished>;

const deleted = () => finished().delete(`non-goal: ${WORDS}`);
const amended = (thread: Thread) => thread.say('ana', 'amend').say('ana', 'confirm');
const jobsOf = ({ state }: Thread) =>
  state.thread.jobs.map(({ name }) => name).filter((name) => name !== 'purge_words');

describe('words that are taken back after the handoff', () => {
  test.each(['open a PR', 'retry push', 'plan', 'create tickets', 'export speckit', 'verify'])(
    'make "%s" ask for the amendment first',
    (step) => {
      const thread = deleted();
      const before = jobsOf(thread);
      thread.say('ana', step);
      expect(thread.shown).toContain('Amend the spec first');
      expect(thread.buttons).toContain('Amend');
      expect(jobsOf(thread)).toEqual(before);
    },
  );

  test('get one offer, and still hold everything once the amendment is dropped', () => {
    const thread = deleted();
    expect(thread.shown.match(/files that were handed off/g)).toHaveLength(1);
    thread.say('ana', 'amend').say('ana', 'drop amendment').say('ana', 'open a PR');
    expect(thread.pending('open_pull')).toEqual([]);
    expect(amended(thread).pending('clean_history')).toHaveLength(1);
  });

  test('are not sent by a Retry from before', () => {
    const thread = finished().say('ana', 'open a PR').fail('open_pull');
    expect(thread.delete(`non-goal: ${WORDS}`).say('ana', 'retry').pending('open_pull')).toEqual([]);
  });

  test('hold a push until the history is clean, or the owner allows it as it is', () => {
    const thread = amended(deleted()).say('ana', 'open a PR');
    expect(thread.told('ana')).toContain('history');
    thread.finish('clean_history', { ...CLEAN, builtOn: ['spec/x'] });
    expect(thread.shown).toContain('still holds words');
    thread.say('ben', 'allow pushing').say('ana', 'open a PR');
    expect(thread.pending('open_pull')).toEqual([]);
    expect(thread.say('ana', 'allow pushing').say('ana', 'open a PR').pending('open_pull')).toHaveLength(1);
  });

  test('hold nothing if no document had them', () => {
    const thread = finished().say('ben', 'how long is the wombat link valid?');
    thread.delete('how long is the wombat link valid?').say('ana', 'open a PR');
    expect(thread.pending('open_pull')).toHaveLength(1);
  });

  test('survive a restart as a hold', () => {
    const thread = playFrom(specFlow, JSON.parse(JSON.stringify(deleted().state)));
    expect(thread.say('ana', 'open a PR').pending('open_pull')).toEqual([]);
  });
});

describe('an edit', () => {
  const SAID = 'Support copies orders by hand. The door code is quokka blue.';

  test('that removes words takes them out of the state, and leaves the rest', () => {
    const thread = startSpec().say('ben', SAID).edit(SAID, 'Support copies orders by hand.');
    expect(JSON.stringify(thread.state)).not.toContain('quokka');
    expect(said(thread, 'problem')).toEqual(['Support copies orders by hand.']);
    expect(thread.effects).toContainEqual(expect.objectContaining({ name: 'purge_words' }));
  });

  test('that mends a typo starts no job', () => {
    const thread = startSpec().say('ben', SAID).edit(SAID, SAID.replace('orders', 'ordres'));
    expect(thread.effects).not.toContainEqual(expect.objectContaining({ name: 'purge_words' }));
  });

  test.each([
    ['teh file is to big', 'the file is too big', false],
    ['log in page', 'login page, and more', false],
    ['up to 45 rows', 'up to 30 rows', false],
    ['password=[redacted] works', 'password=admin works', false],
    ['ask Halvorsen first', 'ask someone first', true],
    ['the pin is 4471', 'the pin is', true],
  ])('from "%s" to "%s" removes words: %s', (before, after, isRemoval) => {
    expect(removesWords(before, after)).toBe(isRemoval);
  });
});

describe('a request to be erased', () => {
  test.each([
    'Please take out everything I said in this thread, I should not have been part of this',
    'delete all my answers',
    'forget me',
    'can you take out everything I said, and my name too please',
    'could you get rid of all the things I wrote?',
  ])('as "%s" leads to the confirmation in any phase, and reaches no document', (words) => {
    for (const thread of [startSpec(), upTo('review'), upTo('spec_done'), startGoal('A noise filter')])
      expect(thread.say('guest', words).told('guest')).toContain('Erase all that you said');
    expect(upTo('spec_done', {}, startSpec().say('ben', words)).file('PRD.md')).not.toContain(words);
  });

  test('can be filed after all, and a requirement about erasing is filed at once', () => {
    const thread = startSpec().say('ben', 'delete all my answers').click('ben', 'Use as answer');
    expect(said(thread, 'problem')).toEqual(['delete all my answers']);
    const wish = 'Customers cannot delete all their answers, so support does it by hand';
    expect(said(startSpec().say('ben', wish), 'problem')).toEqual([wish]);
  });

  test('is recognised by the model too, which then files nothing of it', () => {
    const words = 'Best if this spec had never heard of yours truly';
    const thread = modelReads(startSpec(IDEA, { model: true }), { question: {} }).say('ben', words);
    modelReads(thread, { kind: 'erase', operations: [add('problem', words, words)] });
    expect(thread.told('ben')).toContain('Erase all that you said');
    expect(said(thread, 'problem')).toEqual([]);
  });

  test("is in the thread's menu and its help", () => {
    for (const thread of [startSpec(), upTo('review')])
      expect(thread.click('ben', 'Erase my words').told('ben')).toContain('Erase all that you said');
    expect(startSpec().say('ben', 'help').shown).toContain('erase my words');
  });
});

test('whoever is turned away is told if the owner has been deactivated', () => {
  const gone = startSpec(IDEA, { jobs: { check_owner: ({ person }) => ({ person, unfit: 'deactivated' }) } });
  const thread = upTo('review', {}, gone).say('ben', 'confirm all');
  expect(thread.told('ben')).toContain('Ana has been deactivated, so you can take this over');
});
