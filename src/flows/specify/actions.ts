import type { Form, Offer } from '../../../schemas/message.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import type { Action } from '../../runtime/thread/script.js';
import { advance } from './advance.js';
import { AMEND_ACTIONS } from './amend/actions.js';
import { ASK_ACTIONS, askForm, isLateAnswer } from './ask/actions.js';
import { BUILDER_ACTIONS, builderForm } from './builders/actions.js';
import { builderOffers } from './builders/offers.js';
import { CRITERIA_ACTIONS } from './changing/editing.js';
import { MOVE_ACTIONS } from './changing/move.js';
import { undo } from './changing/undo.js';
import { UNUSED_ACTIONS } from './changing/use-listed.js';
import { CLEAN_UP_ACTIONS } from './clean-up.js';
import type { Actions, Context, Kind } from './context.js';
import { DECIDING_ACTIONS } from './disagreements/deciding.js';
import { DISAGREE_ACTIONS, disagreeForm } from './disagreements/raising.js';
import { EXPORT_ACTIONS, exportOffers } from './export/exporting.js';
import { FILE_ACTIONS, filesForm } from './files/actions.js';
import { FORMAT_1_ACTIONS } from './format-1/actions.js';
import { GATE_ACTIONS } from './gate-actions.js';
import { namedTo } from './hearing/last-answer.js';
import { MISFILED_ACTIONS } from './hearing/refiling.js';
import { insteadForm, UNFILED_ACTIONS } from './hearing/unfiled.js';
import { SORT_ACTIONS, sortForm } from './import/sorting.js';
import { STEP_ACTIONS } from './memory/steps.js';
import {
  AMEND,
  CONFIRM,
  CONFIRM_ALL,
  DISAGREE,
  DRAFT_NOW,
  DROP,
  MOVE,
  MOVE_MINE,
  PROCEED,
  RENAME,
  SKIP,
  UNDO,
  UNUSED,
} from './offers.js';
import { isWritten } from './phases.js';
import { plannedOffers, PLAN_ACTIONS } from './planning.js';
import { PULL_ACTIONS } from './pull-request/opening.js';
import { pullOffers } from './pull-request/status.js';
import { PUSH_ACTIONS, RETRY_PUSH } from './push.js';
import { answerForm, QUESTION_ACTIONS } from './questions/actions.js';
import { REVIEW_ACTIONS } from './review/actions.js';
import { editForm } from './review/edit-form.js';
import { changesForm, SIGN_OFF_ACTIONS } from './sign-off/actions.js';
import { approversForm } from './sign-off/approvers.js';
import { APPROVE } from './sign-off/offers.js';
import { STATUS_ACTIONS, statusOffers } from './status/message.js';
import { FIX_ACTIONS } from './fix/actions.js';
import { FULL_INTERVIEW, SHORT_PATH } from './fix/offers.js';
import { TICKET_ACTIONS, ticketOffers } from './tickets/tickets.js';
import { VERIFY_ACTIONS } from './verify/verifying.js';
import { HISTORY_ACTIONS, isHeldBack } from './amend/taken-back.js';

/** A goal's interview has these too. */
export const INTERVIEW_ACTIONS: Actions = {
  ...QUESTION_ACTIONS,
  ...UNFILED_ACTIONS,
  ...MOVE_ACTIONS,
  ...DISAGREE_ACTIONS,
  ...DECIDING_ACTIONS,
  undo(context, { by, isTyped }) {
    if (undo(context, by, Infinity, isTyped ? namedTo(context.data, by) : undefined)) advance(context);
  },
};

const UNTIL_WRITTEN: Actions = {
  ...INTERVIEW_ACTIONS,
  ...MISFILED_ACTIONS,
  ...SORT_ACTIONS,
  ...CRITERIA_ACTIONS,
  ...REVIEW_ACTIONS,
  ...GATE_ACTIONS,
  ...FIX_ACTIONS,
  ...FILE_ACTIONS,
  ...FORMAT_1_ACTIONS,
};

const AT_ANY_TIME: Actions = {
  ...ASK_ACTIONS,
  ...BUILDER_ACTIONS,
  ...UNUSED_ACTIONS,
  ...SIGN_OFF_ACTIONS,
  ...AMEND_ACTIONS,
  ...HISTORY_ACTIONS,
  ...CLEAN_UP_ACTIONS,
  ...STATUS_ACTIONS,
  ...STEP_ACTIONS,
  ...PUSH_ACTIONS,
  ...PULL_ACTIONS,
  ...PLAN_ACTIONS,
  ...EXPORT_ACTIONS,
  ...TICKET_ACTIONS,
  ...VERIFY_ACTIONS,
};

export function onAction(context: Context, action: Action): void {
  const { turn, data } = context;
  if (isHeldBack(context, action.name, action.by)) return;
  const isTooLate = isWritten(data) && !isLateAnswer(data, action);
  const act = AT_ANY_TIME[action.name] ?? (isTooLate ? undefined : UNTIL_WRITTEN[action.name]);
  if (act) act(context, action);
  else
    turn.whisper(
      action.by,
      `${isWritten(data) ? 'The spec is already written' : 'The thread has moved on'}, so that changed nothing.`,
    );
}

/** Offers that can be typed although no message shows them. Skip, Confirm and Proceed are among them so as never to be filed. */
export function standingOffers(data: SpecData): Offer[] {
  const { phase, ended, handedOff, amendment, signOff } = data;
  const drafting = [
    UNDO,
    MOVE,
    MOVE_MINE,
    RENAME,
    DISAGREE,
    SKIP,
    { ...CONFIRM, words: [] },
    CONFIRM_ALL,
    PROCEED,
    SHORT_PATH,
    FULL_INTERVIEW,
    ...(ended ? [] : [DRAFT_NOW]),
  ];
  return [
    ...(amendment && !isWritten(data) ? [DROP] : []),
    ...(isWritten(data) ? [] : drafting),
    ...(handedOff ? [AMEND, RETRY_PUSH] : []),
    ...(signOff?.approvers.length && phase.name !== 'done' ? [APPROVE] : []),
    ...statusOffers(data),
    UNUSED,
    ...builderOffers(data),
    ...exportOffers(data),
    ...plannedOffers(data),
    ...ticketOffers(data),
    ...pullOffers(data),
  ];
}

export function formOf(data: SpecData, action: Action, kind: Kind): Form | undefined {
  const { phase } = data;
  if (action.name in BUILDER_ACTIONS) return builderForm(data, action);
  if (action.name === 'approvers') return approversForm(data);
  if (isWritten(data)) return askForm(data, action);
  switch (action.name) {
    case 'fill_in':
      return answerForm({ data, kind });
    case 'edit':
      return phase.name === 'review' ? editForm(data, phase.section) : undefined;
    case 'amend_section':
      return editForm(data, action.argument);
    case 'instead':
      return insteadForm(data, action);
    case 'edit_files':
      return filesForm(data);
    case 'sort':
      return sortForm(data);
    case 'disagree':
      return disagreeForm(data, action);
    case 'request_changes':
      return changesForm(action.text);
    default:
      return askForm(data, action);
  }
}
