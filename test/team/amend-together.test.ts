import { expect, it } from 'vitest';
import { IDEA, MINIMAL } from '../spec/team.js';
import { ANA, BEN, CY, HANDED_OFF, Stepped } from './stepped.js';

const ANSWERS: Record<string, string> = { ...MINIMAL, 'constraints.quality': 'Keep exports for 30 days' };

/** Ben answers everything, except the topic that is parked with Cy. */
function handedOff(parked?: string): Stepped {
  const thread = new Stepped(IDEA).scanned();
  for (let turn = 0; turn < 20 && thread.topic !== 'review'; turn += 1) {
    if (thread.topic === parked) thread.ask(ANA, CY);
    else thread.say(BEN, ANSWERS[thread.topic ?? ''] ?? 'skip');
  }
  thread.say(ANA, 'confirm all');
  expect(thread.finish('handoff', HANDED_OFF).topic).toBe('spec_done');
  return thread;
}

it('shows a disagreement in an amendment as undecided, and forgets its ruling when that is dropped', () => {
  const thread = handedOff();
  const before = thread.documents;
  thread.say(CY, 'disagree: Keep exports for 7 days');
  expect(thread.shown).toContain('Type `amend`');

  thread.say(CY, 'amend');
  thread.say(CY, 'disagree: Keep exports for 7 days');
  expect(thread.shown).toMatch(/\*Added\*\n• \*Not agreed\*.*\n\*Removed\*\n.*30 days/);
  thread.say(ANA, 'confirm');
  expect(thread.topic).toBe('gate_warning');
  const labels = thread.offers.map(({ label }) => label);
  expect(labels.filter((label) => /Park|Cancel|Drop/.test(label))).toEqual(['Drop amendment']);

  thread.say(ANA, 'keep the second');
  expect(thread.shown).toMatch(/\*Added\*\n.*7 days\n.*Dissent.*Ben held.*\n\*Removed\*\n.*30 days/);
  thread.say(ANA, 'drop amendment');
  expect(thread.documents).toEqual(before);
  thread.say(ANA, 'amend');
  expect(thread.shown).toContain('What should change?');
});

it('takes a late answer into the open amendment, and leaves the question open if that is dropped', () => {
  const thread = handedOff('constraints.quality');
  thread.say(ANA, 'amend: remove NG-001');
  thread.say(CY, 'answer: Only admins may export');
  expect(thread.shown).toMatch(/\*Added\*\n.*Only admins may export\n\*Removed\*\n.*NG-001/);
  expect(thread.documents.prd).not.toContain('asked of Cy');

  thread.say(ANA, 'drop amendment');
  expect(thread.documents.prd).toContain('asked of Cy');
  expect(thread.documents.prd).not.toContain('Only admins');
});
