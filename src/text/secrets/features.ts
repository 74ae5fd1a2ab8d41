/** What the secret finder sees of a span. Training and finding share this, so `npm run train` follows any change. */
import type { Span } from './spans.js';

/** The same words around a value say more or less by its kind: "is" before a number, or before a common word. */
const KINDS = ['common word', 'rare word', 'number', 'name', 'mixed', 'random', 'phrase'] as const;
type Kind = (typeof KINDS)[number];

/** Hears of each feature: which trait, and its value. */
export type See = (trait: string, value: string) => void;

const WORDS_BEFORE = 12;
const WORDS_AFTER = 7;
const STEM_CHARS = 4;

/** Parts `dbPassword` and `DB_PASSWORD` into words. */
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+/gu;
const CHARACTER_RUN = /\p{Lu}?\p{Ll}{2,}|\p{Ll}|\p{Lu}+|\p{N}+/gu;
const PLAIN_WORD = /^(?:\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+)[!…]*$/u;

interface Word extends Span {
  text: string;
  /** Its first letters, which a typo or an ending usually spares. */
  stem: string;
}

export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const lower = word.toLowerCase();
    words.push({ start: index, end: index + word.length, text: lower, stem: lower.slice(0, STEM_CHARS) });
  }
  return words;
}

/** "Maple9!" is "Aaaaa0!". */
const classesOf = (text: string): string =>
  text
    .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, (run) => 'a'.repeat(run.length))
    .replace(/\p{Lu}+/gu, (run) => 'A'.repeat(run.length))
    .replace(/\p{N}+/gu, (run) => '0'.repeat(run.length));

/** "Aaaaa0!" is "Aa0!". */
function shapeOf(classes: string): string {
  let shape = '';
  for (const each of classes) if (!shape.endsWith(each) || !'aA0'.includes(each)) shape += each;
  return shape;
}

/** The index of the first word that ends after `at`. */
function wordAt(words: Word[], at: number): number {
  let [low, high] = [0, words.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((words[middle]?.end ?? 0) > at) high = middle;
    else low = middle + 1;
  }
  return low;
}

function seeValue(value: string, shape: string, familiarity: string, see: See): Kind {
  const length = String(Math.round(Math.log2(value.length) * 2.5));
  see('length', length);
  see('familiar', familiarity);
  if (PLAIN_WORD.test(value)) {
    const word = value.toLowerCase();
    see('word', word);
    see('ending', word.slice(-2));
    see('ending', word.slice(-3));
    see('capitals', word === value ? 'none' : value === value.toUpperCase() ? 'all' : 'first');
    return familiarity === 'all' ? 'common word' : 'rare word';
  }
  if (shape.startsWith('a a a')) {
    see('shape', shape);
    return 'phrase';
  }
  const classes = ['a', 'A', '0'].filter((each) => shape.includes(each)).join('');
  // How often one kind of character follows another.
  const restlessness = Math.round(((value.match(CHARACTER_RUN)?.length ?? 0) / value.length) * 8);
  see('shape', shape.length > 9 ? 'long' : shape);
  see('opens', shape.slice(0, 1));
  see('opens', shape.slice(0, 3));
  see('closes', shape.slice(-1));
  see('closes', shape.slice(-3));
  see('classes', classes);
  see('classes', classes + length);
  see('restless', classes + restlessness);
  for (const sign of new Set(shape.replace(/[aA0]/g, ''))) see('sign', sign);
  if (shape.includes(' ')) return 'phrase';
  if (classes === '0') return 'number';
  if (!/0|[!#$%&*@^]/.test(shape)) return 'name';
  return value.length >= 12 && restlessness >= 3 ? 'random' : 'mixed';
}

/** Gives the features of any span in one text. */
export class Observer {
  readonly #words: Word[];
  #classes: string | undefined;

  /** `vocabulary` holds the words of ordinary talk. */
  constructor(
    private readonly text: string,
    private readonly vocabulary: ReadonlySet<string>,
  ) {
    this.#words = wordsIn(text);
  }

  /** What the words around a span are about. */
  seeTopic({ start, end }: Span, see: See): void {
    const words = this.#words;
    const [first, next] = [wordAt(words, start), wordAt(words, end)];
    see('bias', '');
    this.#seeStems('before', first - WORDS_BEFORE, first, see);
    this.#seeStems('after', next, next + WORDS_AFTER, see);
  }

  /** What a span looks like, and what leads up to it and follows. Gives the index of its kind. */
  seeSpan({ start, end }: Span, see: See): number {
    const words = this.#words;
    const [first, next] = [wordAt(words, start), wordAt(words, end)];
    const own = words.slice(first, next);
    const known = own.filter(({ text }) => this.vocabulary.has(text)).length;
    const familiarity =
      known === 0 ? 'none' : known === own.length ? 'all' : 2 * known > own.length ? 'most' : 'some';
    const classes = (this.#classes ??= classesOf(this.text));
    const shape = (from: number, to: number): string => shapeOf(classes.slice(Math.max(0, from), to));
    const kind = seeValue(this.text.slice(start, end), shape(start, end), familiarity, see);
    if (own.length > 1) for (const word of own.slice(0, 6)) see('holds', word.text);
    if (kind === 'phrase') {
      see('first held', own[0]?.text ?? '');
      see('last held', own.at(-1)?.text ?? '');
      for (const { text } of own) see('held ending', this.vocabulary.has(text) ? 'common' : text.slice(-2));
    }

    const [last, second, third] = [words[first - 1], words[first - 2], words[first - 3]];
    const [following, later] = [words[next], words[next + 1]];
    const gapBefore = shape(Math.max(last?.end ?? 0, start - 4), start);
    const leadUp = shape(start - 12, start);
    see('bias', '');
    see('gap before', gapBefore);
    see('gap after', shape(end, Math.min(following?.start ?? this.text.length, end + 3)));
    see('next to', leadUp.slice(-1));
    see('lead-up', leadUp.slice(-6));
    see('ends at', shape(end, end + 1));
    see('last', last?.text ?? '');
    see('last stem', last?.stem ?? '');
    see('last and gap', `${last?.stem ?? ''}${gapBefore}`);
    see('second last', second?.stem ?? '');
    see('third last', third?.stem ?? '');
    see('last two', `${second?.stem ?? ''} ${last?.stem ?? ''}`);
    see('following', following?.text ?? '');
    see('later', later?.text ?? '');
    this.#seeStems('far before', first - WORDS_BEFORE, first - WORDS_BEFORE / 2, see);
    this.#seeStems('near before', first - WORDS_BEFORE / 2, first, see);
    this.#seeStems('after', next, next + WORDS_AFTER, see);
    return KINDS.indexOf(kind);
  }

  /** Each once, or a word that a list or a log repeats would add up to a certainty. */
  #seeStems(trait: string, from: number, to: number, see: See): void {
    const seen: string[] = [];
    for (const { stem } of this.#words.slice(Math.max(0, from), Math.max(0, to))) {
      if (seen.includes(stem)) continue;
      seen.push(stem);
      see(trait, stem);
    }
  }
}
