/** The child process that holds the search's models. It gets their folder as its argument. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { z } from 'zod';
import { hashOf } from '../../text/hash.js';
import { answerParent } from './on-demand.js';
import { DIMENSIONS, ENCODER, ENCODER_SHA256, FILES, RERANKER, SCALE } from './search-models.js';

const MAX_TOKENS = 128;
const MAX_CHARS = 1000;
const [VOCABULARY, CONFIG, WEIGHTS] = FILES;
const [root = ''] = process.argv.slice(2);
const requestSchema = z.object({ text: z.string(), question: z.string().optional() });

env.wasm.numThreads = 1;

/** Reads one text, or a pair, and gives the model's first output. */
type Run = (texts: string[]) => Promise<Float32Array>;

async function open(folder: string, sha256?: string): Promise<Run> {
  const path = join(root, folder, WEIGHTS);
  const weights = await readFile(path);
  if (sha256 && hashOf(weights) !== sha256)
    throw new Error(`${path} is damaged, or isn't from ${ENCODER.name}.`);
  const objectIn = async (file: string) =>
    z.looseObject({}).parse(JSON.parse(await readFile(join(root, folder, file), 'utf8')));
  const tokenizer = new Tokenizer(await objectIn(VOCABULARY), await objectIn(CONFIG));
  const session = await InferenceSession.create(weights);

  return async (texts) => {
    const parts = texts.map((text, place) => {
      const ids: number[] = tokenizer.encode(text.slice(0, MAX_CHARS)).ids;
      ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
      // Only the first text keeps its opening mark.
      return ids.slice(place);
    });
    const ids = parts.flat();
    const row = (values: number[]) =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(parts.flatMap((part, place) => part.map(() => place))),
    });
    return z.instanceof(Float32Array).parse(Object.values(output)[0]?.data);
  };
}

/** The direction of the tokens' mean. */
function pooled(states: Float32Array): number[] {
  const sum = new Float32Array(DIMENSIONS);
  for (const [at, value] of states.entries()) sum[at % DIMENSIONS] = (sum[at % DIMENSIONS] ?? 0) + value;
  const length = Math.hypot(...sum);
  return Array.from(sum, (value) => Math.max(-127, Math.min(127, Math.round((SCALE * value) / length))));
}

let encoder: Run | undefined;
let reranker: Run | undefined;

answerParent(async (request) => {
  const { text, question } = requestSchema.parse(request);
  if (question === undefined) {
    encoder ??= await open(ENCODER.folder, ENCODER_SHA256);
    return pooled(await encoder([text]));
  }
  reranker ??= await open(RERANKER.folder);
  return (await reranker([question, text]))[0];
});
