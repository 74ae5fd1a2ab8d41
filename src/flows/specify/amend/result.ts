import type { Amendment } from '../../../../schemas/amendment.js';
import { exportFormatSchema } from '../../../../schemas/export.js';
import type { JobOutput } from '../../../../schemas/job.js';
import type { Offer, OfferPart, Part } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { Evidence, Statement } from '../../../../schemas/spec.js';
import type { HandedOff, SpecData } from '../../../../schemas/spec-thread.js';
import { digestsOf } from '../../../delivery/amend/digest.js';
import { bullets, type Inline, join, md, note, text } from '../../../adapters/slack/markup.js';
import { capped, excerpt, listed } from '../../../text/phrases.js';
import { RETRY } from '../../../runtime/thread/jobs.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { gistOf } from '../../../specification/amendments.js';
import { documentFiles } from '../../../specification/documents/files.js';
import { nameOf, statementById } from '../../../specification/statements.js';
import { type Fate, specAfter } from '../../../specification/withdrawal.js';
import { remarkById } from '../../../interview/record.js';
import { offerAgain } from '../builders/offering.js';
import { showProgress } from '../builders/progress.js';
import { keepTasks, reportedStatus } from '../builders/state.js';
import type { Context } from '../context.js';
import { formatOffer } from '../export/offers.js';
import { DROP } from '../offers.js';
import { show } from '../phases.js';
import { pushFailure } from '../push.js';
import { noteBranches, statusOf } from '../status/state.js';
import { finishWriting } from '../writing.js';

type Done = Extract<JobOutput<'amend'>, { status: 'done' }>;

const MAX_TASKS_SHOWN = 10;
const WRITE = 'amend_write';
export const BACK_TO_CHANGES: Offer = { id: 'amend_back', label: 'Back', words: ['never mind'] };
const REWRITE: Offer = { ...RETRY, id: WRITE };
const USE_AMENDMENT: Offer = { id: `${WRITE}:amendment`, label: 'Use amendment', who: 'owner' };
const KEEP_EDITS: Offer = { id: `${WRITE}:hand`, label: 'Keep hand edits', who: 'owner' };

/** The spec is finished again, and its status moves to this message. */
function showDone(context: Context, topic: string, parts: OfferPart[]): void {
  const { turn } = context;
  turn.retire();
  turn.outcome = undefined;
  show(context, { name: 'done' }, topic, parts);
}

/** The statements that were handed off. One that rested on a deleted message stays as the deletion left it. */
function handedOffBut(data: SpecData, { edition }: HandedOff): Statement[] {
  const isTakenBack = ({ source }: Evidence): boolean => remarkById(data, source)?.text === '';
  const fate: Fate = (statement) =>
    statement.evidence.some(isTakenBack) ? statementById(data.spec, statement.id) : statement;
  return specAfter(edition.spec, fate).spec.statements;
}

/** Takes back all that was said since the handoff. The ids that it used are never given again. */
export function drop(context: Context, by: Person): void {
  const { turn, data } = context;
  const { handedOff, spec } = data;
  if (!handedOff) return;
  data.spec = { ...spec, version: spec.version + 1, statements: handedOffBut(data, handedOff) };
  data.changes = data.changes.slice(0, handedOff.changes);
  data.queue = [];
  for (const remark of data.remarks) if (remark.state === 'unread') remark.state = 'dealt_with';
  finishWriting(data, handedOff);
  turn.forget('read');
  turn.audit.confirmed(by, 'Drop the amendment');
  showDone(context, 'notice', [
    text(md`${by.name} dropped the amendment. The spec stands as it was handed off.`),
  ]);
  offerAgain(context);
}

function taskParts(data: SpecData, { tasks }: Done, { topics }: Amendment): Part[] {
  if (!tasks) return [];
  const { flagged, uncovered } = tasks;
  const lines = flagged.map(
    ({ id, status, ids }) =>
      md`\`${excerpt(id, 20)}\` (${excerpt(reportedStatus(data, id)?.replace('_', ' ') ?? status, 20)}): ${listed(ids)}`,
  );
  const shown = capped(lines, MAX_TASKS_SHOWN, 'tasks.json');
  return [
    ...(lines.length > 0 ? [text(md`*Tasks to check*, flagged in the plan:\n${bullets(shown)}`)] : []),
    ...(uncovered.length > 0
      ? [
          text(
            md`No task covers ${listed(uncovered)} yet. Tickets and coding agents get ${uncovered.length > 1 ? 'each' : 'it'} as work of its own.`,
          ),
        ]
      : []),
    ...(topics.length > 0
      ? [note('Only changes to lines with an id flag a task. Check the plan for the others.')]
      : []),
  ];
}

function writingNotes(data: SpecData, { git, merged, copies }: Done): Inline[] {
  const prefer = data.amendment?.prefer;
  return [
    ...(merged.length > 0
      ? [md`I kept the ${prefer === 'amendment' ? 'other ' : ''}edits made by hand to ${listed(merged)}.`]
      : []),
    ...(prefer === 'hand'
      ? ['Where they clashed, the hand edits stand, so those lines differ from this thread.']
      : []),
    ...copies.map((path) => md`The hand-edited version is saved as \`${path}\`.`),
    ...pushFailure('amendment', git),
  ];
}

function staleExports({ exports = {} }: SpecData): OfferPart[] {
  const formats = exportFormatSchema.options.filter((format) => exports[format]);
  if (formats.length === 0) return [];
  const are = formats.length > 1 ? 'exports are' : 'export is';
  return [text(`The ${are} out of date now.`), buttons(formats.map((format) => formatOffer(format)))];
}

function showBlocked(context: Context, parts: OfferPart[]): void {
  show(context, { name: 'blocked' }, 'amendment', parts);
}

export function onAmendFailed(context: Context, error: string): void {
  showBlocked(context, [
    text(md`I couldn't write the amendment. ${error}`),
    buttons([REWRITE], [BACK_TO_CHANGES, DROP]),
  ]);
}

export function onAmended(context: Context, output: JobOutput<'amend'>): void {
  const { turn, data } = context;
  const version = data.phase.name === 'writing' ? data.phase.version : undefined;
  const amendment = version?.edition.amendments.at(-1);
  if (!version || !amendment) return;
  if (output.status === 'clash') {
    return showBlocked(context, [
      text(
        md`Someone edited ${listed(output.files)} by hand, in lines that this amendment changes too. I wrote nothing. Which should stand in those lines?`,
      ),
      note('Either way, their other edits stay, and I keep a copy of the hand-edited version.'),
      buttons([USE_AMENDMENT, KEEP_EDITS], [REWRITE, BACK_TO_CHANGES, DROP]),
    ]);
  }
  const { documents, handoffJson, git, tasks } = output;
  const said = writingNotes(data, output);
  keepTasks(data, tasks?.json);
  finishWriting(data, { ...version, attached: digestsOf(documents) });
  if (data.builders?.progressKey) showProgress(context);
  noteBranches(data, git);
  // A plan is lost with its branch if no copy of it is left.
  statusOf(data).isPlanned = tasks !== null;
  turn.audit.derived('Amendments', `Amendment ${amendment.number}: ${gistOf(amendment)}`);
  turn.upload([
    ...documentFiles(documents),
    ...(tasks ? [{ name: 'tasks.json', content: tasks.json }] : []),
    { name: 'handoff.json', content: handoffJson },
  ]);
  showDone(context, 'amend_done', [
    text(
      md`Amendment ${amendment.number} to *${nameOf(version.edition.spec)}* is written: ${gistOf(amendment)}.`,
    ),
    ...taskParts(data, output, amendment),
    ...(said.length > 0 ? [text(join(said))] : []),
    ...staleExports(data),
    note(
      md`${git ? md`Committed on \`${git.branch}\`${git.pushed ? ', and pushed' : ''}. ` : ''}\`discover-bot adopt handoff.json\`, with the new file above, brings it to your clone.`,
    ),
  ]);
}
