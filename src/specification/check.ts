import { isDeepStrictEqual } from 'node:util';
import type { Evidence, Section, Spec, Statement } from '../../schemas/spec.js';
import { excerpt } from '../text/phrases.js';
import { inventedFigures, isQuoted, quotedIn } from '../text/quotation.js';
import {
  type Citable,
  isAuthor,
  type Occasion,
  type Operation,
  type Outcome,
  type Speaker,
} from './operation.js';
import { SECTIONS } from './sections.js';
import { statementById } from './statements.js';

/** An id's number is no figure. */
const ID = /\b(?:US|AC|NG|OQ|ST)-\d{3,}\b/g;

/** The question beside an answer claims nothing. */
const allWords = ({ text, fields = {} }: Pick<Statement, 'text' | 'fields'>): string =>
  [text, ...Object.values({ ...fields, asked: '', askedBy: '' })].join('\n').replace(ID, '');

/** A long message is prepared once for all its quotations. */
const prepared = new WeakMap<Citable, (quote: string) => boolean>();

function quotable(message: Citable): (quote: string) => boolean {
  const holds = prepared.get(message) ?? quotedIn(message.text);
  prepared.set(message, holds);
  return holds;
}

function isBorneOut(spec: Spec, evidence: Evidence, { messages }: Occasion): boolean {
  const message = messages.find(({ source }) => source.id === evidence.source);
  const { kind, text } = evidence;
  const isSaid =
    kind === 'quote'
      ? message && (message.text.trim() === text || quotable(message)(text))
      : message?.offered.some((words) => words.trim() === text || isQuoted(text, words));
  return (
    isSaid === true ||
    spec.statements.some((statement) => statement.evidence.some((each) => isDeepStrictEqual(each, evidence)))
  );
}

function placeFault(spec: Spec, section: Section, parent: string | undefined): string | undefined {
  if (SECTIONS[section].reserved) return `nothing can be put in ${section}`;
  const found = statementById(spec, parent);
  if (parent !== undefined && !found) return `there is no ${parent}`;
  return section === 'criterion' && found?.section !== 'story'
    ? 'a criterion needs a story as its parent'
    : undefined;
}

function moveFault(
  spec: Spec,
  target: Statement,
  { section, parent }: Extract<Operation, { op: 'move' }>,
  speaker: Speaker,
): string | undefined {
  if (parent === target.id || statementById(spec, parent)?.parent === target.id)
    return `${target.id} can't hang on itself`;
  const isOwn = speaker.isEditor || target.evidence.length === 0 || isAuthor(spec, target, speaker);
  return isOwn ? placeFault(spec, section, parent) : `someone else said ${target.id}, so dispute it instead`;
}

/** The owner decides. Anyone else can only give up their own side. */
function maySettle(spec: Spec, objection: Statement, keep: Outcome, speaker: Speaker): boolean {
  const givenUp = { statement: objection, objection: statementById(spec, objection.parent) };
  const side = keep === 'statement' || keep === 'objection' ? givenUp[keep] : undefined;
  return speaker.isOwner || (side !== undefined && isAuthor(spec, side, speaker));
}

/** Why an operation can't be applied, if it can't. It tests evidence and rights, and never meaning. */
export function faultIn(spec: Spec, operation: Operation, occasion: Occasion): string | undefined {
  const { speaker } = occasion;
  if (operation.op !== 'remove' && 'text' in operation && operation.text.trim() === '')
    return 'it has no text';
  if (!speaker)
    return operation.op === 'add'
      ? placeFault(spec, operation.section, operation.parent)
      : 'only a person can change a statement';

  const target = operation.op === 'add' ? undefined : statementById(spec, operation.id);
  if (operation.op !== 'add' && !target) return `there is no ${operation.id}`;
  if (operation.op === 'settle') {
    if (target?.section !== 'objection') return `${operation.id} is no objection`;
    return maySettle(spec, target, operation.keep, speaker)
      ? undefined
      : 'only the owner, or someone who gives up their own view, can settle a disagreement';
  }
  if (target?.section === 'dissent') return 'dissent is a record, and stays as it is';
  if (target?.section === 'objection' && (operation.op !== 'reword' || !isAuthor(spec, target, speaker)))
    return 'an objection is reworded by its author, or settled';
  if (operation.op === 'move') return target && moveFault(spec, target, operation, speaker);

  const unfounded = operation.evidence.find((evidence) => !isBorneOut(spec, evidence, occasion));
  if (unfounded) return `“${excerpt(unfounded.text, 80)}” is not in the message, word for word`;
  if (operation.op === 'remove') return undefined;
  // A question claims nothing, so it may repeat the bot's own words.
  if (operation.op === 'add' && operation.section === 'question')
    return placeFault(spec, 'question', operation.parent);
  if (operation.evidence.length === 0) return 'it quotes nothing';

  const known = [...operation.evidence.map(({ text }) => text), target ? allWords(target) : ''];
  const [figure] = inventedFigures(allWords(operation), known);
  if (figure) return `the figure ${figure} is in none of its quotations`;
  if (operation.op === 'add') return placeFault(spec, operation.section, operation.parent);
  const section =
    operation.op === 'replace' ? operation.section : operation.op === 'dispute' && operation.into;
  return section ? placeFault(spec, section, target?.parent) : undefined;
}
