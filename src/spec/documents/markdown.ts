import { oneLine } from '../../interview/lists.js';

/** A span that somebody typed as code stays code. The space before it keeps a bare link from swallowing its mark. */
const CODE_SPAN = /((?<=^|^\(| | \()`[^`\\]{1,300}`(?!`))/;

/** Escapes only what Markdown would act on, so that `p95 < 200ms` and `created_at` read the same in the source. */
export function inline(text: string): string {
  const line = oneLine(text);
  const strikes = line.indexOf('~') !== line.lastIndexOf('~');
  const escape = (part: string): string =>
    part
      .replace(
        /\\(?![\p{L}\d ])|[`[]|(?<! )\*|\*(?! )|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w{1,32};)/gu,
        '\\$&',
      )
      .replace(/<(?=[A-Za-z/!?]|[^\s<>]{1,64}@)/g, '&lt;')
      .replaceAll('~', strikes ? '\\~' : '~');
  return line
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 1 ? part : escape(part)))
    .join('');
}

/** Text at the start of a line, where more marks have a meaning. */
export function paragraph(text: string): string {
  return inline(text)
    .replace(/^(?:[#>+=|]|-(?!-?\w)|:(?=-))/, '\\$&')
    .replace(/^(\d{1,9})([.)])(?= |$)/, '$1\\$2');
}

export function heading(level: number, text: string): string {
  return `${'#'.repeat(level)} ${inline(text).replace(/#$/, '\\#')}`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${paragraph(item)}`).join('\n');
}

export function checklist(items: string[]): string {
  return items.map((item) => `- [ ] ${inline(item)}`).join('\n');
}

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => inline(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length === 0 ? '' : [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

export function fenced(code: string): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${code}\n${fence}`;
}

export function blocks(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}

/** Blocks under a line that introduces them, or nothing if they are all empty. */
export function under(opening: string, ...parts: string[]): string {
  const body = blocks(...parts);
  return body && `${opening}\n\n${body}`;
}
