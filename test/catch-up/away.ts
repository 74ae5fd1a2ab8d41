import { expect, onTestFinished } from 'vitest';
import { connectOnce } from '../../src/adapters/redis/connect.js';
import type { Slack } from '../../sandbox/index.js';
import type { SpecData } from '../../schemas/spec-thread.js';
import { joinState, stateFieldsIn } from '../../src/runtime/conversation/state-fields.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';
import type { World, WorldOptions } from '../support/world.js';

export const HOUR_MS = 60 * 60_000;
export const FIRST = 'Shoppers copy their orders into a spreadsheet by hand.';
export const SECOND = 'Support gets forty tickets a week about it.';
export const THIRD = 'Accountants ask for the same list every quarter.';

/** A world in which Slack sends each event once, so that only a catch-up brings what was missed. */
export async function startInterview(options: WorldOptions = {}, channelIn = (_slack: Slack) => 'CGENERAL') {
  const world = await startWorld({ ...options, slack: { retryDelaysMs: [], ...options.slack } });
  const talk = await Talk.start(world, 'let shoppers export their orders', {
    channel: channelIn(world.slack),
  });
  const redis = await connectOnce(world.redisUrl);
  onTestFinished(() => redis.disconnect());
  const id = String(talk.root.metadata?.event_payload.key).slice(0, 16);

  const state = async () => joinState(stateFieldsIn(await redis.hgetall(`discover:c:${id}`)));
  const data = async () => (JSON.parse(await state()) as { data: SpecData }).data;
  /** The words of each message that the interview has taken, in the order in which it took them. */
  const taken = async () => (await data()).remarks.flatMap(({ ts, text }) => (ts ? text : []));

  /** Waits until nothing is left to read, step or deliver. */
  const settled = () =>
    expect
      .poll(
        () =>
          redis.exists(
            'discover:catchup:behind',
            ...['held', 'inbox', 'outbox'].map((box) => `discover:c:${id}:${box}`),
          ),
        { timeout: 30_000 },
      )
      .toBe(0);

  return { world, slack: world.slack, talk, redis, id, state, data, taken, settled };
}

/** Stops the service, lets people act, and starts it again. */
export async function whileAway<Result>(world: World, act: () => Promise<Result>): Promise<Result> {
  await Promise.all([...world.services].map((service) => service.stop()));
  world.slack.advance(60_000);
  const result = await act();
  world.slack.advance(60_000);
  await world.addService();
  return result;
}
