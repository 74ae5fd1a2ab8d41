import type { Section, Spec, Statement } from '../../../../schemas/spec.js';
import { readForm } from '../../../interview/plain/forms.js';
import { quoting, readInto, readOver, verbatim } from '../../../interview/plain/reader.js';
import type { Citable, Operation } from '../../../specification/operation.js';
import { OPEN_SECTIONS, sectionNamed } from '../../../specification/sections.js';
import {
  authorsOf,
  isAssumption,
  statementById,
  statementsIn,
  WORDED_FIELDS,
  wordsOf,
} from '../../../specification/statements.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { isQuoted, replaceWords } from '../../../text/quotation.js';
import { gradeFor } from '../../../interview/goal/values.js';
import { piecesOf } from '../../../interview/plain/pieces.js';

const ID = /^(?:US|AC|NG|OQ|ST)-\d{3,}$/i;
const NUMBERS = /^\d{1,3}(?:(?:, ?| and | )\d{1,3})*$/;
const REMOVE = /^(?:remove|delete|drop) (?:lines? )?(.{1,300}?)\.?$/i;
const REWORD =
  /^(?:(?:change|replace) )?((?:US|AC|NG|OQ|ST)-\d{3,})(?: ?:| (?:to|with):?) (.+)$|^(\d{1,3}) ?: (.+)$/is;
const MOVE = /^move (.{1,300}) (?:to|under|into) (?:the )?([\w -]{1,40}?)\.?$/i;
const SWAP = /^(?:change|replace) (.{1,1000})$/is;
const ADD = /^add(?: (?:to |an? )?([\w -]{1,40}):|:)? (.+)$/is;
const MAX_LINES = 50;
const MAX_ASKED_CHARS = 400;
const MAX_JOINTS = 8;
/** As long as a message can be. */
const MAX_STATEMENT_CHARS = 40_000;

/** What an instruction can reach. */
export interface Scope {
  spec: Spec;
  /** The lines on screen, in the order in which they are numbered. Words are looked for here first. */
  page?: Statement[] | undefined;
  /** Where no page is on screen during the questions, the lines to look at first: those of whoever is typing. */
  own?: Statement[] | undefined;
  /** Where `add` puts a line that names no section. */
  home?: Section | undefined;
}

/** Why an instruction can't be carried out. It `isExact` if it named an id or a number, so no reader could do better. */
export interface Fault {
  fault: string;
  isExact: boolean;
}

type Result = Operation[] | Fault | undefined;

const unquoted = (text: string): string => text.trim().replace(/^["“'‘`]|["”'’`]$/g, '');

function lineNamed({ spec, page }: Scope, reference: string): Statement | Fault {
  const isId = ID.test(reference);
  const found = isId ? statementById(spec, reference.toUpperCase()) : page?.[Number(reference) - 1];
  const noNumber = page
    ? `This section has no line ${reference}.`
    : 'Name the line by its id or its words, or choose Edit.';
  return found ?? { fault: isId ? `The spec has no ${reference.toUpperCase()}.` : noNumber, isExact: true };
}

/** The lines with these whole words: those on screen, or else any. */
function holding({ spec, own = [], page = own }: Scope, words: string): Statement[] {
  const has = (statement: Statement): boolean => isQuoted(words, wordsOf(statement));
  return page.some(has) ? page.filter(has) : statementsIn(spec, ...OPEN_SECTIONS).filter(has);
}

function onlyLineWith(scope: Scope, words: string): Statement | Fault {
  const [line, other] = holding(scope, unquoted(words));
  return line && !other && line.section !== 'name'
    ? line
    : { fault: `I found no single line with “${excerpt(words, 60)}”.`, isExact: false };
}

function removal(scope: Scope, reference: string): Result {
  const remove = ({ id }: Statement): Operation => ({ op: 'remove', id, evidence: [] });
  const { page = [] } = scope;
  if (reference.toLowerCase() === 'all' && page.length > 0 && page.every(isAssumption))
    return page.map(remove);
  if (ID.test(reference) || NUMBERS.test(reference)) {
    const lines = reference.split(/, ?| and | /).map((each) => lineNamed(scope, each));
    return (
      lines.find((line) => 'fault' in line) ?? lines.flatMap((line) => ('fault' in line ? [] : remove(line)))
    );
  }
  const line = onlyLineWith(scope, reference);
  return 'fault' in line ? line : [remove(line)];
}

/** A statement in other words, which may be a typed form. */
export function rewording(
  message: Citable,
  { id, section }: Statement,
  words: string,
): Extract<Operation, { op: 'reword' }> {
  const form = readForm(words);
  return form?.section === section
    ? { op: 'reword', id, text: form.text, fields: form.fields, evidence: quoting(message, ...form.quotes) }
    : { op: 'reword', id, ...verbatim(message, words), fields: gradeFor(section, words) };
}

function swap(scope: Scope, message: Citable, line: string, rest: string): Result {
  // "to" may stand in either half, so take the longest first half that the spec holds.
  for (const joint of [...rest.matchAll(/ (?:to|with|into|->|→) /gi)].slice(0, MAX_JOINTS).toReversed()) {
    const from = unquoted(rest.slice(0, joint.index));
    const to = unquoted(rest.slice(joint.index + joint[0].length));
    const operations = holding(scope, from).flatMap(({ id, section, text, fields = {} }): Operation[] => {
      const words = WORDED_FIELDS.flatMap((name) =>
        fields[name] ? [[name, replaceWords(fields[name], from, to)] as const] : [],
      );
      const after = {
        text: replaceWords(text, from, to),
        fields: gradeFor(section, replaceWords(text, from, to)) ?? {
          ...fields,
          ...Object.fromEntries(words),
        },
      };
      return wordsOf(after) === wordsOf({ text, fields })
        ? []
        : [{ op: 'reword', id, ...after, evidence: quoting(message, line) }];
    });
    if (operations.some((each) => 'text' in each && wordsOf(each).length > MAX_STATEMENT_CHARS))
      return { fault: 'That would make a line too long to keep.', isExact: true };
    if (operations.length > 0) return operations;
  }
  return {
    fault: `I found no line with “${excerpt(rest.split(/ (?:to|with) /i)[0] ?? rest, 60)}”.`,
    isExact: false,
  };
}

function addition(scope: Scope, message: Citable, label: string | undefined, words: string): Result {
  const { spec, home } = scope;
  const storyId = /\bUS-\d{3,}$/i.exec(label ?? '')?.[0];
  const story = storyId && lineNamed(scope, storyId);
  if (story) return 'fault' in story ? story : readInto(spec, message, 'criterion', [story.id], words);
  const section = sectionNamed(label ?? '', spec);
  const [first, second] = statementsIn(spec, 'story');
  if (section === 'criterion' && second)
    return { fault: `Say which story it is for, as in “add criterion to ${first?.id}: …”.`, isExact: true };
  if (section) return readInto(spec, message, section, [], words);
  return home && readInto(spec, message, home, [], label ? `${label}: ${words}` : words);
}

function moving(scope: Scope, ids: string, place: string): Result {
  const story = ID.test(place) ? place.toUpperCase() : undefined;
  const section = story ? 'criterion' : sectionNamed(place, scope.spec);
  if (!section) return { fault: `There is no section “${place}”.`, isExact: false };
  const lines = ID.test(ids.split(/[, ]/)[0] ?? '')
    ? ids.split(/,? and |, ?| /).map((id) => lineNamed(scope, id))
    : [onlyLineWith(scope, ids)];
  return (
    lines.find((line) => 'fault' in line) ??
    lines.flatMap((line): Operation[] =>
      'fault' in line
        ? []
        : [{ op: 'move', id: line.id, section, parent: story, fields: gradeFor(section, line.text) }],
    )
  );
}

/** The answer takes an open question's place, in the section that the question was for. With none, it keeps the question beside it. */
export function answering(
  { spec }: Scope,
  message: Citable,
  question: Statement,
  words: string,
): Operation[] {
  const { id, parent, fields, text } = question;
  const answer = readInto(spec, message, fields?.awaits ?? 'quality', parent ? [parent] : [], words);
  const raised = {
    asked: excerpt(text, MAX_ASKED_CHARS),
    askedBy: listed(authorsOf(spec, question)) || 'The bot',
  };
  return [
    { op: 'remove', id, evidence: [] },
    ...answer.map((each) =>
      !fields?.awaits && each.section === 'quality' ? { ...each, fields: raised } : each,
    ),
  ];
}

function readLine(scope: Scope, message: Citable, line: string): Result {
  if (scope.spec.kind && piecesOf(line, false, scope.spec)[0]?.section)
    return readOver(scope.spec, message, 'purpose', line);
  const [, moved, place] = MOVE.exec(line) ?? [];
  if (moved && place) return moving(scope, moved, place);
  const removed = REMOVE.exec(line)?.[1];
  if (removed) return removal(scope, removed);
  const [, id, byId, number, byNumber] = REWORD.exec(line) ?? [];
  const target = (id ?? number) && lineNamed(scope, id ?? number ?? '');
  if (target && 'fault' in target) return target;
  const words = byId ?? byNumber ?? '';
  if (target && target.section === 'question' && !words.endsWith('?'))
    return answering(scope, message, target, words);
  if (target) return [rewording(message, target, words)];
  const swapped = SWAP.exec(line)?.[1];
  if (swapped) return swap(scope, message, line, swapped);
  const [, label, added] = ADD.exec(line) ?? [];
  return added ? addition(scope, message, label, added) : undefined;
}

/** An instruction that names an id, which can be nothing else wherever it is typed. */
export const namesId = (text: string): boolean =>
  /^(?:(?:remove|delete|drop|change|replace|move|add(?: [\w-]+){0,3}?) (?:US|AC|NG|OQ|ST)-\d{3}|(?:US|AC|NG|OQ|ST)-\d{3,} ?:)/i.test(
    text.trim(),
  );

const typedLines = (text: string): string[] =>
  text.split('\n').flatMap((line) => line.trim().replace(/^[-•*] +/, '') || []);

/** The numbers by which a typed edit names lines, in order. */
export function numbersNamed(text: string): number[] {
  return typedLines(text).flatMap((line) => {
    const reference = REMOVE.exec(line)?.[1] ?? REWORD.exec(line)?.[3] ?? '';
    return NUMBERS.test(reference) ? reference.split(/\D+/).map(Number) : [];
  });
}

/** The operations of a typed edit, or nothing if it is none. It may hold one a line, and then all or none are made. */
export function readInstruction(scope: Scope, message: Citable): Result {
  const lines = typedLines(message.text);
  const results = lines.slice(0, MAX_LINES).map((line) => readLine(scope, message, line));
  if (lines.length < 2 || results.includes(undefined)) return readLine(scope, message, message.text);
  if (lines.length > MAX_LINES) return { fault: `Send at most ${MAX_LINES} edits at a time.`, isExact: true };
  const fault = results.find((result) => !Array.isArray(result));
  const operations = results.flatMap((result) => (Array.isArray(result) ? result : []));
  const ids = operations.flatMap((operation) => ('id' in operation ? [operation.id] : []));
  const clash = { fault: 'Two of those change the same line. Send them one at a time.', isExact: true };
  return fault ?? (new Set(ids).size < ids.length ? clash : operations);
}
