import type { Remark } from '../../../../schemas/interview.js';
import type { Edit, Spec, Statement } from '../../../../schemas/spec.js';
import { join, md, note } from '../../../adapters/slack/markup.js';
import { followUp } from '../../../interview/plain/agenda.js';
import { answersTo, questionById, remarkById } from '../../../interview/record.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { disagreementsIn, viewOf } from '../../../specification/disagreements.js';
import type { Operation } from '../../../specification/operation.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { differences } from '../../../specification/taking-back.js';
import { advance } from '../advance.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { leaveQuestion } from '../questions/next.js';
import { openQuestionFor } from '../questions/answers.js';
import { attempt, draft } from './apply.js';
import { editLines, placesOf } from './describe.js';
import { changesBy, listOrphans } from './forgetting.js';
import { dropNotesOn, leftoversOf } from './leftovers.js';
import { tellOfChangedRulings } from './rulings.js';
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

/** A question whose only answer was taken back is open again, unless the spec lists it already. */
function reopenQuestions(context: Context, remark: Remark, earlier: Spec): void {
  const { data } = context;
  const hasLeft = ({ id, evidence }: Statement): boolean =>
    evidence.some(({ source }) => source === remark.id) && !statementById(data.spec, id);
  if (!earlier.statements.some(hasLeft)) return;
  for (const change of changesBy(data, remark)) {
    const question = questionById(data, change.question);
    if (!question || question.kind === 'challenge') continue;
    if (answersTo(data, question).some((answer) => remarkById(data, answer.remark)?.text)) continue;
    if (question.about.length > 0 && !question.about.some((id) => statementById(data.spec, id))) continue;
    const open = statementsIn(data.spec, 'question').map(({ text }) => text);
    const isNew = (each: Operation): boolean => each.op === 'add' && !open.includes(each.text);
    draft(context, openQuestionFor(context, question).filter(isNew));
  }
}

/** Reopens what these deleted messages answered. Gives sentences on what went and what to check, which quote nothing. */
export function afterTakingBack(context: Context, remarks: Remark[], earlier: Spec): string[] {
  const { turn, data } = context;
  const found = hasModel(turn) ? remarks.map((remark) => leftoversOf(data, remark, earlier)) : [];
  for (const { files } of found) dropNotesOn(data, files);
  for (const remark of remarks) reopenQuestions(context, remark, earlier);
  const edits = differences(earlier, data.spec);
  const added = edits.flatMap(({ before, after }) => (after && !before ? after : []));
  const sentences: [Statement[], (places: string) => string][] = [
    [
      edits.flatMap(({ before, after }) => (before && !after ? before : [])),
      (places) => `I took out ${places}.`,
    ],
    [
      edits.flatMap(({ before, after }) => (before && after ? after : [])),
      (places) => `I changed ${places}.`,
    ],
    [
      added.filter(({ section }) => section !== 'question'),
      (places) => `Back in the ${nounOf(data.spec)}: ${places}.`,
    ],
    [added.filter(({ section }) => section === 'question'), (places) => `Without an answer now: ${places}.`],
    [
      [...new Set(found.flatMap(({ statements }) => statements))],
      (places) => `Please check what may draw on those words, as I left it in: ${places}.`,
    ],
  ];
  return sentences.flatMap(([statements, say]) => (statements.length > 0 ? say(placesOf(statements)) : []));
}

/** Says what a change to a message has done to the spec, which was `earlier`. What was taken out isn't repeated. False if it did nothing. */
export function afterRevision(context: Context, remark: Remark, earlier: Spec): boolean {
  const { data } = context;
  const { id, by, text } = remark;
  joinEqualViews(context);
  const edits = differences(earlier, data.spec);
  if (edits.length === 0) return false;
  listOrphans(data, earlier, id);
  data.changes.push({ kind: 'revision', by: by.name, edits: [] });
  const lines = editLines(edits.filter(({ after }) => after && after.section !== 'dissent'));
  const gone = edits.some(({ after }) => !after) ? ' I took out what it no longer says.' : '';
  const opening = text
    ? `${by.name} edited an answer.${gone}`
    : [`${by.name} deleted an answer.`, ...afterTakingBack(context, [remark], earlier)].join(' ');
  tell(context, note(join([opening, ...lines.map((line) => md`• ${line}`)])));
  if (text) tellOfChangedRulings(context, remark, earlier);
  askAnew(context, edits);
  return true;
}
