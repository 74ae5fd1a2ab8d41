import type { Part } from '../../../schemas/message.js';
import { addUsage, NO_USAGE, type ModelResult } from '../../../schemas/model.js';
import { note } from '../../adapters/slack/markup.js';
import type { Turn } from './turn.js';

const FIRST_REST_MINUTES = 3;
const LONGEST_REST_MINUTES = 30;

const isResting = ({ thread, atMs }: Turn): boolean => atMs < (thread.model?.rest?.untilMs ?? 0);

/** A model is set, this conversation can still pay for it, and it hasn't just failed. */
export function hasModel(turn: Turn): boolean {
  return turn.info.model === true && !turn.thread.model?.budgetSpent && !isResting(turn);
}

/**
 * Adds a result's usage to the thread. A failure starts a rest, so that the next turns don't wait for the model again.
 * Of failures in a row only the first has a notice; the audit has them all.
 */
export function takeResult<Output>(
  turn: Turn,
  result: ModelResult<Output>,
): { value: Output | undefined; notice: Part[] } {
  const record = (turn.thread.model ??= { usage: NO_USAGE, budgetSpent: false, told: false });
  record.usage = addUsage(record.usage, result.usage);
  if (result.ok) {
    // A dropped result comes with no value, and says nothing of the model's health.
    if (result.value !== undefined) {
      record.told = false;
      delete record.rest;
    }
    return { value: result.value, notice: [] };
  }

  turn.audit.note('WARNING', `Went on without the model: ${result.reason}.`);
  let isNews = !record.told;
  let next = '';
  if (result.budgetSpent) {
    isNews = !record.budgetSpent;
    record.budgetSpent = true;
  } else if (!result.tooLong && !isResting(turn)) {
    const failures = record.rest?.failures ?? 0;
    const minutes = Math.min(FIRST_REST_MINUTES * 2 ** failures, LONGEST_REST_MINUTES);
    record.rest = { failures: failures + 1, untilMs: turn.atMs + minutes * 60_000 };
    isNews = failures === 0;
    next = ` I'll try it again after ${minutes} minutes.`;
  }
  record.told = true;
  const words = `I'm going on without the model: ${result.reason}. Nothing you said is lost.${next}`;
  return { value: undefined, notice: isNews ? [note(words)] : [] };
}

/** A model's job that failed outright, as a result for `takeResult`. */
export function failedResult(error: string) {
  return { ok: false, reason: error.replace(/\.$/, ''), usage: NO_USAGE } as const;
}
