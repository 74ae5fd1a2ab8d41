import type { JobOutput } from '../schemas/job.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import type { Processor } from './processor.js';
import { fitnessOf } from './sight.js';

/** Sorts the people who were named into those who can approve and those who can't. */
export function checkApproversProcessor(directory: Directory): Processor<'check_approvers'> {
  return async ({ people }, { channel }) => {
    const result: JobOutput<'check_approvers'> = { accepted: [], refused: [] };
    for (const { id } of people) {
      const { person, unfit } = await fitnessOf(directory, id, channel);
      if (unfit) result.refused.push({ name: person.name, why: unfit });
      else result.accepted.push(person);
    }
    return result;
  };
}
