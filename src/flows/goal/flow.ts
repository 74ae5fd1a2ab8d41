import type { ReplyEvent } from '../../../schemas/event.js';
import { type GoalData, goalDataSchema } from '../../../schemas/goal.js';
import { note } from '../../adapters/slack/markup.js';
import { DIMENSION_LABELS } from '../../interview/goal/aspects.js';
import { answeredQuestions, unreadIn } from '../../interview/record.js';
import type { Flow } from '../../runtime/conversation/flow.js';
import { isForBot } from '../../runtime/thread/chatter.js';
import { defineFlow, type State } from '../../runtime/thread/define-flow.js';
import type { Action, JobResult } from '../../runtime/thread/script.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { formOf, INTERVIEW_ACTIONS } from '../specify/actions.js';
import { advance } from '../specify/advance.js';
import { ASK_ACTIONS } from '../specify/ask/actions.js';
import { asQuoted } from '../specify/ask/answering.js';
import { onTypedAsk } from '../specify/ask/asking.js';
import { onReferralReply } from '../specify/ask/placing.js';
import { record } from '../specify/changing/apply.js';
import { onTypedMove } from '../specify/changing/move.js';
import { eraseWords, sayingsIn } from '../specify/changing/erasing.js';
import { revise } from '../specify/changing/revising.js';
import { onUseListed, UNUSED_ACTIONS } from '../specify/changing/use-listed.js';
import { type Actions, type Context, currentQuestion, tell, titleOf } from '../specify/context.js';
import { hear } from '../specify/hearing/hear.js';
import { DISAGREE, MOVE, SKIP, UNDO, UNUSED } from '../specify/offers.js';
import { isWritten } from '../specify/phases.js';
import { leaveQuestion } from '../specify/questions/next.js';
import { onTypedView } from '../specify/replies.js';
import { onJobDone, onJobFailed } from '../specify/results.js';
import { settled } from '../specify/settle.js';
import { summarize } from '../specify/summary.js';
import { FIGURE_ACTIONS, offerFreshFigures } from './figures.js';
import { fromFormat1 } from './format-1.js';
import { goalKind, LOCK } from './kind.js';
import { askRefineOrFresh, begin, onScanned, startQuestions, takeFromFile } from './opening.js';
import { isAnsweredElsewhere } from './questions.js';
import { factsOf, scoreGoal } from './score.js';
import { GOAL_SIZE } from './size.js';
import { askAboutChange, onWritten, writeGoal } from './writing.js';
import { onErasureRequest } from '../specify/hearing/erasure.js';

const ACTIONS: Actions = { ...INTERVIEW_ACTIONS, ...ASK_ACTIONS, ...UNUSED_ACTIONS, ...FIGURE_ACTIONS };
const COMMANDS = [onTypedAsk, onTypedView, onUseListed, onTypedMove, onReferralReply];

const isOpen = (data: GoalData): boolean => data.phase.name !== 'opening' && !isWritten(data);

const handling =
  <Event, Result>(handle: (context: Context, data: GoalData, event: Event) => Result) =>
  (turn: Turn, data: GoalData, event: Event): Result => {
    const context = { turn, data, kind: goalKind(data) };
    const [question, { version }] = [currentQuestion(data), data.spec];
    const handled = settled(context, () => {
      const result = handle(context, data, event);
      if (question === currentQuestion(data) && version !== data.spec.version && isAnsweredElsewhere(data)) {
        leaveQuestion(context);
        advance(context);
      }
      return result;
    });
    if (version !== data.spec.version || isWritten(data)) offerFreshFigures(context, data);
    return handled;
  };

function reply(context: Context, data: GoalData, event: ReplyEvent): void {
  const { turn } = context;
  if (onErasureRequest(context, event)) return;
  if (isOpen(data)) {
    if (event.text.trimStart().startsWith('//') || COMMANDS.some((command) => command(context, event)))
      return;
    return hear(context, event);
  }
  if (!isForBot(event) || data.phase.name === 'done') return;
  if (data.phase.name === 'opening') {
    record(context, event, { state: 'unread' });
    if (data.choosing) turn.whisper(event.by, 'Noted. Choose Refine or Start fresh, and I will use it.');
  } else if (data.choosing) turn.whisper(event.by, "I didn't file that. Choose from my last message first.");
  else
    turn.whisper(
      event.by,
      'That came after the last round, so it is not in goal.md. Run the goal again to refine it.',
    );
}

const CHOICES: Record<string, string> = {
  refine: 'Refine the existing goal.md',
  fresh: 'Replace the existing goal.md',
  merge: 'Merge the changes that were made to goal.md meanwhile',
  overwrite: 'Overwrite the changes that were made to goal.md meanwhile',
};

function act(context: Context, data: GoalData, action: Action): void {
  const { name, by } = action;
  const choice = CHOICES[name];
  if (choice && data.choosing) {
    data.choosing = false;
    context.turn.audit.confirmed(by, choice);
    if (name === 'refine' || name === 'merge') takeFromFile(data);
    return data.phase.name === 'opening' ? startQuestions(context) : writeGoal(context, data);
  }
  const handle = isOpen(data) ? ACTIONS[name] : undefined;
  if (!handle) return context.turn.whisper(by, 'The thread has moved on, so that changed nothing.');
  if (name !== LOCK.id || !data.ended) return handle(context, action);
  context.turn.audit.confirmed(by, 'Lock');
  data.ended = 'asked';
  advance(context);
}

function jobDone(context: Context, data: GoalData, result: JobResult): void {
  if (result.name === 'write_goal') onWritten(context.turn, data, result.input, result.output);
  else if (result.name === 'scan_hardware') {
    data.project = result.output;
    onScanned(context, data);
  } else onJobDone(context, result);
}

function resume(context: Context, data: GoalData): void {
  if (data.choosing) return isWritten(data) ? askAboutChange(context.turn) : askRefineOrFresh(context);
  if (!isOpen(data)) return;
  tell(context, note('Resumed where we left off.'));
  advance(context);
}

/** From an idea for a hardware block to `goal.md`, on the spec's interview. `kind.ts` has what differs. */
export const goalFlow: Flow<State<GoalData>> = defineFlow<GoalData>({
  name: 'goal',
  schema: goalDataSchema,
  upgrade: fromFormat1,
  size: GOAL_SIZE,
  begin,
  reply: handling(reply),
  act: handling(act),
  jobDone: handling(jobDone),
  jobFailed: handling((context, _, failure) => onJobFailed(context, failure)),
  messageChanged: handling((context, data, change) => {
    if (!isWritten(data)) revise(context, asQuoted(context, change));
  }),
  sayings: sayingsIn,
  isReading: (data) => unreadIn(data).length > 0,
  eraseWords: handling((context, _, user) => eraseWords(context, user)),
  copies: (data) => (isWritten(data) ? ['goal.md and its audit file'] : []),
  resume: (turn, data) => handling(resume)(turn, data, undefined),
  standing: (data) => (isOpen(data) ? [UNDO, MOVE, DISAGREE, SKIP, UNUSED, LOCK] : []),
  uncancellable: (turn) =>
    turn.isRunning('write_goal') ? "I'm writing goal.md right now, so it's too late to cancel." : undefined,
  form: (data, action) => formOf(data, action, goalKind(data)),
  summarize(data, owner) {
    const { lowest, shown } = scoreGoal(factsOf(data.spec));
    const summary = summarize(data, owner);
    const stages: Partial<Record<string, string>> = {
      opening: data.choosing ? 'refine or start fresh' : 'reading the project',
      asking: `round ${answeredQuestions(data).length + 1}, on ${DIMENSION_LABELS[lowest]}`,
      saving: data.choosing ? 'goal.md changed meanwhile' : 'writing goal.md',
      done: `goal written, ${shown}% ambiguity`,
    };
    const hasSubject =
      data.request.prompt !== '' || factsOf(data.spec).some(({ topic }) => topic === 'purpose');
    return {
      ...summary,
      title: hasSubject ? `Goal: ${titleOf(data)}` : 'Hardware goal',
      status: data.choosing ? 'waiting' : summary.status,
      stage: stages[data.phase.name] ?? summary.stage,
    };
  },
});
