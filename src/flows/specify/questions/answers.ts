import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { followUp } from '../../../interview/plain/agenda.js';
import { canAnswer } from '../../../interview/plain/fit.js';
import { withQuestion } from '../../../interview/plain/leaning.js';
import { readAnswer, readInto, sectionFor } from '../../../interview/plain/reader.js';
import type { Sorted } from '../../../interview/plain/sorting.js';
import { citable } from '../../../interview/record.js';
import { topicLabel, TOPICS } from '../../../interview/topics.js';
import { hasModel } from '../../../runtime/thread/model.js';
import type { Operation } from '../../../specification/operation.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { advance } from '../advance.js';
import { apply } from '../changing/apply.js';
import { isOnlyPasted } from '../changing/pasted.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { askWhereInstead } from '../hearing/filing-offers.js';
import { isAspect } from '../../../specification/sections.js';

/** Goes on if that was the question on screen. A late answer leaves the thread where it is. */
export function moveOnFrom(context: Context, question: Question, by: Person): void {
  const { turn, data } = context;
  if (question !== currentQuestion(data) && data.phase.name !== 'parked') return;
  turn.outcome ??= `${by.name} answered`;
  advance(context);
}

/** The open questions that stand for this one, which its answer closes even if that is "none". */
export function leftOpenFor({ data }: Context, question: Question): Operation[] {
  const awaited = question.byModel || question.topic === 'criteria' ? undefined : sectionFor(question);
  return statementsIn(data.spec, 'question')
    .filter(({ text, fields }) => text === question.text || (awaited && fields?.awaits === awaited))
    .map(({ id }) => ({ op: 'remove', id, evidence: [] }));
}

/** Files a message word for word as the answer to a question. Of its lines that are talk, those that leave something open are kept as that. */
export function fileAnswer(
  context: Context,
  remark: Remark,
  question: Question,
  strays: Sorted['strays'] = [],
): void {
  const { turn, data } = context;
  const message = citable(data, remark);
  if (!canAnswer(question, message.text)) return askWhereInstead(context, remark, question);
  // The question stays open for the sentence that says what the paste shows.
  if (question === currentQuestion(data) && isOnlyPasted(message.text, question)) {
    const pasted = readInto(data.spec, message, sectionFor(question), question.about);
    return void apply(context, remark, pasted, { kind: 'edit' });
  }
  const read = readAnswer(data.spec, message, question);
  const left = strays
    .filter(({ kind }) => !['question', 'undecided', 'hold'].includes(kind))
    .map(({ text }) => text);
  const operations = read.flatMap((each): Operation[] => {
    if (each.op !== 'add' || !strays.some(({ text }) => text === each.text)) return [each];
    return left.includes(each.text) ? [] : [{ ...each, section: 'question', parent: undefined }];
  });
  const isQuiet =
    (question.topic === 'design.interface' || isAspect(question.topic)) && operations.length === 0;
  const change = { kind: 'answer', question: question.id, isQuiet } as const;
  if (
    !apply(
      context,
      remark,
      [...leftOpenFor(context, question), ...withQuestion(operations, question)],
      change,
    )
  )
    return;
  if (left.length > 0)
    turn.whisper(
      remark.by,
      md`I left out “${excerpt(left.join(' '), 120)}”, which read as talk. To add it, send it again after “also”.`,
    );
  const filed = data.changes.at(-1);
  if (filed) context.kind.onFiled?.(context, filed, question);
  const isCurrent = question === currentQuestion(data) || data.phase.name === 'reading';
  const more = isCurrent && !hasModel(turn) && followUp(data);
  if (more) data.queue.unshift(more);
  moveOnFrom(context, question, remark.by);
}

/** The open question that a skip leaves, if it leaves one. The gate comes back to a missing target by itself. */
export function openQuestionFor({ data }: Context, question: Question, askedOf?: string): Operation[] {
  const { kind, topic, about, byModel, text } = question;
  const section = sectionFor(question);
  const subject =
    about.length === 1 && kind !== 'again' && kind !== 'vague'
      ? statementById(data.spec, about[0])
      : undefined;
  const isStock = !byModel && (kind === 'plain' || kind === 'again' || kind === 'vague');
  const isSaid = topic !== 'criteria' && kind === 'again' && statementsIn(data.spec, section).length > 0;
  const leavesOne =
    byModel ?? (topic !== 'name' && !isSaid && (isStock || kind === 'reason' || kind === 'screens'));
  if (!leavesOne && !askedOf) return [];
  const fields = { ...(!byModel && { awaits: section }), ...(askedOf && { askedOf }) };
  const words =
    isStock && !subject ? TOPICS[topic].open : text.replace(/ One (?:check a line|reason is enough)\.$/, '');
  return [
    {
      op: 'add',
      section: 'question',
      text: words,
      fields,
      parent: byModel ? undefined : subject?.id,
      evidence: [],
    },
  ];
}

/** Closes a question with no answer. To skip a rewording leaves the wording. */
export function pass(context: Context, question: Question, by: Person, given: 'skip' | 'keep'): void {
  const kind = question.kind === 'challenge' ? 'keep' : given;
  const operations = kind === 'skip' ? openQuestionFor(context, question) : [];
  apply(context, { by }, operations, { kind, question: question.id, isQuiet: true });
  const label = question.byModel ? 'that' : md`*${topicLabel(question.topic)}*`;
  if (kind === 'keep') tell(context, note(md`Kept ${label} as it is.`));
  else
    tell(
      context,
      note(operations.length > 0 ? md`Left ${label} as an open question.` : md`Skipped ${label}.`),
    );
}
