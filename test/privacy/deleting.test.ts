import { expect, test } from 'vitest';
import { JOBS } from '../../schemas/job.js';
import type { Statement } from '../../schemas/spec.js';
import { specFlow } from '../../src/flows/specify/flow.js';
import { withoutQuotations } from '../../src/text/prints.js';
import { add, modelReads, said, startSpec, type Thread, upTo, WRITERS } from '../spec/thread.js';
import { playFrom } from '../support/play.js';

const [THIRTY, NINETY] = ['Alerts expire after 30 days', 'Alerts expire after 90 days'];
const OPTION = 'Once stock reaches a minimum level';
const WHEN = 'When do alerts go out?';
const BENS = '2, min 10 units. hold alerts until the standing order of Quokka Hotels is filled';

/** What the purge makes of a text that the bot posted. */
function blanked(thread: Thread, text: string): string {
  const jobs = thread.effects.flatMap((each) =>
    each.type === 'job' && each.name === 'purge_words' ? [each] : [],
  );
  return withoutQuotations(
    text,
    new Set(jobs.flatMap(({ input }) => JOBS.purge_words.input.parse(input).prints)),
  );
}

function started(): Thread {
  return modelReads(startSpec('alerts for teas that are back', { model: true }), {
    operations: [add('name', 'Alerts', 'alerts')],
    question: { text: WHEN, options: ['At once', OPTION] },
  });
}

test("a deletion spares the bot's earlier words, says what went, reopens its question and names what to check", () => {
  const thread = modelReads(started().say('ben', BENS), {
    operations: [
      add('quality', `${OPTION} of 10 units, alerts go out`, 'min 10 units', {
        quotes: [OPTION, 'min 10 units'],
      }),
      add('quality', 'Alerts wait for Quokka Hotels', 'the standing order of Quokka Hotels is filled', {
        id: 'n2',
      }),
    ],
    question: { text: 'Who knows that it is done?' },
  });
  modelReads(thread.say('emi', 'staff tick it off. no sms'), {
    operations: [
      add('quality', 'Staff tick off the standing order', 'staff tick it off'),
      add('non_goal', 'Text messages', 'no sms', { id: 'n2' }),
    ],
    question: { text: 'Who may sign up?' },
  });
  thread.delete(BENS);

  expect(thread.toString()).toMatch(
    /Ben deleted an answer\. I took out 2 lines under Quality\. Without an answer now: OQ-001 \(Open questions\)\. Please check .*: 1 line under Quality\.\n/,
  );
  expect(said(thread, 'question', 'quality')).toEqual(['Staff tick off the standing order', WHEN]);
  expect(blanked(thread, `2. ${OPTION}`)).toBe(`2. ${OPTION}`);
  expect(blanked(thread, 'Alerts wait for Quokka Hotels')).toBe('[deleted]');
  expect(JSON.stringify(thread.state)).not.toContain('Quokka');
});

test.each([
  ['Keep Ben', 'ben', THIRTY, NINETY, 'dissent'],
  ['Keep Chloe', 'chloe', NINETY, THIRTY, 'quality'],
] as const)("after %s, deleting the view that won leaves the other's", (keep, winner, won, lost, section) => {
  const typed = { ben: 'they lapse in 30 days', chloe: 'no, 90 days' };
  const thread = modelReads(started().say('ben', typed.ben), {
    operations: [add('quality', THIRTY, typed.ben)],
    question: { text: 'Who may sign up?' },
  });
  const id = thread.data.spec.statements.at(-1)?.id;
  modelReads(thread.say('chloe', typed.chloe), {
    kind: 'change',
    operations: [add('quality', NINETY, '90 days', { op: 'dispute', id })],
  });
  thread.click('ana', `${keep}'s`).delete(typed[winner]);

  expect(said(thread, section)).toEqual([expect.stringContaining(lost)]);
  expect([blanked(thread, lost), blanked(thread, won)]).toEqual([lost, '[deleted]']);
});

function deletedAfterHandoff(): Thread {
  const words = ['No export of the quokka ledger to PDF', 'Also the wombat list must stay on paper'];
  const thread = upTo('scope.out');
  for (const each of words) thread.say('ben', each);
  upTo('spec_done', {}, thread);
  for (const each of words) thread.delete(each);
  return thread;
}

test("an amendment shows a deleted line by its place, and doesn't name its author, who is told once", () => {
  const thread = deletedAfterHandoff();
  expect(thread.notes('ben').filter(({ text }) => text.includes("I've erased my copies"))).toHaveLength(1);
  thread.say('ben', 'amend');
  expect(thread.text).toMatch(/NG-001.*: a line whose words were taken back/);
  expect(thread.text).not.toContain('[deleted]');
  upTo('amend_done', { amendment: 'confirm' }, thread);
  expect(thread.file('PRD.md')).toMatch(/Amendment 1, [\d-]+, by Ana: .*removed NG-001/);
  expect(thread.file('PRD.md')).not.toContain('Ben');
});

test('dropping the amendment brings back no blanked line', () => {
  const thread = deletedAfterHandoff().say('ana', 'amend').say('ana', 'drop amendment');
  expect(JSON.stringify(thread.data.spec.statements)).not.toContain('[deleted]');
  expect(said(thread, 'problem')).toHaveLength(1);
});

test("an amendment names the bot's lines that speak of what it removes, and drops such notes on files", () => {
  const { thread: stored, data } = structuredClone(upTo('spec_done').state);
  const assumed: Statement = {
    id: 'ST-099',
    section: 'architecture',
    text: 'A worker renders each PDF',
    evidence: [],
  };
  for (const spec of [data.spec, data.handedOff?.edition.spec])
    if (spec) spec.statements = [...spec.statements, assumed];
  const file = { isNew: true, basis: 'model' as const, lines: [], stories: [], tests: [] };
  const files = [
    { ...file, path: 'a.ts', why: 'Refuses PDF' },
    { ...file, path: 'b.ts', why: 'Streams the orders' },
  ];
  const thread = playFrom(
    specFlow,
    { thread: stored, data: { ...data, code: { commit: 'abc', files } } },
    { jobs: WRITERS },
  );

  thread.say('ben', 'amend: remove NG-001');
  expect(thread.text).toMatch(/To check[^]*A worker renders each PDF[^]*a\.ts/);
  upTo('amend_done', { amendment: 'confirm' }, thread);
  expect(thread.data.code?.files.map(({ why }) => why)).toEqual([undefined, 'Streams the orders']);
  expect(thread.file('PRD.md')).toMatch(/by Ben and Ana: .*removed NG-001/);
});
