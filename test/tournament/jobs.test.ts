import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { pino } from 'pino';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import type { Processors } from '../../jobs/processor.js';
import { QUEUE_PREFIX } from '../../jobs/queues.js';
import { FanOut, SCORES_QUEUE, type ScoreEntrant } from '../../jobs/tournament-fan-out.js';
import type { Fields } from '../../jobs/tournament-fields.js';
import { tournamentProcessors } from '../../jobs/tournament.js';
import { startWorkers } from '../../jobs/workers.js';
import { textOf } from '../../sandbox/index.js';
import { joinJobSchema } from '../../schemas/tournament-jobs.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { Refusal } from '../../src/refusal.js';
import { standingsCsv } from '../../src/flows/tournament/report.js';
import { runTournament } from '../../src/flows/tournament/run.js';
import { scoreEntrant } from '../../src/flows/tournament/score.js';
import { portFiles } from '../../src/flows/tournament/stages.js';
import { emit } from '../runtime/echo-flow.js';
import { useRig } from '../runtime/rig.js';
import { startWorld, type WorldOptions } from '../support/service.js';
import { Talk, topicOf } from '../support/talk.js';

const DONE = 'tournament_done';
const PATIENT = { timeout: 280_000, interval: 20 };

const fieldOf = (count: number) => ({
  entrants: Array.from({ length: count }, (_, seed) => ({
    name: `Idea ${seed}`,
    row: seed + 2,
    values: [(seed * 7919) % 10_007],
  })),
  scorer: { kind: 'given' as const },
  notes: [],
});
const csvOf = (count: number) =>
  ['name,score', ...fieldOf(count).entrants.map(({ name, values }) => `${name},${values[0]}`)].join('\n');

/** What runs keep under their conversation, and the jobs of their flows. */
const leftovers = async (redis: Redis) => [
  ...(await redis.keys('discover:c:*:run:*')),
  ...(await redis.keys(`${QUEUE_PREFIX}:${SCORES_QUEUE}:join-*`)),
];
const scoresKey = async (redis: Redis) => (await redis.keys('discover:c:*:run:*:scores'))[0] ?? '';

describe('in a thread', { timeout: 300_000 }, () => {
  async function open(repo: Record<string, string>, options: WorldOptions = {}) {
    const world = await startWorld({ repo, ...options });
    const redis = connectRedis(world.redisUrl);
    onTestFinished(() => redis.disconnect());
    const start = async (words: string) => {
      const before = world.slack.history('CGENERAL').length;
      await world.slack.as('UANA').command('CGENERAL', `tournament ${words}`);
      await world.slack.until(() => world.slack.history('CGENERAL').length > before);
      const roots = world.slack.history('CGENERAL').toSorted((a, b) => a.ts.localeCompare(b.ts));
      return new Talk(world, roots[before]);
    };
    return { world, redis, start };
  }

  async function expectResult(talk: Talk, count: number) {
    const outcome = await runTournament(fieldOf(count));
    await expect.poll(() => talk.file('winner.v1.json') && talk.posts(DONE).length, PATIENT).toBe(1);
    expect(textOf(talk.posts(DONE)[0])).toContain(outcome.winner_result.winner);
    expect(talk.file('standings.csv')).toBe(standingsCsv(outcome.standings));
    for (const { path, content } of portFiles(outcome))
      expect(talk.file(path.replace('/', '.'))).toBe(content);
  }

  it('finishes 10,000 candidates', async () => {
    const { redis, start } = await open({ 'backlog.csv': csvOf(10_000) });
    const talk = await start('backlog.csv');
    await expectResult(talk, 10_000);
    await expect.poll(() => leftovers(redis)).toEqual([]);
    expect(await redis.keys('discover:c:*:field:*')).toHaveLength(1);
  });

  it('finishes a run that an earlier version left with a job for each candidate', async () => {
    const { redis, start } = await open({ 'backlog.csv': csvOf(300) });
    const queue = new Queue(SCORES_QUEUE, { connection: redis, prefix: QUEUE_PREFIX });
    await queue.pause();
    const talk = await start('backlog.csv');
    await expect.poll(() => queue.count(), PATIENT).toBe(1);
    const [join] = await queue.getWaiting();
    const { run, field } = joinJobSchema.parse(join.data);
    const parent = { id: String(join.id), queue: join.queueQualifiedName };
    await queue.addBulk(
      field.entrants.slice(0, 250).map((entrant, seed) => ({
        name: 'score_candidate',
        data: { run, scorer: field.scorer, entrant, seed, total: 300 },
        opts: { jobId: `${join.id}-${seed}`, parent, failParentOnFailure: true, removeOnComplete: true },
      })),
    );
    await join.updateProgress(250);
    await queue.resume();
    await queue.close();

    await expectResult(talk, 300);
    await expect.poll(() => leftovers(redis)).toEqual([]);
  });

  it('shows progress while another thread answers, and gives the same result when the worker is killed halfway', async () => {
    const { world, redis, start } = await open({ 'backlog.csv': csvOf(2000) }, { child: true });
    const interview = await Talk.start(world, 'goal a FIR filter');
    // At full speed it would end before it showed any progress.
    const queue = new Queue(SCORES_QUEUE, { connection: redis, prefix: QUEUE_PREFIX });
    await queue.setGlobalRateLimit(1, 400);
    const talk = await start('backlog.csv');
    const progress = () => talk.posts('notice').map(textOf).join();
    await expect.poll(progress, PATIENT).toMatch(/[█░]{10} [\d,]+ of 2,000/);
    await interview.say('ana', '400 MHz');
    expect(talk.posts(DONE)).toEqual([]);

    const scored = async () => redis.hlen(await scoresKey(redis));
    await expect.poll(scored, PATIENT).toBeGreaterThan(300);
    await world.kill();
    expect(await scored()).toBeLessThan(2000);
    // Saves the wait for the dead worker's locks to lapse.
    for (const lock of await redis.keys(`${QUEUE_PREFIX}:*:lock`)) await redis.del(lock);
    await queue.removeGlobalRateLimit();
    await queue.close();
    await world.addService();
    await expectResult(talk, 2000);
    await expect.poll(() => leftovers(redis)).toEqual([]);
  });

  it('stops at a corrupt checkpoint, names it, and finishes on Retry', async () => {
    const { world, redis, start } = await open({ 'backlog.csv': csvOf(5) });
    const queue = new Queue(SCORES_QUEUE, { connection: redis, prefix: QUEUE_PREFIX });
    await queue.pause();
    const talk = await start('backlog.csv');
    await expect.poll(() => redis.keys('discover:c:*:run:*:jobs'), PATIENT).toHaveLength(1);
    const [users] = await redis.keys('discover:c:*:run:*:jobs');
    await redis.hset(users.replace(/jobs$/, 'scores'), 3, '{"score":');
    await talk.after(() => queue.resume());
    await queue.close();

    expect(topicOf(talk.last)).toBe('error');
    expect(talk.text).toContain('The saved score of "Idea 3" (row 5) is corrupt');
    expect(talk.text).toContain('Retry scores it again, and keeps 4 sound scores.');
    expect(talk.posts(DONE)).toEqual([]);
    await talk.click('ana', 'Retry', DONE);
    await expectResult(talk, 5);
    expect(world.logs.join()).not.toContain('Idea 3');
  });

  it('reads only files of candidates, and only inside the repository', async () => {
    const { world } = await open({ '.env': 'PASSWORD=hunter2\nUSER=shop' });
    const refusal = async (path: string) => (await Talk.start(world, `tournament ${path}`)).text;
    expect(await refusal('.env')).toContain('not from .env');
    expect(await refusal('../backlog.csv')).toContain('outside the repository');
    expect(await refusal('backlog.csv')).toContain("doesn't exist");
  });
});

describe('with a scorer of its own', () => {
  const rig = useRig();
  let close = async () => {};
  afterEach(() => close());

  /** `run` starts a new job on the same field, as Retry does, and gives its last word. */
  async function open(count: number, before: (seed: number) => unknown) {
    const { redis, conversations } = rig.bot;
    const calls: number[] = [];
    const score: ScoreEntrant = async (scorer, entrant, seed) => {
      await before(seed);
      calls.push(seed);
      return scoreEntrant(scorer, entrant, seed);
    };
    const runner = { redis, conversations, logger: pino({ level: 'silent' }), now: Date.now };
    const fanOut = new FanOut({ ...runner, score });
    const workers = await startWorkers({
      ...runner,
      processors: tournamentProcessors({} as Fields, fanOut) as Processors,
      children: { [SCORES_QUEUE]: (job) => fanOut.process(job) },
    });
    close = () => workers.close().then(() => fanOut.close());
    const thread = await rig.open();
    const endings = () => thread.texts().filter((text) => /^(done|failed)/.test(text));
    async function run() {
      const ended = endings().length;
      const input = { kind: 'inline', field: fieldOf(count) };
      await thread.send(emit({ type: 'job', id: `$.${900 + ended}`, name: 'run_tournament', input }));
      await expect.poll(endings, PATIENT).toHaveLength(ended + 1);
      return endings()[ended];
    }
    return { redis, run, calls: () => calls.toSorted((a, b) => a - b) };
  }

  it.each([
    ['refuses', new Refusal('"Idea 2" has no effort.'), '"Idea 2" has no effort.'],
    [
      'keeps failing',
      new Error('a secret'),
      '"Idea 2" (row 4) can\'t be scored: it failed 3 times with an error on my side.',
    ],
  ])('stops by name when it %s, and scores nobody twice on Retry', async (_, error, cause) => {
    let broken = true;
    const started = new Set<number>();
    const { redis, run, calls } = await open(4, async (seed) => {
      started.add(seed);
      if (seed === 2) await expect.poll(() => started.has(1), PATIENT).toBe(true);
      if (broken && seed === 2) throw error;
      // Still being scored when the other one fails.
      if (seed === 1) await expect.poll(() => redis.keys('discover:c:*:stop:*'), PATIENT).not.toEqual([]);
      if (seed === 1) await new Promise((resolve) => setTimeout(resolve, 400));
    });
    expect(await run()).toBe(`failed: ${cause} Retry tries it again, and keeps the scores that I have.`);
    broken = false;
    expect(await run()).toMatch(/^done: .*"winner":\{"candidate":"Idea 1"/);
    expect(calls()).toEqual([0, 1, 2, 3]);
    await expect.poll(() => leftovers(redis)).toEqual([]);
  });

  it('scores a large field in few jobs, and keeps what a batch had scored when it stops', async () => {
    let broken = true;
    const { redis, run, calls } = await open(2000, (seed) => {
      if (broken && seed === 1234) throw new Refusal('"Idea 1234" has no effort.');
    });
    expect(await run()).toContain('failed: "Idea 1234" has no effort.');
    expect(await redis.hexists(await scoresKey(redis), '1233')).toBe(1);
    broken = false;
    expect(await run()).toMatch(/^done: /);
    expect(calls()).toEqual([...fieldOf(2000).entrants.keys()]);
    // BullMQ numbers the jobs that it is given.
    expect(Number(await redis.get(`${QUEUE_PREFIX}:${SCORES_QUEUE}:id`))).toBeLessThan(100);
  });

  /** Three candidates, of which the last is scored only after `damage` is done to the others' checkpoints. */
  async function damaged(damage: (redis: Redis, key: string) => Promise<unknown>) {
    const { redis } = rig.bot;
    let done = false;
    return open(3, async (seed) => {
      if (done || seed < 2) return;
      await expect.poll(async () => redis.hlen(await scoresKey(redis)), PATIENT).toBe(2);
      await damage(redis, await scoresKey(redis));
      done = true;
    });
  }

  it.each([
    [
      'a changed digit',
      async (redis: Redis, key: string) =>
        redis.hset(key, 1, String(await redis.hget(key, '1')).replace(':7919', ':1919')),
    ],
    [
      "another candidate's score",
      async (redis: Redis, key: string) => redis.hset(key, 1, String(await redis.hget(key, '0'))),
    ],
    ['a lost score', (redis: Redis, key: string) => redis.hdel(key, '1')],
  ])('notices %s, and scores only that candidate again', async (_, damage) => {
    const { redis, run, calls } = await damaged(damage);
    expect(await run()).toContain('failed: The saved score of "Idea 1" (row 3) is corrupt or missing.');
    expect(await run()).toMatch(/^done: .*"winner":\{"candidate":"Idea 1","seed":1,"score":7919/);
    expect(calls()).toEqual([0, 1, 1, 2]);
    await expect.poll(() => leftovers(redis)).toEqual([]);
  });

  it('says so before it starts over, when all checkpoints are overwritten', async () => {
    const { run } = await damaged((redis, key) => redis.set(key, 'rubbish'));
    expect(await run()).toContain('all corrupt. Retry scores every candidate again.');
    expect(await run()).toMatch(/^done: /);
  });
});
