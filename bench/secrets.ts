/** Measures the secret detector on messages that a model wrote without seeing it. Don't tune on them. */
import { join } from 'node:path';
import { z } from 'zod';
import { redactSecrets } from '../src/text/secrets/redact.js';
import { REDACTED } from '../src/text/marks.js';
import { readJsonLines } from './json-lines.js';

const rowSchema = z.object({ text: z.string(), secret: z.string().nullable() });
const rows = await readJsonLines(rowSchema, join(import.meta.dirname, 'secrets.jsonl'));

/** No part of the secret may be left, so what stays must all come from around it. */
function isHidden(text: string, secret: string): boolean {
  const around = text.split(secret);
  return redactSecrets(text)
    .split(REDACTED)
    .every((piece) => around.some((part) => part.includes(piece)));
}

const secrets = rows.flatMap(({ text, secret }) => (secret === null ? [] : { text, secret }));
const harmless = rows.filter(({ secret }) => secret === null);
const missed = secrets.filter(({ text, secret }) => !isHidden(text, secret));
const flagged = harmless.filter(({ text }) => redactSecrets(text) !== text);
for (const { text } of missed) console.log(`Missed: ${redactSecrets(text)}`);
for (const { text } of flagged) console.log(`False alarm: ${redactSecrets(text)}`);
console.log(`Hid ${secrets.length - missed.length} of ${secrets.length} secrets.`);
console.log(`Flagged ${flagged.length} of ${harmless.length} harmless messages.`);
