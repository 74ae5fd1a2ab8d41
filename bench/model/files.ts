import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { lookingProcessors } from '../../jobs/looking.js';
import { readingProcessors } from '../../jobs/reading.js';
import type { RepoConfig } from '../../schemas/settings.js';
import { scanRepository } from '../../src/adapters/git/scan.js';
import type { Model } from '../../src/adapters/model/model.js';
import { startSpec } from '../../test/spec/thread.js';
import { changesIn, countFalseLines, openChange, printRecall } from '../changes.js';
import { linesOf } from './interview.js';
import { withModels } from './models.js';

const command = new Command('npm run eval:model-files --')
  .description('Measures how many of the files that real changes touched are in the list of DISCOVER_MODEL.')
  .argument('<folder>', 'for each change, N.json and N-repo, a checkout of the commit before it')
  .option('--only <names...>', 'these changes, such as 1 4')
  .option('--timeout <seconds>', 'for one request', Number, 120)
  .option('--out <folder>', 'keep each thread and its list')
  .parse();
const options = command.opts<{ only?: string[]; timeout: number; out?: string }>();
const folder = resolve(command.args[0] ?? '');

const mayShow = (): Promise<boolean> => Promise.resolve(true);

/** The team gives the idea, answers the first question with all that it knows, and asks for the draft. */
async function measure(name: string, model: Model) {
  const { git, code, tree, ...change } = await openChange(folder, name);
  const root = git.dir;
  const config: RepoConfig = { name: 'repo', source: root, kind: 'path', push: false, channels: ['*'] };
  const thread = startSpec(change.idea, {
    model: true,
    repo: config.name,
    jobs: {
      scan: () => scanRepository({ config, root, baseCommit: code.commit }, git),
      ...readingProcessors(model, mayShow),
      ...lookingProcessors({ code: () => Promise.resolve(code) }, mayShow, model),
    },
  });
  await thread.settled();
  await thread.say('ana', change.facts.join('\n')).settled();
  if (!thread.data.looking?.covered) await thread.say('ana', 'draft now').settled();

  const files = thread.data.modelFiles ?? [];
  if (options.out) {
    mkdirSync(options.out, { recursive: true });
    const kept = [...linesOf(thread), JSON.stringify(files, null, 2)];
    writeFileSync(join(options.out, `${name}.txt`), kept.join('\n\n'));
  }
  const quoted = files.flatMap(({ lines }) => lines);
  const wrong =
    files.filter(({ path, isNew }) => isNew === tree.has(path)).length + (await countFalseLines(git, quoted));
  const found = change.touched.filter((path) => files.some((file) => file.path === path)).length;
  const usage = thread.state.thread.model?.usage;
  return { name, found, touched: change.touched.length, listed: files.length, wrong, ...usage };
}

const names = options.only ?? changesIn(folder);

await withModels(options.timeout, async (modelAt) => {
  const model = await modelAt();
  const rows = await Promise.all(names.map((name) => measure(name, model)));
  printRecall(rows);
  if (rows.some(({ wrong }) => wrong > 0)) process.exitCode = 1;
});
