import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { featuresOf } from '../src/interview/plain/features.js';
import { ERASURE, IDEAS, REQUESTS, TALK } from '../src/interview/plain/labels.js';

export interface Example<Label extends string = string> {
  label: Label;
  text: string;
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** The lines of a JSONL file that aren't blank. */
export function readLines<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, at) => {
      try {
        return line.trim() === '' ? [] : [schema.parse(JSON.parse(line))];
      } catch (cause) {
        const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : 'It is not JSON.';
        throw new Error(`Line ${at + 1} of ${file} is not a label and a text.\n${problem}`, { cause });
      }
    });
}

/** In the order of their hashes, which mixes the labels the same way on every run. */
function mixed<Each extends Example>(examples: Each[]): Each[] {
  return examples
    .map((example) => ({ example, hash: sha256(example.text) }))
    .sort((one, other) => (one.hash < other.hash ? -1 : 1))
    .map(({ example }) => example);
}

export function readExamples<Label extends string>(file: string, labels: readonly Label[]): Example<Label>[] {
  const schema = z.strictObject({ label: z.enum(labels), text: z.string().min(1) });
  return mixed(readLines(fileURLToPath(new URL(file, import.meta.url)), schema));
}

/** The request can come at any time, so what the other readers learn from stands for all that it is not. */
export function erasureExamples(): Example<(typeof ERASURE)[number]>[] {
  const others = [
    ...readExamples('messages.jsonl', TALK),
    ...readExamples('requests.jsonl', REQUESTS),
    ...readExamples('ideas.jsonl', IDEAS).filter((_, at) => at % 3 === 0),
  ].map(({ text }) => ({ label: 'other' as const, text }));
  return mixed([...readExamples('erasure.jsonl', ERASURE), ...others]);
}

/** Changes when an example does, or when the feature code sees one differently. */
export function fingerprintOf(examples: Example[]): string {
  return sha256(JSON.stringify(examples.map(({ label, text }) => [label, featuresOf(text)])));
}
