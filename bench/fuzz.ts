/** Hunts for text of Slack's greatest length on which a parser, or a turn of an interview, crashes or runs away. */
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { QUICK_FILE_CHARS } from '../src/flows/goal/size.js';
import { readBriefIsolated } from '../src/flows/specify/import/brief.js';
import { Refusal } from '../src/refusal.js';
import { HEAVY } from '../src/runtime/thread/size.js';
import { excerpt } from '../src/text/phrases.js';
import { ISOLATED_PARSERS, PARSERS, unlessRefused } from '../test/fuzz/parsers.js';
import {
  LIST_PUMPS,
  MAX_CHARS,
  mixedPump,
  type Pump,
  pumped,
  SINGLE_PUMPS,
  WORST_ATTACHMENTS,
} from '../test/fuzz/texts.js';
import { INTERVIEWS } from '../test/fuzz/turns.js';
import { booked, type Cost, costOf, type Subject } from './fuzz-cost.js';

/** Every pump is tried at this length, and the slowest go on to the full one. */
const SCREEN_CHARS = 2500;
const FINALISTS = 2;
/** A quarter of the text should take a quarter of the time. A square law gives a sixteenth. */
const MAX_GROWTH = 10;
/** Below this, growth is lost in the noise of the garbage collector. */
const GROWTH_FROM_MS = 100;
/** A step in a worker thread has to finish, so one message may take only a small part of its 60 seconds. */
const HEAVY_BOUND_MS = 5000;
/** These are called only within a step, which leaves the event loop for a longer text. */
const LIGHT_CHARS: Partial<Record<string, number>> = { 'goal.md edited': QUICK_FILE_CHARS };

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    pumps: { type: 'string', default: '30' },
    'bound-ms': { type: 'string', default: '500' },
    only: { type: 'string', default: '' },
  },
});
const [seed, numRuns, boundMs] = [Number(values.seed), Number(values.pumps), Number(values['bound-ms'])];
if (![seed, numRuns, boundMs].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--seed, --pumps and --bound-ms take a whole number above 0.');
  process.exit(2);
}

/** A cost that looks high is taken again, because the first run also pays for compiling. */
function steadyCostOf(subject: Subject, text: string): Cost {
  const first = costOf(subject, text);
  if (first.crashed || first.ms < boundMs / 2 || first.ms > 4 * boundMs) return first;
  const second = costOf(subject, text);
  return second.ms < first.ms ? second : first;
}

const column = (ms: number): string => `${ms.toFixed(0).padStart(6)} ms`;
const totalOf = ({ ms, heavyMs }: Cost): number => ms + heavyMs;

/** Taken again if it looks high, because one run may pay for collecting the garbage of the case before it. */
function growthOf(subject: Subject, pump: Pump, full: Cost): number {
  const quarter = totalOf(costOf(subject, pumped(pump, MAX_CHARS / 4)));
  const first = totalOf(full) / quarter;
  return first > MAX_GROWTH ? totalOf(costOf(subject, pumped(pump, MAX_CHARS))) / quarter : first;
}

let failures = 0;
let tried = 0;

function report(fault: string, name: string, figures: string, detail: string): void {
  if (fault) failures++;
  console.log(`${(fault || 'ok').padEnd(5)} ${name.padEnd(38)} ${figures} ${detail}`);
}

function finalists(subject: Subject, pumps: Pump[]): Pump[] {
  if (pumps.length <= FINALISTS) return pumps;
  return pumps
    .map((pump) => ({ pump, ms: totalOf(costOf(subject, pumped(pump, SCREEN_CHARS))) }))
    .toSorted((a, b) => b.ms - a.ms)
    .slice(0, FINALISTS)
    .map(({ pump }) => pump);
}

/** Prints the subject's worst case and each failure, and gives the pumps that were slowest. */
function hunt(name: string, subject: Subject, pumps: Pump[], lightOf?: (text: string) => string): Pump[] {
  tried++;
  const finals = finalists(subject, pumps)
    .map((pump) => ({ pump, ...steadyCostOf(subject, pumped(pump, MAX_CHARS)) }))
    .toSorted((a, b) => totalOf(b) - totalOf(a));
  for (const [index, { pump, ...full }] of finals.entries()) {
    // The longest text that stays on the event loop can hold it for longer than one that leaves it.
    const light = lightOf && steadyCostOf(subject, lightOf(pumped(pump, MAX_CHARS)));
    const { ms, at, crashed } = light && light.ms > full.ms ? light : full;
    const isMeasurable = !crashed && totalOf(full) >= GROWTH_FROM_MS;
    const growth = isMeasurable ? growthOf(subject, pump, full) : 0;
    const isSlow = ms > boundMs || full.heavyMs > HEAVY_BOUND_MS;
    const fault = crashed ? 'CRASH' : isSlow ? 'SLOW' : growth > MAX_GROWTH ? 'GROWS' : '';
    if (!fault && index > 0) continue;
    const figures = `${column(ms)} ${column(full.heavyMs)} ${(growth ? `×${growth.toFixed(0)}` : '').padStart(4)}`;
    report(fault, name, figures, `${JSON.stringify(pump)} ${at}`);
  }
  return finals.map(({ pump }) => pump);
}

/** Reads a document as the service does. It must end in a result or a refusal, and leave the event loop free. */
async function readIsolated(name: string, read: () => Promise<unknown>, input: string): Promise<void> {
  tried++;
  const before = performance.eventLoopUtilization();
  const [fault, outcome] = await read().then(
    () => ['', 'read'] as const,
    (error: unknown) => [error instanceof Refusal ? '' : 'CRASH', excerpt(String(error), 110)] as const,
  );
  const { active, idle } = performance.eventLoopUtilization(before);
  report(
    fault || (active > boundMs ? 'SLOW' : ''),
    name,
    `${column(active)} ${column(idle)}     `,
    `${input} ${outcome}`,
  );
}

const only = new RegExp(values.only);
const pumps = [...SINGLE_PUMPS, ...fc.sample(mixedPump, { seed, numRuns })];
const worstFor = new Map<string, Pump[]>();
console.log(`${''.padEnd(44)}   on loop in thread`);
for (const [name, parser] of Object.entries(PARSERS)) {
  const label = `parser: ${name}`;
  if (!only.test(label)) continue;
  const lightChars = LIGHT_CHARS[name];
  const subject: Subject = (text, meter) =>
    meter('', () => booked(text.length > (lightChars ?? Infinity), () => unlessRefused(parser, text)));
  const read = ISOLATED_PARSERS[name];
  if (read)
    for (const pump of finalists(subject, pumps))
      await readIsolated(label, () => read(pumped(pump, MAX_CHARS)), JSON.stringify(pump));
  else
    worstFor.set(
      name,
      hunt(label, subject, pumps, lightChars ? (text) => text.slice(0, lightChars) : undefined),
    );
}
for (const [name, text] of Object.entries(WORST_ATTACHMENTS))
  if (only.test(`attachment: ${name}`))
    await readIsolated(`attachment: ${name}`, () => readBriefIsolated(Buffer.from(text), 'brief.md'), '');

/** Leaves room for the rest of the interview. */
const lightAnswer = (text: string): string =>
  text
    .slice(0, HEAVY.chars - 1500)
    .split('\n', HEAVY.lines - 50)
    .join('\n');
// An interview is many turns, so it gets one of the long lists, what slowed its reader most, and few others.
for (const [index, [name, interview]] of Object.entries(INTERVIEWS).entries()) {
  const list = (seed + index) % LIST_PUMPS.length;
  const chosen = [
    ...LIST_PUMPS.slice(list, list + 1),
    ...(worstFor.get(name)?.slice(0, 1) ?? []),
    ...fc.sample(mixedPump, { seed: seed + index, numRuns: Math.floor(numRuns / 50) }),
  ];
  if (only.test(`turn: ${name}`)) hunt(`turn: ${name}`, interview, chosen, lightAnswer);
}

console.log(`\n${tried} cases, seed ${seed}, bound ${boundMs} ms on the event loop: ${failures} failures.`);
process.exitCode = failures > 0 || tried === 0 ? 1 : 0;
