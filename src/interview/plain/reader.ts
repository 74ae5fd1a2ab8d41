import type { Question } from '../../../schemas/interview.js';
import type { Evidence, Section, Spec, Statement } from '../../../schemas/spec.js';
import type { Added, Citable, Operation, Wording } from '../../specification/operation.js';
import { hasTarget } from '../../specification/gate.js';
import { sourcesOf, statementById, statementsIn } from '../../specification/statements.js';
import { withBulkSampled } from '../../text/bulk.js';
import { isForwarded } from '../../text/forward.js';
import { isQuoted } from '../../text/quotation.js';
import { sharedStems, stemsOf } from '../../text/words.js';
import { TOPICS } from '../topics.js';
import { isAddition, withoutAddition } from '../typed-words.js';
import { canAnswer } from './fit.js';
import { fillBlanks, readForm } from './forms.js';
import { chosenOptions } from './options.js';
import { type Piece, piecesOf } from './pieces.js';
import { goalLines, overOldValues, readGoalAnswer } from '../goal/clerk.js';
import { tracesIn } from '../../text/stack-trace.js';
import { isFix } from '../../specification/fix.js';

const MAX_TITLE_CHARS = 80;
/** More than this is a statement of its own, and not the missing half of another. */
const MAX_WORDS_TO_JOIN = 12;

export const quoting = ({ source }: Citable, ...quotes: string[]): Evidence[] =>
  quotes.map((text) => ({ kind: 'quote', source: source.id, text }));

/** The words as they were typed. Of a long log or dump a few lines stand in the text, and all in the evidence. */
export const verbatim = (message: Citable, text: string): Wording => ({
  text: withBulkSampled(text),
  evidence: quoting(message, text),
});

/** Where the plain reader files a question's answers. */
export function sectionFor({ kind, topic }: Pick<Question, 'kind' | 'topic'>): Section {
  return kind === 'reason' ? 'reason' : kind === 'screens' ? 'screen' : TOPICS[topic].section;
}

function withLeadIn(message: Citable, { text, leadIn }: Piece): Wording {
  return leadIn
    ? { text: `${leadIn} ${withBulkSampled(text)}`, evidence: quoting(message, leadIn, text) }
    : verbatim(message, text);
}

/** A criterion goes to the story that was asked about, or else to the latest. With no story it is a requirement. */
function placed(
  spec: Spec,
  drafts: (Wording & { section: Section; number?: number | undefined })[],
  about: string[],
): Added[] {
  const stories = about.filter((id) => statementById(spec, id)?.section === 'story');
  let story = stories[0] ?? statementsIn(spec, 'story').at(-1)?.id;
  let decision = statementsIn(spec, 'decision').at(-1)?.id;
  return drafts.map(({ section, number = 0, ...wording }, index) => {
    const label = `new${index + 1}`;
    if (section === 'story') story = label;
    if (section === 'decision') decision = label;
    if (section === 'criterion' && stories.length > 1) story = stories[number - 1] ?? story;
    const parent = section === 'criterion' ? story : section === 'reason' ? decision : undefined;
    return {
      op: 'add',
      label,
      section: section === 'criterion' && !story ? 'quality' : section,
      parent,
      ...wording,
    };
  });
}

/** A message's statements, under their labels or else in one section. */
export function readInto(
  spec: Spec,
  message: Citable,
  section: Section,
  about: string[] = [],
  text = message.text,
): Added[] {
  if (spec.kind === 'goal') return goalLines(message, section, text);
  const form = readForm(text);
  if (form) {
    const { quotes, ...statement } = form;
    return placed(spec, [{ ...statement, evidence: quoting(message, ...quotes) }], about);
  }
  const pieces =
    section === 'name'
      ? [{ text: text.replace(/\s+/g, ' '), isMarked: false }]
      : piecesOf(text, section === 'screen', spec);
  const drafts = pieces.map((piece: Piece) => ({
    ...withLeadIn(message, piece),
    section: piece.section ?? section,
    number: piece.number,
  }));
  return placed(spec, drafts, about);
}

/** As `readInto`. In a goal, a value takes the place of its field's old one. */
export function readOver(spec: Spec, message: Citable, section: Section, text = message.text): Operation[] {
  const added = readInto(spec, message, section, [], text);
  return spec.kind === 'goal' ? overOldValues(spec, message, added) : added;
}

/** In a fix, a stack trace says what happens, and is filed whole by code. */
export function readTraces(spec: Spec, message: Citable): Added[] {
  const traces = isFix(spec) ? tracesIn(message.text) : [];
  return traces.map((trace) => ({ op: 'add', section: 'actual', ...verbatim(message, trace) }));
}

/** A short first line is the name, unless it is someone else's. The rest is the summary, but for what has a label. */
export function readIdea(spec: Spec, message: Citable): Added[] {
  if (spec.kind === 'goal') return goalLines(message, 'purpose');
  const [first, ...rest] = readInto(spec, message, 'summary').flatMap((added): Added[] => {
    // A trace that ends a line is set apart, so that the words before it can be the name.
    const trace = readTraces(spec, message).find(({ text }) => added.text.endsWith(text));
    if (!trace || added.section !== 'summary') return [added];
    const words = added.text.slice(0, -trace.text.length).trim();
    return words ? [{ ...added, ...verbatim(message, words) }, trace] : [trace];
  });
  const isTitle =
    first?.section === 'summary' &&
    first.text.length <= MAX_TITLE_CHARS &&
    !first.text.includes('\n') &&
    !isForwarded(first.text);
  if (!first) return [];
  return [
    isTitle && statementsIn(spec, 'name').length === 0 ? { ...first, section: 'name' } : first,
    ...rest,
  ];
}

/** A metric's follow-up is open until it has both its halves, or a later metric has brought the target that it asks for. */
export function isFollowUpOpen(spec: Spec, { kind, about }: Question): boolean {
  const subject = statementById(spec, about[0]);
  if (!subject || subject.fields?.target) return false;
  const metrics = statementsIn(spec, 'metric');
  return kind !== 'target' || !metrics.slice(metrics.indexOf(subject) + 1).some(hasTarget);
}

/** The metric with its missing half, if the message is just that. A whole metric replaces only its author's own. */
function completed(
  spec: Spec,
  message: Citable,
  question: Question,
  metric: Statement,
): Operation | undefined {
  const text = withoutAddition(message.text);
  const [piece, other] = piecesOf(text);
  const form = readForm(text);
  const reword = { op: 'reword', id: metric.id } as const;
  if (form) {
    const isOwn = sourcesOf(spec, metric).every(({ by }) => by.id === message.source.by.id);
    return isOwn && form.section === 'metric'
      ? { ...reword, text: form.text, fields: form.fields, evidence: quoting(message, ...form.quotes) }
      : undefined;
  }
  const isHalf = piece && !other && !piece.section && text.split(/\s+/).length <= MAX_WORDS_TO_JOIN;
  if (!isHalf || !canAnswer(question, text)) return undefined;
  const [what, target] = question.kind === 'target' ? [metric.text, text] : [text, metric.text];
  return { ...reword, text: what, fields: { ...metric.fields, target }, evidence: quoting(message, text) };
}

export const isUnrelated = (one: { text: string }, other: { text: string }): boolean =>
  sharedStems(stemsOf(one.text), stemsOf(other.text)) === 0;

/** "standard i think" is filed as the size that it names. The words stay as its evidence. */
function withSizeAlone({ options }: Question, added: Added): Added {
  const named = options.find(({ label }) => isQuoted(label, added.text.slice(0, label.length + 1)));
  return named && added.section === 'size' ? { ...added, text: named.label } : added;
}

/** The operations for a message that is taken as the answer to a question. */
export function readAnswer(spec: Spec, message: Citable, question: Question): Operation[] {
  if (spec.kind === 'goal') return readGoalAnswer(spec, message, question);
  const { kind, about, topic, rewrite } = question;
  const section = sectionFor(question);
  const subject = statementById(spec, about[0]);
  const choice = (text: string): Evidence => ({ kind: 'choice', source: message.source.id, text });
  const text = withoutAddition(message.text);

  if (kind === 'target' || kind === 'measure') {
    const whole = subject && isFollowUpOpen(spec, question) && completed(spec, message, question, subject);
    return whole ? [whole] : readInto(spec, message, section, [], text);
  }
  const filled = subject && rewrite && fillBlanks(rewrite, text);
  if (filled)
    return [
      {
        op: 'reword',
        id: subject.id,
        text: filled.text,
        evidence: [choice(rewrite), ...quoting(message, ...filled.quotes)],
      },
    ];

  // Where stories are numbered, "2 - …" names one. Elsewhere it could be a range.
  const numbered =
    topic === 'criteria' && about.length > 1 ? text.replace(/^(\d{1,2}) ?[-–] /gm, '$1. ') : text;
  const options = chosenOptions(question, message.text);
  const stories = subject?.section === 'criterion' && subject.parent ? [subject.parent] : about;
  const picked = options
    .filter(({ none }) => !none)
    .map(({ label }) => ({ section, text: label, evidence: [choice(label)] }));
  const added =
    options.length > 0
      ? placed(spec, picked, stories)
      : readInto(spec, message, section, stories, numbered).map((each) => withSizeAlone(question, each));
  const first = added.find((operation) => operation.section === section);
  if (!first) return added;

  const withFirst = (changed: Operation): Operation[] =>
    added.map((each) => (each === first ? changed : each));
  if (subject && kind === 'challenge') {
    // Nobody is cited for a colleague's line that keeps none of their words.
    const isOthers = sourcesOf(spec, subject).some(({ by }) => by.id !== message.source.by.id);
    if (isOthers && isUnrelated(subject, first))
      return withFirst({ ...first, op: 'replace', id: subject.id });
    return withFirst({ ...first, op: 'reword', id: subject.id });
  }
  if (
    !TOPICS[topic].single ||
    question.byModel ||
    section !== TOPICS[topic].section ||
    isAddition(message.text)
  )
    return added;

  // One answer holds: a new one, or another option, takes the place of the old.
  const [old, ...others] = statementsIn(spec, section).filter(({ id, text: said, evidence }) =>
    kind === 'again'
      ? about.includes(id)
      : options.length > 0 && evidence[0]?.kind === 'choice' && said !== first.text,
  );
  if (!old) return added;
  return [
    ...others.map(({ id }): Operation => ({ op: 'remove', id, evidence: first.evidence })),
    ...withFirst({ ...first, op: 'replace', id: old.id }),
  ];
}
