import type { Evidence, Source, Spec, Statement } from '../../../schemas/spec.js';
import { linkWithin } from '../../runtime/conversation/link.js';
import { withBulkSampled } from '../../text/bulk.js';
import { oneLine } from '../../text/lists.js';
import { code, inline, link, startOfLine } from '../../text/markdown.js';
import { dayOf, excerpt } from '../../text/phrases.js';
import { sinceDecided } from '../disagreements.js';
import { introduced, sourcesOf, statementsIn } from '../statements.js';

const MAX_QUOTE_CHARS = 400;
/** A shorter quotation, such as "yes" or "under 5 minutes", needs its question. */
const STANDS_ALONE_CHARS = 20;
const SINCE = { changed: 'said of an earlier wording', overruled: 'since overruled' };

type Backing = Evidence & { isVerbatim: boolean };

const bare = (text: string): string =>
  oneLine(text)
    .toLowerCase()
    .replace(/[.。]$/, '');
const quoted = (text: string): string => `“${excerpt(text, MAX_QUOTE_CHARS)}”`;

export const isSameText = (one: string, other: string): boolean => bare(one) === bare(other);

export function linkOf(spec: Spec, { ts }: Source): string | undefined {
  return spec.link && ts ? linkWithin(spec.link, ts) : spec.link;
}

/** What a message said, where the document has it in other words. */
function quotations({ asked, askedBy }: Source, backings: Backing[]): string {
  const reworded = backings.filter(({ isVerbatim }) => !isVerbatim);
  const whose = `${askedBy ?? 'the bot'}’s`;
  const parts = backings.flatMap(({ kind, text, isVerbatim, isCut, since }) => {
    const note = since ? ` (${SINCE[since]})` : '';
    if (kind === 'choice' && askedBy && text === asked) return [];
    if (kind === 'choice')
      return [isVerbatim ? `chosen from ${whose} options` : `${whose} words ${quoted(text)}${note}`];
    if (withBulkSampled(text) !== text)
      return ['an excerpt of what they pasted, which is whole in the message'];
    const isWithinAnother = reworded.some(
      (other) =>
        other.kind === kind && other.since === since && other.text !== text && other.text.includes(text),
    );
    return isVerbatim || isWithinAnother ? [] : [quoted(isCut ? `${text}…` : text) + note];
  });
  if (parts.length === 0) return '';
  const needsQuestion = asked && (askedBy || reworded.some(({ text }) => text.length < STANDS_ALONE_CHARS));
  const isMixed = backings.some(({ kind, isVerbatim }) => kind === 'quote' && isVerbatim);
  return [
    [...new Set(parts)].join('; '),
    needsQuestion ? ` (${askedBy ? `${askedBy} ` : ''}asked ${quoted(asked)})` : '',
    isMixed ? '; the rest is in their own words' : '',
  ].join('');
}

const markOfRuling = ({ id }: Statement): string => `[^decided${Number(id.split('-')[1])}]`;

/** The footnotes of one document: it gives out marks, and then defines those that it gave. */
export class Footnotes {
  private readonly cited = new Set<Statement>();
  private readonly files: string[] = [];
  private readonly rulings: Statement[];

  constructor(private readonly spec: Spec) {
    this.rulings = statementsIn(spec, 'dissent').filter(
      (each) => each.fields?.ruling && !sinceDecided(spec, each),
    );
  }

  marksOf(statement: Statement): string {
    this.cited.add(statement);
    const standing = statement.evidence.filter(({ since }) => since !== 'overruled');
    const sources = new Set([
      ...sourcesOf(this.spec, { evidence: standing }),
      ...sourcesOf(this.spec, statement),
    ]);
    return [...[...sources].map(({ id }) => `[^${id}]`), ...this.rulingsOn(statement).map(markOfRuling)].join(
      '',
    );
  }

  /** The records of decisions for a statement as it reads now. */
  private rulingsOn({ id }: Statement): Statement[] {
    return this.rulings.filter(({ fields }) => fields?.subject === id);
  }

  markOfFile(file: string): string {
    if (!this.files.includes(file)) this.files.push(file);
    return `[^repo${this.files.indexOf(file) + 1}]`;
  }

  definitions(): string[] {
    const backings = [...this.cited].flatMap(({ text, fields = {}, evidence }) => {
      const isTyped = evidence.some((each) => isSameText(each.text, text));
      const own = isTyped ? [text, ...Object.values(fields)] : [];
      return evidence.map((each) => ({
        ...each,
        isVerbatim: own.some((words) => isSameText(words, each.text)),
      }));
    });
    const messages = this.spec.sources.flatMap((source) => {
      const own = backings.filter((each) => each.source === source.id);
      return own.length > 0 ? [`[^${source.id}]: ${this.note(source, own)}`] : [];
    });
    const files = this.files.map(
      (file) => `${this.markOfFile(file)}: ${inline(`The repository: ${code(file)}`)}`,
    );
    const rulings = [...new Set([...this.cited].flatMap((statement) => this.rulingsOn(statement)))].map(
      (each) =>
        `${markOfRuling(each)}: ${startOfLine(inline(`${each.fields?.ruling}, chose this over another view.`))}`,
    );
    return [...messages, ...rulings, ...files];
  }

  private note(source: Source, backings: Backing[]): string {
    const { by, atMs, file, forwards } = source;
    const url = linkOf(this.spec, source);
    const said = quotations(source, backings);
    const sender = forwards ? `${introduced(by)}, forwarding ${forwards.join(' and ')}` : introduced(by);
    const who = [sender, dayOf(atMs), ...(file ? [code(file)] : [])].join(', ');
    const strikes = (who + said).split('~').length > 2;
    return [
      startOfLine(inline(who, strikes)),
      url ? `, ${link('in Slack', url)}` : '',
      said && `: ${inline(said, strikes)}`,
    ].join('');
  }
}
