import type { RichTextBlock, RichTextBlockElement, RichTextElement, RichTextList } from '@slack/types';
import { EMOJI } from './emoji.js';
import type { Attached, Message } from './model.js';
import { decodeEntities } from './text.js';
import { TEAM, type Workspace } from './workspace.js';

type Style = Partial<Record<'bold' | 'italic' | 'strike' | 'code', boolean>>;

const STYLES: Record<string, keyof Style> = { '*': 'bold', _: 'italic', '~': 'strike', '`': 'code' };
const INLINE =
  /(<[^<>]+>|`[^`\n]+`|(?<![\p{L}\p{N}]):[a-z\d_+-]{1,60}:|(?<![\p{L}\p{N}*_~])(?:\*[^\s*][^*\n]*|_[^\s_][^_\n]*|~[^\s~][^~\n]*)(?<!\s)[*_~](?![\p{L}\p{N}]))/u;
const ITEM = /^((?: {4})*)(?:[•◦▪]|(\d{1,3})\.) (.+)$/;
const QUOTE = /^&gt; ?(.+)$/;

function reference(markup: string): RichTextElement {
  const [target = '', label] = decodeEntities(markup).split('|');
  const id = target.slice(1);
  if (target.startsWith('@')) return { type: 'user', user_id: id };
  if (target.startsWith('#')) return { type: 'channel', channel_id: id };
  if (id.startsWith('subteam^')) return { type: 'usergroup', usergroup_id: id.slice('subteam^'.length) };
  if (id === 'here' || id === 'channel' || id === 'everyone') return { type: 'broadcast', range: id };
  return { type: 'link', url: target, ...(label && { text: label }) };
}

const codePoints = (emoji: string): string =>
  Array.from(emoji, (each) => each.codePointAt(0)?.toString(16)).join('-');

function spansOf(markup: string, style?: Style): RichTextElement[] {
  const styled = style && { style };
  // Splitting on a pattern with one group puts what it matched at the odd places.
  return markup.split(INLINE).flatMap((piece, index): RichTextElement[] => {
    const [mark = '', inner] = [piece[0], piece.slice(1, -1)];
    const name = STYLES[mark];
    if (index % 2 === 1) {
      if (mark === '<') return [{ ...reference(inner), ...styled }];
      if (mark === ':' && Object.hasOwn(EMOJI, inner))
        return [{ type: 'emoji', name: inner, unicode: codePoints(EMOJI[inner] ?? ''), ...styled }];
      if (name === 'code') return [{ type: 'text', text: literal(inner), style: { ...style, code: true } }];
      if (name && piece.endsWith(mark)) return spansOf(inner, { ...style, [name]: true });
    }
    return piece ? [{ type: 'text', text: decodeEntities(piece), ...styled }] : [];
  });
}

const literal = (markup: string): string => decodeEntities(markup.replace(/<(?:[^<>|]+\|)?([^<>]+)>/g, '$1'));

/** A list is flat. Each change of depth starts another, and `offset` carries the numbering on. */
function addItem(parts: RichTextBlockElement[], [, margin = '', number, words = '']: string[]): void {
  const [style, indent] = [number ? 'ordered' : 'bullet', margin.length / 4] as const;
  const item = { type: 'rich_text_section' as const, elements: spansOf(words) };
  const last: (RichTextBlockElement & { offset?: number }) | undefined = parts.at(-1);
  const goesOn =
    last?.type === 'rich_text_list' &&
    last.style === style &&
    last.indent === indent &&
    (!number || Number(number) === (last.offset ?? 0) + last.elements.length + 1);
  const list: RichTextList = { type: 'rich_text_list', style, indent, border: 0, elements: [item] };
  if (goesOn) last.elements.push(item);
  else parts.push({ ...list, ...(Number(number) > 1 && { offset: Number(number) - 1 }) });
}

function addLine(parts: RichTextBlockElement[], line: string): void {
  const item = ITEM.exec(line);
  if (item) return addItem(parts, item);
  const quote = QUOTE.exec(line)?.[1];
  const type = quote === undefined ? 'rich_text_section' : 'rich_text_quote';
  const elements = spansOf(quote ?? line);
  const last = parts.at(-1);
  if (last?.type === type) last.elements.push({ type: 'text', text: '\n' }, ...elements);
  else if (elements.length > 0) parts.push({ type, elements });
}

/** The rich text that Slack's composer sends beside a message's `text`. Nothing for an empty one. */
export function composed(text: string): Pick<Message, 'blocks'> {
  const elements: RichTextBlockElement[] = [];
  for (const [index, piece] of text.split(/\n?```\n?([^]+?)\n?```\n?/).entries()) {
    if (index % 2 === 0) for (const line of piece.split('\n')) addLine(elements, line);
    else
      elements.push({ type: 'rich_text_preformatted', elements: [{ type: 'text', text: literal(piece) }] });
  }
  const block: RichTextBlock = { type: 'rich_text', elements };
  return { blocks: elements.length > 0 ? [block] : undefined };
}

/** Slack sends a forward as an attachment, in neither `text` nor `blocks`. */
export function forwardOf(message: Message, workspace: Workspace): Attached {
  const { channel, ts, thread_ts: thread, user, text, blocks } = message;
  return {
    is_share: true,
    is_msg_unfurl: true,
    from_url: `${workspace.url}/archives/${channel}/p${ts.replace('.', '')}${thread ? `?thread_ts=${thread}` : ''}`,
    ts,
    channel_id: channel,
    author_id: user,
    author_name: workspace.user(user).name,
    text,
    ...(blocks && { message_blocks: [{ team: TEAM.id, channel, ts, message: { blocks } }] }),
  };
}

/** A pasted table is an attachment too. */
export function tableOf(rows: string[][]): Attached {
  const cells = rows.map((row) => row.map((text) => (text ? { type: 'raw_text', text } : null)));
  const table = { type: 'table', rows: cells };
  return { fallback: '[no preview available]', blocks: [table] };
}
