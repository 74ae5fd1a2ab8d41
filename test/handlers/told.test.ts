import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { Store } from '../../src/runtime/conversation/store.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';

let world: World;
let talk: Talk;
beforeAll(async () => {
  world = await openWorld({ transport: 'http' });
  talk = await Talk.start(world, 'Let shoppers save a cart');
});
afterAll(() => world.stop());

test('a member whom Slack fails to vouch for is asked to try again, and is not called a guest', async () => {
  const lift = world.slack.faults.inject({ method: 'users.info', kind: 'server_error', times: Infinity });
  const note = await talk.whispered('ben', () => talk.send('ben', 'ask <@UANA>'));
  expect(textOf(note)).toMatch(/didn't tell me who you are.*Try again/);
  lift();

  await talk.say('ben', 'ask <@UANA>', 'purpose.success');
  await world.slack.until(() => world.slack.history(world.slack.dmWith('UANA'))[0]);
});

test('a colleague gets their question although one look-up of the channel fails', async () => {
  const { slack } = world;
  slack.advance(31_000);
  slack.faults.inject({ method: 'conversations.info', kind: 'server_error' });
  await talk.say('ana', 'ask <@UBEN>');
  expect(textOf(await slack.until(() => slack.history(slack.dmWith('UBEN'))[0]))).toContain('Ana');
});

test("a click that Redis took without answering isn't said to have changed nothing", async () => {
  const append = vi.spyOn(Store.prototype, 'append').mockImplementationOnce(function (this: Store, ...args) {
    append.mockRestore();
    const { stream } = this.redis;
    stream.pause().once('readable', () => stream.destroy());
    return this.append(...args);
  });
  const skipped = talk.last;
  const note = await talk.whispered('ana', () => talk.person('ana').click(skipped, 'Skip'));
  expect(textOf(note)).toContain("can't tell whether that was saved");
  await world.slack.until(() => talk.posts().some((post) => textOf(post).includes('as an open question')));
});

test("a command or click that isn't stored is acknowledged only if the person was told", async () => {
  const ana = talk.person('ana');
  await world.stopRedis();
  for (const act of [() => ana.command('CGENERAL', 'Gift wrapping'), () => ana.click(talk.last, 'Cancel')]) {
    world.slack.faults.inject({ method: 'response_url', kind: 'server_error' });
    expect(await act()).toMatchObject({ acked: false, failure: 'bad_status' });
    expect(await act()).toMatchObject({ acked: true });
    expect(ana.ephemerals().map(textOf).at(-1)).toContain("couldn't save that");
  }
  await world.startRedis();
});
