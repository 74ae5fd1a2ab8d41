import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { isolated } from '../../adapters/process/isolated.js';
import { editionSchema } from '../../../schemas/edition.js';
import type { Card, Line } from '../../../schemas/memory.js';
import { json } from '../../../schemas/stored.js';
import { decodeText } from '../../adapters/files/read.js';
import { redactSecrets } from '../../text/secrets/redact.js';
import { Refusal } from '../../refusal.js';
import { oneLine } from '../../text/lists.js';
import { excerpt } from '../../text/phrases.js';
import { cardOf, MAX_LINE_CHARS } from './cards.js';

/** More than a card's lines hold. */
const MAX_PARSED_CHARS = 40_000;
const MAX_LINES = 300;
const MAX_DEPTH = 12;
const MAX_LABEL_CHARS = 80;
const FRONT_MATTER = /^---\n[^]*?\n---\n/;

const OURS = /(?:^|\/)spec\.json$/;
const OTHERS = [
  /(?:^|\/)openspec\/specs\/.+\/spec\.md$/i,
  /(?:^|\/)openspec\/changes\/(?!archive\/).+\/(?:spec|proposal|design)\.md$/i,
  // Spec Kit
  /(?:^|\/)specs\/\d[^/]*\/(?:spec|plan|research)\.md$/i,
  /(?:^|\/)\.kiro\/specs\/[^/]+\/(?:requirements|design|bugfix)\.md$/i,
  /(?:^|\/)(?:adrs?|decisions|(?:architecture-)?decision-records)\/(?:.+\/)?(?!readme|index|[^/]*template)[^/]+\.md$/i,
  /(?:^|\/)adr[-_]?\d[^/]*\.md$/i,
];

export const isSpecFile = (path: string): boolean => [OURS, ...OTHERS].some((layout) => layout.test(path));

const plain = (node: Nodes): string => oneLine(redactSecrets(toString(node, { includeHtml: false })));

function blocksIn(node: Nodes, depth = 0): Nodes[] {
  if (node.type === 'heading' || node.type === 'paragraph') return [node];
  return 'children' in node && depth < MAX_DEPTH
    ? node.children.flatMap((child) => blocksIn(child, depth + 1))
    : [];
}

function parse(markdown: string): Nodes[] {
  const body = markdown.slice(0, MAX_PARSED_CHARS).replace(FRONT_MATTER, (head) => head.replace(/./g, ''));
  try {
    return blocksIn(fromMarkdown(body));
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return [];
  }
}

function readMarkdown(path: string, markdown: string): Pick<Card, 'name' | 'lines'> {
  const headings: string[] = [];
  const lines: Line[] = [];
  let title: string | undefined;
  for (const block of parse(markdown)) {
    const text = plain(block);
    if (block.type === 'heading') {
      headings.length = block.depth;
      if (block.depth === 1 && title === undefined) title = text;
      else headings.push(excerpt(text, MAX_LABEL_CHARS));
    } else if (text) {
      const [label = '', under] = headings.filter(Boolean).toReversed();
      const id = `line ${block.position?.start.line ?? 1}`;
      lines.push({ id, label, under, text: excerpt(text, MAX_LINE_CHARS), said: [] });
    }
  }
  const [file = '', folder = ''] = path.split('/').toReversed();
  // Kiro heads every file "Requirements Document" or "Design Document".
  const named = /\.kiro\//i.test(path) ? undefined : title;
  const place = /^(?:spec|proposal|design|plan|research|requirements|bugfix)\.md$/i.test(file)
    ? folder
    : file;
  const name = excerpt(named || place.replace(/\.md$/i, '').replace(/[-_]/g, ' '), MAX_LABEL_CHARS);
  const titleOnly = { id: 'line 1', label: '', text: name, said: [] };
  return { name, lines: lines.length > 0 ? lines.slice(0, MAX_LINES) : [titleOnly] };
}

function textOf(bytes: Uint8Array): string | undefined {
  try {
    return decodeText(bytes);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Nothing for a file that isn't text, or a `spec.json` that isn't ours. */
export function readSpecFile(
  path: string,
  bytes: Uint8Array,
  place: Pick<Card, 'team' | 'repo'>,
): Card | undefined {
  const text = textOf(bytes);
  if (!text?.trim()) return undefined;
  if (!OURS.test(path)) return { ...place, path, ...readMarkdown(path, text) };
  const { data: edition } = json(editionSchema.pick({ spec: true, date: true })).safeParse(text);
  if (!edition) return undefined;
  // Anyone who can commit can write this file, and its link goes into Slack's markup.
  if (!/^https?:\/\/[^\s|<>]+$/.test(edition.spec.link ?? '')) delete edition.spec.link;
  return cardOf(edition, { ...place, path, id: path.split('/').at(-2) });
}

export const readSpecFileIsolated = isolated(import.meta.url, readSpecFile, {
  doing: (path) => `Reading ${path}`,
  advice: 'It is left out of the search.',
  isSmall: (path, bytes) => bytes.length <= (OURS.test(path) ? 100_000 : 1000),
});
