// Usage: npx tsx bench/criteria.ts <file.jsonl>...
// A line is {steps: [...]} or {text}, and may carry a `testable` label.
import { z } from 'zod';
import { judgeCriterion } from '../src/specification/check-documents/criterion.js';
import { share } from './figures.js';
import { readJsonLines } from './json-lines.js';

const label = { testable: z.boolean().optional() };
const Row = z.union([
  z.object({ text: z.string(), ...label }),
  z
    .object({ steps: z.array(z.string()), ...label })
    .transform(({ steps, testable }) => ({ text: steps.join('\n'), testable })),
]);

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Usage: npx tsx bench/criteria.ts <file.jsonl>...');
  process.exit(2);
}

for (const path of paths) {
  const rows = (await readJsonLines(Row, path)).map((row) => ({ ...row, verdict: judgeCriterion(row.text) }));

  console.log(path);
  for (const { text, testable = true, verdict } of rows) {
    if (verdict.testable !== testable)
      console.log(`  ${text.replaceAll('\n', ' / ')}\n    ${verdict.reason}`);
  }
  const print = (name: string, labelled: boolean | undefined, judged: boolean): void => {
    const among = rows.filter(({ testable }) => testable === labelled);
    const count = among.filter(({ verdict }) => verdict.testable === judged).length;
    if (among.length > 0) console.log(`${name}: ${share(count, among.length)}`);
  };
  print('Flagged', undefined, false);
  print('Testable but flagged', true, false);
  print('Vague but passed', false, true);
  console.log(`Unchecked: ${rows.filter(({ verdict }) => verdict.testable === null).length}\n`);
}
