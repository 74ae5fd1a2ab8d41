import { oneLine } from '../../text/lists.js';
import { fenced, paragraph } from '../../text/markdown.js';

const FENCE = /^\s*```/;
const BULLET = /^(\s*)(?:[-*+•◦▪‣]|(\d{1,3}[.)]))\s+(?=\S)/;
const MAX_DEPTH = 6;

/** What follows a statement's first line. Only an entry of a list has a marker. */
export type Detail =
  | { kind: 'line'; text: string; depth: number; marker?: string }
  | { kind: 'code'; text: string; language: string };

/** A statement's first line, and the rest as it was typed. One that opens with code has no first line. */
export function splitText(text: string): { head: string; rest: string } {
  const lines = text.trim().split(/\r\n?|\n/);
  const opensCode = lines.length > 1 && FENCE.test(lines[0] ?? '');
  const head = opensCode ? '' : oneLine(lines.shift() ?? '');
  return { head, rest: lines.join('\n') };
}

export function detailsOf(rest: string): Detail[] {
  // Slack lets code start and end on the line of its fence.
  return rest.split(/^[ \t]*```([^]*?)```[ \t]*$/m).flatMap((part, index): Detail[] => {
    if (index % 2 === 0) return lineDetailsOf(part);
    const [opening = '', language = ''] = /^([\w+#-]{0,20})[ \t]*\n/.exec(part) ?? [];
    return [{ kind: 'code', language, text: part.slice(opening.length).trimEnd() }];
  });
}

function lineDetailsOf(text: string): Detail[] {
  let indents: number[] = [];
  return text.split('\n').flatMap((line): Detail[] => {
    const [opening = '', indent, marker = '-'] = BULLET.exec(line) ?? [];
    const words = oneLine(line.slice(opening.length));
    if (!words) return [];
    indents =
      indent === undefined ? [] : [...indents.filter((outer) => outer < indent.length), indent.length];
    const depth = Math.min(Math.max(indents.length - 1, 0), MAX_DEPTH);
    return [{ kind: 'line', text: words, depth, ...(opening && { marker }) }];
  });
}

/** A finished first line with the rest below it. Lists and code keep their shape, and all else is text. */
export function withDetails(opening: string, rest: string): string {
  let markdown = opening;
  let markers: string[] = [];
  for (const detail of detailsOf(rest)) {
    if (detail.kind === 'code' || !detail.marker) {
      markdown += `\n\n${detail.kind === 'code' ? fenced(detail.text, detail.language) : paragraph(detail.text)}`;
      markers = [];
      continue;
    }
    const { marker, depth, text } = detail;
    const outer = markers.slice(0, depth);
    // Only a list that starts at 1 may interrupt a paragraph.
    const gap = depth in markers || /^(?:-|1\D)$/.test(marker) ? '\n' : '\n\n';
    markdown += `${gap}${outer.map((each) => ' '.repeat(each.length + 1)).join('')}${marker} ${paragraph(text)}`;
    markers = [...outer, marker];
  }
  return markdown.replace(/^\n+/, '');
}
