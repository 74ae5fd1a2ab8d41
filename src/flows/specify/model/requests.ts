import type { Remark } from '../../../../schemas/interview.js';
import type { Situation } from '../../../../schemas/reading.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { Coverage } from '../../../interview/coverage.js';
import { answersTo, unreadIn } from '../../../interview/record.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { forwardedFrom } from '../../../text/forward.js';
import { editorsOf } from '../changing/apply.js';
import { type Context, currentQuestion, pendingQuestion } from '../context.js';
import { enter } from '../phases.js';
import { awaitsCode } from './looking.js';

const EARLIER_REMARKS = 6;
/** A longer backlog, as from an imported thread, takes several calls. */
const MAX_UNREAD = 25;

/** Not once the draft is under review, nor on the word of a guest, who never changes what others said. */
function rawLines({ spec, remarks, ended }: SpecData, unread: Remark[]): string[] | undefined {
  if (spec.kind || ended || unread.length === 0 || unread.some(({ by }) => by.access !== 'member'))
    return undefined;
  const missed = remarks.flatMap(({ id, missedByModel }) => (missedByModel ? id : []));
  const raw = spec.statements.filter(
    ({ section, text, evidence }) =>
      !['name', 'objection', 'dissent'].includes(section) &&
      evidence.some((each) => each.kind === 'quote' && each.text === text && missed.includes(each.source)),
  );
  return raw.length > 0 ? raw.map(({ id }) => id) : undefined;
}

export function situationOf(context: Context): Situation {
  const { turn, data, kind } = context;
  const { spec, agenda, repo, request, remarks } = data;
  const { owner } = turn.thread;
  const { max_dialogue_turns: maxTurns, dialogue_warning_at: warnAt, retries } = request.config;
  const coverage = new Coverage(data);
  const unread = unreadIn(data).slice(0, MAX_UNREAD);
  const earlier = remarks
    .filter(({ state, text }) => state !== 'unread' && text !== '')
    .slice(-EARLIER_REMARKS);
  const questions = data.questions.map((question) => {
    const [answer] = answersTo(data, question);
    const isOpen =
      question === currentQuestion(data) ||
      question.id === data.carried ||
      unread.some((remark) => remark.question === question.id);
    const outcome = answer ? (answer.kind === 'answer' ? 'answered' : 'skipped') : isOpen ? 'open' : 'passed';
    return { ...question, outcome } as const;
  });
  // An answer to the open question uses up its turn.
  const used = coverage.turns + (questions.some(({ outcome }) => outcome === 'open') ? 1 : 0);
  const people = [
    ...remarks.flatMap(({ by, text, mentions = [] }) => [by.name, ...mentions, ...forwardedFrom(text)]),
    ...spec.sources.map(({ by }) => by.name),
  ];
  return {
    spec,
    remarks: [...earlier, ...unread].toSorted((a, b) => a.id - b.id),
    questions,
    agenda,
    raw: rawLines(data, unread),
    ...kind.briefing(context),
    questionsLeft: data.ended ? 0 : Math.max(0, (data.warned ? maxTurns : Math.min(warnAt, maxTurns)) - used),
    people: [...new Set([...people, owner.name])],
    owner: { id: owner.id, name: owner.name },
    editors: editorsOf(data),
    repo,
    code: data.looking?.view ?? undefined,
    retries,
  };
}

/** One call at a time. What arrives meanwhile is read by the next. */
export function startReading(context: Context): void {
  const { turn, data } = context;
  if (turn.isRunning('read') || awaitsCode(context)) return;
  turn.run('read', situationOf(context));
  turn.working(unreadIn(data).length > 0 ? 'reading that' : 'thinking');
}

/** Takes the last message off screen, and waits for the model's turn. */
export function requestReading(context: Context): void {
  enter(context.data, { name: 'reading' });
  context.turn.retire();
  startReading(context);
}

/** Nothing moves on past a message that is yet to be read. A question that is still open stays on screen. */
export function awaitsReading(context: Context): boolean {
  const { data } = context;
  if (unreadIn(data).length === 0) return false;
  const pending = pendingQuestion(data);
  if (pending && data.screens.at(-1)?.question === pending.id) startReading(context);
  else {
    if (pending) data.queue.unshift(pending);
    requestReading(context);
  }
  return true;
}

/** Once, between the questions and the review. */
export function awaitsColdRead({ turn, data }: Context): boolean {
  const { spec, repo, request } = data;
  const isRunning = turn.isRunning('cold_read');
  if (!isRunning && (data.coldRead || data.handedOff || data.confirmed.length > 0 || !hasModel(turn)))
    return false;
  enter(data, { name: 'checking' });
  turn.retire();
  if (!isRunning) turn.run('cold_read', { spec, repo, agenda: data.agenda, retries: request.config.retries });
  turn.working('checking the draft');
  return true;
}
