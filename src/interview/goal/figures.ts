/** Which field a figure in a sentence could be for. It is only ever a reason to offer. */
import { type Aspect, aspectSchema, type Spec, type Statement } from '../../../schemas/spec.js';
import type { Operation } from '../../specification/operation.js';
import { isAspect, labelOf, SECTIONS } from '../../specification/sections.js';
import { agreed } from '../../specification/disagreements.js';
import { statementsIn } from '../../specification/statements.js';
import { openingOf } from '../../text/overflow.js';
import { isQuoted } from '../../text/quotation.js';
import { spotted, wantsFigure } from './units.js';
import { gradeFor } from './values.js';

const NUMBER = /(?<![\w.,-])\d+(?:[.,]\d+)*k?(?![\w-])/gi;
const FIRST_NUMBER = /\d+(?:[.,]\d+)*(?:k\b)?/i;
/** Splitting on it loses no character. */
const SENTENCE = /(?<=[.!?] )(?=\S)/;

const numberOf = (figure: string): string => FIRST_NUMBER.exec(figure)?.[0] ?? '';
const numeralsIn = (text: string): string[] => text.match(new RegExp(FIRST_NUMBER, 'gi')) ?? [];

export interface Figure {
  aspect: Aspect;
  text: string;
}

export const namesField = (text: string, aspect: Aspect): boolean =>
  [labelOf(aspect), ...SECTIONS[aspect].names].some((name) => isQuoted(name, text));

export const heldIn = (spec: Spec, aspect: Aspect): string[] =>
  statementsIn(spec, aspect).flatMap(({ text }) => spotted(aspect, text));

/** The figures of a text that their fields don't hold yet. */
export function newFigures(spec: Spec, words: string): Figure[] {
  return aspectSchema.options.flatMap((aspect) =>
    spotted(aspect, words)
      .filter((text) => !statementsIn(spec, aspect).some((held) => isQuoted(text, held.text)))
      .map((text) => ({ aspect, text })),
  );
}

/** As `newFigures`. A bare number takes the unit of the figure whose number or field is named with it: "clock is 600 not 500". */
export function correctedFigures(spec: Spec, words: string): Figure[] {
  const withUnits = newFigures(spec, words);
  const numbers: string[] = openingOf(words).match(NUMBER) ?? [];
  const bare = numbers.filter((number) => !withUnits.some(({ text }) => numberOf(text) === number));
  const borrowed = aspectSchema.options.filter(wantsFigure).flatMap((aspect) => {
    const held = heldIn(spec, aspect);
    const named = held.filter((figure) => numbers.includes(numberOf(figure)));
    const [old] = named.length === 0 && held.length === 1 && namesField(words, aspect) ? held : named;
    if (!old || withUnits.some((figure) => figure.aspect === aspect)) return [];
    return bare
      .filter((number) => number !== numberOf(old))
      .map((number) => ({ aspect, text: old.replace(FIRST_NUMBER, number) }));
  });
  return [...withUnits, ...borrowed];
}

/** Under Out of scope a figure is ruled out, unless its field is named, or it may contest that field's figure: it cites it, or comes as an afterthought. */
export function isRuledOut(spec: Spec, { section, text }: Statement, figure: Figure): boolean {
  if (section !== 'out_of_scope' || namesField(text, figure.aspect)) return false;
  const [first = ''] = text.split(SENTENCE);
  const others = numeralsIn(text.replace(figure.text, ''));
  return !heldIn(spec, figure.aspect).some(
    (held) => others.includes(numberOf(held)) || !isQuoted(figure.text, first),
  );
}

/**
 * Takes the sentences of chosen figures out of the fields that they were said under. One that may say more stays: the
 * idea's, an answer's first, and one with another field's name, another field's figure or a number that isn't accounted for.
 */
export function leavingOldFields(spec: Spec, chosen: Figure[]): Operation[] {
  const standsApart = (sentence: string, { section }: Statement): boolean => {
    const own = chosen.filter(({ aspect, text }) => aspect !== section && isQuoted(text, sentence));
    const known = own.flatMap(({ aspect, text }) => [text, ...heldIn(spec, aspect)]).flatMap(numeralsIn);
    const saysMore = aspectSchema.options.some(
      (aspect) =>
        !own.some((figure) => figure.aspect === aspect) &&
        (namesField(sentence, aspect) || spotted(aspect, sentence).length > 0),
    );
    return own.length > 0 && !saysMore && numeralsIn(sentence).every((number) => known.includes(number));
  };
  return agreed(spec).statements.flatMap((statement): Operation[] => {
    const { id, section, evidence } = statement;
    if (!isAspect(section) || section === 'purpose' || statement.text.includes('\n')) return [];
    const sentences = statement.text.split(SENTENCE);
    const kept = sentences.filter((sentence, at) => at === 0 || !standsApart(sentence, statement));
    if (kept.length === sentences.length) return [];
    const text = kept.join('').replace(/\.? $/, '');
    return [{ op: 'reword', id, text, fields: gradeFor(section, text), evidence }];
  });
}
