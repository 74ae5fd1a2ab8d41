/** `npm run train`: writes each classifier's weights from its examples. */
import { writeFileSync } from 'node:fs';
import { ERASURE, IDEAS, LINES, REQUESTS, TALK, VALUES } from '../src/interview/plain/labels.js';
import { erasureExamples, fingerprintOf, readExamples } from './examples.js';
import { fit } from './fit.js';
import { fitSecrets } from './fit-secrets.js';
import { markedTexts, ordinaryTexts, secretsFingerprint } from './secret-examples.js';

function train(
  source: string,
  labels: readonly string[],
  target: string,
  examples = readExamples(source, labels),
): void {
  const weights = { fingerprint: fingerprintOf(examples), ...fit(examples, labels) };
  writeFileSync(new URL(`../src/interview/plain/${target}`, import.meta.url), `${JSON.stringify(weights)}\n`);
  console.log(`Learnt ${weights.names.length} features from the ${examples.length} examples in ${source}.`);
}

train('messages.jsonl', TALK, 'weights.json');
train('values.jsonl', VALUES, 'value-weights.json');
train('sections.jsonl', LINES, 'section-weights.json');
train('ideas.jsonl', IDEAS, 'idea-weights.json');
train('requests.jsonl', REQUESTS, 'request-weights.json');
train('erasure.jsonl', ERASURE, 'erasure-weights.json', erasureExamples());

const learnt = JSON.stringify(fitSecrets(markedTexts(), ordinaryTexts()));
const secrets = { fingerprint: secretsFingerprint(), learnt };
writeFileSync(new URL('../src/text/secrets/weights.json', import.meta.url), `${JSON.stringify(secrets)}\n`);
console.log(`Learnt where secrets stand from the ${markedTexts().length} examples in secrets.jsonl.`);
