import type { Remark } from '../../../../schemas/interview.js';
import type { JobOutput } from '../../../../schemas/job.js';
import type { Proposal, Reading, Situation } from '../../../../schemas/reading.js';
import { join, md, note, text } from '../../../adapters/slack/markup.js';
import { lookUpsIn } from '../../../interview/model/code/turn.js';
import { outcomesOf } from '../../../interview/model/outcomes.js';
import { applyProposals } from '../../../interview/model/proposals.js';
import { Pseudonyms } from '../../../interview/model/pseudonyms.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { answersTo, questionById, remarkById, unreadIn } from '../../../interview/record.js';
import { wasShown } from '../../../runtime/thread/match.js';
import { takeResult } from '../../../runtime/thread/model.js';
import type { Operation } from '../../../specification/operation.js';
import { nounOf } from '../../../specification/sections.js';
import { statementById } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { advance } from '../advance.js';
import { wasReferred } from '../ask/referrals.js';
import { apply, commit } from '../changing/apply.js';
import { editLines } from '../changing/describe.js';
import { reviseAsRead } from '../changing/rereading.js';
import { afterRevision } from '../changing/revised.js';
import { undo } from '../changing/undo.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { askAboutRefused, askOffers, askWhatItWas } from '../hearing/guessing.js';
import { readPlainly } from '../hearing/plain.js';
import { isEarly } from '../hearing/words.js';
import { enter, isWritten } from '../phases.js';
import { draftNow } from '../questions/actions.js';
import { fileAnswer, leftOpenFor, pass } from '../questions/answers.js';
import { endQuestions, leaveQuestion } from '../questions/next.js';
import { awaitsCode, endLooking, verified } from './looking.js';
import { offerErasure, takeOutOnRequest } from '../hearing/erasure.js';

const MAX_REPLY_CHARS = 900;
const TALK = {
  question: 'question',
  hold: 'hold',
  assent: 'agree',
  change: 'correct',
  answer: 'answer',
  dropped: 'chatter',
} as const;

type Read = Reading['messages'][number];

/** The model's reading of an edited message. */
function onRevised(context: Context, situation: Situation, remark: Remark, read: Read): void {
  const { data } = context;
  const { spec } = data;
  const result = applyProposals({ ...situation, spec }, remark, read.operations);
  if ('refusal' in result) return readPlainly(context, remark);
  reviseAsRead(data, remark, result);
  if (!afterRevision(context, remark, spec))
    context.turn.whisper(remark.by, `I've read your edit. The ${nounOf(spec)}'s wording stays as it is.`);
}

/** Words the lines that were filed as typed, as a step of the bot's own. Gives the message's other operations. */
function tidyRawLines(context: Context, situation: Situation, remark: Remark, all: Proposal[]): Proposal[] {
  const { data } = context;
  const tidying = all.filter(({ op, id }) => op === 'tidy' && situation.raw?.includes(id));
  if (tidying.length === 0) return all;
  const result = applyProposals({ ...situation, spec: data.spec }, remark, tidying);
  if ('spec' in result && result.edits.length > 0) {
    commit(context, { by: remark.by }, result, { kind: 'edit', isQuiet: true });
    const lines = editLines(result.edits).map((line) => md`• ${line}`);
    tell(context, note(join(['The model is back, and has worded what I filed as typed:', ...lines])));
  }
  return all.filter((each) => !tidying.includes(each));
}

/** Skip, Undo and Draft now in other words. True if the thread moves on. */
function steer(context: Context, remark: Remark, kind: Read['kind']): boolean {
  const { turn, data } = context;
  const question = currentQuestion(data);
  if (remark.by.access !== 'member' || isWritten(data))
    turn.whisper(remark.by, 'No problem. Someone else can take that one.');
  else if (kind === 'undo') return undo(context, remark.by, remark.id);
  else if (kind === 'draft_now' && (question ?? !data.ended)) draftNow(context, remark.by);
  else if (kind === 'skip' && question && question.id === remark.question)
    pass(context, question, remark.by, 'skip');
  else askWhatItWas(context, remark, { kind: 'steer', isSure: true });
  return (
    question !== undefined &&
    remark.by.access === 'member' &&
    (kind === 'draft_now' || question.id === remark.question)
  );
}

/** True if it moved the thread to another question, by steering. */
function takeReading(
  context: Context,
  situation: Situation,
  remark: Remark,
  read: Read,
  hasReply: boolean,
): boolean {
  const { data } = context;
  const question = questionById(data, remark.question);
  const hasChosen = question !== undefined && chosenOptions(question, remark.text).length > 0;
  const kind = hasChosen ? 'answer' : read.kind;
  const result = applyProposals({ ...situation, spec: data.spec }, remark, read.operations);
  if (kind === 'erase') {
    // A request to be forgotten adds no statement.
    if ('refusal' in result || result.edits.length === 0 || result.edits.some(({ before }) => !before))
      offerErasure(context, remark);
    else takeOutOnRequest(context, remark, result);
    return false;
  }
  if ('refusal' in result) {
    if (hasChosen) fileAnswer(context, remark, question);
    else if (isEarly(data, remark)) readPlainly(context, remark);
    else askAboutRefused(context, remark);
    return false;
  }

  const answered = kind === 'answer' ? question : undefined;
  // Its footnote names the question only if it answered that.
  if (!answered)
    result.spec.sources = result.spec.sources.map(({ asked, ...source }) =>
      source.id === remark.id || !asked ? source : { ...source, asked },
    );
  const change = isEarly(data, remark) ? 'idea' : 'answer';
  if (answered ?? result.edits.length > 0) {
    commit(context, remark, result, { kind: change, question: answered?.id });
    const closing = answered
      ? leftOpenFor(context, answered).filter(
          (each) => 'id' in each && statementById(situation.spec, each.id),
        )
      : [];
    if (closing.length > 0) closeWith(context, remark, closing);
  }
  // What reads as an answer and left no trace is listed as unused, whatever the model took it for.
  const isLost =
    result.edits.length === 0 && !hasChosen && sortMessage(remark.text, undefined, true).kind === 'answer';
  remark.state = isLost ? 'unused' : 'dealt_with';
  if (
    (kind === 'skip' || kind === 'hold') &&
    result.edits.length === 0 &&
    askOffers(context, remark).length > 0
  ) {
    askWhatItWas(context, remark, { kind: 'hold', isSure: true });
    return false;
  }
  if (kind === 'skip' || kind === 'undo' || kind === 'draft_now') return steer(context, remark, kind);
  const isMet = hasReply || answered !== undefined || result.edits.length > 0;
  if (kind !== 'chatter' && (!isMet || (kind === 'assent' && !question)) && !isEarly(data, remark))
    askWhatItWas(context, remark, { kind: TALK[kind], isSure: !isLost });
  return false;
}

/** Closes open questions as part of the change just made, so that Undo brings them back with it. */
function closeWith(context: Context, remark: Remark, operations: Operation[]): void {
  const { changes } = context.data;
  if (!apply(context, remark, operations, { kind: 'answer', isQuiet: true })) return;
  const edits = changes.pop()?.edits ?? [];
  changes.at(-1)?.edits.push(...edits);
}

/** Queues the next question, keeps one from before a change of path, or ends the questions. */
function takeNext(context: Context, reading: Reading, people: string[]): void {
  const { data, kind } = context;
  const carried = questionById(data, data.carried);
  delete data.carried;
  if (data.ended || data.queue.length > 0) return;
  if (carried && reading.next === 'wait' && answersTo(data, carried).length === 0)
    return enter(data, { name: 'asking', question: carried.id });
  const asked = kind.plan(context, { reading, people });
  if (asked) data.queue.push(asked);
  else endQuestions(context, 'complete');
}

/** The plain reader takes the turn. */
export function readWithoutModel(context: Context): void {
  endLooking(context);
  delete context.data.carried;
  for (const remark of unreadIn(context.data)) readPlainly(context, remark);
  if (context.data.phase.name === 'reading') advance(context);
}

export function onRead(context: Context, situation: Situation, output: JobOutput<'read'>): void {
  const { turn, data } = context;
  const { value: proposed, notice } = takeResult(turn, output);
  tell(context, ...notice);
  if (!proposed) return readWithoutModel(context);
  const lookUps = lookUpsIn(situation, proposed);
  if (lookUps.length > 0 && awaitsCode(context, lookUps)) return;
  const { reading, quoted } = verified(situation, proposed);
  const remarks = unreadIn(situation).flatMap((then) => {
    const now = remarkById(data, then.id);
    return now?.state === 'unread' && now.text === then.text ? [now] : [];
  });
  // The spec or a message changed while the model read, so it reads again.
  if (situation.spec.version !== data.spec.version || remarks.length < unreadIn(situation).length) {
    if (data.phase.name === 'reading') advance(context);
    return;
  }

  const given = excerpt(new Pseudonyms(situation.people).show(reading.reply), MAX_REPLY_CHARS);
  const reply = context.kind.maySay?.(context, given) === false ? '' : given;
  let isSteered = false;
  const outcomes = outcomesOf(situation, reading);
  const open = currentQuestion(data);
  for (const remark of remarks) {
    const { kind, operations = [] } = outcomes.find((each) => each.remark.id === remark.id) ?? {};
    // A reply that crossed with the open question went under the one before. If the model moves on, it answered the open one.
    const hasSeen = open && wasShown(turn.info, data.screens.at(-1)?.key ?? '', remark.ts ?? '');
    const isLast =
      remark === remarks.at(-1) &&
      remark.was === undefined &&
      !remark.clicked &&
      !wasReferred(data, remark.question);
    if (
      hasSeen &&
      isLast &&
      kind === 'answer' &&
      reading.next !== 'wait' &&
      answersTo(data, open).length === 0
    )
      remark.question = open.id;
    const read = kind && {
      id: remark.id,
      kind,
      operations: tidyRawLines(context, situation, remark, operations),
    };
    if (!read) readPlainly(context, remark);
    else if (remark.was !== undefined) onRevised(context, situation, remark, read);
    else isSteered = takeReading(context, situation, remark, read, reply !== '') || isSteered;
  }
  data.agenda = reading.agenda;
  if (situation.raw) for (const remark of data.remarks) delete remark.missedByModel;
  if (data.questions.length === 0) data.isBug ??= reading.isBug;
  endLooking(context, reading.notes);
  const last = remarks.at(-1);
  if (last) last.reply = reply || undefined;
  if (reply) tell(context, text(reply), ...quoted);

  const current = currentQuestion(data);
  const [answer] = current ? answersTo(data, current) : [];
  if (!answer && !isSteered && data.phase.name !== 'reading') return;
  if (answer) turn.outcome = `${answer.by} ${answer.kind === 'answer' ? 'answered' : 'skipped this'}`;
  const wasUndone = reading.messages.some(({ kind }) => kind === 'undo') && current && !answer;
  if (!wasUndone) {
    leaveQuestion(context);
    if (unreadIn(data).length === 0) takeNext(context, reading, situation.people);
  }
  advance(context);
}
