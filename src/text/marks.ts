/** What stands where a secret stood. */
export const REDACTED = '[redacted]';
/** What stands where words stood that their author took back. */
export const DELETED = '[deleted]';

const MARK = /\[(?:redacted|deleted)\]/;

function fits(line: string, [first = '', ...rest]: string[]): boolean {
  let at = line.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : line.indexOf(piece, at + 1);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && line.endsWith(rest.at(-1) ?? '');
}

/** A marked text with its lines as they read in `original`, a copy that was made before the marks. */
export function withMarksFilled(marked: string, original: string): string {
  if (!MARK.test(marked)) return marked;
  const [lines, earlier] = [marked.split('\n'), original.split('\n')];
  const unmarked = new Set(lines);
  let from = 0;
  const filled = lines.map((line) => {
    const pieces = line.split(MARK);
    const isIt = (other: string): boolean =>
      other === line || (pieces.length > 1 && !unmarked.has(other) && fits(other, pieces));
    const found = line.trim() === '' ? -1 : earlier.findIndex((other, at) => at >= from && isIt(other));
    if (found >= 0) from = found + 1;
    return earlier[found] ?? line;
  });
  return filled.join('\n');
}
