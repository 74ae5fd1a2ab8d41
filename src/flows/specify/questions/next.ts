import type { Ask, Interview } from '../../../../schemas/interview.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { text } from '../../../adapters/slack/markup.js';
import { Coverage } from '../../../interview/coverage.js';
import { stockQuestion } from '../../../interview/plain/agenda.js';
import { isFollowUpOpen } from '../../../interview/plain/reader.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { counted } from '../../../text/phrases.js';
import { type Context, currentQuestion, pendingQuestion, tell } from '../context.js';
import { requestReading } from '../model/requests.js';
import { enter } from '../phases.js';
import { ask, showQuestion, warnOfLimit } from './show.js';

export function endQuestions(context: Context, reason: NonNullable<Interview['ended']>): void {
  const { data } = context;
  data.queue = [];
  if (data.ended) return;
  data.ended = reason;
  context.kind.onEnded?.(context, reason);
}

/** A question about a statement that is gone is dropped. */
function takeQueued({ queue, spec }: SpecData): Ask | undefined {
  const at = queue.findIndex(
    ({ kind, about }) => kind === 'again' || about.every((id) => statementById(spec, id)),
  );
  return queue.splice(0, at < 0 ? queue.length : at + 1)[at];
}

/** The open question follows up a line that has since been moved, or a metric that has got its target elsewhere. */
export function isMoot(data: SpecData): boolean {
  const question = pendingQuestion(data);
  if (!question || question.byModel) return false;
  const subject = statementById(data.spec, question.about[0]);
  if (question.kind === 'reason') return subject?.section !== 'decision';
  if (question.kind !== 'target' && question.kind !== 'measure') return false;
  return subject !== undefined && (subject.section !== 'metric' || !isFollowUpOpen(data.spec, question));
}

/** If that leaves no approach, it is asked for again. */
function dropMoot(context: Context): void {
  const { data } = context;
  const topic = 'design.decision';
  const isMissing =
    currentQuestion(data)?.kind === 'reason' && statementsIn(data.spec, 'decision').length === 0;
  if (isMissing && !data.queue.some((each) => each.topic === topic))
    data.queue.unshift(stockQuestion(data, topic));
  leaveQuestion(context);
}

/** False when there is no more to ask. */
export function askNext(context: Context): boolean {
  const { turn, data, kind } = context;
  if (isMoot(data)) dropMoot(context);
  const pending = pendingQuestion(data);
  if (pending) {
    showQuestion(context, pending);
    return true;
  }
  const { max_dialogue_turns: maxTurns, dialogue_warning_at: warnAt } = data.request.config;
  const { turns } = new Coverage(data);
  const queued = takeQueued(data);
  if (data.ended) {
    if (queued) ask(context, queued);
    return queued !== undefined;
  }
  if (!queued && turns < maxTurns && kind.modelLeads && hasModel(turn)) {
    requestReading(context);
    return true;
  }

  const next = queued ?? kind.plan(context);
  if (!next) endQuestions(context, 'complete');
  else if (turns >= maxTurns) {
    turn.audit.assumed(`the limit of ${turns} questions was reached`, 'Stop asking, and write what there is');
    tell(context, text(`That's the limit of ${counted(turns, 'question')}, so I'll write up what we have.`));
    endQuestions(context, 'limit');
  } else if (turns >= warnAt && !data.warned) {
    if (queued) data.queue.unshift(queued);
    warnOfLimit(context, turns);
  } else ask(context, next);
  return !data.ended;
}

/** The question on screen is no longer waited for, answered or not. */
export function leaveQuestion({ data }: Context): void {
  if (data.phase.name === 'asking') enter(data, { name: 'reading' });
}
