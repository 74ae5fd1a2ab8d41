import { describe, expect, it } from 'vitest';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import type { Talk } from '../support/talk.js';
import { before, handoffOf, IDEA, MINIMAL, questionsOf, startSpec } from './team.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Finishes an interview that was started with --auto, and gives its PRD. */
async function prdOf(talk: Talk) {
  await talk.answer(MINIMAL);
  return talk.file('PRD.md') ?? talk.toString();
}

describe('completing a category', () => {
  it("moves on at “that's enough”, without a turn", async () => {
    const talk = await startSpec();
    await talk.answer(before('users.who'));
    await talk.say('ben', 'That’s enough for users.');
    expect([talk.topic, talk.text]).toEqual(['scope.size', expect.stringContaining('Question 3')]);
  });

  it('asks a third topic after one skip, and moves on after two', async () => {
    const talk = await startSpec();
    await talk.answer({ 'purpose.problem': "don't know", 'purpose.success': MINIMAL['purpose.success'] });
    expect(talk.topic).toBe('purpose.kind');
    await talk.say('ana', 'b');
    expect(talk.text).toContain('Improvement');
    await talk.click('ana', 'Skip');
    await talk.say('ana', 'no idea');
    expect(talk.topic).toBe('scope.size');
  });

  it("doesn't ask what the idea or an earlier answer says", async () => {
    const talk = await startSpec(
      `${IDEA}. Problem: support copies orders by hand every Monday. Out of scope: PDF.`,
    );
    expect([talk.topic, talk.text]).toEqual(['purpose.success', expect.stringContaining('I already have')]);
    await talk.answer(MINIMAL);
    expect(questionsOf(talk)).not.toContain('scope.out');
  });
});

describe('turn limits', () => {
  const limited = JSON.stringify({
    prompt: IDEA,
    config: { auto_mode: true, max_dialogue_turns: 7, dialogue_warning_at: 3 },
  });

  it('warns once, and drafts at the limit', async () => {
    const talk = await startSpec(limited);
    await talk.answer(MINIMAL);
    expect([talk.topic, talk.text]).toEqual(['turn_warning', expect.stringContaining('4 turns left')]);
    await talk.say('ben', 'continue');
    await talk.answer(MINIMAL);
    expect(talk.posts('turn_warning')).toHaveLength(1);
    expect(talk.toString()).toContain('the limit of 7 questions');
    const { state, signal } = handoffOf(talk);
    expect(signal.payload.dialogue_stats).toMatchObject({ total_turns: 7, auto_completed: true });
    expect(state.dialogue_state).toMatchObject({
      warnings_shown: true,
      categories_remaining: ['constraints', 'edge_cases'],
    });
  });

  it('drafts at the warning when asked to', async () => {
    const talk = await startSpec(limited.replace('true', 'false'));
    await talk.answer(MINIMAL);
    await talk.click('ana', 'Draft now');
    expect(talk.topic).toBe('review');
  });
});

describe('unclear answers', () => {
  it('follows up once on a metric with no target', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...before('purpose.success'), 'purpose.success': 'faster weekly reports' });
    expect([talk.topic, talk.text]).toEqual(['purpose.success', expect.stringContaining('What number')]);
    await talk.say('ana', 'under 10 minutes');
    expect(await prdOf(talk)).toMatch(/\|.*weekly reports.*\|.*10 minutes/i);
  });

  it('shows a vague criterion beside a rewrite, and fills its blanks with their numbers', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...MINIMAL, criteria: 'The export must be fast' });
    expect(talk.text).toMatch(/The export must be fast\n.*under ___ ms for ___%/);
    await talk.say('ana', '800ms, 95');
    expect(talk.file('PRD.md')).toContain('AC-001: The export responds in under 800 ms for 95% of requests');
    expect(talk.file('PRD.md')).not.toContain('must be fast');
  });

  it('answers a question back with the reason and an example', async () => {
    const talk = await startSpec();
    await talk.say('ben', 'what do you mean?', 'notice');
    expect(talk.text).toContain('For example');
    await talk.say('ben', MINIMAL['purpose.problem']);
    expect(talk.text).toContain('Question 2');
  });
});

describe('a team in one thread', () => {
  it('stays silent on chatter, and lets a message to a colleague be used after all', async () => {
    const talk = await startSpec();
    for (const words of ['+1', ':tada: 🎉', 'Thanks!', '// is this the right channel'])
      await talk.send('ben', words);
    const offer = await talk.whispered('ben', () =>
      talk.send('ben', '@Ana support retypes every order by hand'),
    );
    expect(talk.posts()).toHaveLength(2);
    await talk.after(() => talk.person('ben').click(offer, 'Use as answer'));
    expect(talk.text).toMatch(/From Ben, under \*Problem\*: support retypes/i);
  });

  it('files “also”, and a reply that crossed with the question, under the one before', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...before('scope.out'), 'scope.out': 'PDF export' });
    const question = talk.last;
    await talk.after(() => talk.send('ben', 'Excel files'));
    expect(talk.text).toContain('Non-goals');
    await talk.say('ana', 'also charts');
    talk.last = question;
    expect(await prdOf(talk)).toMatch(/PDF export.*\n.*Excel files.*\n.*Charts/);
    expect(handoffOf(talk).state.dialogue_state.turns_completed).toBe(12);
  });

  it('keeps five replies sent at once, as one turn', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer(before('scope.out'));
    const replies = {
      ana: 'PDF',
      ben: 'Charts',
      chloe: 'Email delivery',
      dev: 'Excel macros',
      emi: 'Refunds',
    };
    talk.world.slack.advance(10_000);
    await talk.after(
      () => Promise.all(Object.entries(replies).map(([who, words]) => talk.send(who, words))),
      'constraints.integrations',
    );
    await talk.world.slack.until(() => talk.posts('notice').length === 5);
    const prd = await prdOf(talk);
    for (const words of Object.values(replies)) expect(prd).toContain(words);
    expect(questionsOf(talk)).toHaveLength(12);
  });

  it('moves a misfiled reply to the open question', async () => {
    const talk = await startSpec();
    await talk.answer(before('users.who'));
    await talk.after(() => talk.send('ben', 'Support agents'));
    expect(talk.text).toContain('Success');
    await talk.click('ben', 'Move');
    await talk.click('ben', 'Users');
    expect([talk.topic, talk.text]).toEqual([
      'users.stories',
      expect.stringContaining('What must support agents'),
    ]);
  });

  it('asks again what a moved reply had answered', async () => {
    const talk = await startSpec();
    await talk.say('ana', 'PDF export and charts');
    await talk.say('ana', 'move to non-goals');
    expect([talk.topic, talk.text]).toEqual(['purpose.problem', expect.stringContaining('Non-goals')]);
  });

  it('follows an answer that is edited or deleted', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...before('scope.out'), 'scope.out': 'PDF export, charts' });
    const question = talk.last;
    await talk.after(() => talk.send('ben', 'Refunds'));
    const [charts, refunds] = talk
      .messages()
      .filter(({ bot_id }) => !bot_id)
      .slice(-2);
    if (!charts || !refunds) throw new Error('The two answers are not in the thread.');
    await talk.after(() => talk.person('ana').edit(charts, 'PDF export, pivot tables'), 'notice');
    await talk.after(() => talk.person('ben').delete(refunds), 'notice');
    talk.last = question;
    await talk.say('ana', 'yes, and it has to send through SendGrid');
    const prd = await prdOf(talk);
    expect(prd).toMatch(/pivot tables[\s\S]*Fastify and Postgres[\s\S]*SendGrid/i);
    expect(prd).not.toMatch(/charts|refunds/i);
  });

  it('undoes answers one by one', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...before('users.who'), 'users.who': 'Martians', 'users.stories': 'Land a saucer' });
    await talk.click('ana', 'Undo');
    await talk.say('ana', '@discover undo.');
    expect([talk.topic, talk.text]).toEqual(['users.who', expect.stringContaining('Question 3')]);
    expect(await prdOf(talk)).not.toMatch(/martian|saucer/i);
  });

  it('lets one of two clicks win, and tells the other person', async () => {
    const talk = await startSpec();
    await talk.answer(before('scope.size'));
    const question = talk.last;
    const note = await talk.whispered('ben', async () => {
      await talk.person('ana').click(question, 'Minimal');
      await talk.person('ben').click(question, 'Comprehensive');
    });
    expect(textOf(note)).toContain('Ana chose Minimal');
    const retired = await talk.world.slack.until(() =>
      talk.posts('scope.size').find((post) => buttonsOf(post).length === 0),
    );
    expect(textOf(retired)).toContain('Ana chose Minimal');
    expect(talk.posts('scope.out')).toHaveLength(1);
  });

  it('lets a guest answer, and no more', async () => {
    const talk = await startSpec();
    await talk.say('guest', 'Everyone pings @here when an order is <missing> & late');
    expect(talk.text).toContain('@here when an order is <missing> & late');
    expect(talk.world.slack.pings).toEqual([]);
    expect(textOf(await talk.whispered('guest', () => talk.send('guest', 'draft now')))).toContain('Guests');
  });

  it('changes owner by hand-over, by an admin, or after two days of silence', async () => {
    const talk = await startSpec(IDEA, { config: { admins: ['UEMI'] } });
    expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'take over')))).toContain(
      'last two days',
    );
    await talk.fill('ana', 'Hand over', { 'New owner': ['UCHLOE'] }, 'notice');
    expect(talk.text).toContain('handed this over');
    await talk.say('emi', 'Take over', 'notice');
    talk.world.slack.advance(2 * DAY_MS);
    await talk.say('ben', 'take over', 'notice');
    await talk.say('ben', 'cancel');
    expect(talk.text).toContain('Ben cancelled');
  });
});
