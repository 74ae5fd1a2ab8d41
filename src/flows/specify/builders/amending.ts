import type { BuilderQuestion } from '../../../../schemas/builders.js';
import type { Field, Form } from '../../../../schemas/message.js';
import type { Evidence, Section, Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { type Inline, md } from '../../../adapters/slack/markup.js';
import { verbatim } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { speakerOf } from '../../../interview/speaker.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Changed } from '../../../specification/draft.js';
import type { Operation } from '../../../specification/operation.js';
import { applyOperations } from '../../../specification/operations.js';
import { statementById, wordsOf } from '../../../specification/statements.js';
import { inventedFigures } from '../../../text/quotation.js';
import { amend } from '../amend/actions.js';
import { commit, record, whyRefused } from '../changing/apply.js';
import { rewording } from '../changing/instructions.js';
import { amendmentCount, type Context } from '../context.js';
import { slotOf } from './asking.js';

const REWORD = 'reword';

/** An answer about a line of one of these goes beside it. */
const LISTS = new Set<Section>(['criterion', 'integration', 'quality', 'failure', 'data', 'interface']);

function placeFor(spec: Spec, about: Statement | undefined): Pick<Statement, 'section' | 'parent'> {
  if (about?.section === 'story') return { section: 'criterion', parent: about.id };
  if (about && LISTS.has(about.section)) return { section: about.section, parent: about.parent };
  if (about?.section === 'question' && about.parent) return placeFor(spec, statementById(spec, about.parent));
  return { section: 'edge_case' };
}

/** The statement that was asked about. An open question isn't reworded, but makes way for its answer. */
function rewordable(spec: Spec, question: BuilderQuestion): Statement | undefined {
  const about = statementById(spec, question.about);
  return about?.section === 'question' ? undefined : about;
}

export function amendForm({ spec }: SpecData, question: BuilderQuestion): Form | undefined {
  const { number, text, answer } = question;
  if (!answer) return undefined;
  const about = rewordable(spec, question);
  const how: Field | undefined = about && {
    id: 'how',
    label: 'Change',
    kind: 'choice',
    initial: REWORD,
    choices: [
      { value: REWORD, label: `Reword ${about.id}` },
      { value: 'add', label: `Keep ${about.id}, and add a new line` },
    ],
  };
  const initial = about ? wordsOf(about) : answer.text;
  return {
    title: 'Add to the spec',
    submit: 'Amend',
    intro: md`*Q${number}* ${text}\n*${answer.by.name}:* ${answer.text}`.markup,
    fields: [
      { id: 'words', label: 'What should the spec say?', kind: 'lines', initial },
      ...(how ? [how] : []),
    ],
  };
}

/** A new line closes the open questions that await its section, but a builder's answer settles only its own. */
function keepingQuestions(was: Spec, { spec, edits }: Changed, own: string | undefined): Changed {
  const closed = edits.filter(
    ({ before, after }) => !after && before?.section === 'question' && before.id !== own,
  );
  const statements = [...spec.statements];
  for (const [at, statement] of was.statements.entries())
    if (closed.some(({ before }) => before?.id === statement.id)) statements.splice(at, 0, statement);
  return { spec: { ...spec, statements }, edits: edits.filter((edit) => !closed.includes(edit)) };
}

/** Opens an amendment in the owner's words from the form, or else with the question and its answer, word for word. */
export function amendWith(context: Context, question: BuilderQuestion, action: Action): void {
  const { turn, data } = context;
  const { answer, from } = question;
  if (!answer) return;
  const words = action.values?.words?.trim();
  const refuse = (why: Inline): void =>
    turn.whisper(action.by, md`${why}${words ? `\nYou entered:\n${words}` : ''}`);
  if (data.phase.name === 'writing')
    return refuse("I'm writing the spec right now. Try that again when I'm done.");
  const about = statementById(data.spec, question.about);
  if (about && words === wordsOf(about))
    return turn.whisper(
      action.by,
      `${about.id} says that already, so I changed nothing. Put the answer into its words.`,
    );

  const remark = record(context, answer, { state: 'dealt_with', clicked: answer.clicked });
  const askedBy = from.user ? from.name : `the coding agent ${from.name}`;
  const source = { ...citable(data, remark).source, asked: question.text, askedBy };
  const wording = words
    ? record(context, { ...action, text: words }, { state: 'dealt_with', clicked: true })
    : undefined;
  const own = wording && citable(data, wording);
  const isChoice = question.options.includes(answer.text);
  // The check wants a source for each figure, and these were in the question that was put to them.
  const hasFigures = !own && inventedFigures(question.text, [answer.text]).length > 0;
  const evidence: Evidence[] = [
    { kind: isChoice ? 'choice' : 'quote', source: source.id, text: answer.text },
    ...(hasFigures ? [{ kind: 'choice', source: source.id, text: question.text } as const] : []),
  ];
  const target = action.values?.how === REWORD ? rewordable(data.spec, question) : undefined;
  const worded = own ? verbatim(own, own.text) : { text: `${question.text} ${answer.text}`, evidence: [] };
  const change =
    own && target
      ? rewording(own, target, own.text)
      : ({ op: 'add', ...placeFor(data.spec, about), ...worded } as const);
  const operations: Operation[] = [
    { ...change, evidence: [...evidence, ...change.evidence] },
    ...(about?.section === 'question' ? [{ op: 'remove', id: about.id, evidence } as const] : []),
  ];
  const result = applyOperations(data.spec, operations, {
    speaker: speakerOf((wording ?? remark).by, { owner: turn.thread.owner, editors: 'members' }),
    messages: [
      { source, text: answer.text, offered: [...question.options, question.text] },
      ...(own ? [own] : []),
    ],
    atMs: turn.atMs,
  });
  if ('refusal' in result)
    return refuse(md`I couldn't add that: ${whyRefused(result)}. Type \`amend:\` and what it should say.`);
  question.statement = result.edits.find(({ after }) => after)?.after?.id;
  question.proposal = { amendment: amendmentCount(data) + 1, source: source.id };
  turn.retire(slotOf(question));
  commit(context, wording ?? remark, keepingQuestions(data.spec, result, about?.id), {
    kind: 'edit',
    isQuiet: true,
  });
  amend(context, { ...action, text: '' });
}
