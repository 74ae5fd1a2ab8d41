import { z } from 'zod';
import { compiled } from '../schemas/compiled.js';
import type { Services } from './services.js';

const envelopeSchema = z.object({
  is_ext_shared_channel: z.boolean().optional(),
  event: z.object({ type: z.string(), channel: z.string(), event_ts: z.coerce.number() }),
});

/** Any event may say whether its channel is shared. This comes before its listener, so that its own turn knows. */
export function noteSharing({ directory: { sharing } }: Services, body: unknown): void {
  const { data } = compiled(envelopeSchema).safeParse(body);
  if (!data) return;
  const { type, channel, event_ts: seconds } = data.event;
  if (type === 'channel_shared') sharing.note(channel, true);
  else if (data.is_ext_shared_channel !== undefined)
    sharing.noteEnvelope(channel, data.is_ext_shared_channel, seconds * 1000);
}
