import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { gfm } from 'micromark-extension-gfm';

export interface Statement {
  text: string;
  /** Whether a reader is told that this is an assumption. */
  marked: boolean;
}

/** The documents' ways to say it. A sentence that merely uses the word isn't marked. */
const MARK = /(?:^|\()(?:an )?assum(?:ptions?|ed)(?:[:,)]|$)/i;
const FOOTNOTE_MARKER = /\[\^[^\]\s]+\]/g;
const TRAILING_MARK = /^([^]*\(Assumption\b[^)]*\))([^]*)$/;

/** A mark in brackets covers what stands before it in its paragraph, and nothing after it. */
function split(text: string, marked: boolean): Statement[] {
  const [, covered, rest = ''] = TRAILING_MARK.exec(text) ?? [];
  if (marked || covered === undefined) return [{ text, marked: marked || MARK.test(text) }];
  return [
    { text: covered, marked: true },
    { text: rest, marked: false },
  ];
}

/** A marked heading covers its section, and a marked line that ends in a colon covers the next block. */
function among(blocks: Nodes[], inherited: boolean): Statement[] {
  let markedDepth = Infinity;
  let isIntroduced = false;
  return blocks.flatMap((block) => {
    const text = toString(block);
    if (block.type === 'heading' && block.depth <= markedDepth)
      markedDepth = MARK.test(text) ? block.depth : Infinity;
    const found = within(block, inherited || isIntroduced || markedDepth < Infinity);
    isIntroduced = block.type === 'paragraph' && text.endsWith(':') && MARK.test(text);
    return found;
  });
}

function within(node: Nodes, marked: boolean): Statement[] {
  if (node.type === 'footnoteDefinition') return [];
  if (node.type === 'code') return node.value.split('\n').flatMap((line) => split(line, marked));
  if (node.type === 'tableRow') return split(node.children.map((cell) => toString(cell)).join(' | '), marked);
  if (node.type === 'paragraph' || node.type === 'heading' || !('children' in node))
    return split(toString(node), marked);
  return among(node.children, marked);
}

/** Each paragraph, list item, heading, table row and line of a drawing. Footnotes only say who spoke and when. */
export function statementsIn(markdown: string): Statement[] {
  const tree = fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  // The parser leaves a marker as text in a drawing, or where it has no definition.
  return within(tree, false)
    .map(({ text, marked }) => ({ text: text.replace(FOOTNOTE_MARKER, '').trim(), marked }))
    .filter(({ text }) => text !== '');
}
