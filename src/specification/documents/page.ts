import type { Section, Spec, Statement } from '../../../schemas/spec.js';
import { blocks, fenced, heading, inline, item, type Line, paragraph } from '../../text/markdown.js';
import { askedNote, isAssumption, isLooseAnswer, statementsIn } from '../statements.js';
import { splitText, withDetails } from './details.js';
import { Footnotes } from './footnotes.js';

export const ASSUMED = '*(assumed)*';

/** How much of each statement is set as a block of code, in which nothing can be taken for structure. */
export type Fencing = 'nothing' | 'details' | 'everything';

/** Writes the statements of one document, each with its marks, and then the notes that explain them. */
export class Page {
  fencing: Fencing = 'nothing';
  hasAssumption = false;
  private readonly notes: Footnotes;

  constructor(readonly spec: Spec) {
    this.notes = new Footnotes(spec);
  }

  /** Answers to open questions stand apart, with their questions. */
  in(...sections: Section[]): Statement[] {
    return statementsIn(this.spec, ...sections).filter((each) => !isLooseAnswer(each));
  }

  /** Words that stand for a statement, with its marks. */
  cite(statement: Statement, text: string): Line {
    if (!isAssumption(statement)) return { text, marks: this.notes.marksOf(statement) };
    this.hasAssumption = true;
    return { text, marks: ` ${ASSUMED}` };
  }

  markOfFile(file: string): string {
    return this.notes.markOfFile(file);
  }

  citeFile(file: string, text: string): Line {
    return { text, marks: this.markOfFile(file) };
  }

  /** A whole statement. The `lead` is Markdown, and the `note` is text that follows its first line. */
  say(statement: Statement, { lead = '', note = askedNote(statement), text = statement.text } = {}): string {
    const { head, rest } = this.fencing === 'everything' ? { head: '', rest: text } : splitText(text);
    const line = this.cite(statement, note ? `${head} (${note})` : head);
    return this.below((lead ? `${lead} ${inline(line)}` : paragraph(line)).trim(), rest);
  }

  /** A finished line, and under it more of a statement. */
  below(opening: string, rest: string): string {
    if (this.fencing === 'nothing' || rest === '') return withDetails(opening, rest);
    return blocks(opening, fenced(rest.replace(/\r\n?/g, '\n'), 'plain'));
  }

  list(...sections: Section[]): string {
    return this.in(...sections)
      .map((statement) => item(this.say(statement)))
      .join('\n');
  }

  /** One statement is a paragraph, and several are a list. */
  prose(...sections: Section[]): string {
    const [only, second] = this.in(...sections);
    return only && !second ? this.say(only) : this.list(...sections);
  }

  /** Under a label, a fragment or a button's word reads as well as a sentence. */
  labelled(label: string, ...sections: Section[]): string {
    const [first, second] = this.in(...sections);
    if (!first) return '';
    const lead = `**${label}:**`;
    return second ? blocks(lead, this.list(...sections)) : this.say(first, { lead });
  }

  /** The finished document. */
  titled(title: string, ...parts: string[]): string {
    const legend = this.hasAssumption
      ? `${ASSUMED} marks what nobody said. Check it before you rely on it.`
      : '';
    return `${blocks(heading(1, title), legend, ...parts, ...this.notes.definitions())}\n`;
  }
}
