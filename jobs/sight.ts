import { setTimeout as sleep } from 'node:timers/promises';
import type { JobOutput } from '../schemas/job.js';
import { Refusal } from '../src/refusal.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import type { Processor } from './processor.js';

/** Nobody waits on this, and a large channel's members take several pages. */
const PATIENCE_MS = 8000;
const RETRY_DELAYS_MS = [250, 1000, 1500];

/** A job has time to ask again, so one failed call to Slack doesn't become a person's problem. */
async function persistently<Value>(lookUp: () => Promise<Value | undefined>): Promise<Value | undefined> {
  for (const delayMs of RETRY_DELAYS_MS) {
    const value = await lookUp();
    if (value !== undefined) return value;
    await sleep(delayMs);
  }
  return lookUp();
}

export function sightProcessor(directory: Directory, now: () => number): Processor<'check_sight'> {
  return async ({ user }, { channel }) => {
    const [person, canSee] = await Promise.all([
      directory.afresh(user),
      persistently(() => directory.canSee(user, channel, PATIENCE_MS)),
    ]);
    return { canSee: person?.deactivated ? false : (canSee ?? null), atMs: now() };
  };
}

/** Whether someone can own a conversation in this channel, or approve its spec. It never guesses. */
export async function fitnessOf(
  directory: Directory,
  user: string,
  channel: string,
): Promise<JobOutput<'check_owner'>> {
  const [person, sees] = await Promise.all([
    persistently(() => directory.afresh(user)),
    persistently(() => directory.canSee(user, channel, PATIENCE_MS)),
  ]);
  if (!person || sees === undefined) throw new Refusal("Slack didn't say who can see the channel.");
  if (person.bot) return { person, unfit: 'bot' };
  if (person.deactivated) return { person, unfit: 'deactivated' };
  if (person.access !== 'member') return { person, unfit: person.access };
  return { person, unfit: sees ? null : 'unseen' };
}

export function checkOwnerProcessor(directory: Directory): Processor<'check_owner'> {
  return ({ person }, { channel }) => fitnessOf(directory, person.id, channel);
}
