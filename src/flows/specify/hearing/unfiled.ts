import { type Question, type Remark, topicSchema } from '../../../../schemas/interview.js';
import type { Form } from '../../../../schemas/message.js';
import { sectionSchema } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { INPUT_CHARS } from '../../../adapters/slack/form.js';
import { md } from '../../../adapters/slack/markup.js';
import { typedStatement } from '../../../interview/plain/forms.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { readInto, verbatim } from '../../../interview/plain/reader.js';
import { citable, questionById } from '../../../interview/record.js';
import { TOPICS } from '../../../interview/topics.js';
import { hasModel } from '../../../runtime/thread/model.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Operation } from '../../../specification/operation.js';
import { statementById } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { apply, record } from '../changing/apply.js';
import { addTo, edit } from '../changing/editing.js';
import { answering, rewording } from '../changing/instructions.js';
import { pairUp } from '../changing/pairing.js';
import { type Actions, type Context, currentQuestion } from '../context.js';
import { fileAnswer, moveOnFrom } from '../questions/answers.js';
import { homeOf, sectionOnScreen } from '../review/pages.js';
import { offerErasure } from './erasure.js';
import { answerBefore } from './last-answer.js';
import { askBeforeOverwriting } from './overwriting.js';

/** The message that a button names by its `ts`, if nothing has been done with it yet. */
export function unfiledNamed({ remarks }: SpecData, argument: string): Remark | undefined {
  const ts = argument.split(':').at(-1);
  return remarks.findLast(
    (remark) => remark.ts === ts && (remark.state === 'unused' || remark.state === 'chatter'),
  );
}

export function withUnfiled(
  act: (context: Context, remark: Remark, action: Action) => void,
): Actions[string] {
  return (context, action) => {
    const remark = unfiledNamed(context.data, action.argument);
    if (remark) act(context, remark, action);
    else context.turn.whisper(action.by, 'That message is already filed, or gone, so nothing changed.');
  };
}

/** The question that a button names before the `ts`. One from an earlier release names none. */
function questionMeant(data: SpecData, remark: Remark, { argument }: Action): Question | undefined {
  const named = questionById(data, argument.split(':').at(-2));
  const question = named ?? questionById(data, remark.question) ?? currentQuestion(data);
  if (question) remark.question = question.id;
  return question;
}

function useHere(context: Context, remark: Remark, action: Action): void {
  const question = questionMeant(context.data, remark, action);
  if (!question) addTo(context, remark, homeOf(sectionOnScreen(context.data) ?? ''));
  else if (!askBeforeOverwriting(context, remark, question)) fileAnswer(context, remark, question);
}

/** An answer that is "we haven't decided" closes its question. A question back doesn't. */
function keepOpen(context: Context, remark: Remark): void {
  const { data } = context;
  const message = citable(data, remark);
  const question =
    sortMessage(message.text).kind === 'undecided' ? questionById(data, remark.question) : undefined;
  const operation: Operation = { op: 'add', section: 'question', ...verbatim(message, message.text) };
  const isKept = apply(context, remark, [operation], {
    kind: question ? 'skip' : 'edit',
    question: question?.id,
  });
  if (isKept && question) moveOnFrom(context, question, remark.by);
}

function answerOpen(context: Context, remark: Remark, { by, argument }: Action): void {
  const { turn, data } = context;
  const question = statementById(data.spec, argument.split(':')[0]);
  if (question?.section !== 'question')
    return turn.whisper(by, 'That question is no longer open, so nothing changed.');
  delete remark.question;
  const message = citable(data, remark);
  edit(context, remark, answering(data, message, question, message.text));
}

/** A correction's own words seldom read well alone, so its author mends the answer itself. */
export function insteadForm(data: SpecData, { argument }: Action): Form | undefined {
  const remark = unfiledNamed(data, argument);
  const initial = remark && answerBefore(data, remark).map(typedStatement).join('\n');
  if (!remark || !initial || initial.length > INPUT_CHARS) return undefined;
  return {
    title: 'Replace my last answer',
    submit: 'Replace',
    intro: md`You wrote: “${excerpt(remark.text, 500)}”`.markup,
    fields: [{ id: 'words', label: 'Change your answer to match', kind: 'lines', initial }],
  };
}

function instead(context: Context, remark: Remark, { by, values }: Action): void {
  const { turn, data } = context;
  const statements = answerBefore(data, remark);
  const [first] = statements;
  if (!first)
    return turn.whisper(
      by,
      md`That answer is gone, so nothing changed.${values ? `\nYou entered:\n${values.words}` : ''}`,
    );
  const said = values
    ? record(context, { by, ts: remark.ts, text: values.words ?? '' }, { clicked: true })
    : remark;
  const message = citable(data, said);
  const olds = statements.map((statement) => ({ statement, text: typedStatement(statement) }));
  const { changed, gone, added } = pairUp(olds, piecesOf(message.text, first.section === 'screen'));
  const read = (text: string) =>
    readInto(data.spec, message, first.section, first.parent ? [first.parent] : [], text);
  const operations = [
    ...changed.flatMap(([{ statement }, { text }]): Operation[] =>
      // The reasons for one approach don't carry over to another.
      statement.section === 'decision'
        ? [{ op: 'replace', id: statement.id, ...verbatim(message, text) }]
        : [rewording(message, statement, text)],
    ),
    ...gone.map(({ statement }): Operation => ({ op: 'remove', id: statement.id, evidence: [] })),
    ...added.flatMap(({ text }) => read(text)),
  ];
  if (operations.length > 0) remark.state = 'dealt_with';
  edit(context, said, operations);
}

/** The buttons on a message that wasn't filed. */
export const UNFILED_ACTIONS: Actions = {
  use: withUnfiled((context, remark, action) => {
    if (!hasModel(context.turn)) return useHere(context, remark, action);
    questionMeant(context.data, remark, action);
    remark.state = 'unread';
  }),
  use_here: withUnfiled(useHere),
  use_over: withUnfiled((context, remark, action) => {
    const question = questionMeant(context.data, remark, action);
    if (question) fileAnswer(context, remark, question);
  }),
  keep_open: withUnfiled(keepOpen),
  answer_open: withUnfiled(answerOpen),
  take_back: withUnfiled(offerErasure),
  instead: withUnfiled(instead),
  amend_file: withUnfiled((context, remark, { argument }) => {
    const [place] = argument.split(':');
    // Buttons of format 1 name a topic.
    const topic = topicSchema.safeParse(place).data;
    addTo(context, remark, topic ? TOPICS[topic].section : sectionSchema.parse(place));
  }),
};
