import type { Version } from '../../../../schemas/format-1/spec-thread.js';
import type { Answer, Fact, Transcript } from '../../../../schemas/format-1/transcript.js';

/** The id that a fact keeps through rewording. */
export const lineKeyOf = ({ id, line }: Fact): string => line ?? id;

const position = (fact: Fact): number => Number(lineKeyOf(fact).slice(1));

/** What counted in a transcript at one time. */
export class Moment {
  /** Those that aren't undone, by id and in order. */
  readonly answers: Map<string, Answer>;
  /** Those that stand, in the order of their lines. Their `about` is a line. */
  readonly facts: Fact[];
  readonly #revised: Map<string | undefined, string>;

  constructor(answers: Answer[], facts: Fact[]) {
    const undone = new Set(answers.flatMap(({ id, undone: isUndone }) => (isUndone ? [id] : [])));
    const live = answers.filter(({ id, revises = '' }) => !undone.has(id) && !undone.has(revises));
    this.answers = new Map(live.map((answer) => [answer.id, answer]));
    this.#revised = new Map(live.map(({ revises, text }) => [revises, text]));
    const standing = facts.filter(({ answer, retiredBy = '' }) => this.has(answer) && !this.has(retiredBy));
    const lines = new Map(facts.map((fact) => [fact.id, lineKeyOf(fact)]));
    const held = new Set(standing.map(lineKeyOf));
    this.facts = standing
      .map((fact) => (fact.about ? { ...fact, about: lines.get(fact.about) ?? fact.about } : fact))
      .filter(({ about }) => !about || held.has(about))
      .toSorted((a, b) => position(a) - position(b));
  }

  /** After the first `count` answers. What was undone later never counted. */
  static of({ answers, facts }: Transcript, count = answers.length): Moment {
    return new Moment(answers.slice(0, count), facts);
  }

  static ofVersion({ answers, facts }: Transcript, version: Version): Moment {
    return new Moment(
      answers
        .slice(0, version.answers)
        .map((each) => ({ ...each, undone: version.undone.includes(each.id) })),
      facts.map((fact) => ({ ...fact, retiredBy: version.retired[fact.id] })),
    );
  }

  has(answer: string): boolean {
    return this.answers.has(answer);
  }

  /** The words that an answer's message has now. */
  wordsOf({ id, revises = id, text }: Answer): string {
    return this.#revised.get(revises) ?? text;
  }
}
