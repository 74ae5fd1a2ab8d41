import { FlowProducer, Worker } from 'bullmq';
import { median, show, type Bench } from './bench.js';
import { BACKLOG_FILE, CANDIDATES, type Contender } from './contender.js';
import { mention } from './load.js';

const ROUNDS = 3;
const MAX_RATIO = 3;
const BARE_QUEUE = 'bare';
const BARE_CONCURRENCY = 100;

/** One parent and a child for each candidate, none of which does anything, on the contender's own Redis. */
async function bareFlowMs({ redis }: Contender): Promise<number> {
  const connection = redis.duplicate({ maxRetriesPerRequest: null });
  const producer = new FlowProducer({ connection });
  const worker = new Worker(BARE_QUEUE, () => Promise.resolve(), {
    connection,
    concurrency: BARE_CONCURRENCY,
  });
  const joined = new Promise((resolve, reject) => {
    worker.on('error', reject).on('completed', ({ name }) => name === 'parent' && resolve(name));
  });
  await worker.waitUntilReady();
  const job = (name: string) => ({ name, queueName: BARE_QUEUE, opts: { removeOnComplete: true } });
  const startMs = performance.now();
  await producer.add({ ...job('parent'), children: Array.from({ length: CANDIDATES }, () => job('child')) });
  await joined;
  const tookMs = performance.now() - startMs;
  await Promise.all([worker.close(), producer.close()]);
  connection.disconnect();
  return tookMs;
}

async function tournamentMs(bot: Contender): Promise<number> {
  const startMs = performance.now();
  await mention(bot, 'CPLAY', `tournament ${BACKLOG_FILE}`, 'tournament_done');
  const tookMs = performance.now() - startMs;
  await bot.slack.settled();
  return tookMs;
}

const seconds = (ms: number) => show(ms / 1000, 1);

/** The two take turns, so that a busy spell falls on both. Nothing is warmed up. */
export function tournament({ using, report }: Bench): Promise<void> {
  return using(['bot'], async ([bot]) => {
    if (!bot) return;
    const [ours, bare]: [number[], number[]] = [[], []];
    while (ours.length < ROUNDS) {
      ours.push(await bot.profiled(() => tournamentMs(bot)));
      bare.push(await bareFlowMs(bot));
    }
    const ratio = median(ours) / median(bare);
    report({
      figure: `${show(CANDIDATES)} candidates from command to result, against a bare BullMQ flow`,
      result: `${seconds(median(ours))} s (${ours.map(seconds).join(', ')}) against ${seconds(median(bare))} s, ${show(ratio, 1)} times`,
      target: `at most ${MAX_RATIO} times`,
      met: ratio <= MAX_RATIO,
    });
  });
}
