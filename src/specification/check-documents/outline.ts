import type { List, Nodes, Paragraph, Root, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { prepare } from './prepare.js';
import { isStoryTitle, REST_OF_STORY, type SectionKind, sectionKind, tellsStory } from './sections.js';
import { SKIP, topicOf } from './topics.js';

/** A part of a document. Headings, labels, bullets and rows all nest alike, so a section may be any of them. */
export interface Part {
  type: 'heading' | 'label' | 'item' | 'text' | 'row';
  text: string;
  line: number;
  children: Part[];
  /** The section that this part opens. */
  kind?: SectionKind;
  /** What its shape shows it to be, where its words don't. `later` is a section of what isn't built now. */
  shape?: 'story' | 'scenario' | 'later';
  topic?: string;
  checkbox?: 'ticked' | 'empty';
  /** The bold name before the colon, in a line such as "**Independent Test**: …". */
  field?: string;
  isStory?: boolean;
  isNumbered?: boolean;
  cells?: { column: string; text: string }[];
}

/** A heading's rank is its depth. Labels rank below every heading. */
type Ranked = Part & { rank?: number };
const RANK = { bold: 7, storyTitle: 8, story: 9, label: 10, minor: 11 };
const GROUP = /^AC[-_ ]?\d|\b(?:scenario|example|paths?|cases|errors?|secondary|performance|security)\b/i;
export const STEP = /^(?:given|when|then|and|but)\b/i;
const MAX_LABEL_CHARS = 80;

const parse = (source: string): Root =>
  fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });

/** Its time can grow with the square of a line's or a list's length, so a whole document needs `isolated`. */
export function outline(markdown: string): Part[] {
  return nest(withStoriesJoined(parse(prepare(markdown)).children.flatMap(partsOf)));
}

/** "As a…", "I want…" and "So that…" may each be a paragraph. */
function withStoriesJoined(parts: Ranked[]): Ranked[] {
  const joined: Ranked[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    const continues =
      last &&
      (last.type === 'text' || last.type === 'label') &&
      part.type === 'text' &&
      REST_OF_STORY.test(part.text);
    const text = continues && !/[.!?]$/.test(last.text) ? `${last.text} ${part.text}` : '';
    if (last && tellsStory(text)) joined.splice(-1, 1, ...lineParts(text, last.line, false));
    else joined.push(part);
  }
  return joined;
}

export function flatten(parts: Part[]): Part[] {
  return parts.flatMap((part) => [part, ...flatten(part.children)]);
}

function nest(parts: Ranked[]): Part[] {
  const top: Part[] = [];
  const open: Ranked[] = [];
  for (const part of parts) {
    for (let last = open.at(-1); last && closes(part, last); last = open.at(-1)) open.pop();
    (open.at(-1)?.children ?? top).push(part);
    // "Priority: High" is whole on its line.
    const isWhole = part.type === 'label' && part.children.length > 0 && topicOf(part) === SKIP;
    if (part.rank !== undefined && !isWhole) open.push(part);
  }
  return top;
}

function closes({ rank, kind, text }: Ranked, section: Ranked): boolean {
  if (rank === undefined || section.rank === undefined) return false;
  // A bare "Acceptance Criteria" heading often stands at the same level as its story.
  if (kind === 'criteria' && rank === section.rank && isStoryTitle(section.text)) return false;
  if (rank <= section.rank) return true;
  // Labels have no levels. An unknown one is the next section, unless it reads as a group within this one.
  if (rank !== RANK.minor || section.type !== 'label' || !section.kind || GROUP.test(text)) return false;
  const hasOwnContent = section.children.some(
    (part) =>
      part.type === 'item' ||
      part.type === 'row' ||
      (section.kind === 'criteria' && /^(?:given|when)\b/i.test(part.text)),
  );
  return hasOwnContent || (section.kind === 'non_goals' && !text.endsWith(':'));
}

function partsOf(node: RootContent): Ranked[] {
  const line = node.position?.start.line ?? 1;
  switch (node.type) {
    case 'heading':
      return headingParts(tidy(plain(node)), node.depth, line);
    case 'paragraph':
      return paragraphParts(node, line);
    case 'list':
      return listParts(node);
    case 'blockquote':
      return node.children.flatMap(partsOf);
    case 'table':
      return rowParts(
        node.children.map((row) => ({
          cells: row.children.map((cell) => plain(cell).trim()),
          line: row.position?.start.line ?? line,
        })),
      );
    case 'code': {
      const isScenario =
        /^(?:gherkin|feature|cucumber|text|txt|)$/i.test(node.lang ?? '') &&
        /^[ \t]*then\b/im.test(node.value);
      const fenced = (node.position?.end.line ?? line) - line >= node.value.split('\n').length;
      return (isScenario ? node.value.split('\n') : [])
        .map((text, index) => leaf('text', tidy(text), line + index + Number(fenced)))
        .filter(({ text }) => /^(?:scenario|example:|given|when|then|and|but)/i.test(text));
    }
    case 'html':
      return htmlParts(node.value, line);
    default:
      return [];
  }
}

function headingParts(text: string, rank: number, line: number): Ranked[] {
  const heading: Ranked = { ...leaf('heading', text, line), rank, kind: sectionKind(text, 'loose') };
  // "Decision: use Postgres because…" holds its own content.
  const [, name = '', rest] = /^([^:]+): (.+)$/.exec(text) ?? [];
  if (rest && heading.kind === 'decision' && sectionKind(name, 'exact'))
    heading.children.push(leaf('text', rest, line));
  return [heading];
}

function rowParts([header, ...rows]: { cells: string[]; line: number }[]): Part[] {
  const filled = rows.filter(({ cells }) => cells.some((cell) => /[^\s:-]/.test(cell)));
  return filled.map(({ cells, line }) => ({
    ...leaf('row', tidy(cells.join(' ')), line),
    cells: cells.map((text, column) => ({ column: header?.cells[column] ?? '', text })),
  }));
}

/** Exports keep a table as HTML when its cells hold lists. */
function htmlRows(table: string, firstLine: number): Part[] {
  let line = firstLine;
  const rows = table.split(/<tr\b/i).map((row) => {
    const cells = row.split(/<t[dh]\b[^<>]*>/i).slice(1);
    const start = line;
    line += row.split('\n').length - 1;
    return {
      cells: cells.map((cell) =>
        plain(parse(`x${tidy(cell)}`))
          .slice(1)
          .trim(),
      ),
      line: start,
    };
  });
  return rowParts(rows.slice(1));
}

function htmlParts(html: string, firstLine: number): Ranked[] {
  if (/^<table\b/i.test(html) && /<th\b/i.test(html)) return htmlRows(html, firstLine);
  return html
    .replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/.+/g, ''))
    .split('\n')
    .flatMap((source, index) => {
      const text = tidy(source.replace(/<[^<>]*>/g, ' '));
      const depth = /<h([1-6])\b/i.exec(source)?.[1];
      if (!text) return [];
      if (depth) return headingParts(text, Number(depth), firstLine + index);
      return /<li\b/i.test(source)
        ? [leaf('item', text, firstLine + index)]
        : lineParts(text, firstLine + index, false);
    });
}

function listParts(list: List): Ranked[] {
  return list.children.flatMap((item): Ranked[] => {
    const [lead, ...below] = item.children;
    const text = lead?.type === 'paragraph' ? tidy(plain(lead)) : '';
    const bullet = (): Part => ({
      ...leaf('item', text, item.position?.start.line ?? 1),
      ...(typeof item.checked === 'boolean' && { checkbox: item.checked ? 'ticked' : 'empty' }),
      isNumbered: Boolean(list.ordered),
      children: nest(below.flatMap(partsOf)),
    });
    if (lead?.type !== 'paragraph') return item.children.flatMap(partsOf);
    const [first, ...rest] = partsOf(lead);
    const opensSection = first?.kind && first.kind !== 'other' && typeof item.checked !== 'boolean';
    if (!first || !(opensSection || rest.some(({ kind }) => kind === 'criteria')))
      return [{ ...bullet(), ...(first?.field && { field: first.field }) }];
    const children = [...first.children, ...rest, ...below.flatMap(partsOf)];
    // "3. Non-Goals" is a list to the parser, and a heading to a reader. So is a bullet "Out of scope:".
    if (opensSection && first.children.length === 0 && list.ordered && list.position?.start.column === 1) {
      return [{ ...first, rank: RANK.bold, children: [] }, ...children];
    }
    if (children.length === 0) return [/[:：]$/.test(text) ? first : bullet()];
    return [
      {
        ...leaf('item', first.children.length > 0 ? `${first.text}:` : first.text, first.line),
        kind: first.kind,
        children: nest(children),
      },
    ];
  });
}

/** A paragraph's lines, with wrapped ones joined again. */
function paragraphParts(paragraph: Paragraph, firstLine: number): Ranked[] {
  const bold = new Set(
    paragraph.children.filter(({ type }) => type === 'strong').map((node) => tidy(plain(node))),
  );
  const parts: Ranked[] = [];
  let previous = '';
  for (const [index, source] of plain(paragraph).split('\n').entries()) {
    const text = tidy(source);
    if (!text) continue;
    // A table whose header an export has broken is still rows.
    if (text.startsWith('|')) {
      const cells = text
        .replace(/^\||\|$/g, '')
        .split('|')
        .map(tidy);
      parts.push(
        ...rowParts([
          { cells: [], line: 0 },
          { cells, line: firstLine + index },
        ]),
      );
      continue;
    }
    const last = parts.at(-1);
    const wrapped = last && (last.type === 'text' || tellsStory(last.text)) ? last : last?.children.at(-1);
    const name = /^([^:]{1,60}): ./.exec(text)?.[1];
    const field = name && (bold.has(name) || bold.has(`${name}:`)) && !STEP.test(name) ? name : undefined;
    const startsAnew =
      (field !== undefined && !/^given\b(?!.*\bthen\b)/i.test(wrapped?.text ?? '')) ||
      /^(?:Given|GIVEN|Scenario|(?:AC|N?FR)[- ]?\d|\d{1,2}: |\[[ xX]?\])/.test(text) ||
      (/[.!?]$/.test(previous) && /^\P{Ll}/u.test(text));
    const next = lineParts(text, firstLine + index, bold.has(text) || bold.has(text.replace(/:$/, '')));
    const midSentence = /^\p{Ll}/u.test(text) && !text.includes(':');
    const tellsOn = REST_OF_STORY.test(text) && !/[.!?]$/.test(previous);
    if (wrapped && (midSentence || tellsOn || (!startsAnew && next[0]?.type === 'text')))
      wrapped.text += ` ${text}`;
    else parts.push(...next.map((part) => (field && part.type === 'text' ? { ...part, field } : part)));
    previous = text;
  }
  return parts;
}

function lineParts(text: string, line: number, isBold: boolean): Ranked[] {
  const label = (name: string, rank: number, kind?: SectionKind): Ranked => ({
    ...leaf('label', name, line),
    rank,
    kind,
  });
  if (STEP.test(text)) return [leaf('text', text, line)];
  if (isStoryTitle(text)) return [label(text, tellsStory(text) ? RANK.story : RANK.storyTitle)];
  const [, name = text, rest] = /^([^:：]{1,60})[:：] ?(.+)$/.exec(text) ?? [];
  if (name.length > MAX_LABEL_CHARS) return [leaf('text', text, line)];
  const endsInColon = /[:：]$/.test(text);
  const kind = sectionKind(name, (isBold && !rest) || endsInColon ? 'loose' : 'exact');
  if (kind) {
    const children = rest ? [leaf('text', rest, line)] : [];
    return [{ ...label(name, kind === 'criteria' || rest ? RANK.label : RANK.bold, kind), children }];
  }
  return [isBold || endsInColon ? label(text, RANK.minor) : leaf('text', text, line)];
}

export function leaf(type: Part['type'], text: string, line: number): Part {
  return { type, text, line, children: [] };
}

/** What a reader sees. Footnote marks, comments and struck-out words are no part of it. */
function plain(node: Nodes): string {
  if (node.type === 'break') return '\n';
  if (node.type === 'delete') return '';
  if (node.type === 'inlineCode') return `\`${node.value}\``;
  if (node.type === 'html') {
    if (/^<(?:br|p)\b/i.test(node.value)) return '\u2028';
    if (/^<li\b/i.test(node.value)) return '\u2028• ';
    return /^<(?:!--|\/|(?:a|b|i|u|em|strong|span|div|sup|sub|kbd|code|ul|ol|img)\b)/i.test(node.value)
      ? ''
      : node.value;
  }
  if ('children' in node) return node.children.map(plain).join('');
  return 'value' in node ? node.value.replace(/\[\^[\w-]{1,20}\]/g, '') : '';
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
