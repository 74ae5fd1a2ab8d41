import type { GoalData } from '../../../schemas/goal.js';
import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import type { Statement } from '../../../schemas/spec.js';
import { savedLines } from '../../adapters/git/saved.js';
import { join, md, note, text } from '../../adapters/slack/markup.js';
import { DIMENSION_LABELS } from '../../interview/goal/aspects.js';
import { answeredQuestions } from '../../interview/record.js';
import { AUDIT } from '../../runtime/thread/audit.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { buttons } from '../../runtime/thread/offers.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { agreed, bothSides, disagreementsIn } from '../../specification/disagreements.js';
import { isAspect, labelOf } from '../../specification/sections.js';
import { sourcesOf, statementsIn } from '../../specification/statements.js';
import { counted } from '../../text/phrases.js';
import { redrawReferral } from '../specify/ask/messages.js';
import { unanswered } from '../specify/ask/referrals.js';
import { type Context, takeLead } from '../specify/context.js';
import { enter } from '../specify/phases.js';
import { unusedNote } from '../specify/unused.js';
import { renderGoal } from './document/index.js';
import { unknownIn } from './questions.js';
import { factsOf, scoreGoal } from './score.js';
import { scoreboard } from './scoreboard.js';

const MERGE: Offer = { id: 'merge', label: 'Merge', who: 'owner', style: 'primary' };
const OVERWRITE: Offer = {
  id: 'overwrite',
  label: 'Overwrite',
  who: 'owner',
  style: 'danger',
  words: ['replace'],
};

export function writeGoal(context: Context, data: GoalData): void {
  const { turn } = context;
  const { project, spec } = data;
  const existing = project?.existing ?? null;
  enter(data, { name: 'saving' });
  turn.retire();
  if (data.lead.length > 0) turn.post('notice', takeLead(context));
  for (const referral of unanswered(data))
    redrawReferral(turn, data, Object.assign(referral, { ended: 'withdrawn' }), true);
  const document = renderGoal({
    facts: factsOf(spec),
    unknown: unknownIn(data),
    questions: statementsIn(agreed(spec), 'question').flatMap((each) =>
      each.fields?.awaits ? [] : each.text,
    ),
    rounds: answeredQuestions(data).length,
    existing: data.refines ? (existing?.text ?? null) : null,
  });
  const input = { project: project?.project ?? null, text: document, replaces: existing?.digest ?? null };
  turn.run('write_goal', { ...input, atMs: turn.atMs }, 'write goal.md');
}

export function askAboutChange(turn: Turn): void {
  turn.ask('goal_exists', [
    text(
      'Someone changed `goal.md` during this interview, so I have not written it. Their version is attached.',
    ),
    note('Merge keeps their changes, except where you answered here. Overwrite drops them.'),
    buttons([MERGE, OVERWRITE], [CANCEL]),
  ]);
}

/** Each value with who gave it, and each that one of them took the place of. A value with no evidence is the file's. */
function auditValues({ audit }: Turn, { spec, changes }: GoalData): void {
  const record = (statement: Statement, ending = ''): void => {
    if (!isAspect(statement.section) || statement.fields?.grade === 'unknown') return;
    const what = `${labelOf(statement.section)}: ${statement.text}${ending}`;
    const source = sourcesOf(spec, statement).at(-1);
    const mover = changes.findLast(
      ({ kind, edits }) =>
        kind === 'move' &&
        edits.some(({ after }) => after?.id === statement.id && after.section === statement.section),
    )?.by;
    if (source && mover && mover !== source.by.name)
      audit.confirmed(
        { name: mover },
        `${what} (moved here, and said by ${source.by.name} of another field)`,
      );
    else if (source) audit.confirmed(source.by, what, source.atMs);
    else audit.derived('the existing goal.md', what);
  };
  for (const { by, edits } of changes)
    for (const { before, after } of edits)
      if (before && before.text !== after?.text) record(before, ` (later replaced or removed by ${by})`);
  // A decision by button is in the audit already.
  for (const { by, edits } of changes.filter(({ kind }) => kind !== 'ruling'))
    for (const { before, after } of edits)
      if (!before && after?.section === 'dissent') audit.confirmed({ name: by }, after.text);
  for (const statement of agreed(spec).statements) record(statement);
  for (const each of disagreementsIn(spec))
    audit.note(
      'WARNING',
      `${labelOf(each.statement.section)} is not agreed: ${bothSides(spec, each)}. Decide it before spec analysis.`,
    );
}

export function onWritten(
  turn: Turn,
  data: GoalData,
  input: JobInput<'write_goal'>,
  output: JobOutput<'write_goal'>,
): void {
  if (output.status === 'changed') {
    data.choosing = true;
    if (data.project) data.project.existing = output.existing;
    turn.audit.note(
      'WARNING',
      'goal.md changed during the interview. The owner must choose Merge or Overwrite.',
    );
    turn.upload([{ name: 'goal.theirs.md', content: output.existing.text || '\n' }]);
    return askAboutChange(turn);
  }
  enter(data, { name: 'done' });
  const score = scoreGoal(factsOf(data.spec));
  const rounds = counted(answeredQuestions(data).length, 'round');
  const lowest = DIMENSION_LABELS[score.lowest];
  auditValues(turn, data);
  if (score.isClear)
    turn.audit.note('INSIGHT', `Ambiguity is ${score.shown}% after ${rounds}. ${lowest} is lowest.`);
  else
    turn.audit.note(
      'WARNING',
      `goal.md was written at ${score.shown}% ambiguity. Settle ${lowest} before spec analysis.`,
    );
  turn.upload([{ name: 'goal.md', content: input.text }]);
  turn.ask('goal_done', [
    text(
      md`The goal is written, at ${score.shown}% ambiguity after ${rounds}. The next step is spec analysis.`,
    ),
    ...scoreboard(
      score,
      'Final',
      score.isClear ? 'That is clear enough.' : 'What is missing is under Open Questions.',
    ),
    ...unusedNote(data, false),
    note(join(savedLines(output))),
    buttons([AUDIT]),
  ]);
}
