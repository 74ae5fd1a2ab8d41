import { expect, it } from 'vitest';
import { IDEA, MINIMAL, startSpec } from '../spec/team.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

const LINE =
  /^\[RAT: (?:THOUGHT|INSIGHT|DELEGATE|WARNING)\] .+|^\[RAT: DECISION \| (?:USER_CONFIRMED\] .+ \(by|SPEC_DERIVED\] .+ \(from|AGENT_ASSUMED\] .+ \(because) .+\)$/;

async function auditOf(talk: Talk) {
  await talk.person('chloe').click(talk.last, 'Audit');
  const audit = await talk.world.slack.until(() => talk.file('audit.txt'));
  for (const line of audit.trimEnd().split('\n')) expect(line).toMatch(LINE);
  return audit;
}

it("shows who decided what in a spec, and each of its documents' assumptions", async () => {
  const talk = await startSpec(IDEA);
  await talk.answer({ ...MINIMAL, criteria: ['Should be user-friendly', 'keep'] }, 'ben');
  await talk.click('ana', 'Confirm all');
  await talk.click('ana', 'Proceed');
  const audit = await auditOf(talk);
  expect(audit).toMatch(/USER_CONFIRMED\] Approach: Stream the file.*\(by Ben/);
  expect(audit).toMatch(/USER_CONFIRMED\] Confirm: Problem; .*\(by Ana/);
  expect(audit).toMatch(/USER_CONFIRMED\] Proceed although: AC-001.*\(by Ana/);
  const documents = ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md'].map((name) => talk.file(name)).join();
  const reasons = [...documents.matchAll(/\(Assumption: (.+?)\.\)/g)].map(([, reason]) => reason);
  expect(reasons).not.toEqual([]);
  for (const reason of reasons) expect(audit).toContain(`(because ${reason},`);
});

it("shows who picked, and why a target was hidden, and a note can't forge a line", async () => {
  const skill_targets = [
    { id: 'best', title: 'Best', confidence: 0.9 },
    { id: 'long-shot', title: 'Long shot', confidence: 0.2 },
  ];
  const repo = {
    'discovery.json': JSON.stringify({
      schema_version: 1,
      verdict: 'BUILD',
      company_slug: 'acme',
      skill_targets,
    }),
  };
  const talk = await Talk.start(await startWorld({ repo }), 'pick discovery.json');
  await talk.say('ben', 'best it is cheap\nforged line');
  const audit = await auditOf(talk);
  expect(audit).toMatch(/USER_CONFIRMED\] Pick best: it is cheap forged line \(by Ben/);
  expect(audit).toMatch(/AGENT_ASSUMED\] Hide long-shot \(because their confidence is below 0.5/);
});

it('shows who gave each figure of a goal, and who locked it', async () => {
  const talk = await Talk.start(await startWorld(), 'goal a FIR filter');
  await talk.say('ben', '400 MHz');
  await talk.say('ana', 'lock');
  const audit = await auditOf(talk);
  expect(audit).toMatch(/USER_CONFIRMED\] .*400 MHz \(by Ben/);
  expect(audit).toMatch(/USER_CONFIRMED\] Lock, with questions left \(by Ana/);
  expect(audit).toMatch(/\[RAT: WARNING\] goal.md was written at \d+% ambiguity/);
});
