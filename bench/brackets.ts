// Plays each list of scores in a JSON Lines file of reference brackets, and compares both results.
// Usage: npx tsx bench/brackets.ts <brackets.jsonl>
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { runTournament } from '../src/flows/tournament/run.js';
import { readJsonLines } from './json-lines.js';

const referenceSchema = z.object({
  scores: z.array(z.number()),
  bracket_result: z.unknown(),
  winner_result: z.unknown(),
});

const [path] = process.argv.slice(2);
if (!path) {
  console.error('Usage: npx tsx bench/brackets.ts <brackets.jsonl>');
  process.exit(2);
}

const lines = await readJsonLines(referenceSchema, path);
let matched = 0;
for (const [index, { scores, ...expected }] of lines.entries()) {
  const entrants = scores.map((score, seed) => ({ name: `c${seed}`, row: seed + 1, values: [score] }));
  const { bracket_result, winner_result } = await runTournament({
    entrants,
    scorer: { kind: 'given' },
    notes: [],
  });
  if (isDeepStrictEqual({ bracket_result, winner_result }, expected)) matched += 1;
  else console.log(`Line ${index + 1} differs.`);
}
console.log(`${matched} of ${lines.length} brackets match.`);
process.exitCode = matched === lines.length ? 0 : 1;
