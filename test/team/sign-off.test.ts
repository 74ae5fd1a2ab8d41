import { expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import { handoffOf, IDEA, MINIMAL, SHOP, startSpec } from '../spec/team.js';

const versionIn = (words: string) => /version `(\w{6})`/.exec(words)?.[1];

const shown = (talk: Talk) => textOf(talk.messages().find(({ ts }) => ts === talk.last.ts) ?? talk.last);

const told = async (talk: Talk, who: string, words: string) =>
  textOf(await talk.whispered(who, () => talk.send(who, words)));

/** Waits for an announcement, and leaves `last` on the message with the buttons. */
async function announced(talk: Talk, act: () => Promise<unknown>) {
  const { last } = talk;
  const notice = await talk.after(act, 'notice');
  talk.last = last;
  return textOf(notice);
}

test('approvals belong to one version, and the documents name them', async () => {
  const talk = await startSpec();
  const { slack } = talk.world;
  expect(await told(talk, 'ben', 'approvers <@UBEN>')).toContain('is for the owner');
  expect(await told(talk, 'ana', 'approvers @nobody')).toContain('real mentions');
  expect(await told(talk, 'ana', 'approvers <@UBEN> <@UGUEST> <@UEXT>')).toContain(
    "Gus is a guest and Xan is from another organisation, so they can't approve",
  );
  await talk.answer({ ...MINIMAL, 'users.who': 'Approvers and support agents' });
  expect(talk.topic).toBe('review');

  const ana = talk.person('ana');
  await ana.click(talk.last, 'Approvers');
  await slack.until(() => ana.modal());
  expect(await announced(talk, () => ana.submit({ Approvers: ['UBEN', 'UCHLOE'] }))).toContain(
    'needs approval from Ben and Chloe',
  );
  expect(await told(talk, 'ana', 'approve')).toContain('Nothing is up for approval');
  const first = await talk.click('ana', 'Confirm all');
  const old = versionIn(talk.text);
  expect(talk.topic).toBe('sign_off');
  expect(talk.file('PRD.md')).toContain('As an approver or a support agent');
  expect(await told(talk, 'ana', 'approve')).toContain('Only Ben and Chloe');
  expect(await told(talk, 'dev', 'request changes: more')).toContain('Only the approvers and the owner');

  await talk.person('ben').click(first, 'Approve');
  await expect.poll(() => shown(talk)).toMatch(/✓ Ben approved\n○ Waiting for .*(UCHLOE|Chloe)/);
  expect(await told(talk, 'ben', 'Approve.')).toContain('already approved');
  const status = textOf(await talk.whispered('dev', () => talk.person('dev').command('CGENERAL', 'status')));
  expect(status).toContain(`sign-off of version ${old}, 1 of 2 approved`);
  expect(status).toMatch(/waiting on \S*(UCHLOE|Chloe)/);

  const answer = await slack.until(() => talk.messages().find(({ text }) => text === MINIMAL['scope.out']));
  await talk.after(() => ana.edit(answer, 'PDF export, scheduled exports, Excel export'));
  expect(talk.topic).toBe('review');
  await talk.click('ana', 'Confirm all');
  const version = versionIn(talk.text);
  expect(version).not.toBe(old);
  const stale = await talk.whispered('chloe', () => talk.person('chloe').click(first, 'Approve'));
  expect(textOf(stale)).toContain('changed nothing');
  expect(shown(talk)).not.toContain('✓');

  await talk.send('ben', 'approve');
  await talk.fill('chloe', 'Request changes', { 'What should change?': 'Why no <!channel> PDF?' });
  expect(talk.topic).toBe('review');
  expect(talk.posts('notice').at(-1)?.text).toContain('Why no &lt;!channel&gt; PDF?');
  await talk.click('ana', 'Confirm all');
  expect(versionIn(talk.text)).toBe(version);
  expect(talk.text).toMatch(/✓ Ben approved\n.*who asked for changes/);
  await talk.say('chloe', 'approve', 'spec_done');

  for (const name of ['PRD.md', 'ADR.md']) {
    expect(handoffOf(talk).document(name)).toMatch(
      new RegExp(`Ben approved version ${version} on \\d{4}-.* UTC.\n- Chloe approved version ${version} on`),
    );
  }
  expect(talk.posts().filter((post) => textOf(post).includes('lapsed'))).toHaveLength(1);

  await talk.say('dev', 'amend: AC-001: Given 5 orders in May, when I export May, then the file has 5 rows');
  await talk.click('ana', 'Confirm');
  expect(talk.topic).toBe('sign_off');
  expect(talk.text).not.toContain('✓');
  await talk.say('ben', 'request changes: are you sure?');
  expect(talk.topic).toBe('amendment');
  await talk.click('ana', 'Confirm');
  const amended = versionIn(talk.text);
  await talk.send('ben', 'approve');
  await talk.say('chloe', 'approve', 'amend_done');
  expect(talk.file('PRD.md')).toContain(`Chloe approved version ${amended}`);
  expect(talk.file('PRD.md')).not.toContain(`version ${version}`);
  await talk.say('ana', 'export docs', 'export_done');
  expect(talk.file('PRD.md')).toContain(`Chloe approved version ${amended}`);
});

test('auto mode waits, Undo makes approvals lapse, and a new owner removes an approver in the open', async () => {
  const world = await startWorld({ repo: SHOP });
  const talk = await Talk.start(world, `--auto ${IDEA}`);
  await announced(talk, () => talk.send('ana', 'Approvers: <@UBEN> and <@UCHLOE>'));
  await talk.answer(MINIMAL);
  expect(talk.topic).toBe('sign_off');
  await talk.send('ben', 'approve');
  await talk.say('ana', 'undo');
  await talk.say('ana', 'Given 4 orders in May, when I export May, then the file has 4 rows');
  expect(talk.topic).toBe('sign_off');
  expect(talk.text).not.toContain('✓');
  await talk.say('ben', 'request changes: name the columns');
  expect(talk.topic).toBe('review');
  await talk.click('ana', 'Confirm all');
  await talk.send('ben', 'approve');

  world.slack.advance(3 * 86_400_000);
  await announced(talk, () => talk.send('dev', 'take over'));
  await expect.poll(() => shown(talk)).toMatch(/✓ Ben approved\n○ Waiting/);
  await talk.say('dev', 'approvers <@UBEN>', 'spec_done');
  expect(talk.toString()).toMatch(/Dev removed \S*(UCHLOE|Chloe)\S* as an approver/);
  expect(talk.file('PRD.md')).toContain('Ben approved version');
  await talk.send('dev', 'audit');
  await expect.poll(() => talk.file('audit.txt')).toContain('Approvers: Ben (removed: Chloe) (by Dev');
});

test('the handoff waits for the check of approvers, and for the owner if it refuses them', async () => {
  const world = await startWorld({ repo: SHOP });
  world.slack.addUser({ id: 'UROBOT', name: 'Robot', kind: 'bot' });
  world.slack.addChannel({ id: 'CSECRET', kind: 'private', members: ['UANA', 'UBEN'] });
  const talk = await Talk.start(world, IDEA, { channel: 'CSECRET' });
  await talk.answer(MINIMAL);
  const review = talk.last;
  const lift = world.slack.faults.inject({
    method: 'conversations.members',
    kind: 'rate_limit',
    times: Infinity,
  });
  await talk.send('ana', 'approvers <@UCHLOE> <@UROBOT>');
  await talk.person('ana').click(review, 'Confirm all');
  await talk.after(async () => {}, 'error');
  expect(talk.posts('spec_done')).toEqual([]);
  lift();
  const refusal = await talk.whispered('ana', () => talk.click('ana', 'Retry'));
  expect(textOf(refusal)).toContain("Chloe can't see this channel and Robot is a bot");
  expect(talk.text).toContain('proceed without them?');
  await talk.say('ana', 'approvers <@UBEN>');
  expect(talk.topic).toBe('sign_off');
  await talk.say('ana', 'approvers none', 'spec_done');
  expect(talk.file('PRD.md')).not.toContain('Sign-off');
});

test('a disagreement raised during the sign-off stops it until the owner decides', async () => {
  const talk = await startSpec(`--auto ${IDEA}`);
  await announced(talk, () => talk.send('ana', 'approvers <@UBEN> <@UCHLOE>'));
  await talk.answer(MINIMAL);
  const request = talk.last;
  await talk.send('ben', 'approve');
  await talk.say('dev', 'disagree: p95 < 500ms for the first byte', 'conflict');
  const stale = await talk.whispered('chloe', () => talk.person('chloe').click(request, 'Approve'));
  expect(textOf(stale)).toContain('changed nothing');
  await talk.click('ana', talk.buttons[0] ?? '', 'sign_off');
  expect(talk.text).not.toContain('✓');
  expect(talk.posts().filter((post) => textOf(post).includes('lapsed'))).toHaveLength(1);
});
