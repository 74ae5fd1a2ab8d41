import { isUtf8 } from 'node:buffer';
import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import type { Preview } from './wire.js';

const MAX_TEXT_BYTES = 2_000_000;
/** Parsing blocks the process that also serves the bot's calls, so longer Markdown is shown plain. */
const MAX_MARKDOWN_BYTES = 200_000;
const FRONT_MATTER = /^---\n([^]*?)\n---\n/;

export function parseMarkdown(text: string): Root {
  return fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
}

export function preview(name: string, content: Buffer): Preview {
  if (content.length > MAX_TEXT_BYTES || !isUtf8(content) || content.includes(0)) return {};
  const text = content.toString('utf8');
  if (!/\.(md|markdown)$/i.test(name) || content.length > MAX_MARKDOWN_BYTES) return { text };
  return { tree: parseMarkdown(text.replace(FRONT_MATTER, '~~~~yaml\n$1\n~~~~\n')) };
}
