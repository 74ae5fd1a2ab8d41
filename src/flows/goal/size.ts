import type { GoalData } from '../../../schemas/goal.js';
import type { Measure } from '../../runtime/thread/size.js';
import { SPEC_SIZE } from '../specify/size.js';

/** Editing a `goal.md` parses it again after each change, so a few pages of it are slow already. */
export const QUICK_FILE_CHARS = 3000;

export const GOAL_SIZE: Measure<GoalData> = {
  ...SPEC_SIZE,
  isSlow: ({ project }, event) =>
    (project?.existing?.text.length ?? 0) > QUICK_FILE_CHARS ||
    (event.type === 'job_done' &&
      event.name === 'scan_hardware' &&
      JSON.stringify(event.result).length > 4 * QUICK_FILE_CHARS),
  readingJobs: [],
};
