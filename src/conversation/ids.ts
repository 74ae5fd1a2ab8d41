import { createHash } from 'node:crypto';

/** The same parts always give the same id, so a request that arrives twice opens one conversation. */
export function conversationIdFor(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}
