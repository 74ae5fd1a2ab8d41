import { createHash } from 'node:crypto';
import type { Documents } from '../../schemas/spec-documents.js';

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export function digestsOf(documents: Documents): string[] {
  return Object.values(documents).flatMap((text) => (text === null ? [] : [digestOf(text)]));
}
