/** `npx tsx bench/memory.ts [FILE] [--misses] [--scale] [--no-rerank]`. See docs/accuracy.md. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { sectionSchema } from '../schemas/spec.js';
import { readJsonFile } from '../src/adapters/files/read.js';
import { type Encoder, encoderOf } from '../src/adapters/model/encoder.js';
import { connectRedis } from '../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../src/adapters/redis/embedded.js';
import { keys } from '../src/adapters/redis/keys.js';
import { CardStore } from '../src/delivery/memory/card-store.js';
import { cardOf } from '../src/delivery/memory/cards.js';
import { Memory } from '../src/delivery/memory/memory.js';
import { emptySpec } from '../src/specification/statements.js';
import { median, timed } from './figures.js';

const MIN_SEARCHES = 40;
const STATEMENTS_PER_SPEC = 20;

const setSchema = z.object({
  specs: z.array(
    z.object({
      name: z.string(),
      statements: z.array(z.object({ key: z.string(), section: sectionSchema, text: z.string() })),
    }),
  ),
  questions: z.array(z.object({ text: z.string(), answers: z.array(z.string()) })),
});
type Written = z.infer<typeof setSchema>['specs'][number];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, scale: { type: 'boolean' }, 'no-rerank': { type: 'boolean' } },
});
const [file = 'bench/memory-tuning.json'] = positionals;
const { specs, questions } = await readJsonFile(setSchema, file);

const folder = mkdtempSync(join(tmpdir(), 'memory-'));
const server = await startEmbeddedRedis(folder, () => undefined);
const redis = connectRedis(server.url);
// Only reads are timed, and this makes filling the store quick.
await redis.config('SET', 'appendonly', 'no');

const searchModel = process.env.DISCOVER_SEARCH_MODEL;
const encoder = encoderOf({ searchModel, dataDir: folder }, fetch, console);
console.log((await encoder.encode('')) ? 'By meaning and by words.' : 'By words alone.');
const isAsked = !values['no-rerank'] && (await encoder.judge('', '')) !== undefined;
console.log(isAsked ? 'With the reranker.' : 'Without the reranker.');
const encoded = new Map<string, Int8Array | undefined>();
/** Only for filling the store, where many lines repeat. */
const remembering: Encoder = {
  ...encoder,
  async encode(text) {
    if (!encoded.has(text)) encoded.set(text, await encoder.encode(text));
    return encoded.get(text);
  },
};

async function memoryOf(team: string, written: Written[]): Promise<Memory> {
  const store = new CardStore(redis);
  await Promise.all(
    written.map(({ name, statements }, index) => {
      const all = [{ key: 'name', section: 'name' as const, text: name }, ...statements];
      const spec = {
        ...emptySpec(),
        statements: all.map(({ key, ...rest }) => ({ ...rest, id: key, evidence: [] })),
      };
      const id = `${team}-${index}`;
      const place = { team, id, repo: null, channel: `C${index % 50}` };
      return store.put(keys.card(id), cardOf({ spec, date: '2026-01-01' }, place));
    }),
  );
  for (const index of written.keys()) await store.addVectors(keys.card(`${team}-${index}`), remembering);
  return new Memory(redis, team, encoder);
}

const ask = async (memory: Memory, words: string) =>
  (await memory.search({ words, limit: 3, isAsked, mayRead: () => Promise.resolve(true) })).hits;

async function accuracy(): Promise<void> {
  const memory = await memoryOf('T', specs);
  const places: number[] = [];
  for (const { text, answers } of questions) {
    const hits = await ask(memory, text);
    const place = hits.findIndex(({ line }) => answers.includes(line?.id ?? ''));
    places.push(place);
    if (place < 0 && values.misses) console.log([text, ...hits.map(({ line }) => line?.text)].join('\n    '));
  }
  const [first, topThree] = [0, 2].map(
    (last) => places.filter((place) => place >= 0 && place <= last).length,
  );
  console.log(
    `Of ${questions.length} questions, ${first} are answered first and ${topThree} in the top three.`,
  );
}

/** The set's own specs over and over, each filled up to one size, so that every question has many matches. */
function generated(count: number): Written[] {
  const all = specs.flatMap(({ statements }) => statements);
  const filled = specs.map(({ name, statements }) => ({
    name,
    statements: [...statements, ...all].slice(0, STATEMENTS_PER_SPEC),
  }));
  return Array.from({ length: count }, (_, index) => filled[index % filled.length] ?? []).flat();
}

async function scale(): Promise<void> {
  const sizes = [];
  for (const count of [100, 10_000]) {
    const memory = await memoryOf(`T${count}`, generated(count));
    const [loadMs] = await timed(() => memory.catchUp());
    console.log(`${count} specs load in ${Math.round(loadMs)} ms.`);
    sizes.push({ memory, times: [] as number[] });
  }
  // The sizes take turns, so that both meet the same load on the machine.
  for (let round = 0; round * questions.length < MIN_SEARCHES; round++) {
    for (const { text } of questions)
      for (const { memory, times } of sizes) times.push((await timed(() => ask(memory, text)))[0]);
  }
  const [small = 0, large = 0] = sizes.map(({ times }) => median(times));
  console.log(
    `A search: ${small.toFixed(1)} ms over 100, ${large.toFixed(1)} ms over 10,000, ${(large / small).toFixed(2)} times.`,
  );
}

try {
  await (values.scale ? scale() : accuracy());
} finally {
  redis.disconnect();
  await server.stop();
  rmSync(folder, { recursive: true });
}
