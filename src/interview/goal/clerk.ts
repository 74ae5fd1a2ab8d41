/** The plain reader of a goal: a line goes under its label, or else under what was asked, whole and as it was typed. */
import type { Question } from '../../../schemas/interview.js';
import type { Aspect, Section, Spec, Statement } from '../../../schemas/spec.js';
import type { Added, Citable, Operation } from '../../specification/operation.js';
import { isAspect } from '../../specification/sections.js';
import { lacksValue, sourcesOf, statementsIn } from '../../specification/statements.js';
import { replaceWords } from '../../text/quotation.js';
import { chosenOptions } from '../plain/options.js';
import { piecesOf } from '../plain/pieces.js';
import { isAddition, withoutAddition } from '../typed-words.js';
import { ASPECTS } from './aspects.js';
import { areRivals, BESIDE, hasFigure, spotted } from './units.js';
import { gradeFor } from './values.js';

const REPLACING = /^(?:change|set) /i;

export function goalLines(message: Citable, asked: Section, typed = message.text): Added[] {
  const source = message.source.id;
  return piecesOf(withoutAddition(typed), false, { kind: 'goal' }).map(
    ({ section = asked, leadIn, text }) => {
      const quotes = leadIn ? [leadIn, text] : [text];
      const words = quotes.join(' ');
      const evidence = quotes.map((quote) => ({ kind: 'quote', source, text: quote }) as const);
      return { op: 'add', section, text: words, fields: gradeFor(section, words), evidence };
    },
  );
}

/** The node in "500 MHz on N12" has counted as one, so it outlives the clock. */
function keptFromOld(spec: Spec, aspect: Aspect, old: Statement, lines: Added[]): Added[] {
  const section = BESIDE[aspect];
  if (!section || !hasFigure(aspect, old.text) || statementsIn(spec, section).length > 0) return [];
  const isGiven = lines.some(
    (each) => each.section === section || (each.section === aspect && spotted(section, each.text).length > 0),
  );
  const [text] = spotted(section, old.text);
  return text && !isGiven && old.evidence.length > 0
    ? [{ op: 'add', section, text, fields: {}, evidence: old.evidence }]
    : [];
}

/** One figure changes only its like in "12k LUTs, 32 DSPs". */
function withFigure(aspect: Aspect, old: Statement, text: string): string | undefined {
  const held = spotted(aspect, old.text);
  const [rival, other] = held.filter((each) => areRivals(aspect, each, text));
  const isOne = held.length > 1 && !other && spotted(aspect, text)[0] === text;
  return rival && isOne ? replaceWords(old.text, rival, text) : undefined;
}

/** A value that is moved into a field with one already replaces its author's own, and disputes a colleague's. */
export function makingRoom(
  spec: Spec,
  moved: Statement[],
  section: Section,
): { operations: Operation[]; disputing: Statement[]; replaced: Statement[] } {
  const room: ReturnType<typeof makingRoom> = { operations: [], disputing: [], replaced: [] };
  if (!isAspect(section) || !ASPECTS[section].single) return room;
  for (const statement of moved.filter((each) => each.section !== section)) {
    const { id, text, evidence } = statement;
    const fields = gradeFor(section, text);
    const old = statementsIn(spec, section).find(
      (each) => areRivals(section, each.text, text) && ![...moved, ...room.replaced].includes(each),
    );
    if (!old || lacksValue(fields)) continue;
    const authors = sourcesOf(spec, statement).map(({ by }) => by.id);
    if (!lacksValue(old.fields) && sourcesOf(spec, old).some(({ by }) => !authors.includes(by.id))) {
      room.operations.push(
        { op: 'dispute', id: old.id, into: section, text, fields, evidence },
        { op: 'remove', id, evidence: [] },
      );
      room.disputing.push(statement);
    } else {
      room.operations.push({ op: 'remove', id: old.id, evidence: [] });
      room.replaced.push(old);
    }
  }
  return room;
}

/**
 * A value takes the place of an adjective, of its field's one value in that unit, or of all that `change … to` names.
 * After "also" only an adjective goes.
 */
export function overOldValues(spec: Spec, { text: typed }: Citable, lines: Added[]): Operation[] {
  return lines.flatMap((line): Operation[] => {
    const { section, evidence } = line;
    if (!isAspect(section) || lines.find((each) => each.section === section) !== line) return [line];
    const isSingle = ASPECTS[section].single === true && !isAddition(typed);
    const goes = (text: string): boolean =>
      REPLACING.test(typed) ||
      (isSingle && lines.some((each) => each.section === section && areRivals(section, text, each.text)));
    const isRepeated = (text: string): boolean =>
      lines.some((each) => each.section === section && each.text.toLowerCase() === text.toLowerCase());
    const [old, ...others] = statementsIn(spec, section).filter(
      ({ text, fields }) => (goes(text) || fields?.grade !== undefined) && !isRepeated(text),
    );
    if (!old) return [line];
    const mended = REPLACING.test(typed) ? undefined : withFigure(section, old, line.text);
    return [
      ...keptFromOld(spec, section, old, lines),
      ...others.map(({ id }): Operation => ({ op: 'remove', id, evidence })),
      mended ? { ...line, op: 'reword', id: old.id, text: mended } : { ...line, op: 'replace', id: old.id },
    ];
  });
}

/** A question that is marked `byModel` replaces nothing. */
export function readGoalAnswer(spec: Spec, message: Citable, question: Question): Operation[] {
  const section = isAspect(question.topic) ? question.topic : 'purpose';
  const options = chosenOptions(question, message.text);
  const chosen = options
    .filter(({ none }) => !none)
    .map(({ label: text }): Added => {
      const evidence = [{ kind: 'choice', source: message.source.id, text } as const];
      return { op: 'add', section, text, fields: gradeFor(section, text), evidence };
    });
  const lines = options.length > 0 ? chosen : goalLines(message, section);
  return question.byModel ? lines : overOldValues(spec, message, lines);
}
