import type { Spec } from '../../../schemas/spec.js';

const PSEUDONYM = /(@?)\bperson(\d+)\b/gi;

/** The vendor sees `person1`, `person2`… for authors and mentions. A name typed as a plain word stays as it is. */
export class Pseudonyms {
  constructor(private readonly names: string[]) {}

  /** For everyone whom the spec quotes. */
  static forSpec({ sources }: Spec): Pseudonyms {
    return new Pseudonyms([...new Set(sources.map(({ by }) => by.name))]);
  }

  of(name: string): string {
    return `person${this.names.indexOf(name) + 1}`;
  }

  hide(text: string): string {
    return this.names
      .toSorted((a, b) => b.length - a.length)
      .reduce((hidden, name) => hidden.replaceAll(`@${name}`, `@${this.of(name)}`), text);
  }

  show(text: string): string {
    return text.replace(PSEUDONYM, (whole, at: string, number: string) => {
      const name = this.names[Number(number) - 1];
      return name === undefined ? whole : at + name;
    });
  }
}
