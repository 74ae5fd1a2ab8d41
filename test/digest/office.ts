import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { startWorld, type WorldOptions } from '../support/service.js';
import { Talk, topicOf } from '../support/talk.js';

/** Far enough ahead for a clock that only moves forward. Paris changes to summer time on Sunday the 25th. */
const MONTH = '2046-03';

export const pathOf = (slug: string, day = 10) => `runs/${MONTH}-${day}T08-00-00Z/${slug}/discovery.json`;

export function run(slug: string, day = 10, more: object = {}) {
  const skill_targets = [
    { id: 'second', title: 'Runner-up', confidence: 0.6 },
    { id: 'first', title: `Best of ${slug}`, confidence: 0.9 },
  ];
  const file = { schema_version: 1, verdict: 'BUILD', company: { name: slug }, skill_targets, ...more };
  return { [pathOf(slug, day)]: JSON.stringify(file) };
}

/** A world whose clock stands at noon UTC on Monday the 19th. */
export async function startOffice(options: WorldOptions) {
  const world = await startWorld(options);
  const { slack } = world;
  const redis = new Redis(world.redisUrl);
  onTestFinished(() => redis.disconnect());
  const jumpTo = (time: string) => slack.advance(Date.parse(`${MONTH}-${time}Z`) - slack.now());
  jumpTo('19T12:00');
  const digests = (channel = 'CGENERAL') =>
    slack.history(channel).filter((root) => topicOf(root) === 'digest');

  /** Waits until the scheduler has caught up with the clock, and all that it started has ended. */
  async function quiet() {
    const busy = async () => {
      const counts = await redis
        .multi()
        .zcount(`discover:digest:due:${slack.teamId}`, '-inf', slack.now())
        .zcard('discover:due')
        .llen('discover:jobs:repo:wait')
        .llen('discover:jobs:repo:active')
        .exec();
      return counts?.some(([, count]) => count !== 0);
    };
    await expect.poll(busy, { timeout: 20_000 }).toBe(false);
  }

  return {
    world,
    slack,
    redis,
    digests,
    jumpTo,
    quiet,
    passTo: async (time: string) => {
      jumpTo(time);
      await quiet();
    },
    /** Runs a command, and gives its private answer. */
    ask: async (words: string, who = 'UANA', channel = 'CGENERAL') => {
      const person = slack.as(who);
      const seen = person.ephemerals().length;
      await person.command(channel, words);
      return textOf(await slack.until(() => person.ephemerals()[seen]));
    },
    digestNow: (channel = 'CGENERAL') => Talk.start(world, 'digest now', { channel, until: 'digest' }),
  };
}
