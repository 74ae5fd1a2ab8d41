import type { Answer, Fact, Transcript } from '../../../../schemas/format-1/transcript.js';
import type { Evidence, Source } from '../../../../schemas/spec.js';
import { joined } from '../../../specification/draft.js';
import { isQuoted } from '../../../text/quotation.js';
import { lineKeyOf, type Moment } from './moment.js';

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The share of a text's words that another has too. */
function sharedWith(text: string, other: string): number {
  const [words, known] = [wordsIn(text), new Set(wordsIn(other))];
  return words.filter((word) => known.has(word)).length / (words.length || 1);
}

/** The first of those that share most words with a text. */
export function closest<Item>(text: string, items: Item[], textOf: (item: Item) => string): Item | undefined {
  const shares = items.map((item) => sharedWith(text, textOf(item)));
  return items[shares.indexOf(Math.max(...shares))];
}

/** One for each message and author, under the number that its footnote had. */
export class Sources {
  readonly all: Source[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #known = new Map<string, Evidence>();

  constructor(private readonly transcript: Transcript) {
    const byMessage = new Map<string, number>();
    for (const { id, by, ts, atMs, file } of transcript.answers) {
      const key = JSON.stringify([ts, by.id, file]);
      const number = byMessage.get(key) ?? this.all.length + 1;
      if (!byMessage.has(key))
        this.all.push({ id: number, by: { id: by.id, name: by.name }, atMs, ts, file });
      byMessage.set(key, number);
      this.#numbers.set(id, number);
    }
  }

  numberOf({ id }: Answer): number {
    return this.#numbers.get(id) ?? 0;
  }

  /** Its words are an option's, or a proposal's that was accepted. */
  isChoice({ question: id, text }: Answer): boolean {
    const question = this.transcript.questions.find((each) => each.id === id);
    return text === question?.proposal?.join('\n') || !!question?.choices.some(({ label }) => label === text);
  }

  /** A rewording that kept most of the words of an earlier message rests on that one too. */
  evidenceFor(fact: Fact, moment: Moment): Evidence[] {
    const answer = moment.answers.get(fact.answer);
    if (!answer) return [];
    const replaced = fact.line
      ? this.transcript.facts.find((each) => each.retiredBy === fact.answer && lineKeyOf(each) === fact.line)
      : undefined;
    const isRewording =
      replaced && replaced.answer !== fact.answer && sharedWith(replaced.text, fact.text) >= 0.5;
    const own = this.#cite(fact, answer, moment.wordsOf(answer));
    const earlier = isRewording ? this.evidenceFor(replaced, moment) : [];
    return joined(
      earlier.filter(({ source }) => source !== own.source),
      [own],
    );
  }

  /** Format 1 tidied some words. Those are backed by the line of the message that they came from. */
  #cite(fact: Fact, answer: Answer, message: string): Evidence {
    const key = `${fact.id} ${message}`;
    const cited = this.#known.get(key) ?? {
      kind: this.isChoice(answer) ? 'choice' : 'quote',
      source: this.numberOf(answer),
      text:
        [fact.text, fact.quote].find((words) => words && isQuoted(words, message)) ??
        (closest(fact.text, message.split('\n'), (line) => line)?.trim() || fact.text),
    };
    this.#known.set(key, cited);
    return cited;
  }
}
