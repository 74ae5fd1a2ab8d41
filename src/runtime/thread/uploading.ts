import type { Event } from '../../../schemas/event.js';
import { md } from '../../adapters/slack/markup.js';
import { capped, listed } from '../../text/phrases.js';
import type { Script } from './script.js';
import { type JobEvent, onJobEvent } from './jobs.js';
import type { Turn } from './turn.js';

const MAX_NAMED = 5;

/**
 * The outbox went on without these files, so a job sends them to Slack's file host. The note doesn't blame the host:
 * the Web API may have used up the tries, or a pause of this process the time.
 */
export function onUploadStalled(turn: Turn, { files }: Extract<Event, { type: 'upload_stalled' }>): void {
  const names = listed(
    capped(
      files.map(({ name }) => name),
      MAX_NAMED,
    ),
  );
  turn.say(
    md`I haven't attached ${names} yet, because the upload to Slack didn't go through. I'll try again while you carry on.`,
  );
  turn.run('stage_files', { files }, `attach ${names}`);
}

/** No flow hears of this job. Once the host has the files, they are shared like any others. */
export function onStagingEvent<Data>(script: Script<Data>, turn: Turn, data: Data, event: JobEvent): void {
  if (event.type === 'job_progress') return;
  const jobDone: Script<Data>['jobDone'] = (_turn, _data, result) => {
    if (result.name === 'stage_files') turn.upload(result.input.files, result.output.fileIds);
  };
  onJobEvent({ ...script, jobFailed: undefined, jobDone }, turn, data, event);
}
