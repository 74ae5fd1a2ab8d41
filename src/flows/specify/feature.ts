import type { Question, Topic } from '../../../schemas/interview.js';
import type { Part } from '../../../schemas/message.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { join, md, note } from '../../adapters/slack/markup.js';
import { Coverage } from '../../interview/coverage.js';
import { askOf } from '../../interview/model/turn.js';
import { plannedQuestion } from '../../interview/plain/agenda.js';
import { formFor, typedHint } from '../../interview/plain/forms.js';
import { sectionFor } from '../../interview/plain/reader.js';
import { CATEGORIES, categoryOf, TOPICS } from '../../interview/topics.js';
import { hasModel } from '../../runtime/thread/model.js';
import { failuresOf, hasReason, untestedStories } from '../../specification/gate.js';
import type { Operation } from '../../specification/operation.js';
import { statementById, statementsIn } from '../../specification/statements.js';
import { showAmendment } from './amend/show.js';
import { draft } from './changing/apply.js';
import { bySection } from './changing/describe.js';
import type { Context, Kind } from './context.js';
import { awaitsFirstMap, awaitsMap } from './files/mapping.js';
import { passGate } from './gate.js';
import { doubtSections } from './hearing/misfiled.js';
import { awaitsFiles } from './model/files.js';
import { awaitsColdRead } from './model/requests.js';
import { DRAFT_NOW } from './offers.js';
import { linesOn, sectionOnScreen } from './review/pages.js';
import { showReview } from './review/show.js';
import { shortPathOffer } from './fix/offers.js';

const SUM_UP_EVERY = 4;
/** What a builder needs of any spec. The gate asks for the metric and a non-goal itself. */
const ESSENTIAL: Topic[] = ['purpose.problem', 'users.stories'];
/** A model lists its own gaps, so these are left open only where none led. */
const USUAL: Topic[] = [
  'users.who',
  'constraints.integrations',
  'constraints.quality',
  'edge_cases.strategy',
  'edge_cases.boundaries',
  'design.decision',
];

function stageForModel(data: SpecData): string {
  if (!data.ended)
    return data.questions.length === 0 ? 'The interview begins.' : 'The interview is under way.';
  const page = sectionOnScreen(data);
  const shown = page
    ? ` On screen, in order: ${linesOn(data.spec, page)
        .map(({ id }) => id)
        .join(' ')}.`
    : '';
  const stage = data.handedOff
    ? "The spec was handed off, and the team is amending it. Anyone may reword anyone's statement: use no dispute unless they object to a change of this amendment."
    : "The team is reviewing the draft. The owner may reword anyone's statement, with no dispute.";
  return `${stage}${shown} Ask nothing more: next is "wait". If a request is unclear, change nothing and say so in the reply.`;
}

function needsOf({ spec, ended }: SpecData): string[] {
  if (ended) return [];
  const untested = untestedStories(spec).map(({ id }) => id);
  return [
    ...failuresOf(spec).map(({ message }) => message),
    ...(untested.length > 0 ? [`a criterion for ${untested.join(', ')}`] : []),
    ...(statementsIn(spec, 'decision').length > 0 && hasReason(spec)
      ? []
      : ['how it is built, and why, if the team has a view']),
  ];
}

function questionForm(question: Question): ReturnType<Kind['form']> {
  const section = sectionFor(question);
  const form = question.byModel ? undefined : formFor(section, question);
  return form && { form, typed: typedHint(section) };
}

function progress(data: SpecData, question: Question): Part[] {
  const hint = question.rewrite ? '' : questionForm(question)?.typed;
  const how = [
    ...(hint ? [md`In your own words, or as \`${hint}\``] : []),
    ...(question.byModel && question.options.length > 0
      ? [
          question.several
            ? 'Choose, type several (1 3), or use your own words'
            : 'Choose, or use your own words',
        ]
      : []),
  ];
  if (data.ended) return how.map((line) => note(line));
  const { turns, covered } = new Coverage(data);
  // The last dot is the design, which is open for as long as there are questions.
  const dots = `${CATEGORIES.map((each) => (covered.includes(each) ? '●' : '○')).join('')}○`;
  return [
    note(
      join([
        `Question ${turns + 1} · ${categoryOf(question.topic)?.label ?? (question.topic === 'name' ? 'Purpose' : 'Design')} · ${dots}`,
        ...how,
      ]),
    ),
  ];
}

function summingUp({ data }: Context, question?: Question): Part[] {
  const isDue =
    !data.ended && question && !question.byModel && (new Coverage(data).turns + 1) % SUM_UP_EVERY === 0;
  const lines = isDue
    ? bySection(statementsIn(data.spec, 'problem', 'metric', 'user', 'story', 'non_goal', 'decision'))
    : [];
  return lines.length > 0 ? [note(join(['So far:', ...lines]))] : [];
}

/** What was never asked becomes an open question. */
export function leaveOpen(context: Context, topics: Topic[]): void {
  const coverage = new Coverage(context.data);
  const gaps = topics.filter((topic) => coverage.isOpen(topic)).map((topic) => TOPICS[topic]);
  draft(
    context,
    gaps.map(({ open, section }): Operation => ({
      op: 'add',
      section: 'question',
      text: open,
      fields: { awaits: section },
      evidence: [],
    })),
  );
}

/** The interview that leads to a feature's spec. */
export const FEATURE: Kind = {
  finish: DRAFT_NOW,
  places: ['story', 'non_goal', 'quality', 'edge_case', 'problem'],
  edits: ['change this to that', 'remove NG-001', 'move US-001 to non-goals', 'rename to …'],
  isPreparing: ({ turn, data }) => turn.isRunning('scan') || data.importing !== undefined,
  after: [awaitsColdRead, awaitsFiles, awaitsFirstMap, showAmendment, showReview, awaitsMap, passGate],
  modelLeads: true,
  plan({ data }, read) {
    const { next, question } = read?.reading ?? {};
    if (next === 'draft') return undefined;
    if (next !== 'ask' || !question?.text.trim())
      return plannedQuestion(data, data.request.config.max_dialogue_turns);
    const about = statementById(data.spec, question.about ?? undefined);
    return askOf({ ...question, kind: 'plain', about: about ? [about.id] : [] }, read?.people);
  },
  briefing({ data }) {
    const coverage = new Coverage(data);
    const closed = CATEGORIES.filter((category) => coverage.hadEnoughOf(category)).map(({ label }) => label);
    return { stage: stageForModel(data), needs: needsOf(data), closed };
  },
  above: summingUp,
  frame({ data }, question) {
    const { below, menu } = shortPathOffer(data);
    return { topic: question.topic, below: [...progress(data, question), ...below], menu };
  },
  form: (_, question) => questionForm(question),
  onFiled: (context, change, question) => doubtSections(context, change, sectionFor(question)),
  onEnded: (context, reason) =>
    leaveOpen(context, [...ESSENTIAL, ...(hasModel(context.turn) || reason === 'complete' ? [] : USUAL)]),
};
