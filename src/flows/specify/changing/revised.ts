import type { Remark } from '../../../../schemas/interview.js';
import type { Edit, Spec } from '../../../../schemas/spec.js';
import { join, md, note } from '../../../adapters/slack/markup.js';
import { followUp } from '../../../interview/plain/agenda.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { disagreementsIn, viewOf } from '../../../specification/disagreements.js';
import type { Operation } from '../../../specification/operation.js';
import { statementById } from '../../../specification/statements.js';
import { differences } from '../../../specification/taking-back.js';
import { advance } from '../advance.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { leaveQuestion } from '../questions/next.js';
import { attempt } from './apply.js';
import { editLines } from './describe.js';
import { listOrphans } from './forgetting.js';
import { nounOf } from '../../../specification/sections.js';

/** Two views that now read the same are one statement. */
function joinEqualViews(context: Context): void {
  const { turn, data } = context;
  const operations = disagreementsIn(data.spec)
    .filter(({ statement, objection }) => viewOf(statement).toLowerCase() === viewOf(objection).toLowerCase())
    .map(({ objection }): Operation => ({ op: 'settle', id: objection.id, keep: 'both' }));
  data.spec = attempt(context, { by: turn.thread.owner }, operations, 'ruling')?.spec ?? data.spec;
}

/** A follow-up to words that have changed is asked anew, if it still needs asking. */
export function askAnew(context: Context, edits: Edit[]): void {
  const { turn, data } = context;
  const question = currentQuestion(data);
  if (!question || !edits.some(({ before }) => before && question.about.includes(before.id))) return;
  const hasSubject = question.about.some((id) => statementById(data.spec, id));
  if (question.byModel && hasSubject) return;
  if (question.kind !== 'again' && (question.kind !== 'plain' || !hasSubject)) {
    leaveQuestion(context);
    const next = !hasModel(turn) && followUp(data);
    if (next) data.queue.unshift(next);
  }
  advance(context);
}

/** Says what a change to a message has done to the spec, which was `earlier`. What was taken out isn't repeated. */
export function afterRevision(context: Context, { id, by, text }: Remark, earlier: Spec): void {
  const { data } = context;
  joinEqualViews(context);
  const edits = differences(earlier, data.spec);
  if (edits.length === 0) return;
  listOrphans(data, earlier, id);
  data.changes.push({ kind: 'revision', by: by.name, edits: [] });
  const lines = editLines(edits.filter(({ after }) => after));
  const gone = edits.some(({ after }) => !after) ? ' I took out what it no longer says.' : '';
  const opening = text
    ? `${by.name} edited an answer.${gone}`
    : `${by.name} deleted an answer. I took it out of the ${nounOf(data.spec)}.`;
  tell(context, note(join([opening, ...lines.map((line) => md`• ${line}`)])));
  askAnew(context, edits);
}
