import { setTimeout as sleep } from 'node:timers/promises';
import { PREFIX } from '../../src/adapters/redis/keys.js';
import { alternate, median, show, type Bench } from './bench.js';
import type { Contender } from './contender.js';
import { AT_ONCE, channelAt, mention, playRound } from './load.js';
import { seed } from './seed.js';

const FEW_STORED = 1000;
const PENDING = 20;
const DIGESTS_PER_ROUND = 20;
const DIGEST_CHANNEL = 'CDIGEST';
const ROUNDS = 3;

async function fill(contender: Contender, count: number): Promise<void> {
  await playRound(contender, 1);
  const { redis } = contender;
  const [openKey = ''] = await redis.keys(`${PREFIX}open:*:${channelAt(0)}`);
  const [source = ''] = await redis.smembers(openKey);
  await seed(redis, source, { count, pending: PENDING, pendingIn: DIGEST_CHANNEL });
  // Seeding at this speed can set off a rewrite of the append-only file, which isn't what is being measured.
  while (/aof_rewrite_(?:in_progress|scheduled):1/.test(await redis.info('persistence'))) await sleep(200);
}

async function timeDigests(contender: Contender): Promise<number[]> {
  const times: number[] = [];
  while (times.length < DIGESTS_PER_ROUND) {
    const startMs = performance.now();
    await mention(contender, DIGEST_CHANNEL, 'digest now', 'digest');
    times.push(performance.now() - startMs);
  }
  await contender.slack.settled();
  return times;
}

export function scale({ plan, using, report }: Bench): Promise<void> {
  const compare = (what: string, [few = [], many = []]: number[][][]) => {
    const [fewMs, manyMs] = [median(few.map(median)), median(many.map(median))];
    report({
      figure: `${what} with ${show(plan.stored)} stored, against ${show(FEW_STORED)}`,
      result: `${show(manyMs, 1)} against ${show(fewMs, 1)} ms, ${show(manyMs / fewMs, 2)} times`,
      target: 'at most 1.2 times',
      met: manyMs <= 1.2 * fewMs,
    });
  };
  return using(['bot', 'bot'], async (pair) => {
    for (const [index, contender] of pair.entries()) await fill(contender, index ? plan.stored : FEW_STORED);
    const turnTimes = async (contender: Contender) => (await playRound(contender, AT_ONCE)).turnMs;
    compare('A turn', await alternate(pair, ROUNDS, turnTimes));
    compare(`A digest of ${PENDING}`, await alternate(pair, ROUNDS, timeDigests));
  });
}
