import type { Part } from '../../../../schemas/message.js';
import { join, md, type Rich, text } from '../../../adapters/slack/markup.js';
import { shortHashOf } from '../../../text/hash.js';

/** A review message holds 300 words. The rest is for its heading, its question and what was just changed. */
const MAX_PAGE_WORDS = 200;
/** For scripts that put no spaces between words. */
const MAX_PAGE_CHARS = 2400;

/** One message of the review: a section, or part of a long one. */
export interface Page {
  section: string;
  title: string;
  parts: Part[];
  digest: string;
}

export interface Row {
  kind: 'label' | 'line' | 'bullet' | 'code';
  text: string;
}

const wordCount = ({ text: words }: Row): number => words.split(/\s+/).length + 1;

function splitLongLine(line: string): string[] {
  const pieces: string[][] = [[]];
  let chars = 0;
  for (const word of line.match(/\S{1,500}\s?/gu) ?? []) {
    if (pieces.at(-1)?.length === MAX_PAGE_WORDS - 20 || chars + word.length > MAX_PAGE_CHARS - 200) {
      pieces.push([]);
      chars = 0;
    }
    pieces.at(-1)?.push(word);
    chars += word.length;
  }
  return pieces.map((piece) => piece.join('').trim());
}

function inPages(rows: Row[]): Row[][] {
  const pages: Row[][] = [];
  for (const row of rows) {
    const page = pages.at(-1) ?? [];
    const fits =
      [...page, row].reduce((sum, each) => sum + wordCount(each), 0) <= MAX_PAGE_WORDS &&
      [...page, row].reduce((sum, each) => sum + each.text.length, 0) <= MAX_PAGE_CHARS;
    if (page.length > 0 && (fits || page.every(({ kind }) => kind === 'label'))) page.push(row);
    else pages.push([...(page.at(-1)?.kind === 'label' ? page.splice(-1) : []), row]);
  }
  return pages;
}

function rowParts(rows: Row[]): Part[] {
  const parts: Part[] = [];
  let lines: Rich[] = [];
  const flush = (): void => {
    if (lines.length > 0) parts.push(text(join(lines)));
    lines = [];
  };
  for (const row of rows) {
    if (row.kind === 'label' || row.kind === 'code') flush();
    if (row.kind === 'code') parts.push({ kind: 'code', text: row.text });
    else lines.push({ label: md`*${row.text}*`, bullet: md`• ${row.text}`, line: md`${row.text}` }[row.kind]);
  }
  flush();
  return parts;
}

/** Nothing for a section with no rows. */
export function paginate(section: string, title: string, rows: Row[]): Page[] {
  const short = rows.flatMap((row) =>
    row.kind === 'code' ? [row] : splitLongLine(row.text).map((piece) => ({ ...row, text: piece })),
  );
  return inPages(short).map((page, index, all) => ({
    section,
    title: all.length > 1 ? `${title}, part ${index + 1} of ${all.length}` : title,
    parts: rowParts(page),
    digest: shortHashOf(JSON.stringify([section, page])),
  }));
}
