import { z } from 'zod';
import { oneLine } from '../../text/lists.js';
import { REDACTED } from '../../text/marks.js';
import { excerpt } from '../../text/phrases.js';
import { redactSecrets } from '../../text/secrets/redact.js';

const SHOWN_CHARS = 200;
/** A local server's key may be any word, and hiding that would only garble the message. */
const SHORTEST_KEY = 8;
/** OpenAI repeats a wrong key with its middle starred out. */
const STARRED_KEY = /[\w-]{0,40}\*{4,}[\w-]*/g;

const word = z.string().optional().catch(undefined);
const errorSchema = z.object({
  message: z.string(),
  type: word,
  code: word,
  details: z.object({ error_code: word }).optional().catch(undefined),
});
/** Anthropic and OpenAI send the first form, and local servers any of them. */
const bodySchema: z.ZodType<z.infer<typeof errorSchema>> = z.union([
  z.object({ error: errorSchema }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  errorSchema,
]);

export interface Complaint {
  /** The server's own words, fit to show. They may echo the prompt, so they are never logged. */
  complaint: string | undefined;
  /** Its names for the error, the most exact first. */
  codes: string[];
}

/** Reads an error's body. One of another form, such as a proxy's page, says nothing. */
export function complaintIn(body = '', key = ''): Complaint {
  let error: z.infer<typeof errorSchema>;
  try {
    error = bodySchema.parse(JSON.parse(body));
  } catch {
    return { complaint: undefined, codes: [] };
  }
  const { message, type, code, details } = error;
  const keyless = key.length < SHORTEST_KEY ? message : message.replaceAll(key, REDACTED);
  const shown = excerpt(oneLine(redactSecrets(keyless.replace(STARRED_KEY, REDACTED))), SHOWN_CHARS);
  return {
    complaint: shown || undefined,
    codes: [details?.error_code, code, type].filter((name) => name !== undefined),
  };
}
