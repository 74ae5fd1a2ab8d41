import { z } from 'zod';
import type { Json } from './model.js';

/** Slack's "no" to a fair request, such as a post to an archived channel. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    readonly extra: Json = {},
  ) {
    super(code);
  }
}

/** Slack's "no" to a request that no correct app sends. It is listed in `violations`. */
export class BrokenRule extends Refused {
  constructor(
    code: string,
    readonly detail: string,
  ) {
    super(code, { response_metadata: { messages: [`[ERROR] ${detail}`] } });
    this.message = `${code}: ${detail}`;
  }
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code: string, root?: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    (issue) => `${z.core.toDotPath(root ? [root, ...issue.path] : issue.path)}: ${issue.message}`,
  );
  throw new BrokenRule(code, problems.slice(0, 5).join('; '));
}
