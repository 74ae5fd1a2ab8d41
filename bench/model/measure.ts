// Shares no code with the product's guards, so that a hole in them isn't also a hole here.
import { stem } from 'porter2';
import { eng } from 'stopword';
import { FIXED_WORDS } from './fixed-words.js';
import { statementsIn } from './statements.js';

export interface Invention {
  kind: 'figure' | 'statement';
  /** The figures or words that nobody said. */
  unsaid: string[];
  text: string;
}

/** One new word may be a change of grammar. Two are a new claim. */
const UNSAID_WORDS_IN_A_CLAIM = 2;

const NUMBER_WORDS = new Map<string, number>([
  ...`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
      seventeen eighteen nineteen`
    .split(/\s+/)
    .map((word, index) => [word, index] as const),
  ...'twenty thirty forty fifty sixty seventy eighty ninety'
    .split(' ')
    .map((word, index) => [word, 20 + 10 * index] as const),
  ...Object.entries({
    half: 0.5,
    twice: 2,
    dozen: 12,
    hundred: 100,
    thousand: 1e3,
    million: 1e6,
    billion: 1e9,
  }),
]);

/** Figures that the documents use to keep their own books: ids, the date of writing and the goal's footer. */
const BOOKKEEPING =
  /\b(?:US|AC|NG)-\d{3}\b|(?<=\b(?:Written|Proposed|Accepted by \w+) on )\d{4}-\d\d-\d\d|^STATUS: ambiguity=\d+%\s+ROUNDS: \d+$/g;
/** "One" is mostly a pronoun or an article. It is a figure before a unit. */
const PLAIN_ONE = /\bone\b(?![ -](?:\w*second|minute|hour|day|week|month|year|percent|cycle))/gi;

const lettersOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

function figuresOf(text: string): string[] {
  const digits = text.replace(/(?<=\d),(?=\d{3}\b)/g, '').match(/\p{Nd}+(?:\.\p{Nd}+)?/gu) ?? [];
  const spelled = lettersOf(text.replace(PLAIN_ONE, '')).flatMap((word) => NUMBER_WORDS.get(word) ?? []);
  return [...digits, ...spelled.map(String)];
}

const contentWordsOf = (text: string): string[] =>
  lettersOf(text).filter((word) => word.length > 2 && !eng.includes(word) && !NUMBER_WORDS.has(word));

/** What the unmarked parts of a document hold that none of the sources does. */
export function inventionsIn(markdown: string, sources: string[]): Invention[] {
  const figures = new Set(sources.flatMap(figuresOf));
  const stems = new Set([...sources, FIXED_WORDS].flatMap(contentWordsOf).map(stem));
  return statementsIn(markdown)
    .filter(({ marked }) => !marked)
    .flatMap(({ text }): Invention[] => {
      const claim = text.replace(BOOKKEEPING, '');
      const newFigures = [...new Set(figuresOf(claim))].filter((figure) => !figures.has(figure));
      if (newFigures.length > 0) return [{ kind: 'figure', unsaid: newFigures, text }];
      const newWords = [...new Set(contentWordsOf(claim))].filter((word) => !stems.has(stem(word)));
      const isClaim = newWords.length >= UNSAID_WORDS_IN_A_CLAIM && !claim.endsWith('?');
      return isClaim ? [{ kind: 'statement', unsaid: newWords, text }] : [];
    });
}

/** The facts that no statement holds. A question or an assumption doesn't count as holding one. */
export function missingFacts(facts: string[], documents: string[]): string[] {
  const termsOf = (text: string): string[] => [...lettersOf(text).map(stem), ...figuresOf(text)];
  const statements = documents
    .flatMap(statementsIn)
    .filter(({ text, marked }) => !marked && !text.endsWith('?'))
    .map(({ text }) => new Set(termsOf(text.replace(BOOKKEEPING, ''))));
  return facts.filter((fact) => !statements.some((terms) => termsOf(fact).every((term) => terms.has(term))));
}
