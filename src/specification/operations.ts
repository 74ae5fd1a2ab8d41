import type { Evidence, Section, Spec, Statement } from '../../schemas/spec.js';
import { shortHashOf } from '../text/hash.js';
import { dayOf } from '../text/phrases.js';
import { isQuoted } from '../text/quotation.js';
import { faultIn } from './check.js';
import { carriesCorrection, correctedBy } from './corrections.js';
import { recordOf, TAKE_OUT } from './disagreements.js';
import { type Changed, Draft, joined } from './draft.js';
import { isAuthor, type Occasion, type Operation, type Outcome, type Wording } from './operation.js';
import { prefixOf } from './sections.js';
import { lacksValue, partsOf, sourcesOf, statementById, statementsIn, wordsOf } from './statements.js';

/** The first operation that failed its check, and why. None of the list is applied. */
export interface Refused {
  refusal: string;
}

/** Checks and applies one person's operations, in order. */
export function applyOperations(spec: Spec, operations: Operation[], occasion: Occasion): Changed | Refused {
  const draft = new Draft(spec);
  const labels = new Map<string, string>();
  const ruled = occasion.speaker?.isOwner ? settledBy(spec, operations) : [];
  const corrected = correctedBy(spec, operations, occasion);
  for (const { source } of occasion.messages)
    if (!hasSource(spec, source.id)) draft.spec.sources.push(source);

  for (const [index, given] of operations.entries()) {
    const operation = withIds(given, labels);
    // Removing a story has removed its criteria already.
    if (
      operation.op === 'remove' &&
      statementById(spec, operation.id) &&
      !statementById(draft.spec, operation.id)
    )
      continue;
    const fault = faultIn(draft.spec, operation, occasion);
    if (fault) return { refusal: `operation ${index + 1} (${operation.op}): ${fault}` };
    const entitled = carriesCorrection(draft.spec, operation, occasion, corrected)
      ? operation
      : asEntitled(draft.spec, operation, occasion, ruled);
    const made = apply(draft, entitled, occasion);
    // What an owner changes along with a decision is decided too, and goes on record in the same way.
    if (entitled !== operation && made?.section === 'objection' && ruled.length > 0)
      settle(draft, made, { keep: 'objection' }, occasion);
    if (made && 'label' in operation && operation.label) labels.set(operation.label, made.id);
  }

  const { spec: changed, edits } = draft.result;
  const cited = new Set(edits.flatMap(({ after }) => after?.evidence.map(({ source }) => source) ?? []));
  const sources = changed.sources.filter(({ id }, at) => at < spec.sources.length || cited.has(id));
  return { spec: { ...changed, sources: sources.toSorted((a, b) => a.id - b.id) }, edits };
}

const hasSource = ({ sources }: Spec, id: number): boolean => sources.some((source) => source.id === id);

/** The statements whose disagreements these operations end. */
const settledBy = (spec: Spec, operations: Operation[]): string[] =>
  operations.flatMap((each) => (each.op === 'settle' ? (statementById(spec, each.id)?.parent ?? []) : []));

function withIds(operation: Operation, labels: Map<string, string>): Operation {
  if (!('parent' in operation) || operation.parent === undefined) return operation;
  return { ...operation, parent: labels.get(operation.parent) ?? operation.parent };
}

/** It says that the statement's author agrees, and quotes words of theirs besides those that the statement rests on. */
function hasConsent(
  spec: Spec,
  target: Statement,
  { isAgreed, evidence }: Extract<Operation, { op: 'reword' }>,
): boolean {
  const fresh = evidence.filter((each) => !target.evidence.some(({ text }) => isQuoted(each.text, text)));
  const authors = sourcesOf(spec, target).map(({ by }) => by.id);
  return isAgreed === true && sourcesOf(spec, { evidence: fresh }).some(({ by }) => authors.includes(by.id));
}

/** Changing what someone else said opens a disagreement, unless they agree or the bot asked about it. */
function asEntitled(
  spec: Spec,
  operation: Operation,
  { speaker, askedAbout = [] }: Occasion,
  ruled: string[],
): Operation {
  if (operation.op !== 'reword' && operation.op !== 'replace' && operation.op !== 'remove') return operation;
  const target = statementById(spec, operation.id);
  if (!target || !speaker || speaker.isEditor || isAuthor(spec, target, speaker)) return operation;
  // An adjective or a "don't know" is anyone's to make into a value.
  if (lacksValue(target.fields)) return operation;
  if (target.evidence.length === 0 || target.section === 'question' || target.section === 'name')
    return operation;
  // To add to it and keep all its words, as a target does to a metric, contests nothing.
  if (operation.op === 'reword' && keepsAllWords(target, operation)) return operation;
  if (
    operation.op === 'reword' &&
    ([...askedAbout, ...ruled].includes(target.id) || hasConsent(spec, target, operation))
  )
    return operation;
  const { id, evidence } = operation;
  if (operation.op === 'remove') return { op: 'dispute', id, evidence, text: TAKE_OUT };
  const into = (operation.op === 'replace' && operation.section) || target.section;
  return { op: 'dispute', id, evidence, text: operation.text, fields: operation.fields, into };
}

function apply(draft: Draft, operation: Operation, occasion: Occasion): Statement | undefined {
  if (operation.op === 'add') return add(draft, operation.section, operation, operation.parent);
  const target = statementById(draft.spec, operation.id);
  if (!target) return undefined;
  switch (operation.op) {
    case 'reword':
      return reword(draft, target, operation);
    case 'replace':
      return replace(draft, target, operation.section ?? target.section, operation);
    case 'remove':
      return void draft.drop(target.id);
    case 'move':
      return move(
        draft,
        { ...target, fields: operation.fields ?? target.fields },
        operation.section,
        operation.parent,
      );
    case 'dispute': {
      const { text, fields, into } = operation;
      // A view may quote the words that it contests, but their author doesn't hold it.
      const authors = sourcesOf(draft.spec, target).map(({ by }) => by.id);
      const theirs = draft.spec.sources.filter(
        ({ by }) => by.id !== occasion.speaker?.id && authors.includes(by.id),
      );
      const own = operation.evidence.filter(({ source }) => !theirs.some(({ id }) => id === source));
      const evidence = own.length > 0 ? own : operation.evidence;
      if (into === target.section && wordsOf(operation).toLowerCase() === wordsOf(target).toLowerCase())
        return add(draft, into, operation, target.parent);
      return add(
        draft,
        'objection',
        { text, evidence, fields: { ...fields, ...(into && { into }) } },
        target.id,
      );
    }
    case 'settle':
      settle(draft, target, operation, occasion);
      return undefined;
  }
}

/** Drops the open questions that a statement in this place answers. */
function closeAwaiting(draft: Draft, section: Section, parent: string | undefined): void {
  for (const { id, fields, parent: subject } of statementsIn(draft.spec, 'question'))
    if (fields?.awaits === section && (subject === undefined || subject === parent)) draft.drop(id);
}

/** Two people who say the same make one statement, with both as its source. */
function add(draft: Draft, section: Section, wording: Wording, parent?: string, at?: number): Statement {
  const { text, fields, evidence } = wording;
  closeAwaiting(draft, section, parent);
  if (section === 'name') for (const { id } of statementsIn(draft.spec, 'name')) draft.drop(id);

  const words = wordsOf(wording).toLowerCase();
  const twin = statementsIn(draft.spec, section).find(
    (each) => each.parent === parent && wordsOf(each).toLowerCase() === words,
  );
  // A step may well be taken twice.
  return twin && section !== 'steps'
    ? draft.put({ ...twin, fields: { ...twin.fields, ...fields }, evidence: joined(twin.evidence, evidence) })
    : draft.create({ section, text, fields, parent, evidence }, at);
}

const keepsAllWords = (target: Statement, wording: Wording): boolean =>
  partsOf(target).every((part) => partsOf(wording).some((now) => now === part || isQuoted(part, now)));

/** A statement's evidence once it reads otherwise. What the new wording doesn't cite again is marked. */
function evidenceAfter(target: Statement, wording: Wording, since: Evidence['since']): Evidence[] {
  if (keepsAllWords(target, wording)) return joined(target.evidence, wording.evidence);
  const isCited = ({ source, text }: Evidence): boolean =>
    wording.evidence.some((each) => each.source === source && each.text === text);
  const earlier = target.evidence.filter((each) => !isCited(each)).map((each) => ({ since, ...each }));
  return joined(earlier, wording.evidence);
}

function reword(draft: Draft, target: Statement, wording: Wording): Statement {
  const { text, fields } = wording;
  const { into, moveTo, asked, askedBy } = target.fields ?? {};
  const lasting = Object.entries({ into, moveTo, asked, askedBy }).filter(([, value]) => value);
  return draft.put({
    ...target,
    text,
    fields: { ...fields, ...Object.fromEntries(lasting) },
    evidence: evidenceAfter(target, wording, 'changed'),
  });
}

function replace(draft: Draft, target: Statement, section: Section, wording: Wording): Statement {
  const parent = section === target.section ? target.parent : undefined;
  return add(draft, section, wording, parent, draft.drop(target.id));
}

function move(draft: Draft, target: Statement, section: Section, parent?: string): Statement {
  if (prefixOf(section) === prefixOf(target.section)) {
    closeAwaiting(draft, section, parent);
    return draft.put({ ...target, section, parent });
  }
  draft.drop(target.id);
  return add(draft, section, { text: wordsOf(target), evidence: target.evidence }, parent);
}

/** A view in its author's own words stands alone. One that recasts the statement still rests on that for the rest. */
function evidenceOnWinning(statement: Statement, objection: Statement): Evidence[] {
  const isOwn = objection.evidence.some(({ text }) => text === objection.text);
  return isOwn ? objection.evidence : evidenceAfter(statement, objection, 'overruled');
}

function settle(
  draft: Draft,
  objection: Statement,
  { keep, said }: { keep: Outcome; said?: Evidence },
  { speaker, atMs }: Occasion,
): void {
  const statement = statementById(draft.spec, objection.parent);
  if (!statement || !speaker) return;
  const { into, moveTo, ...fields } = objection.fields ?? {};
  const view = { text: objection.text, evidence: objection.evidence, fields };
  draft.drop(objection.id);
  if (keep === 'both') {
    if (into) add(draft, into, view, into === statement.section ? statement.parent : undefined);
    return;
  }
  let standing = keep === 'statement' ? statement : undefined;
  if (keep === 'objection' && moveTo)
    standing = move(
      draft,
      { ...statement, evidence: joined(statement.evidence, objection.evidence) },
      moveTo,
    );
  else if (keep === 'neither' || (keep === 'objection' && !into)) draft.drop(statement.id);
  // Another approach is not the old one reworded: the old reasons go with it.
  else if (keep === 'objection' && into === statement.section && into !== 'decision')
    standing = draft.put({ ...statement, ...view, evidence: evidenceOnWinning(statement, objection) });
  else if (keep === 'objection' && into) standing = replace(draft, statement, into, view);
  if (keep === 'neither') return;

  const [kept, overruled] = keep === 'statement' ? [statement, objection] : [objection, statement];
  draft.create({
    section: 'dissent',
    text: recordOf(draft.spec, kept, overruled, speaker, atMs),
    fields: standing && {
      subject: standing.id,
      decided: shortHashOf(wordsOf(standing)),
      ruling: `${speaker.name}, ${dayOf(atMs)}`,
    },
    evidence: joined(overruled.evidence, kept.evidence, said ? [said] : []),
  });
}
