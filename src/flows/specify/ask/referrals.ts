import type { Asking, Referral } from '../../../../schemas/asking.js';
import type { Change, Question } from '../../../../schemas/interview.js';
import type { Part } from '../../../../schemas/message.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import type { Summary } from '../../../../schemas/summary.js';
import { join, md, note } from '../../../adapters/slack/markup.js';
import { questionById, remarkById } from '../../../interview/record.js';
import { topicLabel } from '../../../interview/topics.js';
import { statementById } from '../../../specification/statements.js';

export function askingOf(data: SpecData): Asking {
  return (data.asking ??= { parked: [], arriving: [], relayed: [], unplaced: [] });
}

/** The questions that were put to one colleague with *Ask someone*, oldest first. */
export const referralsOf = ({ asking }: SpecData): Referral[] => asking?.parked ?? [];

export const wasReferred = (data: SpecData, question: string | undefined): boolean =>
  referralsOf(data).some((referral) => referral.question === question);

export function questionOf(data: SpecData, { question }: { question: string }): Question {
  const found = questionById(data, question);
  if (!found) throw new Error(`No question is named ${question}.`);
  return found;
}

export const questionLabel = ({ topic }: Question): string => topicLabel(topic);

/** `other` is the question itself, or the same one put again by the review or the gate. */
export function isSameQuestion(question: Question, other: Question | undefined): boolean {
  if (other === question) return true;
  if (!other || question.byModel || other.topic !== question.topic) return false;
  const isRepeat = other.kind === 'again' || (other.kind === question.kind && question.about.length > 0);
  return isRepeat && question.about.every((id) => other.about.includes(id));
}

/** The change that made the referral, and all since. Nothing once that is undone. */
function historyOf({ changes }: SpecData, referral: Referral): Change[] {
  const at = changes.findIndex(({ kind, question }) => kind === 'skip' && question === referral.question);
  return at < 0 ? [] : changes.slice(at);
}

/** The open question that the referral left in the spec, as first written. */
export function openQuestionOf(data: SpecData, referral: Referral): Statement | undefined {
  return historyOf(data, referral)[0]?.edits.find(({ after }) => after?.section === 'question')?.after;
}

const removes = ({ edits }: Change, open: Statement | undefined): boolean =>
  open !== undefined && edits.some(({ before, after }) => before?.id === open.id && !after);
const states = ({ edits }: Change): boolean => edits.some(({ after }) => after);

/** Who has answered it since, or said something else that closed its open question. */
export function answerersOf(data: SpecData, referral: Referral): string[] {
  const [question, open] = [questionOf(data, referral), openQuestionOf(data, referral)];
  const names: string[] = [];
  for (const change of historyOf(data, referral).slice(1)) {
    if (isSameQuestion(question, questionById(data, change.reopens))) names.pop();
    const isAnswer =
      (change.kind === 'answer' && isSameQuestion(question, questionById(data, change.question))) ||
      (removes(change, open) && states(change));
    // A deleted message has no words.
    if (isAnswer && remarkById(data, change.remark)?.text !== '') names.push(change.by);
  }
  return [...new Set(names)];
}

/** It was undone, or someone took the open question, or what it is about, out of the spec. */
export function isWithdrawn(data: SpecData, referral: Referral): boolean {
  const [history, open] = [historyOf(data, referral), openQuestionOf(data, referral)];
  if (referral.ended === 'withdrawn' || history.length === 0) return true;
  if (answerersOf(data, referral).length > 0) return false;
  const isOrphan = open?.parent !== undefined && !statementById(data.spec, open.parent);
  return isOrphan || history.some((change) => change.kind === 'edit' && removes(change, open));
}

/** The referrals with no answer yet, including those that were handed back. */
export function unanswered(data: SpecData): Referral[] {
  return referralsOf(data).filter(
    (referral) =>
      referral.ended !== 'passed_on' &&
      !isWithdrawn(data, referral) &&
      answerersOf(data, referral).length === 0,
  );
}

export const awaited = (data: SpecData): Referral[] => unanswered(data).filter(({ ended }) => !ended);

export function asksOf(data: SpecData): NonNullable<Summary['asks']> {
  return awaited(data).map((referral) => ({
    number: referral.number,
    user: referral.to.id,
    by: referral.by.name,
    about: questionLabel(questionOf(data, referral)),
    sinceMs: referral.atMs,
    key: referral.directs.at(-1)?.key,
  }));
}

/** Tells the owner what the handoff goes without. */
export function stillAsked(data: SpecData): Part[] {
  const open = awaited(data).map(
    (referral) => md`${referral.to.name} on *${questionLabel(questionOf(data, referral))}*`,
  );
  if (open.length === 0) return [];
  const next =
    data.phase.name === 'done'
      ? 'When an answer comes, I will offer an amendment.'
      : 'You can hand off without that: the PRD lists it as open.';
  return [note(md`Still waiting for ${join(open, ', ')}. ${next}`)];
}
