import type { JobName } from '../../../schemas/job.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { note } from '../../adapters/slack/markup.js';
import { specAfter } from '../../specification/withdrawal.js';
import { advance } from './advance.js';
import { type Context, pendingQuestion, tell } from './context.js';
import { leaveQuestion } from './questions/next.js';

/** The jobs whose results hold something of the repository. */
const DRAW_ON_IT: JobName[] = [
  'scan',
  'read',
  'cold_read',
  'look_up',
  'look_for_files',
  'find_files',
  'map_code',
  'neighbours',
];
const OPEN_PHASES = ['opening', 'asking', 'warning', 'reading', 'checking', 'review', 'gate', 'sign_off'];

/** Once files are written in a repository, the spec belongs to it. */
export const mayLeaveRepo = (data: SpecData): boolean =>
  data.sessionId === null && OPEN_PHASES.includes(data.phase.name);

/**
 * Forgets all that was read in the repository, and all that the model wrote with it in view but the channel never
 * saw. What people said stays.
 */
export function leaveRepo(context: Context): void {
  const { turn, data } = context;
  for (const name of DRAW_ON_IT) turn.forget(name);
  for (const field of ['looking', 'modelFiles', 'code', 'mapping', 'coldRead', 'carried'] as const)
    delete data[field];
  Object.assign(data, { repo: null, agenda: [], queue: [], lead: [] });
  for (const remark of data.remarks) delete remark.reply;
  data.spec = specAfter(data.spec, (statement) =>
    statement.evidence.length > 0 || statement.fields?.awaits ? statement : undefined,
  ).spec;
  const pending = pendingQuestion(data);
  const wasShown = data.screens.some(
    ({ key, question }) => question === pending?.id && turn.info.postedTs(key) !== undefined,
  );
  if (pending && !wasShown) {
    leaveQuestion(context);
    Object.assign(pending, { text: '', options: [] });
  }
  tell(context, note('Going on without the repository. The spec will get no branch.'));
  advance(context);
}
