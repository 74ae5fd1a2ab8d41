import { dimensionSchema } from '../../../schemas/goal-jobs.js';
import type { GoalData } from '../../../schemas/goal.js';
import type { Ask, Option } from '../../../schemas/interview.js';
import type { Reading } from '../../../schemas/reading.js';
import type { Aspect } from '../../../schemas/spec.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { ASPECTS, aspectsIn } from '../../interview/goal/aspects.js';
import { namesField } from '../../interview/goal/figures.js';
import { isBareFigure, wantsFigure } from '../../interview/goal/units.js';
import { askOf } from '../../interview/model/turn.js';
import { stockQuestion } from '../../interview/plain/agenda.js';
import { answeredQuestions, answersTo } from '../../interview/record.js';
import { namedBy } from '../../runtime/thread/offers.js';
import { disagreementsIn } from '../../specification/disagreements.js';
import { isAspect } from '../../specification/sections.js';
import { statementsIn } from '../../specification/statements.js';
import { excerpt, listed } from '../../text/phrases.js';
import { inventedFigures, isQuoted } from '../../text/quotation.js';
import { currentQuestion } from '../specify/context.js';
import { factsOf, FULL_MARKS, scoreGoal, worthOf } from './score.js';

const RICH_IDEA_CHARS = 500;
const ASKS_PER_ASPECT = 2;
const EXTRA_WEIGHT = 10;
const BLOCKS_NAMED = 4;
const MAX_OPTION_CHARS = 40;
const SOMETHING_ELSE: Option = { label: 'Something else', words: ['no', 'nope'], none: true };
/** A typed option wins over a command, so none may be named like one. */
const COMMANDS = ['skip', 'undo', 'move', 'lock', 'cancel', 'audit', 'disagree', 'continue'];

/** Full marks don't need it, so it waits until all that they need has been asked. */
const isExtra = (aspect: Aspect): boolean => ASPECTS[aspect].weight <= EXTRA_WEIGHT;

export const isSettled = ({ spec }: SpecData, aspect: Aspect): boolean =>
  factsOf(spec).some((fact) => fact.topic === aspect && worthOf(fact) === FULL_MARKS);

/** The question on screen has its value some other way, such as from a late answer, and needn't be waited for. */
export function isAnsweredElsewhere(data: SpecData): boolean {
  const question = currentQuestion(data);
  return !!question && isAspect(question.topic) && isSettled(data, question.topic);
}

/** The aspects that were skipped, or that someone said they don't know. */
export function unknownIn(data: GoalData): Aspect[] {
  const skipped = answeredQuestions(data).filter((question) =>
    answersTo(data, question).every(({ kind }) => kind === 'skip'),
  );
  const said = factsOf(data.spec).filter(({ grade }) => grade === 'unknown');
  return [...skipped, ...said].map(({ topic }) => topic).filter(isAspect);
}

/** What is left to ask: the lowest dimension first, and its biggest gap. A vague answer is asked once more, "don't know" never. */
export function gapsIn(data: GoalData): Aspect[] {
  const { scores, gaps } = scoreGoal(factsOf(data.spec));
  const asked = answeredQuestions(data);
  const closed = [
    ...unknownIn(data),
    ...disagreementsIn(data.spec).map(({ statement }) => statement.section),
  ];
  return dimensionSchema.options
    .toSorted((a, b) => scores[a] - scores[b])
    .flatMap((dimension) =>
      gaps.flatMap(({ aspect }) => (ASPECTS[aspect].dimension === dimension ? aspect : [])),
    )
    .filter((aspect) => !closed.includes(aspect))
    .filter((aspect) => asked.filter(({ topic }) => topic === aspect).length < ASKS_PER_ASPECT)
    .toSorted((a, b) => Number(isExtra(a)) - Number(isExtra(b)));
}

/** A long idea with a clock, and area, power or coverage, may need no question at all. */
function isRich(data: GoalData): boolean {
  const others = (['area', 'power', 'coverage'] as const).some((aspect) => isSettled(data, aspect));
  return data.request.prompt.length >= RICH_IDEA_CHARS && isSettled(data, 'clock') && others;
}

/** All that a figure of the bot's may come from: the project's own documents, and the thread. */
export function figureSources({ project, remarks, spec }: GoalData): string[] {
  const texts = [...(project?.mentions ?? []), ...remarks, ...spec.statements].map(({ text }) => text);
  return [project?.summary ?? '', ...texts];
}

/** The model's wording, with no figure or oracle that is its own. */
function inModelsWords(
  data: GoalData,
  stock: Ask,
  given: NonNullable<Reading['question']>,
  people: string[],
): Ask {
  const { text, options } = askOf({ ...stock, text: given.text, options: given.options }, people);
  const said = figureSources(data);
  if (text === '' || inventedFigures(text, said).length > 0) return stock;
  const mustBeSaid = isAspect(stock.topic) && (wantsFigure(stock.topic) || stock.topic === 'oracle');
  const fitting = options.filter(
    ({ label }) =>
      label.length <= MAX_OPTION_CHARS &&
      ![...stock.options, { label: '', words: COMMANDS }].some(namedBy(label)) &&
      (!mustBeSaid || said.some((words) => isQuoted(label, words))),
  );
  return { ...stock, text, options: [...fitting, ...stock.options] };
}

/** One of the team's own that hasn't been asked. Its answer is filed under `topic`, so one that names another field waits for that. */
function rubricQuestion(data: GoalData, topic: Aspect): string | undefined {
  const { dimension } = ASPECTS[topic];
  const left = data.project?.rubric?.questions[dimension]?.filter(
    (question) => !answeredQuestions(data).some(({ text }) => text === question),
  );
  return (
    left?.find((question) => namesField(question, topic)) ??
    left?.find((question) => !aspectsIn(dimension).some((aspect) => namesField(question, aspect)))
  );
}

export function nextQuestion(data: GoalData, read?: { reading: Reading; people: string[] }): Ask | undefined {
  const { project, spec } = data;
  const asked = answeredQuestions(data);
  const facts = factsOf(spec);
  if (scoreGoal(facts).isClear && (asked.length > 0 || data.refines || isRich(data))) return undefined;
  const gaps = gapsIn(data);
  const [first] = facts.length === 0 && gaps.includes('purpose') ? (['purpose'] as const) : gaps;
  if (!first) return undefined;
  const { dimension } = ASPECTS[first];
  const given = read?.reading.next === 'ask' ? read.reading.question : null;
  const topic = gaps.find((each) => each === given?.topic && ASPECTS[each].dimension === dimension) ?? first;
  const stock = stockQuestion(data, topic);

  const vague = statementsIn(spec, topic).at(-1);
  if (vague) {
    const fault =
      wantsFigure(topic) && isBareFigure(vague.text) ? 'has no unit that I know' : 'is hard to build to';
    const text = `So far I have “${excerpt(vague.text, 100)}”, which ${fault}. ${stock.text}`;
    return { ...stock, kind: 'vague', about: [vague.id], text };
  }
  const isFirstTime = !asked.some((question) => question.topic === topic);
  const mention = isFirstTime ? project?.mentions.find(({ aspect }) => aspect === topic) : undefined;
  if (mention) {
    const agree = { label: mention.text, words: ['yes', 'yep', 'yeah', 'sure', 'same', 'ok'] };
    const text = `${mention.file} names ${mention.text}. Does that hold for this block? If not, say what does.`;
    return { ...stock, text, options: [agree, SOMETHING_ELSE] };
  }
  if (read && given?.topic === topic) return inModelsWords(data, stock, given, read.people);
  const own = rubricQuestion(data, topic);
  if (own) return { ...stock, text: own, options: [] };
  const blocks = topic === 'dependencies' ? (project?.blocks.slice(0, BLOCKS_NAMED) ?? []) : [];
  const lead = `${isFirstTime ? '' : 'This one is still open. '}${blocks.length > 0 ? `The project has ${listed(blocks)}. ` : ''}`;
  return { ...stock, text: lead + stock.text };
}
