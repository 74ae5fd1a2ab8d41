import type { ListItem, Nodes, Paragraph, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import type { Dimension } from '../../../../schemas/goal-jobs.js';
import { oneLine } from '../../../text/lists.js';
import { dimensionNamed, type Field, fieldNamed } from './sections.js';

export interface Span {
  start: number;
  end: number;
}

/** A field as the file has it. The span is its value's. */
interface Entry extends Span {
  field: Field;
  /** Without Markdown. Sub-bullets that stand for the value are joined by semicolons. */
  value: string;
  /** Where its bullet ends, with any notes below it. */
  after: number;
  /** What comes before the label, if it is a bullet. */
  marker: string | undefined;
}

export interface Section {
  name: Dimension | 'questions';
  heading: Span;
  depth: number;
  /** Its paragraphs and bullets that are no field. */
  rest: (Span & { text: string })[];
}

/** Where the parts of a goal are in its text. Whatever isn't listed belongs to people. */
interface Layout {
  sections: Section[];
  entries: Entry[];
  status?: Span;
  rounds?: Span;
  /** Where the closing lines start, with their rule. */
  footer?: number;
}

const BOLD_DEPTH = 7;
const MARKED_CHARS = 2000;
const MARKED_OPENING_CHARS = 200;
const STRETCH_LINES = 150;
const DEEP_NESTING = /^(?:[ \t]{0,8}(?:>|[-*+] |\d{1,9}[.)] )){20,}/;
const LABEL =
  /^[ \t]{0,12}(?:[•◦▪–|][ \t]{0,8})?[*_]{0,3}(\p{L}[\p{L} /&-]{2,40}?)[*_]{0,3} {0,40}(?:[:：|]| [-–—](?= ))(?:[*_]{2,3}(?=\s|$))?/u;
const CLOSING = /^\s{0,8}[*_]{0,2}(?:(status)[*_: ]{1,6}ambiguity|rounds[*_: ]{1,6}\d)/i;

const spanOf = ({ position }: Nodes): Span => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

const dots = ({ length }: string): string => '.'.repeat(length);

/** The parser is slower than linear in the marks of one line, so in a very long line most count as plain dots. */
function withoutExcessMarks(line: string): string {
  if (line.length <= MARKED_CHARS) return line;
  return (
    line.slice(0, MARKED_OPENING_CHARS) + line.slice(MARKED_OPENING_CHARS).replace(/[*_[\]<>\\`&!]+/g, dots)
  );
}

/**
 * The parser is slow with thousands of lines too, and rendering runs it after each edit. So it gets blanks for the
 * end of a very long stretch with no field, heading or fence. They keep every offset, and the file keeps its text.
 */
function forParser(lines: string[]): string {
  let stretch = 0;
  const shown = lines.map((line) => {
    const label = LABEL.exec(line.replace(/^\s{0,12}[-*+] /, ''))?.[1];
    const isLandmark =
      /^(?:#{1,6} \S|```|~~~)/.test(line) || CLOSING.test(line) || (label && fieldNamed(label));
    stretch = isLandmark ? 0 : stretch + 1;
    if (stretch <= STRETCH_LINES) return `\n${withoutExcessMarks(line.replace(DEEP_NESTING, dots))}`;
    return `${stretch === STRETCH_LINES + 1 ? '\n' : ' '}${' '.repeat(line.length)}`;
  });
  return shown.join('').slice(1);
}

function parse(markdown: string): RootContent[] {
  try {
    return fromMarkdown(forParser(markdown.split('\n'))).children;
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return [];
  }
}

function plainTextOf(node: Nodes): string {
  if (node.type === 'inlineCode') return `\`${node.value}\``;
  if (node.type === 'break') return ' ';
  if (node.type === 'html') return /^<(!--|br)/i.test(node.value) ? ' ' : node.value;
  return 'children' in node ? node.children.map(plainTextOf).join('') : toString(node);
}

/** A value's source as plain words. It never starts a line, so no mark in it opens a block. */
export function plainValue(source: string): string {
  if (source.length > MARKED_CHARS || !/[\\`*_[<&]/.test(source)) return oneLine(source);
  return oneLine(
    parse(`: ${oneLine(source)}`)
      .map(plainTextOf)
      .join(' ')
      .slice(1),
  );
}

/** A heading, or a line in bold that serves as one. */
function headingOf(block: RootContent): { title: string; depth: number } | undefined {
  if (block.type === 'heading') return { title: oneLine(toString(block)), depth: block.depth };
  if (block.type !== 'paragraph' || block.children.length > 1 || block.children[0]?.type !== 'strong')
    return undefined;
  return { title: oneLine(toString(block)), depth: BOLD_DEPTH };
}

class Reader {
  readonly layout: Layout = { sections: [], entries: [] };
  private section: Section | undefined;
  /** Under a heading of people's own, a label is only their word. */
  private isForeign = false;

  constructor(private readonly text: string) {}

  read(blocks: RootContent[]): void {
    for (const [index, block] of blocks.entries()) {
      const heading = headingOf(block);
      if (heading) this.enter(heading.title, heading.depth, block, blocks[index + 1]);
      else if (block.type === 'paragraph') this.paragraph(block);
      else if (block.type === 'list') for (const item of block.children) this.item(item);

      const before = blocks[index - 1];
      if (this.layout.footer === spanOf(block).start && before?.type === 'thematicBreak')
        this.layout.footer = spanOf(before).start;
    }
  }

  private enter(title: string, depth: number, block: RootContent, next: RootContent | undefined): void {
    const isBelow = this.section !== undefined && depth > this.section.depth;
    const field = isBelow ? fieldNamed(title) : undefined;
    const name = /^\P{L}*open (questions|issues|items)\b/iu.test(title) ? 'questions' : dimensionNamed(title);
    if (field && next && !headingOf(next) && (next.type === 'paragraph' || next.type === 'list')) {
      const value = next.type === 'list' ? next.children.map(plainTextOf).join('; ') : plainTextOf(next);
      this.add({ field, value: oneLine(value), ...spanOf(next), after: spanOf(next).end, marker: undefined });
    } else if (name && !this.layout.sections.some((section) => section.name === name)) {
      this.section = { name, depth, heading: spanOf(block), rest: [] };
      this.layout.sections.push(this.section);
      this.isForeign = false;
    } else if (!isBelow) {
      this.section = undefined;
      this.isForeign = this.layout.sections.length > 0;
    }
  }

  private item(item: ListItem): void {
    const [first, ...below] = item.children;
    if (first?.type === 'paragraph' && this.paragraph(first, item)) return;
    if (this.section?.name === 'questions') return;
    for (const list of below) if (list.type === 'list') for (const inner of list.children) this.item(inner);
  }

  /** Whether it held a field. One paragraph may hold several, a line each. */
  private paragraph(paragraph: Paragraph, item?: ListItem): boolean {
    const { start, end } = spanOf(paragraph);
    const whole = spanOf(item ?? paragraph);
    const indented = this.text.slice(this.text.lastIndexOf('\n', start) + 1, start);
    const marker = item && /^[ \t]*[-*+][ \t]+$/.test(indented) ? indented : undefined;
    const takesFields = !this.isForeign && this.section?.name !== 'questions';
    const found: Entry[] = [];
    let open: Entry | undefined;
    let offset = start;
    for (const line of this.text.slice(start, end).split('\n')) {
      const span = { start: offset, end: offset + line.length };
      offset = span.end + 1;
      const closing = CLOSING.exec(line);
      const label = LABEL.exec(line);
      const field = takesFields && label ? fieldNamed(label[1] ?? '') : undefined;
      if (closing) {
        this.layout[closing[1] ? 'status' : 'rounds'] ??= span;
        this.layout.footer ??= span.start;
        open = undefined;
      } else if (label && field) {
        const cellEnd = label[0].endsWith('|') ? line.indexOf('|', label[0].length) : -1;
        const valueEnd = span.start + (cellEnd < 0 ? line : line.slice(0, cellEnd)).trimEnd().length;
        open = {
          field,
          value: '',
          start: span.start + label[0].length,
          end: valueEnd,
          after: whole.end,
          marker,
        };
        found.push(open);
      } else if (/^\s*[•◦▪|]/.test(line) || label?.[0].includes('**')) open = undefined;
      else if (open) open.end = span.end;
    }
    for (const entry of found) {
      entry.value = plainValue(this.text.slice(entry.start, entry.end));
      const list = item?.children[1];
      if (entry.value === '' && entry === found.at(-1) && list?.type === 'list') {
        entry.value = oneLine(list.children.map(plainTextOf).join('; '));
        entry.end = spanOf(list).end;
      }
      this.add(entry);
    }
    if (found.length === 0 && this.layout.footer !== start) {
      this.section?.rest.push({ ...whole, text: oneLine(plainTextOf(item ?? paragraph)) });
    }
    return found.length > 0;
  }

  private add(entry: Entry): void {
    if (!this.layout.entries.some(({ field }) => field === entry.field)) this.layout.entries.push(entry);
  }
}

/** Rendering looks again after each step, and most steps change nothing. */
let latest: { text: string; layout: Layout } | undefined;

/** `text` has `\n` line ends and no byte order mark. */
export function layoutOf(text: string): Layout {
  if (latest?.text === text) return latest.layout;
  // Word processors put no-break spaces after bullets. Replacing them keeps every offset.
  const spaced = text.replace(/[\u00a0\u202f]/g, ' ');
  const reader = new Reader(spaced);
  reader.read(parse(spaced));
  latest = { text, layout: reader.layout };
  return reader.layout;
}

export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}
