import { afterAll, beforeAll, expect, test } from 'vitest';
import { BOT_SCOPES, OPTIONAL_SCOPES } from '../../handlers/manifest.js';
import { textOf } from '../../sandbox/index.js';
import { checkSlack } from '../../src/app/doctor/slack.js';
import { TIDY } from '../spec/thread.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';
import { talkUpTo } from './traces.js';

let world: World;
beforeAll(async () => {
  world = await openWorld({ repo: null });
  world.slack.addUser({ id: 'UROBO', name: 'Robo', kind: 'bot' });
  world.slack.addUser({ id: 'UFAY', name: 'Fay' });
  world.slack.addUser({ id: 'UIVO', name: 'Ivo' });
  world.slack.addChannel({ id: 'CTEAM', kind: 'private', members: ['UANA', 'UBEN', 'UDEV', 'UROBO'] });
});
afterAll(() => world.stop());

const deactivate = (user: string) =>
  Object.assign(world.slack.users().find(({ id }) => id === user) ?? {}, { deactivated: true });

test('someone who is deactivated, a bot or outside the channel can neither own, approve nor be asked', async () => {
  const talk = await Talk.start(world, 'Gift cards', { channel: 'CTEAM' });
  const told = async (words: string) => textOf(await talk.whispered('ana', () => talk.send('ana', words)));
  deactivate('UDEV');
  const reasons = { UDEV: 'has been deactivated', UROBO: 'is a bot', UEMI: "can't see this channel" };
  for (const [user, reason] of Object.entries(reasons))
    for (const command of ['hand over', 'approvers', 'ask'])
      expect(await told(`${command} <@${user}>`)).toContain(reason);
  expect(world.slack.history(world.slack.dmWith('UEMI'))).toEqual([]);
  await talk.say('ana', 'hand over <@UBEN>', 'notice');
  expect(talk.text).toContain('handed this over');
}, 120_000);

test('a colleague takes over at once from an owner who has been deactivated, and not before', async () => {
  const talk = await Talk.start(world, 'Wish lists', { who: 'chloe' });
  expect(textOf(await talk.whispered('ben', () => talk.send('ben', 'take over')))).toContain('last two days');
  deactivate('UCHLOE');
  await talk.say('ben', 'take over', 'notice');
  expect(talk.text).toMatch(/took this over from .*, who has been deactivated/);
}, 120_000);

test('one 429 or 5xx on users.info leaves no raw id in a document', async () => {
  const talk = await Talk.start(world, 'Export orders as CSV');
  const fail = (user: string, kind: 'rate_limit' | 'server_error') =>
    world.slack.faults.inject({ method: 'users.info', kind, when: (args) => args.user === user });
  fail('UFAY', 'rate_limit');
  fail('UIVO', 'server_error');
  await talk.say('fay', 'Support copies orders by hand for <@UIVO> every Monday.');
  await talkUpTo(talk, 'spec_done', TIDY);
  expect(world.slack.calls.filter(({ method, fault }) => method === 'users.info' && fault)).toHaveLength(2);
  expect(talk.file('PRD.md')).toMatch(/Ivo[^]*Fay/);
  expect(talk.file('PRD.md')).not.toMatch(/UFAY|UIVO/);
}, 120_000);

test("doctor warns of a token that can't read the names of groups", async () => {
  const { botToken, apiUrl } = world.slack;
  const checks = await checkSlack({ botToken, apiUrl }, BOT_SCOPES, [], OPTIONAL_SCOPES);
  expect(JSON.stringify(checks.find(({ name }) => name === 'slack scopes'))).toMatch(/warn.*usergroups:read/);
});
