import { availableParallelism, cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import prepareRun from '../../test/support/global-setup.js';
import { ack } from './ack.js';
import type { Bench, Plan } from './bench.js';
import { startContender, type Contender } from './contender.js';
import { growth } from './growth.js';
import { idle } from './idle.js';
import { memory } from './memory.js';
import { scale } from './scale.js';
import { throughput } from './throughput.js';
import { tournament } from './tournament.js';

const FIGURES = { throughput, ack, growth, tournament, scale, memory, idle };

const FULL: Plan = {
  rounds: 5,
  interviews: 128,
  stored: 10_000,
  memoryTurns: 5000,
  calmSeconds: 8,
  longInterviews: 16,
};
const QUICK: Plan = {
  rounds: 3,
  interviews: 64,
  stored: 3000,
  memoryTurns: 2000,
  calmSeconds: 3,
  longInterviews: 6,
};

const options = new Command('npm run bench --')
  .description('Measures interview turns beside two baselines. Exits 1 if a target is missed.')
  .option('--quick', 'fewer rounds, stored conversations and turns')
  .addOption(new Option('--only <figure>', 'just this one').choices(Object.keys(FIGURES)))
  .option('--profile <folder>', "write a CPU profile of each of the bot's timed rounds there, which slows it")
  .parse()
  .opts<{ quick?: boolean; only?: string; profile?: string }>();

const missed: string[] = [];
const bench: Bench = {
  plan: options.quick ? QUICK : FULL,
  async using(kinds, work) {
    const contenders: Contender[] = [];
    try {
      for (const kind of kinds) {
        contenders.push(
          await startContender(
            kind,
            kind === 'bot' ? options.profile && resolve(options.profile) : undefined,
          ),
        );
      }
      return await work(contenders);
    } finally {
      await Promise.all(contenders.map((contender) => contender.stop()));
    }
  },
  report({ figure, result, target, met }) {
    console.log(`| ${figure} | ${result} | ${target ?? ''} | ${target ? (met ? 'met' : 'MISSED') : ''} |`);
    if (met === false) missed.push(figure);
  },
};

console.log(`Node ${process.version}, ${availableParallelism()} cores (${cpus()[0]?.model}), load ${loadavg()[0]?.toFixed(1)}.
Slack's rate limits are lifted. In a real workspace they are the limit: about one post a second in a channel.
Each contender has its own Redis, with appendfsync always.

| Figure | Result | Target | |
| --- | --- | --- | --- |`);
const startMs = performance.now();
const cleanUp = await prepareRun();
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void cleanUp().finally(() => process.exit(1)));
// An embedded Redis would outlive a crash.
process.once('unhandledRejection', (error) => {
  console.error(error);
  void cleanUp().finally(() => process.exit(1));
});
try {
  for (const [name, measure] of Object.entries(FIGURES)) {
    if (!options.only || options.only === name) await measure(bench);
  }
} finally {
  await cleanUp();
}
const { user, system } = process.cpuUsage();
const seconds = (ms: number) => `${Math.round(ms / 1000)} s`;
console.log(
  `\nTook ${seconds(performance.now() - startMs)}. The load generator used ${seconds((user + system) / 1000)} of CPU.`,
);
console.log(missed.length > 0 ? ['Missed:', ...missed].join('\n- ') : 'Every target was met.');
if (missed.length > 0) process.exitCode = 1;
