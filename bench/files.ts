/** With no model, how many of the files that real changes touched are in the design's list. */
import { z } from 'zod';
import { MAX_CODE_FILES } from '../schemas/code.js';
import { mapCode } from '../src/interview/code/map.js';
import { changesIn, countFalseLines, openChange, printRecall } from './changes.js';
import { timed } from './figures.js';

const folder = z.string('Give the folder of changes.').parse(process.argv[2]);

const rows = [];
for (const name of changesIn(folder)) {
  const { idea, facts, touched, git, code, tree } = await openChange(folder, name);
  const text = [idea, ...facts].join('\n');
  const request = { text, stories: [], modelFiles: [], added: [], removed: [], limit: MAX_CODE_FILES };
  const [ms, { files }] = await timed(() => mapCode(code, request));
  const cited = files.flatMap(({ path, isNew, tests }) => (isNew ? tests : [path, ...tests]));
  const quoted = files.flatMap(({ lines }) => lines);
  const wrong = cited.filter((path) => !tree.has(path)).length + (await countFalseLines(git, quoted));
  const found = touched.filter((path) => files.some((file) => file.path === path)).length;
  rows.push({ name, found, touched: touched.length, listed: files.length, wrong, ms: Math.round(ms) });
}
printRecall(rows);
