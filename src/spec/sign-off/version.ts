import { createHash } from 'node:crypto';
import type { SpecData } from '../../../schemas/spec.js';
import { renderDocuments } from '../documents/index.js';
import { specOf } from '../draft.js';

/** A digest of what the documents say. Dates, credits, approvals, links and history don't count. */
export function versionOf(data: SpecData): string {
  const documents = renderDocuments({
    ...specOf(data),
    date: '',
    contributors: [],
    sources: [],
    approvals: [],
    amendments: [],
  });
  return createHash('sha256').update(JSON.stringify(documents)).digest('hex');
}
