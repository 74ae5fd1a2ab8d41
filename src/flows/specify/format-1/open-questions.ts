import type { Question } from '../../../../schemas/format-1/transcript.js';
import { type Topic, topicSchema } from '../../../../schemas/interview.js';
import { TOPICS } from '../../../interview/topics.js';
import { disputesIn } from './disputes.js';
import type { Line, Reading } from './lines.js';
import { lineKeyOf, Moment } from './moment.js';
import { writtenQuestions } from './written.js';

/** The documents asked about these once the questions had ended without them. */
const EXPECTED: Topic[] = [
  'purpose.problem',
  'users.who',
  'users.stories',
  'constraints.integrations',
  'design.decision',
  'design.data',
  'constraints.quality',
  'edge_cases.strategy',
];

/** A PRD quoted a view on one line, cut short and without its full stop. */
const openingOf = (view: string): string => /^[^\n.!]{0,60}/.exec(view)?.[0] ?? '';

const open = (key: string, text: string, fields: Line['fields'] = {}): Line => ({
  key,
  section: 'question',
  text,
  fields,
  evidence: [],
});

function leftOpen({ old, moment }: Reading, question: Question): Line[] {
  const answers = [...moment.answers.values()].filter((answer) => answer.question === question.id);
  if (answers.length === 0 || answers.some(({ kind }) => kind !== 'skip')) return [];
  const topic = topicSchema.parse(question.topic);
  const about = old.transcript.facts.filter(({ id }) => question.about.includes(id)).map(lineKeyOf);
  const said = moment.facts.filter(
    (fact) => fact.topic === topic && (!fact.about || about.includes(fact.about)),
  );
  const parked = old.asking?.parked.findLast(
    (each) => each.question === question.id && moment.has(each.answer),
  );
  const askedOf = parked && !parked.ended && parked.to.name;
  const isAnsweredAgain = [...moment.answers.values()]
    .slice([...moment.answers.keys()].indexOf(parked?.answer ?? '') + 1)
    .some(({ kind, topic: on, question: id }) => {
      const again = old.transcript.questions.find((each) => each.id === id && each.kind === 'again');
      return kind === 'answer' && on === topic && question.about.every((fact) => again?.about.includes(fact));
    });
  const isGone = about.some((line) => !moment.facts.some((fact) => lineKeyOf(fact) === line));
  const isOver = askedOf ? isAnsweredAgain : said.length > 0 || topic === 'name' || isGone;
  if (isOver) return [];
  const text = about.length > 0 && !isGone ? question.text : TOPICS[topic].open;
  const fields = { awaits: TOPICS[topic].section, ...(askedOf && { askedOf }) };
  return [open(`question ${question.id}`, text.replace(/ One check a line\.$/, ''), fields)];
}

/** The open questions on topics that nobody was asked about. A PRD that was handed off lists them itself. */
function gaps({ old, moment }: Reading, last: Reading): Line[] {
  const isSilent = ({ facts }: Moment, topic: Topic): boolean => facts.every((fact) => fact.topic !== topic);
  const stock = (topic: Topic): Line =>
    open(`gap ${topic}`, TOPICS[topic].open, { awaits: TOPICS[topic].section });
  if (!old.amend)
    return old.transcript.ended ? EXPECTED.filter((topic) => isSilent(last.moment, topic)).map(stock) : [];
  // A disagreement that is known as an objection needs no question. Any other stays one.
  const version = { ...last, moment: Moment.ofVersion(old.transcript, old.amend.version) };
  const views = disputesIn(version, last).map(({ views: [view], objection }) => (view ?? objection).text);
  const isDisputed = (text: string): boolean =>
    text.startsWith('Not agreed: ') && views.some((view) => text.includes(openingOf(view)));
  return writtenQuestions(old.amend.version.documents).flatMap((text) => {
    const topic = topicSchema.options.find((each) => TOPICS[each].open === text);
    if (topic) return isSilent(moment, topic) ? [stock(topic)] : [];
    return isDisputed(text) || / \(asked of [^()]+\)$/.test(text) ? [] : [open(`gap ${text}`, text)];
  });
}

/** The questions that were skipped or wait for someone, and then the gaps. */
export function openQuestionsIn(reading: Reading, last: Reading): Line[] {
  const asked = reading.old.transcript.questions.flatMap((question) => leftOpen(reading, question));
  const waitsFirst = asked.toSorted((a, b) => Number(!a.fields?.askedOf) - Number(!b.fields?.askedOf));
  return [...waitsFirst, ...gaps(reading, last)].filter(
    (line, at, all) => line.fields?.askedOf ?? all.findIndex(({ text }) => text === line.text) === at,
  );
}
