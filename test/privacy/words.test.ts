import { execFileSync } from 'node:child_process';
import { afterAll, assert, beforeAll, expect, test } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { operate } from '../data/store.js';
import { SHOP } from '../spec/team.js';
import { TIDY } from '../spec/thread.js';
import { PEOPLE } from '../support/play.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';
import { keysWith, postsWith, talkUpTo } from './traces.js';

const PATIENT = { timeout: 30_000, interval: 200 };

let world: World;
beforeAll(async () => {
  world = await openWorld({ repo: SHOP });
});
afterAll(() => world.stop());

const tracesOf = async (word: string) => [...(await keysWith(world, word)), ...postsWith(world, word)];
const history = () =>
  execFileSync('git', ['log', '--all', '-p', '--decorate'], { cwd: world.repo }).toString();
const notesTo = (talk: Talk, who: string) => talk.person(who).ephemerals().map(textOf).join('\n');

function lastBy(talk: Talk, user: string) {
  const found = talk.messages().findLast((message) => message.user === user);
  assert(found);
  return found;
}

test('a secret in the idea or an answer reaches no document, commit, branch, post or key, and its author is told', async () => {
  const talk = await Talk.start(world, 'Export token=zebu99887766 orders');
  await talk.say('ben', 'Support logs in with password=okapi and copies orders by hand every Monday.');
  await talkUpTo(talk, 'spec_done', TIDY);

  expect(talk.file('PRD.md')).toMatch(/redacted\\?\] and copies orders by hand/);
  expect([...(await tracesOf('okapi')), ...(await tracesOf('zebu'))]).toEqual([]);
  expect(history()).not.toMatch(/okapi|zebu/);
  expect(notesTo(talk, 'ben')).toMatch(/password, token or key[^]*have it changed[^]*\(not a secret\)/);
  expect(notesTo(talk, 'ana')).toContain('What you sent seems to hold');
}, 120_000);

test('a message that is deleted after the handoff leaves Redis, the quotations and the attachments', async () => {
  const talk = await Talk.start(world, 'Export refunds as CSV');
  await talkUpTo(talk, 'scope.out', TIDY);
  await talk.say('ben', 'No export of the quokka ledger to PDF');
  const said = lastBy(talk, 'UBEN');
  await talkUpTo(talk, 'spec_done', TIDY);
  expect(await keysWith(world, 'quokka')).toEqual(
    expect.arrayContaining(
      [':card', 'discover:spec:', ':jobs:'].map((part) => expect.stringContaining(part)),
    ),
  );
  expect(postsWith(world, 'quokka').length).toBeGreaterThan(2);

  await talk.after(() => talk.person('ben').delete(said), 'erase_words');
  expect(talk.text).toMatch(/I removed .*PRD\.md/);
  await expect.poll(() => tracesOf('quokka'), PATIENT).toEqual([]);
  await expect.poll(() => notesTo(talk, 'ben'), PATIENT).toMatch(/can't reach:[^]*• git's history/);
  expect(postsWith(world, 'copies orders into a spreadsheet')).not.toEqual([]);

  await talk.say('ana', 'amend');
  await talk.say('ana', 'confirm');
  await talk.say('ana', 'No XML export');
  await talk.say('ana', 'confirm', 'amend_done');
  expect(talk.file('PRD.md')).toContain('Export refunds');
  expect(await tracesOf('quokka')).toEqual([]);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: world.repo }).toString().trim();
  const tips = git('for-each-ref', '--format=%(refname)', 'refs/heads/*/export-refunds*').split('\n');
  expect(git('grep', '-hi', '-e', 'quokka', '-e', 'No XML export', ...tips)).not.toContain('quokka');
}, 120_000);

test('words that are edited out go, and a deleted message goes from what was set aside too', async () => {
  const talk = await Talk.start(world, 'Export returns as CSV');
  await talk.say('dev', 'The dingo desk retypes every return by hand.');
  const said = lastBy(talk, 'UDEV');
  const redis = connectRedis(world.redisUrl);
  const id = await operate(world, (data) => data.find('CGENERAL', talk.root.ts));
  const event = { type: 'reply', atMs: 0, by: PEOPLE.dev, ts: said.ts, text: 'A dingo', files: [] };
  const item = JSON.stringify({ ...event, mentions: [], toColleague: false });
  await redis.rpush(
    `discover:c:${id}:aside`,
    JSON.stringify({ kind: 'event', item, reason: 'Error', atMs: 0 }),
  );
  redis.disconnect();

  await talk.person('dev').edit(said, 'Somebody has too much typing to do.');
  await expect.poll(() => talk.toString(), PATIENT).toContain('Dev edited an answer');
  await expect.poll(() => postsWith(world, 'dingo'), PATIENT).toEqual([]);
  await expect.poll(() => keysWith(world, 'dingo'), PATIENT).toEqual([`discover:c:${id}:aside`]);
  expect(await keysWith(world, 'too much typing')).not.toEqual([]);
  await talk.person('dev').delete(said);
  await expect.poll(() => tracesOf('dingo'), PATIENT).toEqual([]);
  await expect.poll(() => tracesOf('too much typing'), PATIENT).toEqual([]);
}, 120_000);

test('a guest has their own words erased, and the others keep theirs', async () => {
  const talk = await Talk.start(world, 'Export invoices as CSV');
  await talk.say('guest', 'Our wombat desk retypes every invoice by hand on Fridays.');
  await talk.say('ben', 'what: Time for the numbat report; now: 45 minutes; target: under 5 minutes');
  const asked = await talk.whispered('guest', () => talk.send('guest', 'erase my words'));
  expect(await keysWith(world, 'wombat')).not.toEqual([]);

  await talk.person('guest').click(asked, 'Erase for good');
  await expect.poll(() => notesTo(talk, 'guest'), PATIENT).toContain("I've erased my copies");
  expect(await tracesOf('wombat')).toEqual([]);
  expect(talk.toString()).toMatch(/I erased one person's words here.*I took out 1 line under Problem/);
  expect(await keysWith(world, 'numbat')).not.toEqual([]);
  expect(postsWith(world, 'numbat')).not.toEqual([]);
}, 120_000);

test("an operator erases one person's words from every conversation, cancelled or not", async () => {
  const [open, cancelled] = [await Talk.start(world, 'Gift cards'), await Talk.start(world, 'Wish lists')];
  await open.say('emi', 'The bilby team cannot send a present to a customer.');
  await cancelled.say('emi', 'Shoppers from the bilby club forget what they wanted.');
  await cancelled.say('ana', 'cancel');
  await cancelled.whispered('emi', () => cancelled.send('emi', 'One more bilby fact for you'));

  expect(await operate(world, (data) => data.eraseWordsOf('UEMI'))).toHaveLength(2);
  await expect.poll(() => tracesOf('bilby'), PATIENT).toEqual([]);
  await cancelled.say('ana', 'resume');
  expect(postsWith(world, 'bilby')).toEqual([]);
}, 120_000);
