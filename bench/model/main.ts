import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import prepareRun from '../../test/support/global-setup.js';
import type { WorldOptions } from '../../test/support/world.js';
import { type Outcome, play } from './play.js';
import { findings, HEADER, row } from './report.js';
import { TEAMS } from './teams.js';

const MODEL_SETTINGS = /^(?:DISCOVER_MODEL|ANTHROPIC_API_KEY$|OPENAI_API_KEY$)/;
/** A turn may hold several requests: the retries, and at the end the drafting. */
const REQUESTS_IN_A_TURN = 12;

const options = new Command('npm run eval:model --')
  .description('Plays scripted teams with no model, and then with the one that DISCOVER_MODEL names.')
  .addOption(new Option('--teams <names...>', 'only these').choices(TEAMS.map(({ name }) => name)))
  .option('--timeout <seconds>', 'for one request to the model', Number, 120)
  .option('--retries <count>', 'after a bad answer, with its error', Number, 1)
  .option('--out <folder>', 'keep each thread and its documents')
  .parse()
  .opts<{ teams?: string[]; timeout: number; retries: number; out?: string }>();

/** Prints each team as it ends. True if all ended properly, and without an invented figure. */
async function run(title: string, folderName: string, world: WorldOptions): Promise<boolean> {
  console.log(`\n${title}\n${HEADER}`);
  const outcomes = new Map<string, Outcome>();
  for (const team of TEAMS.filter(({ name }) => options.teams?.includes(name) ?? true)) {
    const outcome = await play(team, world);
    outcomes.set(team.name, outcome);
    console.log(row(team.name, [outcome]));
    if (options.out === undefined) continue;
    const folder = join(options.out, folderName, team.name);
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(outcome.files)) writeFileSync(join(folder, name), text);
  }
  const all = [...outcomes.values()];
  console.log([row('Total', all), ...[...outcomes].flatMap((entry) => findings(...entry))].join('\n'));
  // A model that never answered invents nothing, which must not read as a pass.
  const isUnheard = world.env !== undefined && all.every(({ calls, errors }) => calls === errors);
  if (isUnheard) console.log('  The model answered no call. Check it with `discover-bot doctor`.');
  return (
    !isUnheard &&
    all.every(({ fault, inventions }) => !fault && inventions.every(({ kind }) => kind !== 'figure'))
  );
}

const cleanUp = await prepareRun();
try {
  const passed = [await run('No model', 'none', {})];
  const model = process.env.DISCOVER_MODEL;
  if (model) {
    const env = Object.fromEntries(
      Object.entries(process.env).flatMap(([name, value]) =>
        value && MODEL_SETTINGS.test(name) ? [[name, value] as const] : [],
      ),
    );
    const retries = { same_agent: options.retries, fresh_agent: 0 };
    const config = { model: { timeoutSeconds: options.timeout }, interview: { defaults: { retries } } };
    const title = `${model} (timeout ${options.timeout} s, retries ${options.retries})`;
    const patienceMs = 1000 * options.timeout * REQUESTS_IN_A_TURN;
    passed.push(await run(title, 'model', { env, config, patienceMs }));
  } else console.log('\nSet DISCOVER_MODEL to compare these with a model.');
  process.exitCode = passed.includes(false) ? 1 : 0;
} finally {
  await cleanUp();
}
