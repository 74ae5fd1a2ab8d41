import type {
  Button as SlackButton,
  KnownBlock,
  MrkdwnElement,
  Overflow,
  PlainTextElement,
} from '@slack/types';
import type { Button, Part } from '../../../schemas/message.js';
import { inGroups } from '../../text/groups.js';
import { ACTION_PREFIX, linkValue } from './click.js';
import { label, splitMarkup } from './fit.js';
import { bullets, escapeText, join, md, type Rich } from './markup.js';

const SECTION_CHARS = 3000;
const HEADER_CHARS = 150;
const LABEL_CHARS = 75;
const URL_CHARS = 3000;
const ACTIONS_PER_BLOCK = 25;
const MENU_OPTIONS = 5;
const TABLE = { rows: 100, columns: 20, chars: 10_000 };
const FENCE = '```';
const EMPTY_CELL = '–';

export function plain(text: string, limit: number, whenEmpty?: string): PlainTextElement {
  return { type: 'plain_text', text: label(text, limit, whenEmpty) };
}

/** `verbatim` keeps a plain "@here" in someone's answer from pinging the channel. */
const mrkdwn = (text: string): MrkdwnElement => ({ type: 'mrkdwn', text, verbatim: true });

/** Without `expand`, Slack folds a long section behind "see more", and people would confirm what they haven't read. */
const section = (markup: string): KnownBlock => ({ type: 'section', text: mrkdwn(markup), expand: true });

export function sections(markup: string): KnownBlock[] {
  return splitMarkup(markup, SECTION_CHARS).map(section);
}

function target({ id, url }: Button, index: number): { value: string; url?: string } {
  if (url === undefined) return { value: id };
  return { value: linkValue(index), ...(url !== '' && url.length <= URL_CHARS && { url }) };
}

function buttonElement(button: Button, index: number): SlackButton {
  return {
    type: 'button',
    action_id: `${ACTION_PREFIX}${index}`,
    text: plain(button.label, LABEL_CHARS),
    ...target(button, index),
    ...(button.style && { style: button.style }),
  };
}

function menuElement(items: Button[], index: number): Overflow {
  return {
    type: 'overflow',
    action_id: `${ACTION_PREFIX}menu${index}`,
    options: items.map((item, position) => ({
      text: plain(item.label, LABEL_CHARS),
      ...target(item, position),
    })),
  };
}

function textBlocks(markup: string, button: Button | undefined): KnownBlock[] {
  const blocks = sections(markup);
  if (!button) return blocks;
  const element = buttonElement(button, 0);
  const last = blocks.at(-1);
  if (last?.type !== 'section') return [{ type: 'actions', elements: [element] }];
  return blocks.with(-1, { ...last, accessory: element });
}

function codeBlocks(code: string): KnownBlock[] {
  // Slack has no escape for a fence. A zero-width space between backticks keeps them from closing ours.
  const inert = escapeText(code).replace(/`(?=`)/g, '`\u200b');
  return splitMarkup(inert, SECTION_CHARS - 2 * (FENCE.length + 1)).map((piece) =>
    section(`${FENCE}\n${piece.endsWith('\n') ? piece : `${piece}\n`}${FENCE}`),
  );
}

/** Slack takes no empty cell and no ragged row. */
function cellsOf(rows: string[][]): string[][] {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return [];
  return rows.map((row) => Array.from({ length: width }, (_, column) => row[column]?.trim() || EMPTY_CELL));
}

/** A line a row, with each cell under its heading. */
export function tableAsText(rows: string[][]): Rich {
  const [heading = [], ...body] = cellsOf(rows);
  if (body.length === 0) return join(heading, ' · ');
  return bullets(
    body.map((row) =>
      join(
        row.map((cell, column) => md`*${heading[column] ?? ''}:* ${cell}`),
        ' · ',
      ),
    ),
  );
}

function tableBlocks(rows: string[][]): KnownBlock[] {
  const cells = cellsOf(rows);
  const width = cells[0]?.length ?? 0;
  const chars = cells.flat().reduce((sum, cell) => sum + cell.length, 0);
  if (width === 0 || width > TABLE.columns || cells.length > TABLE.rows || chars > TABLE.chars) {
    return sections(tableAsText(rows).markup);
  }
  return [{ type: 'table', rows: cells.map((row) => row.map((text) => ({ type: 'raw_text', text }))) }];
}

/** Blocks that are each within Slack's limits. A part with nothing in it gives none. */
export function blocksOf(part: Part): KnownBlock[] {
  switch (part.kind) {
    case 'header':
      if (part.text.trim() === '') return [];
      if (part.text.length > HEADER_CHARS) return sections(escapeText(part.text));
      return [{ type: 'header', text: plain(part.text, HEADER_CHARS) }];
    case 'text':
      return textBlocks(part.text, part.button);
    case 'note':
      return splitMarkup(part.text, SECTION_CHARS).map((piece) => ({
        type: 'context',
        elements: [mrkdwn(piece)],
      }));
    case 'code':
      return codeBlocks(part.text);
    case 'table':
      return tableBlocks(part.rows);
    case 'buttons': {
      const menus = inGroups(part.menu ?? [], MENU_OPTIONS).map(menuElement);
      return inGroups([...part.buttons.map(buttonElement), ...menus], ACTIONS_PER_BLOCK).map((elements) => ({
        type: 'actions',
        elements,
      }));
    }
  }
}
