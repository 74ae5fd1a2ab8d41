import type { OfferPart } from '../../../schemas/message.js';
import type { Phase, SpecData } from '../../../schemas/spec-thread.js';
import { withoutOffers } from '../../runtime/thread/offers.js';
import { type Context, takeLead } from './context.js';
import { LATE_SLOT, UNFILED_NOTES } from './offers.js';

type Name = Phase['name'];

const QUESTIONS = ['asking', 'warning', 'reading'] as const;
const TO_HANDOFF = ['checking', 'review', 'amending', 'gate', 'sign_off', 'writing', 'saving'] as const;
/** An answer or an undo can reopen the questions at any point before the spec is written. */
const ONWARD = [...QUESTIONS, ...TO_HANDOFF] as const;

/** Where each phase can lead. Dropping an amendment leads back to `done`. */
export const TRANSITIONS: Record<Name, readonly Name[]> = {
  opening: ONWARD.filter((name) => name !== 'amending'),
  asking: [...ONWARD, 'parked', 'done'],
  warning: ONWARD.filter((name) => name !== 'amending'),
  reading: [...ONWARD, 'done'],
  checking: [...ONWARD, 'done'],
  review: ONWARD.filter((name) => name !== 'amending'),
  amending: ['asking', 'reading', 'checking', 'amending', 'gate', 'sign_off', 'writing', 'done'],
  gate: [...ONWARD, 'parked', 'done'],
  sign_off: [...ONWARD, 'parked', 'done'],
  parked: [...ONWARD, 'parked'],
  writing: ['done', 'blocked'],
  saving: ['saving', 'done'],
  blocked: [...ONWARD, 'parked', 'done'],
  done: ['amending', 'reading'],
};

/** The only place where the phase changes. */
export function enter(data: SpecData, phase: Phase): void {
  if (!TRANSITIONS[data.phase.name].includes(phase.name))
    throw new Error(`A spec can't go from ${data.phase.name} to ${phase.name}.`);
  data.phase = phase;
}

/** The handoff is under way or done, so only an amendment changes the documents. */
export const isWritten = ({ phase }: SpecData): boolean => ['writing', 'saving', 'done'].includes(phase.name);

/** Enters a phase with the message that it waits on. Returns the message's key. */
export function show(context: Context, phase: Phase, topic: string, parts: OfferPart[]): string {
  const { turn, data } = context;
  enter(data, phase);
  // The outcome is that of the question, and not of the notice beside it.
  const { outcome } = turn;
  turn.outcome = undefined;
  turn.retire(LATE_SLOT);
  turn.outcome = outcome;
  const key = turn.ask(topic, [...takeLead(context), ...parts]);
  const question = phase.name === 'asking' ? phase.question : null;
  const isNew = question === null || data.screens.at(-1)?.question !== question;
  // A private Skip or Confirm was for the message before this one.
  for (const prompt of turn.thread.prompts)
    if (isNew && prompt.slot.startsWith(UNFILED_NOTES.slot))
      prompt.parts = withoutOffers(
        prompt.parts,
        ({ id }) => !UNFILED_NOTES.lasting.includes(id.split(':')[0] ?? ''),
      );
  // An answer to the last question resumes a parked draft.
  if (question !== null || (phase.name !== 'parked' && data.screens.at(-1)?.question !== null))
    data.screens.push({ key, question });
  return key;
}
