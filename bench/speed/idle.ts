import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { pino } from 'pino';
import { JobQueues } from '../../jobs/queues.js';
import { IDLE_WAIT_SECONDS } from '../../jobs/workers.js';
import { show, type Bench } from './bench.js';
import { mention } from './load.js';

const MAX_COMMANDS_A_SECOND = 3;
const MAX_BYTES_A_SECOND = 10;
const SETTLING_MS = 3000;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Commands inside scripts count. The bench's own `INFO` doesn't. */
async function totalsOf(redis: Redis): Promise<{ commands: number; bytes: number }> {
  const info = await redis.info('everything');
  const calls = [...info.matchAll(/^cmdstat_(?!info:)\S+?:calls=(\d+)/gm)];
  return {
    commands: calls.reduce((sum, [, count]) => sum + Number(count), 0),
    bytes: Number(/^aof_current_size:(\d+)/m.exec(info)?.[1]),
  };
}

/** A service at night: a question is open, a digest is planned, and a timer and a pull request's check are set. */
export function idle({ using, report }: Bench): Promise<void> {
  return using(['bot'], async ([bot]) => {
    if (!bot) return;
    const { channel } = await mention(bot, 'CIDLE', 'Export orders as CSV');
    const jobs = new JobQueues({ redis: bot.redis, logger: pino({ level: 'silent' }) });
    const place = { conversation: 'idle', team: 'TBENCH', channel, shared: false };
    for (const name of ['timer', 'watch_pull'])
      await jobs.start({ ...place, id: name, name, input: {} }, DAY_MS);
    await jobs.close();
    await sleep(SETTLING_MS);

    // This is the longest period of anything that an idle worker does.
    const before = await totalsOf(bot.redis);
    await sleep(IDLE_WAIT_SECONDS * 1000);
    const after = await totalsOf(bot.redis);
    const commands = (after.commands - before.commands) / IDLE_WAIT_SECONDS;
    const bytes = (after.bytes - before.bytes) / IDLE_WAIT_SECONDS;
    report({
      figure: 'Redis commands a second, idle',
      result: `${show(commands, 1)}, which append ${show(bytes)} bytes`,
      target: `at most ${MAX_COMMANDS_A_SECOND}, and ${MAX_BYTES_A_SECOND} bytes`,
      met: commands <= MAX_COMMANDS_A_SECOND && bytes <= MAX_BYTES_A_SECOND,
    });
  });
}
