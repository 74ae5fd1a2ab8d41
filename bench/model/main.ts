import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { readJsonFile } from '../../src/adapters/files/read.js';
import type { Model } from '../../src/adapters/model/model.js';
import { documentFiles } from '../../src/specification/documents/files.js';
import { slugOf } from '../../src/text/slug.js';
import { median, sum } from '../figures.js';
import { readJsonLines } from '../json-lines.js';
import { criterionSchema, flagged } from './criteria.js';
import { interview, linesOf } from './interview.js';
import { judgeTask } from './judge.js';
import { answerOf, withModels } from './models.js';
import { type Scenario, scenariosSchema } from './team.js';

const options = new Command('npm run eval:model --')
  .description('Measures the model that DISCOVER_MODEL names, as the one that leads a spec interview.')
  .option('--scenarios <file>', 'ideas with hidden wishes, as JSON')
  .option('--only <numbers...>', 'these scenarios, from 1')
  .option('--tidy', 'the teams only answer: no asides, corrections or disagreements')
  .option('--criteria <file>', 'labelled criteria for the cold read, one JSON object a line')
  .option('--team-url <url>', 'another server, to play the teams')
  .option('--judge-url <url>', 'another server, to judge the documents')
  .option('--timeout <seconds>', 'for one request', Number, 120)
  .option('--out <folder>', 'keep each thread, its documents and their faults')
  .parse()
  .opts<{
    scenarios?: string;
    only?: string[];
    tidy?: true;
    criteria?: string;
    teamUrl?: string;
    judgeUrl?: string;
    timeout: number;
    out?: string;
  }>();

async function measure(scenario: Scenario, index: number, [bot, team, judge]: [Model, Model, Model]) {
  const { thread, turns } = await interview(scenario, bot, team, options.tidy ? undefined : index);
  const { handedOff, spec } = thread.data;
  const folder = options.out && join(options.out, slugOf(scenario.name));
  const files = handedOff ? documentFiles(handedOff.documents) : [];
  const keep = (name: string, content: string): void => {
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  for (const { name, content } of [...files, { name: 'thread.txt', content: linesOf(thread).join('\n\n') }])
    keep(name, content);
  const documents = Object.fromEntries(
    files.map(({ name, content }) => [name, content.replace(/^\[\^\d+\]: .*\n?/gm, '')]),
  );
  const { wishes, faults } = await answerOf(judge, judgeTask(scenario.wishes, linesOf(thread), documents));
  keep(
    'faults.json',
    JSON.stringify({ missed: scenario.wishes.filter((_, at) => !wishes[at]), faults }, null, 2),
  );
  const invented = faults.filter(({ kind }) => kind === 'invented').length;
  const row = {
    scenario: scenario.name,
    finished: Number(handedOff !== undefined),
    wishes: wishes.length,
    drawn: wishes.filter(Boolean).length,
    statements: spec.statements.filter(({ evidence }) => evidence.length > 0).length,
    invented,
    faulty: faults.length - invented,
    turns: turns.length,
    failed: turns.filter(({ failed }) => failed).length,
    calls: sum(turns.map(({ calls }) => calls)),
  };
  return { row, tokensIn: turns.map(({ inputTokens }) => inputTokens) };
}

async function measureScenarios(file: string, models: [Model, Model, Model]): Promise<void> {
  const scenarios = await readJsonFile(scenariosSchema, file);
  const results = await Promise.all(
    scenarios.flatMap((scenario, index) =>
      options.only?.includes(String(index + 1)) === false ? [] : [measure(scenario, index, models)],
    ),
  );
  const rows = results.map(({ row }) => row);
  const total = (key: Exclude<keyof (typeof rows)[number], 'scenario'>): number =>
    sum(rows.map((row) => row[key]));
  const tokens = results.flatMap(({ tokensIn }) => tokensIn);
  console.table(rows);
  console.log(`Wishes drawn out: ${total('drawn')} of ${total('wishes')}`);
  console.log(
    `Of ${total('statements')} statements: ${total('invented')} invented; ${total('faulty')} wrong, garbled or missing`,
  );
  console.log(`Calls: ${total('calls')} in ${total('turns')} turns. Median tokens in: ${median(tokens)}`);
  if (total('finished') < rows.length || total('invented') + total('failed') > 0) process.exitCode = 1;
}

async function measureCriteria(file: string, model: Model): Promise<void> {
  const criteria = await readJsonLines(criterionSchema, file);
  const found = await flagged(criteria, model);
  for (const testable of [false, true]) {
    const [some, all] = [found, criteria].map(
      (list) => list.filter((each) => each.testable === testable).length,
    );
    console.log(`${testable ? 'Testable criteria flagged' : 'Vague criteria caught'}: ${some} of ${all}`);
  }
}

await withModels(options.timeout, async (modelAt) => {
  const bot = await modelAt();
  const isAll = !options.scenarios && !options.criteria;
  const criteria = isAll ? join(import.meta.dirname, 'criteria.jsonl') : options.criteria;
  const scenarios = isAll ? join(import.meta.dirname, 'scenarios.json') : options.scenarios;
  if (criteria) await measureCriteria(criteria, bot);
  if (scenarios)
    await measureScenarios(scenarios, [bot, await modelAt(options.teamUrl), await modelAt(options.judgeUrl)]);
});
