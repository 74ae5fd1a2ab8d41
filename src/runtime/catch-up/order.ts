import { z } from 'zod';
import { json } from '../../../schemas/stored.js';

/** An answer in a direct message is stored as a click, with its `ts` among the values. */
const outlineSchema = json(
  z.object({
    type: z.string(),
    ts: z.string().optional(),
    values: z.object({ directTs: z.string().optional() }).optional(),
  }),
);

function outlineOf(event: string): { type?: string; ts?: string } {
  const { type, ts, values } = outlineSchema.safeParse(event).data ?? {};
  return { type, ts: ts ?? values?.directTs };
}

export const tsOf = (event: string): string | undefined => outlineOf(event).ts;

/**
 * Stored events by when their messages were written, each before its own edits. A click has no time of Slack's. It
 * came after the gap, so it follows all that was missed, up to `missedTo`, and all that arrived before it.
 */
export function inOrder(events: string[], missedTo = '0'): string[] {
  let latest = Number(missedTo);
  return events
    .map((event) => {
      const { type, ts } = outlineOf(event);
      const at = ts === undefined ? latest : Number(ts);
      latest = Math.max(latest, at);
      const isChange = type === 'edited' || type === 'deleted';
      return { event, at, tie: ts === undefined ? 2 : Number(isChange) };
    })
    .sort((a, b) => a.at - b.at || a.tie - b.tie)
    .map(({ event }) => event);
}
