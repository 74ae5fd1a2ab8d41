import { type BuilderQuestion, MAX_QUESTION_CHARS } from '../../../../schemas/builders.js';
import type { AgentEvent } from '../../../../schemas/event.js';
import type { Form } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md } from '../../../adapters/slack/markup.js';
import type { Action } from '../../../runtime/thread/script.js';
import { statementById } from '../../../specification/statements.js';
import type { Actions, Context } from '../context.js';
import { amendForm, amendWith } from './amending.js';
import { answer, place, reopen } from './answering.js';
import { askTeam, slotOf } from './asking.js';
import { ASK_TEAM } from './offers.js';
import { reportTask } from './progress.js';
import { buildersOf, questionNumbered, questionsOf, statedSpec } from './state.js';

const STATEMENT_ID = /\b[A-Z]{2}-\d{3,}\b/gi;

export function onAgent(context: Context, { from, request }: AgentEvent): void {
  if (request.kind === 'report') reportTask(context, request, from);
  else askTeam(context, request, { name: from });
}

const withBuilderQuestion =
  (act: (context: Context, question: BuilderQuestion, action: Action) => void): Actions[string] =>
  (context, action) => {
    const question = questionNumbered(context.data, action.argument);
    if (question) act(context, question, action);
  };

export function onAskTeam(context: Context, { by, text, values }: Action): void {
  const { turn, data } = context;
  const words = (values?.question ?? text).trim();
  if (words === '') return turn.whisper(by, 'Type `question:` and then your question, in one message.');
  if (words.length > MAX_QUESTION_CHARS)
    return turn.whisper(by, `I didn't ask that, as a question has ${MAX_QUESTION_CHARS} characters at most.`);
  const about = words
    .match(STATEMENT_ID)
    ?.map((id) => id.toUpperCase())
    .find((id) => statementById(statedSpec(data), id));
  const id = `${turn.info.id}-${questionsOf(data).length + 1}`;
  askTeam(context, { id, text: words, about, options: [] }, { name: by.name, user: by.id });
}

export const BUILDER_ACTIONS: Actions = {
  ask_team: onAskTeam,
  agents({ turn, data }, { by, argument }) {
    const isOpen = argument === 'allow';
    buildersOf(data).isOpenToAgents = isOpen;
    turn.audit.confirmed(by, isOpen ? 'Allow agents' : 'Disallow agents');
    turn.say(
      isOpen
        ? md`${by.name} let coding agents read this spec, with who said what, and ask here. That is anyone with a token for its repository, in this channel or not. \`disallow agents\` takes it back.`
        : md`Coding agents can't reach this spec while its channel is private. A public channel's specs are always open to them.`,
    );
  },
  builder_answer: withBuilderQuestion((context, question, { by, ts, values }) => {
    const words = values?.answer?.trim();
    if (words) answer(context, question, { text: words, by, ts, clicked: true });
    else context.turn.whisper(by, `Type \`Q${question.number}:\` and then your answer, in one message.`);
  }),
  builder_choose: withBuilderQuestion((context, question, { by, ts, argument }) => {
    const option = question.options[Number(argument.split(':')[1])];
    if (option) answer(context, question, { text: option, by, ts, clicked: true });
  }),
  builder_place: withBuilderQuestion((context, question, { by }) => {
    const said = buildersOf(context.data).unplaced.find((each) => each.by.id === by.id);
    if (said) place(context, question, said);
    else context.turn.whisper(by, `That message has changed. Type \`Q${question.number}:\` and your answer.`);
  }),
  builder_dismiss: withBuilderQuestion(({ turn }, question, { by }) => {
    question.isWithdrawn = true;
    turn.audit.confirmed(by, `Dismiss Q${question.number}`);
    turn.retire(slotOf(question));
  }),
  builder_reopen: withBuilderQuestion(reopen),
  builder_amend: withBuilderQuestion(amendWith),
  builder_leave: withBuilderQuestion(({ turn }, question) => turn.retire(slotOf(question))),
};

export function builderForm(data: SpecData, { name, argument }: Action): Form | undefined {
  if (name === ASK_TEAM.id) {
    const hint = 'Name a line, such as AC-002, and I ask whoever said it.';
    return {
      title: ASK_TEAM.label,
      submit: 'Ask',
      fields: [{ id: 'question', label: 'Your question', kind: 'lines', hint }],
    };
  }
  const question = questionNumbered(data, argument);
  if (name === 'builder_amend') return question && amendForm(data, question);
  if (name !== 'builder_answer') return undefined;
  return (
    question && {
      title: `Answer Q${question.number}`,
      submit: 'Send',
      intro: md`${question.text}`.markup,
      fields: [{ id: 'answer', label: 'Your answer', kind: 'lines' }],
    }
  );
}
