import { md, note } from '../../adapters/slack/markup.js';
import { failedResult, takeResult } from '../../runtime/thread/model.js';
import type { JobResult } from '../../runtime/thread/script.js';
import { advance } from './advance.js';
import { onAmended, onAmendFailed } from './amend/result.js';
import { onSight, onTimer } from './ask/asking.js';
import { onCleanUp } from './clean-up.js';
import { type Context, tell } from './context.js';
import { onExport, onExportFailed } from './export/exporting.js';
import { onMapFailed, onMapped } from './files/result.js';
import { onHandoff } from './handoff.js';
import { onImportFailed, onImportResult } from './import/importing.js';
import { onAnswered, onAnswerFailed, onLookedToAnswer } from './memory/answering.js';
import { onLookedInSpec, onMayListFiles } from './memory/closest.js';
import { onNeighbours } from './memory/neighbours.js';
import { onColdRead } from './model/cold-read.js';
import { onFilesFound, onLookedForFiles, stopSearch } from './model/files.js';
import { onLookedUp, onLookUpFailed } from './model/looking.js';
import { onRead, readWithoutModel } from './model/turn.js';
import { onPlan, onPlanFailed } from './planning.js';
import { onOpened, onSpecCommitted, onUpdated } from './pull-request/opening.js';
import { onWatched } from './pull-request/watching.js';
import { onPushed } from './push.js';
import { onApproversChecked } from './sign-off/actions.js';
import { afterPlan, onDrafted, onTicketsFailed, onTicketsWritten } from './tickets/tickets.js';
import { onOpinion, onVerified } from './verify/verifying.js';
import { failsForGood, onHistoryCleaned } from './amend/taken-back.js';

/** Format 1 queued these. The thread only needs waking, as what it waited for is now unread. */
const RETIRED = ['consult', 'draft_documents', 'apply_edit'];

function wake(context: Context): void {
  if (context.data.phase.name === 'opening' || context.data.phase.name === 'reading') advance(context);
}

export function onJobDone(context: Context, result: JobResult): void {
  if (RETIRED.includes(result.name)) return wake(context);
  takeOutput(context, result);
  // Afterwards, so that the request is described from the amended spec.
  if (
    (result.name === 'amend' || result.name === 'plan') &&
    'git' in result.output &&
    result.output.git?.specBranch
  )
    onSpecCommitted(context);
}

function takeOutput(context: Context, result: JobResult): void {
  switch (result.name) {
    case 'scan':
      context.data.repo = result.output;
      return wake(context);
    case 'read':
      return onRead(context, result.input, result.output);
    case 'look_up':
      onLookedUp(context, result.output);
      return wake(context);
    case 'look_for_files':
      onLookedForFiles(context, result.input, result.output);
      return wake(context);
    case 'find_files':
      onFilesFound(context, result.input, result.output);
      return wake(context);
    case 'cold_read':
      return onColdRead(context, result);
    case 'map_code':
      return onMapped(context, result.output);
    case 'read_thread':
    case 'read_brief':
    case 'read_discussion':
      return onImportResult(context, result);
    case 'neighbours':
      return onNeighbours(context, result.output);
    case 'look_in_spec':
      return onLookedInSpec(context, result.output);
    case 'may_list_files':
      return onMayListFiles(context, result.output);
    case 'look_to_answer':
      return onLookedToAnswer(context, result.output);
    case 'answer_question':
      return onAnswered(context, result.input, result.output);
    case 'timer':
      return onTimer(context, result.input);
    case 'check_sight':
      return onSight(context, result.input, result.output);
    case 'check_approvers':
      return onApproversChecked(context, result.input, result.output);
    case 'handoff':
      return onHandoff(context, result.output);
    case 'amend':
      return onAmended(context, result.output);
    case 'clean_history':
      return onHistoryCleaned(context, result.output);
    case 'clean_up':
      return onCleanUp(context, result.output);
    case 'open_pull':
      return onOpened(context, result.input, result.output);
    case 'update_pull':
      return onUpdated(context, result.input, result.output);
    case 'watch_pull':
      return onWatched(context, result.output);
    case 'push':
      return onPushed(context, result.output);
    case 'plan':
      onPlan(context, result.input, result.output);
      return afterPlan(context, result.output.status === 'done');
    case 'draft_tickets':
      return onDrafted(context, result.input, result.output);
    case 'write_tickets':
      return onTicketsWritten(context, result.input, result.output);
    case 'verify':
      return onVerified(context, result.input, result.output);
    case 'verify_opinion':
      return onOpinion(context, result.input, result.output);
    case 'export':
      return onExport(context, result.input, result.output);
    default:
  }
}

/** False leaves it to the shared Retry. */
export function onJobFailed(context: Context, { name, error }: { name: string; error: string }): boolean {
  if (RETIRED.includes(name)) wake(context);
  else if (name === 'read' || name === 'cold_read') {
    tell(context, ...takeResult(context.turn, failedResult(error)).notice);
    if (name === 'read') readWithoutModel(context);
    else onColdRead(context);
  } else if (name === 'look_up') {
    onLookUpFailed(context, error);
    wake(context);
  } else if (name === 'look_for_files' || name === 'find_files') {
    context.turn.audit.note('WARNING', `The model's search for files stopped early. ${error}`);
    stopSearch(context);
    wake(context);
  } else if (name === 'scan') {
    tell(context, note(md`I couldn't read the repository, so my questions won't draw on it. ${error}`));
    wake(context);
  } else if (name === 'plan') {
    onPlanFailed(context, error);
    afterPlan(context, false);
  } else if (name === 'read_thread' || name === 'read_brief' || name === 'read_discussion')
    onImportFailed(context, name, error);
  else if (name === 'map_code') onMapFailed(context, error);
  else if (name === 'look_to_answer') onLookedToAnswer(context, null);
  else if (name === 'answer_question') onAnswerFailed(context, error);
  else if (name === 'amend') onAmendFailed(context, error);
  else if (name === 'draft_tickets' || name === 'write_tickets') onTicketsFailed(context, error);
  else if (name === 'export') onExportFailed(context, error);
  else if (name === 'watch_pull') onWatched(context, { status: 'failed', error });
  // The interview goes on without its neighbours.
  else return name === 'neighbours' || failsForGood(context, { name, error });
  return true;
}
