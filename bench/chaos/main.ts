import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { GUARDS } from './guards.js';
import { HARMS } from './oracle.js';
import { runChaos, type Report, type RunOptions } from './run.js';
import { MIX } from './scenarios.js';

const FULL = { conversations: 200, actsPerStrike: 40, outageRounds: 2, outageGap: 1.6 };
/** With no gap, whoever cued one outage is still there to cue the next. */
const SHORT = { conversations: MIX.length, actsPerStrike: 20, outageRounds: 1, outageGap: 0 };
const THREADS_SHOWN = 3;
const FINDINGS_SHOWN = 30;

const atLeast = (least: number) => (typed: string) => {
  if (/^\d+$/.test(typed) && Number(typed) >= least) return Number(typed);
  throw new InvalidArgumentError(`Expected a whole number, ${least} or more.`);
};

const { short, ...chosen } = new Command('npm run chaos --')
  .description(
    'Carry conversations through injected faults, and count the harm. Exits with 1 if there is any.',
  )
  .option('--seed <number>', 'decides the order of conversations and faults', atLeast(0), 1)
  .option('--short', `${SHORT.conversations} conversations, with faults closer together`)
  .option('--conversations <number>', `default: ${FULL.conversations}`, atLeast(MIX.length))
  .addOption(
    new Option('--transport <name>', 'how Slack reaches the bot')
      .choices(['socket', 'http'])
      .default('socket'),
  )
  .addOption(new Option('--without <guard>', 'turn a guard off').choices(GUARDS))
  .option('--model', 'set a model, whose answers are replayed from a recording')
  .option('--log <file>', "keep the processes' log, and the story of each thread that came to harm")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<Pick<RunOptions, 'seed' | 'transport' | 'without' | 'model' | 'log'> & { short?: true }>();
const options: RunOptions = { ...(short ? SHORT : FULL), ...chosen };

function printTable(title: string, rows: [string, number][]): void {
  console.log(`\n${title}`);
  for (const [name, count] of rows)
    console.log(`  ${name.padEnd(36)}${count.toLocaleString('en').padStart(7)}`);
}

/** Says whether the run passed. */
function print({ findings, injected, surprises, load, stories }: Report): boolean {
  for (const { harm, detail, team } of findings.slice(0, FINDINGS_SHOWN))
    console.log(`${harm}: ${detail}${team ? ` (${team.place.tag})` : ''}`);
  for (const story of stories.slice(0, THREADS_SHOWN)) console.log(`\n${story}`);

  printTable('Load', load);
  printTable('Faults injected', [...injected]);
  printTable(
    'Harm',
    Object.entries(HARMS).map(([harm, name]) => [
      name,
      findings.filter((found) => found.harm === harm).length,
    ]),
  );

  const unfired = [...injected].flatMap(([name, count]) => (count === 0 ? [`Never injected: ${name}.`] : []));
  const hasPassed = findings.length + unfired.length + surprises.length === 0;
  console.log(['', ...surprises, ...unfired, hasPassed ? 'Passed.' : 'Failed.'].join('\n'));
  return hasPassed;
}

const folder = mkdtempSync(join(tmpdir(), 'chaos-'));
process.env.TEST_RUN_FOLDER = folder;
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const { seed, transport, without, model, log } = options;
const manner = [`over ${transport}`, model && 'with a replayed model', without && `without ${without}`];
console.log(`Chaos with seed ${seed}, ${manner.filter(Boolean).join(', ')}.`);
const report = await runChaos(options);
if (log) appendFileSync(log, report.stories.map((story) => `${story}\n`).join(''));
process.exit(print(report) ? 0 : 1);
