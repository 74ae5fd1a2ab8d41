import { describe, expect, it } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { git } from '../support/repo.js';
import { handoffOf, IDEA, MINIMAL, startSpec } from './team.js';

async function inReview(answers: Record<string, string | string[]> = MINIMAL) {
  const talk = await startSpec();
  await talk.answer(answers);
  expect(talk.topic).toBe('review');
  return talk;
}

describe('the review', () => {
  it('is confirmed by the owner alone', async () => {
    const talk = await inReview();
    expect(
      textOf(await talk.whispered('ben', () => talk.person('ben').click(talk.last, 'Confirm all'))),
    ).toContain('for the owner');
    await talk.click('ana', 'Confirm all');
    expect(talk.topic).toBe('spec_done');
  });

  it('takes an edit in a form, and keeps the criteria of a reworded story', async () => {
    const talk = await inReview();
    await talk.fill('ben', 'Edit', { Name: 'Order downloads' });
    expect(talk.text).toContain('Name: Order downloads');
    await talk.click('ana', 'Confirm');
    await talk.click('ana', 'Confirm');
    await talk.fill('ben', 'Edit', { Stories: "Download any month's orders as a CSV file" });
    expect(talk.text).toMatch(/any month's orders[\s\S]*AC-001: Given 3 orders/);
    await talk.click('ana', 'Confirm all');
    expect(handoffOf(talk).state.branch).toContain('create/order-downloads-');
  });

  it('takes typed edits, and undoes one', async () => {
    const talk = await inReview();
    await talk.say('ana', 'confirm');
    await talk.say('ben', 'edit');
    expect(talk.text).toContain('2. _Non-goals_: PDF export');
    await talk.say('ben', 'remove 2');
    expect(talk.text).not.toContain('PDF export');
    await talk.say('ben', 'undo');
    expect(talk.text).toContain('• PDF export');
    await talk.say('ben', 'change 10 minutes to 5 minutes');
    await talk.say('ben', 'add non-goal: charts');
    await talk.say('ana', 'confirm all');
    expect(talk.file('PRD.md')).toMatch(/5 minutes[\s\S]*Charts/);
    expect(talk.file('PRD.md')).not.toContain('10 minutes');
  });

  it('revisits a topic, and unconfirms only what changed', async () => {
    const talk = await inReview();
    await talk.click('ana', 'Confirm');
    await talk.click('ana', 'Revisit');
    expect([talk.topic, talk.text]).toEqual([
      'purpose.success',
      expect.stringContaining('So far: Time to prepare'),
    ]);
    await talk.say('ana', 'Export tickets fall to under 2 a week');
    await talk.click('ana', 'Keep it');
    expect(talk.text).toMatch(/Goals and non-goals[\s\S]*Export tickets[\s\S]*1 confirmed/);
    expect(talk.text).not.toContain('2 hours');
  });

  it('keeps every message within 300 words, and loses none of a long answer', async () => {
    const sentences = Array.from(
      { length: 80 },
      (_, index) => `Agent number ${index} retypes each order by hand.`,
    );
    const talk = await inReview({ ...MINIMAL, 'purpose.problem': sentences.join(' ') });
    while (talk.topic === 'review') await talk.click('ana', 'Confirm');
    const shown = talk.posts('review').map(textOf);
    for (const page of shown) expect(page.split(/\s+/).length).toBeLessThanOrEqual(300);
    for (const sentence of sentences)
      expect(shown.join(' ').replace(/\s+/g, ' ')).toContain(sentence.slice(0, 16));
  });
});

describe('the gate', () => {
  it('fails with no metric or non-goal, asks again past the turn limit, and passes', async () => {
    const talk = await startSpec(
      JSON.stringify({ prompt: IDEA, config: { max_dialogue_turns: 2, dialogue_warning_at: 2 } }),
    );
    await talk.answer({ 'purpose.problem': MINIMAL['purpose.problem'], 'purpose.success': 'skip' });
    await talk.click('ana', 'Confirm all');
    expect([talk.topic, talk.text]).toEqual([
      'purpose.success',
      expect.stringMatching(/numeric target, and a non-goal/),
    ]);
    await talk.answer(MINIMAL);
    expect(talk.text).toContain('Goals and non-goals');
    await talk.click('ana', 'Confirm all');
    await talk.click('ana', 'Proceed');
    expect(talk.file('PRD.md')).toContain('10 minutes');
  });

  it('parks with the draft and no branch, and goes on when the answer comes', async () => {
    const talk = await inReview({ ...MINIMAL, 'scope.out': 'nothing' });
    await talk.click('ana', 'Confirm all');
    expect(talk.topic).toBe('scope.out');
    expect(textOf(await talk.whispered('ana', () => talk.send('ana', 'confirm all')))).toContain(
      "isn't on offer now",
    );
    await talk.click('ana', 'Park');
    expect(talk.file('PRD.md')).toContain('What is out of scope?');
    expect(git(talk.world.repo ?? '', 'branch', '--list', 'create/*').trim()).toBe('');
    await talk.click('ana', 'Resume');
    await talk.say('ben', 'PDF export');
    await talk.click('ana', 'Confirm all');
    expect(talk.topic).toBe('spec_done');
  });

  it('lets the owner proceed past a warning', async () => {
    const talk = await inReview({ ...MINIMAL, criteria: ['Should be user-friendly', 'Keep it'] });
    await talk.click('ana', 'Confirm all');
    expect([talk.topic, talk.text]).toEqual(['gate_warning', expect.stringContaining('AC-001')]);
    await talk.say('ana', 'proceed');
    expect(talk.file('PRD.md')).toContain('AC-001: Should be user-friendly');
  });

  it('addresses each warning with a question', async () => {
    const talk = await inReview({
      ...MINIMAL,
      'design.decision': ['Stream it from the API', 'skip'],
      criteria: 'skip',
    });
    await talk.click('ana', 'Confirm all');
    await talk.click('ben', 'Address');
    await talk.answer({ criteria: MINIMAL.criteria, 'design.decision': 'it needs no new service' });
    await talk.click('ana', 'Confirm all');
    expect(talk.topic).toBe('spec_done');
    expect(talk.file('ADR.md')).toContain('needs no new service');
  });
});
