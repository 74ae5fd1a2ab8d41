import type { SpecData } from '../../../schemas/spec-thread.js';
import { note } from '../../adapters/slack/markup.js';
import { unreadIn } from '../../interview/record.js';
import { isSame } from '../../runtime/conversation/json-data.js';
import { wasRefused } from '../../runtime/thread/match.js';
import { hasModel } from '../../runtime/thread/model.js';
import { buttons } from '../../runtime/thread/offers.js';
import { statementsIn } from '../../specification/statements.js';
import { advance } from './advance.js';
import { offerAmendment } from './amend/offer.js';
import { wasReferred } from './ask/referrals.js';
import { settleAsks } from './ask/settling.js';
import { lastChange } from './changing/apply.js';
import { type Context, currentQuestion, takeLead, tell } from './context.js';
import { showDisagreement } from './disagreements/deciding.js';
import { park } from './gate-actions.js';
import { dropOldDoubts } from './hearing/misfiled.js';
import { seekNeighbours } from './memory/neighbours.js';
import { dropLapsedRepeats } from './memory/pending.js';
import { startReading } from './model/requests.js';
import { readWithoutModel } from './model/turn.js';
import { LATE_SLOT, MOVE, UNDO } from './offers.js';
import { isMoot } from './questions/next.js';
import { showQuestion } from './questions/show.js';
import { pagesOf, unconfirmedPages } from './review/pages.js';
import { reserveApprove } from './sign-off/actions.js';
import { lapseApprovals } from './sign-off/sign-off.js';
import { adoptStatus, showStatus } from './status/message.js';
import { unlistRestored, unusedIn } from './unused.js';
import { settleTickets } from './tickets/tickets.js';
import { settleTakenBack } from './amend/taken-back.js';

/** The phases whose message shows the spec, and so is stale once that changes. */
const SHOWING = ['review', 'amending', 'gate', 'sign_off', 'blocked'];
/** The phases that end in a message of the bot's, so what `tell` gathered can wait for that. */
const WAITING = ['opening', 'reading', 'checking'];

/** All that the review's message shows. A change that leaves it alone needn't post the page again. */
function reviewShown(data: SpecData): string | undefined {
  const { phase, spec } = data;
  if (phase.name !== 'review' || phase.editing) return undefined;
  const pages = pagesOf(spec);
  const isThere = pages.some(({ digest }) => digest === phase.digest);
  const lists = [pages, unconfirmedPages(data, pages), unusedIn(data), statementsIn(spec, 'question')];
  return [isThere, ...lists.map(({ length }) => length)].join();
}

/** Asks again a question that Slack refused to show. */
function repeatUnseen(context: Context): void {
  const { turn, data } = context;
  const question = data.phase.name === 'asking' && !turn.isRunning('read') && currentQuestion(data);
  if (question && wasRefused(turn.info, turn.prompt()?.key ?? '')) showQuestion(context, question);
}

function postLead(context: Context, isFiled: boolean): void {
  const { turn, data } = context;
  if (data.lead.length === 0 || WAITING.includes(data.phase.name)) return;
  const topic = isFiled && wasReferred(data, lastChange(data)?.question) ? 'ask_answered' : 'notice';
  if (data.phase.name !== 'asking' || turn.isRunning('read')) return void turn.post(topic, takeLead(context));
  const parts = [...takeLead(context), note('My last question is still open.')];
  if (isFiled) turn.ask(topic, [...parts, buttons([MOVE, UNDO])], LATE_SLOT);
  else turn.post(topic, parts);
}

/** Handles one event, and then does all that follows from the state alone. */
export function settled<Result>(context: Context, handle: () => Result): Result {
  const { turn, data } = context;
  const link = data.spec.link ?? turn.info.link();
  if (link) data.spec.link = link;
  const before = {
    statements: [...data.spec.statements],
    unused: data.remarks.filter(({ state }) => state === 'unused'),
    remarks: data.remarks.length,
    phase: data.phase,
    change: lastChange(data),
    review: reviewShown(data),
  };
  const earlier = turn.effects.length;
  adoptStatus(context);
  const result = handle();

  settleAsks(context);
  if (unreadIn(data).length > 0 && data.phase.name !== 'opening' && !turn.isRunning('read')) {
    if (hasModel(turn)) startReading(context);
    else readWithoutModel(context);
  }
  const isChanged = !isSame(data.spec.statements, before.statements);
  if (isChanged) unlistRestored(before.unused, before.statements, data.spec.statements);
  const isStale = isChanged && data.phase === before.phase;
  if (isStale && before.review && before.review === reviewShown(data))
    tell(context, note("That doesn't change the review page above. Please carry on there."));
  else if (isStale && (SHOWING.includes(data.phase.name) || isMoot(data))) advance(context);
  // Saves the draft again, since the saved one holds the old words.
  else if (isStale && data.phase.name === 'parked') park(context);
  if (data.phase.name === 'done' && data.handedOff) offerAmendment(context, isChanged);
  settleTakenBack(context);
  settleTickets(context);
  lapseApprovals(context);
  reserveApprove(context);
  dropOldDoubts(context);
  dropLapsedRepeats(turn);
  if (data.lead.length > 0 || data.remarks.length > before.remarks) repeatUnseen(context);
  postLead(context, isChanged && lastChange(data) !== before.change && lastChange(data)?.kind === 'answer');
  showDisagreement(context);
  seekNeighbours(context);
  showStatus(context, turn.effects.slice(earlier));
  return result;
}
