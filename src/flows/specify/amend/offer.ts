import { text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { type Context, takeLead } from '../context.js';
import { AMEND } from '../offers.js';
import { differencesOf, needsAmending } from './differences.js';

export const OFFER_SLOT = 'amend';

/** After the handoff, what comes in waits for an amendment. `isNew` if something just did. */
export function offerAmendment(context: Context, isNew: boolean): void {
  const { turn, data } = context;
  if (differencesOf(data).length === 0) return turn.retire(OFFER_SLOT);
  const prompt = turn.prompt(OFFER_SLOT);
  if (!isNew && prompt) return;
  const why = text(
    needsAmending(data)
      ? 'The files that were handed off still hold the old words. Until an amendment takes them out, I push and send nothing.'
      : 'The files that were handed off need an amendment to catch up.',
  );
  // One event makes one offer.
  if (prompt && turn.effects.some((effect) => effect.type === 'post' && effect.key === prompt.key))
    prompt.parts.splice(-2, 1, ...takeLead(context), why);
  else turn.ask('notice', [...takeLead(context), why, buttons([AMEND])], OFFER_SLOT);
}
