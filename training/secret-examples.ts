import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { IDEAS, LINES, REQUESTS, TALK, VALUES } from '../src/interview/plain/labels.js';
import { Observer } from '../src/text/secrets/features.js';
import { type Span, spansIn } from '../src/text/secrets/spans.js';
import { readExamples, readLines } from './examples.js';

const MARKED = /«([^«»]*)»/g;

const textsIn = (file: string): string[] =>
  readLines(fileURLToPath(new URL(file, import.meta.url)), z.string());

/** Texts in which each secret stands between « and ». Many hold only something that looks like one. */
export const markedTexts = (): string[] => textsIn('secrets.jsonl');

/** Text that has nothing to do with secrets: what the other classifiers learn from, and lines of code and manuals. */
export const ordinaryTexts = (): string[] =>
  [
    ...readExamples('messages.jsonl', TALK),
    ...readExamples('requests.jsonl', REQUESTS),
    ...readExamples('ideas.jsonl', IDEAS),
    ...readExamples('sections.jsonl', LINES),
    ...readExamples('values.jsonl', VALUES),
  ]
    .map(({ text }) => text.replace(/[«»]/g, '"'))
    .concat(textsIn('technical.jsonl'));

export const valuesIn = (marked: string): string[] =>
  Array.from(marked.matchAll(MARKED), ([, value = '']) => value);

export const withValues = (marked: string, replace: (value: string) => string): string =>
  marked.replace(MARKED, (_, value: string) => replace(value));

export function unmarked(marked: string): { text: string; secrets: Span[] } {
  const secrets = Array.from(marked.matchAll(MARKED), ({ 0: whole, index }, before) => ({
    start: index - 2 * before,
    end: index - 2 * before + whole.length - 2,
  }));
  return { text: withValues(marked, (value) => value), secrets };
}

/** Changes when an example does, or when the feature code sees a marked one differently. */
export function secretsFingerprint(): string {
  const hash = createHash('sha256').update(JSON.stringify([markedTexts(), ordinaryTexts()]));
  for (const { text } of markedTexts().map(unmarked)) {
    const observer = new Observer(text, new Set());
    for (const span of spansIn(text)) {
      const seen: string[] = [];
      const see = (trait: string, value: string) => seen.push(trait, value);
      observer.seeTopic(span, see);
      hash.update(`${observer.seeSpan(span, see)} ${seen.join(' ')}`);
    }
  }
  return hash.digest('hex');
}
