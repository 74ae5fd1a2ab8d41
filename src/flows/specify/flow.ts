import { type SpecData, specDataSchema } from '../../../schemas/spec-thread.js';
import { note } from '../../adapters/slack/markup.js';
import type { Flow } from '../../runtime/conversation/flow.js';
import { defineFlow, type State } from '../../runtime/thread/define-flow.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { formOf, onAction, standingOffers } from './actions.js';
import { advance } from './advance.js';
import { asQuoted } from './ask/answering.js';
import { begin } from './begin.js';
import { onAgent } from './builders/actions.js';
import { followAnswer } from './builders/answering.js';
import { copiesOf, eraseWords, sayingsIn } from './changing/erasing.js';
import { revise } from './changing/revising.js';
import { type Context, tell } from './context.js';
import { fromFormat1 } from './format-1/upgrade.js';
import { showParked } from './gate-actions.js';
import { onPostChanged } from './import/importing.js';
import { leaveRepo, mayLeaveRepo } from './leave-repo.js';
import { onReply } from './replies.js';
import { onJobDone, onJobFailed } from './results.js';
import { SPEC_SIZE } from './size.js';
import { settled } from './settle.js';
import { isSignOffTalk } from './sign-off/actions.js';
import { summarize } from './summary.js';
import { FEATURE } from './feature.js';
import { contextOf } from './fix/kind.js';
import { noteTakenBack } from './amend/taken-back.js';
import { unreadIn } from '../../interview/record.js';

const handling =
  <Event, Result>(handle: (context: Context, event: Event) => Result) =>
  (turn: Turn, data: SpecData, event: Event): Result => {
    const context = contextOf(turn, data);
    return settled(context, () => handle(context, event));
  };

function resume(context: Context): void {
  if (context.data.phase.name === 'parked') return showParked(context);
  tell(context, note('Resumed where we left off.'));
  advance(context);
}

/** From an idea to a spec on a branch. `advance.ts` has the order of its steps, and `phases.ts` the transitions. */
export const specFlow: Flow<State<SpecData>> = defineFlow<SpecData>({
  name: 'spec',
  schema: specDataSchema,
  upgrade: fromFormat1,
  size: SPEC_SIZE,
  begin,
  reply: handling(onReply),
  isTalk: (_data, action, message) => isSignOffTalk(action, message),
  act: handling(onAction),
  agent: handling(onAgent),
  jobDone: handling(onJobDone),
  jobFailed: handling(onJobFailed),
  messageChanged: handling((context, change) => {
    if (!onPostChanged(context, change)) revise(context, asQuoted(context, followAnswer(context, change)));
  }),
  sayings: sayingsIn,
  eraseWords: handling(eraseWords),
  isReading: (data) => unreadIn(data).length > 0,
  takenBack: handling(noteTakenBack),
  copies: copiesOf,
  leaveRepo: (turn, data) =>
    mayLeaveRepo(data) ? () => handling(leaveRepo)(turn, data, undefined) : undefined,
  resume: (turn, data) => handling(resume)(turn, data, undefined),
  standing: standingOffers,
  uncancellable(turn, { amendment }) {
    if (turn.isRunning('handoff') || turn.isRunning('amend'))
      return "I'm writing the branch right now, so it's too late to cancel.";
    return (
      amendment &&
      "The spec is handed off, so it can't be cancelled. Type `drop amendment` to leave it as it was."
    );
  },
  form: (data, action) => formOf(data, action, FEATURE),
  summarize,
});
