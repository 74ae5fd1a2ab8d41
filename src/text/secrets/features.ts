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

/** "Maple9!" is "Aa0!". */
const shapeOf = (text: string): string =>
  text
    .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, 'a')
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{N}+/gu, '0');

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

function seeValue(value: string, familiarity: string, see: See): Kind {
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
  const shape = shapeOf(value);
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
    for (const { stem } of words.slice(Math.max(0, first - WORDS_BEFORE), first)) see('before', stem);
    for (const { stem } of words.slice(next, next + WORDS_AFTER)) see('after', stem);
  }

  /** What a span looks like, and what leads up to it and follows. Gives the index of its kind. */
  seeSpan({ start, end }: Span, see: See): number {
    const words = this.#words;
    const [first, next] = [wordAt(words, start), wordAt(words, end)];
    const own = words.slice(first, next);
    const known = own.filter(({ text }) => this.vocabulary.has(text)).length;
    const familiarity =
      known === 0 ? 'none' : known === own.length ? 'all' : 2 * known > own.length ? 'most' : 'some';
    const kind = seeValue(this.text.slice(start, end), familiarity, see);
    if (own.length > 1) for (const word of own.slice(0, 6)) see('holds', word.text);
    if (kind === 'phrase') {
      see('first held', own[0]?.text ?? '');
      see('last held', own.at(-1)?.text ?? '');
      for (const { text } of own) see('held ending', this.vocabulary.has(text) ? 'common' : text.slice(-2));
    }

    const shape = (from: number, to: number): string => shapeOf(this.text.slice(Math.max(0, from), to));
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
    for (let at = Math.max(0, first - WORDS_BEFORE); at < first; at += 1)
      see(first - at <= WORDS_BEFORE / 2 ? 'near before' : 'far before', words[at]?.stem ?? '');
    for (const word of words.slice(next, next + WORDS_AFTER)) see('after', word.stem);
    return KINDS.indexOf(kind);
  }
}
