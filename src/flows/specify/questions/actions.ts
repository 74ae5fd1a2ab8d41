import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Question } from '../../../../schemas/interview.js';
import type { Form } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { typedForm } from '../../../interview/plain/forms.js';
import { ALL_OPTIONS } from '../../../interview/plain/options.js';
import { answersTo, questionById } from '../../../interview/record.js';
import { CATEGORIES } from '../../../interview/topics.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { plainWords } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import { statementsIn } from '../../../specification/statements.js';
import { advance } from '../advance.js';
import { draft, record } from '../changing/apply.js';
import { type Actions, type Context, currentQuestion, tell } from '../context.js';
import { fileAnswer, pass } from './answers.js';
import { endQuestions, leaveQuestion } from './next.js';

const ENOUGH = /^(?:ok,? )?(?:that'?s |that is )?enough(?: (?:for|on|about|of|with) (?:the )?(.+))?$/;

function withOpenQuestion(
  act: (context: Context, question: Question, action: Action) => void,
): Actions[string] {
  return (context, action) => {
    const question = currentQuestion(context.data);
    if (question) act(context, question, action);
    else context.turn.whisper(action.by, 'No question is open just now, so that changed nothing.');
  };
}

function choose(context: Context, question: Question, { by, ts, argument }: Action): void {
  const text = argument === 'all' ? ALL_OPTIONS : (question.options[Number(argument)]?.label ?? '');
  const remark = record(context, { by, ts, text }, { question: question.id, clicked: true });
  if (!question.byModel || !hasModel(context.turn)) return fileAnswer(context, remark, question);
  remark.state = 'unread';
  leaveQuestion(context);
  advance(context);
}

function fillIn(context: Context, question: Question, { by, ts, values }: Action): void {
  const how = question.rewrite
    ? 'the value for each blank, with commas between'
    : md`\`${context.kind.form(context, question)?.typed ?? ''}\``;
  if (!values) return context.turn.whisper(by, md`Press *Fill in* for the form, or type ${how}.`);
  if (typedForm(values) === '') return context.turn.whisper(by, 'The form was empty, so nothing changed.');
  const remark = record(
    context,
    { by, ts, text: typedForm(values) },
    { question: question.id, clicked: true },
  );
  fileAnswer(context, remark, question);
}

export function answerForm({ data, kind }: Omit<Context, 'turn'>): Form | undefined {
  const question = currentQuestion(data);
  return question && kind.form({ data }, question)?.form;
}

const passing = (kind: 'skip' | 'keep'): Actions[string] =>
  withOpenQuestion((context, question, { by }) => {
    pass(context, question, by, kind);
    advance(context);
  });

/** The model's questions that are on screen or next in line. A stock one is left open by its topic. */
function leavePendingOpen(context: Context): void {
  const { data } = context;
  const shown = currentQuestion(data) ?? questionById(data, data.carried);
  const pending = [...(shown && answersTo(data, shown).length === 0 ? [shown] : []), ...data.queue];
  const texts = new Set(pending.filter(({ byModel }) => byModel).map(({ text }) => text));
  for (const { text } of statementsIn(data.spec, 'question')) texts.delete(text);
  for (const text of texts) draft(context, [{ op: 'add', section: 'question', text, evidence: [] }]);
  delete data.carried;
}

export function draftNow(context: Context, by: Person): void {
  context.turn.audit.confirmed(by, `${context.kind.finish.label}, with questions left`);
  leavePendingOpen(context);
  endQuestions(context, 'asked');
  leaveQuestion(context);
}

export const QUESTION_ACTIONS: Actions = {
  answer: withOpenQuestion(choose),
  fill_in: withOpenQuestion(fillIn),
  skip: passing('skip'),
  keep: passing('keep'),
  continue(context, { by }) {
    context.turn.audit.confirmed(by, 'Continue past the turn warning');
    advance(context);
  },
  finish(context, { by }) {
    draftNow(context, by);
    advance(context);
  },
};

/** "That's enough for users", or for the category on screen. */
export function onEnough(context: Context, { text: typed, by }: ReplyEvent): boolean {
  const { turn, data } = context;
  const match = ENOUGH.exec(plainWords(typed));
  if (!match || data.ended || by.access !== 'member') return false;
  const current = currentQuestion(data);
  const name = match[1] === 'now' ? undefined : match[1];
  const category = CATEGORIES.find(({ id, label, words, topics }) =>
    name ? [id, label.toLowerCase(), ...words].includes(name) : current && topics.includes(current.topic),
  );
  if (!category) {
    const labels = CATEGORIES.map(({ label }) => label.toLowerCase()).join(', ');
    turn.whisper(by, md`I can close one of these: ${labels}. To stop all questions, type *Draft now*.`);
    return true;
  }
  data.changes.push({ kind: 'enough', by: by.name, category: category.id, edits: [] });
  tell(context, note(md`No more questions on *${category.label}*.`));
  if (current && category.topics.includes(current.topic)) {
    turn.outcome = `${by.name} moved on`;
    leaveQuestion(context);
    advance(context);
  }
  return true;
}
