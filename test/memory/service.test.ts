import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { buttonsOf, textOf } from '../../sandbox/index.js';
import { conversationOf } from '../../src/adapters/slack/keys.js';
import { FIXTURE_REPO, fixtureFolder, type SlackFixture } from '../data/fixture.js';
import { operate } from '../data/store.js';
import { IDEA, MINIMAL, SHOP } from '../spec/team.js';
import { git, temporaryFolder } from '../support/repo.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';

const ADR = 'services/pay/docs/adr/0003-money.md';
const PATIENT = { timeout: 30_000 };

let world: World;
afterAll(() => world.stop());

async function answerTo(words: string, who = 'UANA', channel = 'CGENERAL') {
  const person = world.slack.as(who);
  const before = person.ephemerals().length;
  await person.command(channel, `specs ${words}`);
  return world.slack.until(() => person.ephemerals()[before]);
}
const search = async (...args: Parameters<typeof answerTo>) => textOf(await answerTo(...args));
const finds = (words: string, wanted: string) => expect.poll(() => search(words), PATIENT).toContain(wanted);

describe('a finished spec', () => {
  let talk: Talk;
  beforeAll(async () => {
    const adr = '# Money as integers\n\n## Decision\n\nAmounts are stored as whole cents, never floats.\n';
    world = await openWorld({
      repo: { ...SHOP, [ADR]: adr, 'src/orders.js': 'export const exportOrders = () => csv(orders);\n' },
    });
    talk = await Talk.start(world, IDEA, { channel: 'CHARDWARE' });
    await talk.answer(MINIMAL, 'ben');
    await talk.say('ana', 'confirm all');
    await talk.answer({ gate_warning: 'proceed' });
  }, 90_000);

  it('is listed, and found by a question, with a link to who said it', async () => {
    await finds('', ADR);
    const answer = await answerTo('can we export a PDF?');
    expect(textOf(answer)).toMatch(/Out of scope:_? PDF export.*\n.*NG-001 · said by .*Ben/);
    const said = talk.messages().find(({ text }) => text === MINIMAL['scope.out']);
    expect(JSON.stringify(answer.blocks)).toContain(`p${said?.ts.replace('.', '')}?thread_ts=`);
    expect(buttonsOf(answer)).toEqual(['Treat it as an idea']);
  });

  it('is hidden from someone who is not in its channel, as are the files', async () => {
    expect(await search('PDF export cents', 'UEXT', 'CSHARED')).toContain('I found nothing');
    expect(await search('cents', 'UANA', 'CSHARED')).toContain('I found nothing');
    expect(await search('PDF', 'UGUEST')).toContain('NG-001');
  });

  it('is a neighbour for all where all can read it, and otherwise only for the owner', async () => {
    const open = await Talk.start(world, 'Export orders as PDF');
    await world.slack.until(() => open.toString().includes('To amend one instead'));
    expect(open.toString()).toMatch(/has this non-goal:\n.*\n.*PDF export/);
    const ana = world.slack.as('UANA');
    const shared = await Talk.start(world, 'Export orders as PDF', { channel: 'CSHARED' });
    await world.slack.until(() =>
      ana.ephemerals().some((note) => textOf(note).includes('only you see this')),
    );
    expect(shared.toString()).not.toContain('said by');
  });

  it('answers a mention in its thread', async () => {
    await talk.say('ben', '@discover what if there are no orders?', 'notice');
    expect(talk.text).toContain('the file has only its header');
    await talk.say('ben', '@discover', 'notice');
    expect(talk.text).toContain('ask me what the spec says');
  });

  it('shows its files, on request and for a question', async () => {
    await talk.say('ben', 'show files', 'notice');
    expect(talk.text).toMatch(/Files to change.*\n1\. /);
    await talk.say('ben', 'which files do i need to touch?', 'notice');
    expect(talk.text).toMatch(/may not answer you:[^]*Files to change.*\n1\. /);
  });

  it('is replaced by its amendment', async () => {
    await talk.say('ana', 'amend: change PDF export to Fax delivery');
    await talk.say('ana', 'confirm');
    await talk.answer({ gate_warning: 'proceed' });
    await finds('fax', 'Fax delivery');
    expect(await search('PDF')).not.toContain('PDF export');
  });

  it('follows the repository', async () => {
    await finds('how do we store money', 'whole cents');
    rmSync(join(world.repo ?? '', ADR));
    git(world.repo ?? '', 'commit', '-am', 'Drop the ADR');
    await expect.poll(() => search('cents'), PATIENT).not.toContain('whole cents');
  });

  it('outlasts a backup and restore, and not a deletion', async () => {
    const file = join(temporaryFolder(), 'backup.jsonl');
    await world.services[0]?.stop();
    await operate(world, async (data) => {
      await data.backUp(file);
      await data.restore(file, { replace: true });
    });
    await world.addService();
    await finds('fax', 'Fax delivery');
    const id = conversationOf(String(talk.posts()[0]?.metadata?.event_payload.key)) ?? '';
    await operate(world, (data) => data.erase(id));
    expect(await search('fax')).toContain('I found nothing');
  });
});

it('finds what format 1 finished', async () => {
  await world.stop();
  const folder = fixtureFolder('1');
  const { history }: SlackFixture = JSON.parse(readFileSync(join(folder, 'slack.json'), 'utf8'));
  world = await openWorld({ repo: FIXTURE_REPO, slack: { history } });
  await world.services[0]?.stop();
  await operate(world, (data) => data.restore(join(folder, 'state.jsonl'), { replace: true }));
  await world.addService();
  await expect.poll(() => search('PDF export'), PATIENT).toMatch(/NG-001 · said by .*Ana/);
  await finds('', 'Export refunds');
});
