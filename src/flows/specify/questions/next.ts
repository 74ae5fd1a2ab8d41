import type { Ask, Interview } from '../../../../schemas/interview.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { text } from '../../../adapters/slack/markup.js';
import { Coverage } from '../../../interview/coverage.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { statementById } from '../../../specification/statements.js';
import { counted } from '../../../text/phrases.js';
import { type Context, pendingQuestion, tell } from '../context.js';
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

/** False when there is no more to ask. */
export function askNext(context: Context): boolean {
  const { turn, data, kind } = context;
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
