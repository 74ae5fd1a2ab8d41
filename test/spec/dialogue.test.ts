import { describe, expect, it } from 'vitest';
import { Coverage } from '../../src/interview/coverage.js';
import { IDEA, said, startSpec, type Thread, TIDY, upTo } from './thread.js';

const DAY_MS = 24 * 60 * 60 * 1000;

const topicsAsked = (thread: Thread) => thread.data.questions.map(({ topic }) => topic);
const turnsOf = (thread: Thread) => new Coverage(thread.data).turns;

describe('the order of questions', () => {
  it('goes through the five categories, the design and the criteria, and shows how far it is', () => {
    const thread = upTo('review');
    expect(topicsAsked(thread)).toEqual(Object.keys(TIDY));
    expect(thread.posts('purpose.problem')[0]?.text).toContain('Question 1 · Purpose · ○○○○○○');
    expect(thread.posts('scope.size')[0]?.text).toContain('Question 5 · Scope · ●●○○○○');
  });

  it('sums up before every fourth question', () => {
    const summed = upTo('review')
      .posts()
      .filter(({ text }) => text.includes('So far:'));
    expect(summed.map(({ topic }) => topic)).toEqual(['users.stories', 'constraints.quality', 'criteria']);
  });

  it.each([
    ['Standard', ['design.interface', 'design.options', 'design.data']],
    [
      'Comprehensive',
      ['design.interface', 'design.options', 'design.data', 'purpose.kind', 'users.level', 'users.frequency'],
    ],
  ])('asks more of a %s feature', (size, more) => {
    expect(topicsAsked(upTo('review', { 'scope.size': size }))).toEqual([...Object.keys(TIDY), ...more]);
  });

  it('asks for a name when the idea is too long to be one', () => {
    const idea = `${IDEA}, so that support no longer has to copy each of them into a spreadsheet by hand`;
    const thread = startSpec(idea);
    expect(thread.question).toBe('name');
    thread.say('ana', 'Order export');
    expect([said(thread, 'name'), said(thread, 'summary')]).toEqual([['Order export'], [idea]]);
    expect(thread.question).toBe('purpose.problem');
  });

  it("doesn't ask what the idea says under a label", () => {
    const thread = startSpec(`${IDEA}\nProblem: support copies orders by hand.\nOut of scope: PDF`);
    expect([thread.question, thread.text]).toEqual([
      'purpose.success',
      expect.stringContaining('I already have'),
    ]);
    expect(topicsAsked(upTo('review', {}, thread))).not.toContain('scope.out');
  });
});

describe('completing a category', () => {
  it("moves on at “that's enough”, without a turn", () => {
    const thread = upTo('users.who').say('ben', 'That’s enough for users.');
    expect([thread.question, thread.text]).toEqual(['scope.size', expect.stringContaining('Question 3')]);
    expect(thread.say('ben', 'undo').question).toBe('users.who');
  });

  it('closes a later category, and stays on the open question', () => {
    const thread = startSpec().say('ben', 'enough on edge cases');
    expect([thread.question, thread.shown]).toEqual([
      'purpose.problem',
      expect.stringContaining('No more questions on *Edge cases*'),
    ]);
    expect(topicsAsked(upTo('review', {}, thread))).not.toContain('edge_cases.strategy');
  });

  it('asks a third topic after one skip, and moves on after two', () => {
    const thread = upTo('purpose.kind', { 'purpose.problem': "don't know" }).say('ana', 'b');
    expect(said(thread, 'kind')).toEqual(['Improvement']);
    thread.click('ana', 'Skip').say('ana', 'no idea');
    expect(thread.question).toBe('scope.size');
  });

  it('leaves what is skipped as an open question', () => {
    const thread = startSpec().click('ben', 'Skip');
    expect(thread.text).toContain('Left *Problem* as an open question');
    expect([said(thread, 'problem'), said(thread, 'question')]).toEqual([
      [],
      ['What problem does this solve?'],
    ]);
  });
});

describe('turn limits', () => {
  const limits = { max_dialogue_turns: 7, dialogue_warning_at: 3 };
  const atWarning = () => upTo('turn_warning', {}, startSpec(IDEA, { config: limits }));

  it('warns once, and drafts at the limit', () => {
    const thread = atWarning();
    expect(thread.text).toContain('3 questions in, with 4 turns left');
    upTo('review', {}, thread);
    expect(thread.posts('turn_warning')).toHaveLength(1);
    expect(thread.text).toContain('the limit of 7 questions');
    expect(said(thread, 'question')).toContain('Which edge cases matter?');

    delete thread.handlers.handoff;
    thread.say('ana', 'confirm all').say('ana', 'proceed');
    expect(thread.inputOf('handoff').dialogue).toMatchObject({
      turns: 7,
      autoCompleted: true,
      warningShown: true,
      categoriesRemaining: ['constraints', 'edge_cases'],
    });
  });

  it('drafts at the warning when asked to', () => {
    const thread = atWarning().click('ana', 'Draft now');
    expect(thread.question).toBe('review');
    expect(said(thread, 'question')).toContain('What must people be able to do?');
  });

  it('gives no warning when the questions end just as it is due', () => {
    const thread = upTo('review', {}, startSpec(IDEA, { config: { dialogue_warning_at: 12 } }));
    expect(thread.posts('turn_warning')).toEqual([]);
  });
});

describe('unclear answers', () => {
  it('follows up once on a metric with no target', () => {
    const thread = upTo('purpose.success').say('ana', 'Faster weekly reports');
    expect([thread.question, thread.text]).toEqual([
      'purpose.success',
      expect.stringContaining('What number'),
    ]);
    thread.say('ana', 'under 10 minutes');
    expect(said(thread, 'metric')).toEqual([
      expect.stringMatching(/Faster weekly reports.*under 10 minutes/),
    ]);
    expect(thread.question).toBe('users.who');
  });

  it('goes on when the follow-up brings no target either', () => {
    const thread = upTo('purpose.success').say('ana', 'Faster weekly reports').say('ana', 'skip');
    expect([thread.question, said(thread, 'metric')]).toEqual(['users.who', ['Faster weekly reports']]);
  });

  it('asks what a bare figure measures', () => {
    const thread = upTo('purpose.success').say('ana', '10 minutes');
    expect(thread.text).toContain('What does “10 minutes” measure?');
    thread.say('ana', 'Time to prepare the report');
    expect(said(thread, 'metric')).toEqual([expect.stringMatching(/Time to prepare the report.*10 minutes/)]);
  });

  it('asks for the reason behind a decision', () => {
    const thread = upTo('design.decision').say('ana', 'Stream it from the API');
    expect(thread.text).toContain('why that way?');
    thread.say('ana', 'It needs no new service');
    expect(said(thread, 'decision', 'reason')).toEqual(['Stream it from the API', 'It needs no new service']);
  });

  it.each([
    ['typed', (thread: Thread) => thread.say('ana', '800ms, 95')],
    ['in the form', (thread: Thread) => thread.fill('ana', 'Fill in', { blank1: '800ms', blank2: '95' })],
  ])('shows a vague criterion beside a rewrite, whose blanks are filled %s', (_, fill) => {
    const thread = upTo('criteria').say('ana', 'The export must be fast');
    expect(thread.text).toMatch(/The export must be fast\n.*under ___ ms for ___%/);
    expect(said(fill(thread), 'criterion')).toEqual([
      expect.stringMatching(/^The export responds in under 800 ?ms for 95% of requests/),
    ]);
    expect(thread.question).toBe('review');
  });

  it('answers a question back with the reason and an example', () => {
    const thread = startSpec().say('ben', 'what do you mean?');
    expect(thread.shown).toContain('For example');
    expect(thread.say('ben', 'Support copies orders by hand.').text).toContain('Question 2');
  });
});

describe('a team in one thread', () => {
  it('stays silent on chatter', () => {
    const thread = startSpec();
    for (const words of ['+1', ':tada: 🎉', 'Thanks!', '// is this the right channel'])
      expect(thread.say('ben', words).shown + thread.told()).toBe('');
    expect([thread.question, said(thread, 'problem')]).toEqual(['purpose.problem', []]);
  });

  it('lets a message to a colleague be used after all', () => {
    const thread = startSpec().say('ben', '@Ana support retypes every order by hand');
    expect([thread.shown, thread.told('ben')]).toEqual(['', expect.stringContaining('to a colleague')]);
    thread.click('ben', 'Use as answer');
    expect(thread.text).toContain('From Ben, under *Problem*: support retypes');
  });

  it('files “also”, and a reply that crossed with the question, under the one before', () => {
    const thread = upTo('constraints.integrations').say('ben', 'No Excel files', { crossed: true });
    expect(thread.shown).toMatch(/Non-goals.*No Excel files[^]*My last question is still open/);
    thread.say('ana', 'also no charts');
    expect(said(thread, 'non_goal')).toEqual(['No PDF export', 'No Excel files', 'no charts']);
    expect([thread.question, turnsOf(thread)]).toEqual(['constraints.integrations', 6]);
  });

  it('keeps five replies sent at once, as one turn', () => {
    const replies = {
      ana: 'PDF',
      ben: 'Dark mode',
      chloe: 'Email delivery',
      dev: 'Excel macros',
      emi: 'Refunds',
    };
    const thread = upTo('scope.out').wait(10_000);
    for (const [who, words] of Object.entries(replies)) thread.say(who, words, { afterMs: 100 });
    expect(said(thread, 'non_goal')).toEqual(Object.values(replies));
    expect([thread.posts('constraints.integrations').length, turnsOf(thread)]).toEqual([1, 6]);
  });

  it('moves a misfiled reply to the open question', () => {
    const thread = upTo('users.who').say('ben', 'Support agents', { crossed: true });
    expect(thread.shown).toContain('Success');
    thread.click('ben', 'Move').click('ben', 'Users');
    expect([thread.question, said(thread, 'user')]).toEqual(['users.stories', ['Support agents']]);
    expect(said(thread, 'metric')).toHaveLength(1);
  });

  it('asks again what a moved reply had answered', () => {
    const thread = startSpec().say('ana', 'PDF export and charts').say('ana', 'move to non-goals');
    expect([thread.question, said(thread, 'non_goal')]).toEqual([
      'purpose.problem',
      ['PDF export and charts'],
    ]);
  });

  it('follows an answer that is edited or deleted', () => {
    const thread = upTo('constraints.integrations', { 'scope.out': 'PDF export\nCharts' });
    thread.say('ben', 'Refunds', { crossed: true });
    thread.edit('PDF export\nCharts', 'PDF export\nPivot tables').delete('Refunds');
    expect(said(thread, 'non_goal')).toEqual(['PDF export', 'Pivot tables']);
    expect(thread.question).toBe('constraints.integrations');
  });

  it('undoes answers one by one', () => {
    const thread = upTo('scope.size').click('ana', 'Undo').say('ana', 'undo.');
    expect([thread.question, thread.text]).toEqual(['users.who', expect.stringContaining('Question 3')]);
    expect(said(thread, 'user', 'story')).toEqual([]);
    expect(topicsAsked(upTo('review', {}, thread)).slice(-9)).toEqual(Object.keys(TIDY).slice(3));
  });

  it('lets one of two clicks win, and tells the other person', () => {
    const thread = upTo('scope.size');
    const question = thread.last;
    thread.click('ana', 'Minimal').click('ben', 'Comprehensive', { on: question });
    expect(thread.told('ben')).toContain('Ana chose Minimal');
    expect(thread.posts('scope.size')).toMatchObject([
      { buttons: [], text: expect.stringContaining('Ana chose Minimal') },
    ]);
    expect([said(thread, 'size'), thread.posts('scope.out').length]).toEqual([['Minimal'], 1]);
  });
});

describe('rights', () => {
  it('lets a guest answer, and no more', () => {
    const thread = startSpec().say('guest', 'Orders go missing every week');
    expect(said(thread, 'problem')).toEqual(['Orders go missing every week']);
    for (const words of ['draft now', 'undo', 'skip', 'cancel'])
      expect([thread.say('guest', words).told('guest'), thread.shown]).toEqual([
        expect.stringContaining('Guests'),
        '',
      ]);
  });

  it('is cancelled by the owner alone, and picks up again on Resume', () => {
    const thread = upTo('scope.size');
    expect(thread.say('ben', 'cancel').told('ben')).toContain('for the owner');
    thread.click('ana', 'Cancel');
    expect(thread.say('ben', 'Standard, I think').told('ben')).toContain('cancelled');
    thread.say('ana', 'RESUME');
    expect([thread.question, thread.text]).toEqual(['scope.size', expect.stringContaining('Question 5')]);
  });

  it('changes owner by hand-over, by an admin, or after two days of silence', () => {
    const thread = startSpec();
    expect(thread.say('ben', 'take over').told('ben')).toContain('last two days');
    expect(thread.fill('ana', 'Hand over', { 'New owner': ['chloe'] }).shown).toContain('handed this over');
    expect(thread.say('admin', 'Take over').shown).toContain('took this over');
    thread.wait(2 * DAY_MS).say('ben', 'take over');
    expect(thread.say('ben', 'cancel').shown).toContain('Ben cancelled');
  });
});
