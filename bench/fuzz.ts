/** Hunts for text of Slack's greatest length on which a parser, or a turn of an interview, crashes or runs away. */
import { parseArgs } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { PARSERS, unlessRefused } from '../test/fuzz/parsers.js';
import { LIST_PUMPS, MAX_CHARS, mixedPump, type Pump, pumped, SINGLE_PUMPS } from '../test/fuzz/texts.js';
import { INTERVIEWS, type Meter } from '../test/fuzz/turns.js';

/** Every pump is tried at this length, and the slowest go on to the full one. */
const SCREEN_CHARS = 2500;
const FINALISTS = 2;
/** A quarter of the text should take a quarter of the time. A square law gives a sixteenth. */
const MAX_GROWTH = 10;
/** Below this, growth is lost in the noise of the garbage collector. */
const GROWTH_FROM_MS = 100;
const GIVE_UP_MS = 60_000;
/** These give the whole text to micromark, whose linear cost on 10,000 bullets is past the bound for a turn. */
const WHOLE_DOCUMENTS = new Set(['parser: brief', 'parser: PRD']);
const DOCUMENT_BOUNDS = 8;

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

type Subject = (text: string, meter: Meter) => void;

interface Cost {
  ms: number;
  /** The slowest turn, or the error. */
  at: string;
  crashed?: boolean;
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function costOf(subject: Subject, pump: Pump, chars: number): Cost {
  const text = pumped(pump, chars);
  let worst: Cost = { ms: 0, at: '' };
  const meter: Meter = (at, turn) => {
    const before = cpuMs();
    turn();
    const ms = cpuMs() - before;
    if (ms > worst.ms) worst = { ms, at };
  };
  try {
    // Only `vm` can interrupt a regular expression.
    runInNewContext('run()', { run: () => subject(text, meter) }, { timeout: GIVE_UP_MS });
    return worst;
  } catch (error) {
    return { ms: Infinity, at: String(error).slice(0, 200), crashed: true };
  }
}

/** A cost that looks high is taken again, because the first run also pays for compiling. */
function steadyCostOf(subject: Subject, pump: Pump, chars: number): Cost {
  const first = costOf(subject, pump, chars);
  if (first.crashed || first.ms < boundMs / 2 || first.ms > 4 * boundMs) return first;
  const second = costOf(subject, pump, chars);
  return second.ms < first.ms ? second : first;
}

const slowest = <Each extends Cost>(costs: Each[]): Each[] => costs.toSorted((a, b) => b.ms - a.ms);

let failures = 0;
let tried = 0;

/** Prints the subject's worst case and each failure, and gives the pumps that were slowest. */
function hunt(name: string, subject: Subject, pumps: Pump[]): Pump[] {
  tried++;
  const limitMs = boundMs * (WHOLE_DOCUMENTS.has(name) ? DOCUMENT_BOUNDS : 1);
  const screened =
    pumps.length > FINALISTS
      ? slowest(pumps.map((pump) => ({ pump, ...costOf(subject, pump, SCREEN_CHARS) }))).map(
          ({ pump }) => pump,
        )
      : pumps;
  const finals = slowest(
    screened.slice(0, FINALISTS).map((pump) => ({ pump, ...steadyCostOf(subject, pump, MAX_CHARS) })),
  );
  for (const [index, { pump, ms, at, crashed }] of finals.entries()) {
    const growth = crashed || ms < GROWTH_FROM_MS ? 0 : ms / costOf(subject, pump, MAX_CHARS / 4).ms;
    const fault = crashed ? 'CRASH' : ms > limitMs ? 'SLOW' : growth > MAX_GROWTH ? 'GROWS' : '';
    if (fault) failures++;
    if (!fault && index > 0) continue;
    const figures = `${ms.toFixed(0).padStart(6)} ms ${(growth ? `×${growth.toFixed(0)}` : '').padStart(4)}`;
    console.log(`${(fault || 'ok').padEnd(5)} ${name.padEnd(40)} ${figures} ${JSON.stringify(pump)} ${at}`);
  }
  return finals.map(({ pump }) => pump);
}

const only = new RegExp(values.only);
const pumps = [...SINGLE_PUMPS, ...fc.sample(mixedPump, { seed, numRuns })];
const worstFor = new Map<string, Pump[]>();
for (const [name, parser] of Object.entries(PARSERS)) {
  const subject: Subject = (text, meter) => meter('', () => unlessRefused(parser, text));
  if (only.test(`parser: ${name}`)) worstFor.set(name, hunt(`parser: ${name}`, subject, pumps));
}
// An interview is many turns, so it gets one of the long lists, what slowed its reader most, and few others.
for (const [index, [name, interview]] of Object.entries(INTERVIEWS).entries()) {
  const list = (seed + index) % LIST_PUMPS.length;
  const chosen = [
    ...LIST_PUMPS.slice(list, list + 1),
    ...(worstFor.get(name)?.slice(0, 1) ?? []),
    ...fc.sample(mixedPump, { seed: seed + index, numRuns: Math.floor(numRuns / 50) }),
  ];
  if (only.test(`turn: ${name}`)) hunt(`turn: ${name}`, interview, chosen);
}

console.log(`\n${tried} parsers and interviews, seed ${seed}, bound ${boundMs} ms: ${failures} failures.`);
process.exitCode = failures > 0 || tried === 0 ? 1 : 0;
