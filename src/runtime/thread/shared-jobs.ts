import { onPurged } from './erasing.js';
import { type JobEvent, onJobEvent } from './jobs.js';
import { onOwnerChecked } from './ownership.js';
import type { Script } from './script.js';
import type { Turn } from './turn.js';

/** A job that any thread can start, even a cancelled one. Its script never hears of it. */
export const isSharedJob = ({ type, name }: JobEvent): boolean =>
  name === 'check_owner' || name === 'purge_words' || (name === 'delete_data' && type === 'job_failed');

export function onSharedJobEvent<Data>(script: Script<Data>, turn: Turn, data: Data, event: JobEvent): void {
  const jobDone: Script<Data>['jobDone'] = (_turn, _data, result) => {
    if (result.name === 'check_owner') onOwnerChecked(turn, result.input, result.output);
    else if (result.name === 'purge_words') onPurged(script, turn, data, result.input, result.output);
  };
  onJobEvent({ ...script, jobDone, jobFailed: undefined }, turn, data, event);
}
