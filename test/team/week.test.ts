import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SPEC_SHORTCUT } from '../../handlers/manifest.js';
import { textOf } from '../../sandbox/index.js';
import { handoffOf, SHOP } from '../spec/team.js';
import { git } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { Talk, topicOf } from '../support/talk.js';
import { postDiscussion } from './discussion.js';
import { validate } from './openspec.js';

const DAY_MS = 86_400_000;

/** Who wrote what, and where Ana sorts it. */
const DISCUSSION: [who: string, text: string, section?: string][] = [
  ['ana', 'Support copies orders into a spreadsheet by hand every Monday.', 'Problem'],
  ['ben', '+1'],
  ['ana', 'It is for support agents and finance', 'Users'],
  ['chloe', "Support agents need to download last month's orders as a CSV file", 'Stories'],
  ['ben', 'Maybe we could push it straight into Google Sheets some day', 'Leave out'],
  ['ana', 'non-goal: PDF export'],
  ['emi', 'Admins should be able to see who exported what', 'Stories'],
  ['chloe', 'Time to prepare the weekly report drops from 2 hours to under 10 minutes', 'Success'],
  ['ben', 'Scheduled exports can wait.', 'Non-goals'],
  ['ben', 'It has to read from the orders database in Postgres', 'Integrations'],
  ['ben', 'Keep exports for 30 days', 'Quality'],
  ['dev', "Let's stream the file from the existing API, because it needs no new service.", 'Approach'],
  ['dev', 'With no orders, the file has only its header', 'Edge cases'],
];

const idsIn = (prd: string) =>
  Object.fromEntries(
    [...prd.matchAll(/\b((?:US|AC|NG)-\d{3}): (.*?)(?:\[\^\d+\])*$/gm)].map(([, id, text]) => [id, text]),
  );

/** Follows a footnote's link, as "who: what they wrote". The footnote must name that person. */
function followed(talk: Talk, document: string, number: string) {
  const [, name, seconds, rest] =
    new RegExp(String.raw`^\[\^${number}\]: (\w+).*/p(\d{10})(\d{6})`, 'm').exec(document) ?? [];
  const message = talk.messages().find(({ ts }) => ts === `${seconds}.${rest}`);
  if (!message || !name) throw new Error(`Footnote ${number} leads to no message.`);
  // The bot's own message stands for a click on it, or quotes a direct message.
  if (message.metadata) expect(textOf(message)).toContain(name);
  else expect(message.user).toBe(`U${name.toUpperCase()}`);
  return `${name}: ${textOf(message)}`;
}

function sourcesOf(talk: Talk, document: string, words: string) {
  const line = document.split('\n').find((each) => each.includes(words) && each.includes('[^')) ?? '';
  return [...line.matchAll(/\[\^(\d+)\]/g)].map(([, number = '']) => followed(talk, document, number));
}

it('takes five people through a week, from a discussion to an amended and exported spec', async () => {
  const world = await startWorld({ repo: SHOP });
  const { slack } = world;
  const talk = new Talk(
    world,
    (
      await postDiscussion(
        slack,
        DISCUSSION.map(([who, text]) => [who, text]),
      )
    )[0],
  );
  const posted = (words: string) =>
    slack.until(() => talk.posts().findLast((post) => textOf(post).includes(words)));
  const edit = (who: string, from: string, to: string, until: string) => {
    const message = talk
      .messages()
      .find(({ user, text }) => user === `U${who.toUpperCase()}` && text.includes(from));
    if (!message) throw new Error(`${who} never wrote “${from}”.`);
    return talk.after(() => talk.person(who).edit(message, message.text.replace(from, to)), until);
  };

  // Monday: the discussion is imported and sorted, and Emi disagrees with a line of it.
  await talk.after(() => talk.person('ana').shortcut(talk.root, SPEC_SHORTCUT.callback_id), 'name');
  await talk.say('ana', 'CSV export for orders');
  talk.last = await posted("I haven't filed");
  const sorted = DISCUSSION.flatMap(([who, text, section]) =>
    section ? [[`${who.replace(/^./, (first) => first.toUpperCase())}: ${text}`, section]] : [],
  );
  await talk.fill('ana', 'Sort messages', Object.fromEntries(sorted), 'scope.size');
  await talk.click('ana', 'Standard', 'edge_cases.strategy');
  const conflict = await talk.say('emi', 'disagree: Keep exports for 7 days', 'conflict');
  for (const words of ['+1', '// coffee, anyone?', ':eyes:']) await talk.send('emi', words);
  await talk.say('dev', 'Fail fast', 'criteria');
  await talk.say(
    'emi',
    'Given 3 orders in May, when I download May, then the CSV file has 3 rows',
    'criteria',
  );
  await talk.say(
    'emi',
    'The history page lists who exported what, with the time of each export',
    'design.interface',
  );
  await talk.click('chloe', 'Screens', 'design.interface');

  // Tuesday: two answers at once, a decision, and a question for someone else.
  slack.advance(DAY_MS);
  await talk.after(
    () =>
      Promise.all([
        talk.send('chloe', 'An Export dialog with a date range and a Download button'),
        talk.send('emi', 'A History page with a table of exports'),
      ]),
    'design.options',
  );
  await talk.say('dev', 'A nightly batch job, but the data would be a day old', 'design.data');
  await talk.person('ana').click(conflict, "Keep Emi's");
  await posted("Ana went with Emi's view");
  await talk.say('ana', 'ask <@UDEV>', 'review');
  const dm = slack.dmWith('UDEV');
  await slack.until(() => slack.history(dm).find((message) => topicOf(message) === 'ask'));

  // Wednesday: the answer comes after a restart, and someone edits theirs.
  await world.restart();
  slack.advance(DAY_MS);
  await talk.after(() => talk.person('dev').post(dm, 'Export: id, requested by, date range'), 'review');
  await edit('chloe', 'a date range', 'a month picker', 'notice');

  // Thursday: an approval lapses with an edit, and the next version is handed off.
  slack.advance(DAY_MS);
  await expect
    .poll(() => talk.toString().match(/Does this capture/g), { timeout: world.patienceMs })
    .toHaveLength(1);
  await talk.say('ana', 'approvers <@UBEN> <@UEMI>', 'notice');
  await talk.say('ana', 'confirm all', 'sign_off');
  await talk.person('ben').click(talk.last, 'Approve');
  await posted('✓ Ben approved');
  await edit('chloe', 'under 10 minutes', 'under 15 minutes', 'review');
  expect(talk.text).toContain('by Ben has lapsed');
  await talk.say('ana', 'confirm all', 'sign_off');
  await talk.send('emi', 'approve');
  await talk.say('ben', 'approve', 'spec_done');
  await talk.click('ana', 'Plan tasks', 'plan_done');
  const { state, document } = handoffOf(talk);
  const first = document('PRD.md');

  // Friday: a developer has started, and the spec is amended and exported.
  slack.advance(DAY_MS);
  writeFileSync(join(state.worktree, 'src/orders/csv.ts'), 'export {};\n');
  git(state.worktree, 'add', '.');
  git(state.worktree, 'commit', '-m', 'Start the export');
  await talk.say('dev', 'amend: change has 3 rows to has a header and 3 rows');
  await talk.say('ben', 'remove NG-001\nadd non-goal: Excel formulas');
  await talk.say('ana', 'confirm', 'sign_off');
  const version = /version `(\w+)`/.exec(talk.text)?.[1];
  expect(talk.buttons).not.toContain('Cancel');
  await talk.send('ben', 'approve');
  await talk.say('emi', 'approve', 'amend_done');
  expect(talk.text).toContain('AC-001 changed');
  await talk.say('dev', 'export openspec', 'export_done');

  const [prd = '', adr = '', design = ''] = ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md'].map(document);
  const wireframes = document('WIREFRAMES.md');
  for (const text of [prd, adr, design, wireframes]) {
    for (const [, number = ''] of text.matchAll(/\[\^(\d+)\]/g)) followed(talk, text, number);
    expect(text).not.toMatch(/10 minutes|with a date range|PDF|coffee|Sheets|Open Questions/);
  }
  const expected: [document: string, words: string, ...sources: string[]][] = [
    [prd, 'under 15 minutes', 'Chloe: Time to prepare the weekly report drops from 2 hours to under 15'],
    [prd, 'Keep exports', 'Emi: disagree: Keep exports for 7 days'],
    [prd, '**Size:** Standard', 'Ana chose Standard'],
    [prd, 'NG-002', 'Ben: Scheduled exports can wait'],
    [prd, 'NG-003', 'Ben: remove NG-001'],
    [prd, 'AC-001:', 'Emi: Given 3 orders in May', 'Dev: amend: change'],
    [wireframes, 'month picker', 'Chloe: An Export dialog with a month picker'],
    [wireframes, 'A History page', 'Emi: A History page'],
    [design, 'Export: id', 'Dev: Dev answered the question on *Data*'],
    [adr, 'Ben had said', 'Ben: Keep exports for 30 days', 'Emi: disagree: Keep exports for 7 days'],
  ];
  for (const [text, words, ...sources] of expected)
    expect(sourcesOf(talk, text, words)).toEqual(sources.map((source) => expect.stringContaining(source)));

  expect(prd).not.toContain('30 days');
  expect(adr).toMatch(
    /## Dissent\s+.*Ben had said “Keep exports for 30 days”.*Ana decided for “Keep exports for 7 days”/,
  );
  const { 'NG-001': removed, ...kept } = idsIn(first);
  expect([removed, Object.keys(kept)]).toEqual([
    'PDF export',
    ['NG-002', 'US-001', 'AC-001', 'US-002', 'AC-002'],
  ]);
  expect(idsIn(prd)).toEqual({
    ...kept,
    'AC-001': 'Given 3 orders in May, when I download May, then the CSV file has a header and 3 rows',
    'NG-003': 'Excel formulas',
  });
  expect(first).not.toContain(`version ${version}`);
  for (const text of [prd, adr])
    expect(text.match(/\w+ approved version \w+/g)).toEqual(
      ['Ben', 'Emi'].map((name) => `${name} approved version ${version}`),
    );
  expect(prd).toMatch(/Amendment 1, .*by Dev and Ana: added NG-003; changed AC-001; removed NG-001/);

  expect(git(state.worktree, 'log', '-3', '--format=%s')).toMatch(
    /openspec.*\n.*amendment 1\)\nStart the export/i,
  );
  expect(await validate(state.worktree)).toEqual({ 'csv-export-for-orders': 'valid' });
  expect(talk.file('openspec-spec.md')).toContain('a header and 3 rows');
}, 180_000);
