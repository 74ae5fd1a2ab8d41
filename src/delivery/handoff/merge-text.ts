import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Git } from '../../adapters/git/git.js';
import { wordingOf } from '../../text/words.js';

/** A ticked criterion is progress, not an edit of its line. */
const TICKED = /^- \[[xX]\] (\W*(AC-\d{3,}))/gm;
const UNTICKED = /^- \[ \] (\W*(AC-\d{3,}))/gm;
const FOOTNOTE_MARK = /(?<!^)\[\^[a-z]*\d+\]/g;

interface MergeOptions {
  /** Who wins where both changed the same lines. */
  prefer?: 'amendment' | 'hand' | undefined;
  /** The ids that the amendment rewords. */
  changed?: string[] | undefined;
}

/** Lines added at the end are set aside for the merge, since every amendment changes the end too. */
function splitOffTail(edited: string, base: string): [body: string, tail: string] {
  const ending = `\n${base.trimEnd().split('\n').at(-1)}\n`;
  const at = edited.lastIndexOf(ending);
  return at < 0 ? [edited, ''] : [edited.slice(0, at + ending.length), edited.slice(at + ending.length)];
}

/**
 * Gives a function that writes the base's lines as the amended document does, where only their punctuation, case
 * or footnote marks differ. A new layout or renumbered footnotes then clash with nobody's edit.
 */
function restyler(base: string, amended: string, changed: string[]): (text: string) => string {
  const keyOf = (line: string): string => wordingOf(line.replace(FOOTNOTE_MARK, ''));
  const lines = new Set(amended.split('\n'));
  const styled = new Map([...lines].map((line) => [keyOf(line), line]));
  const swaps = new Map(
    base
      .split('\n')
      .filter((line) => !lines.has(line) && keyOf(line) !== '' && !changed.some((id) => line.includes(id)))
      .map((line) => [line, styled.get(keyOf(line))]),
  );
  return (text) =>
    text
      .split('\n')
      .map((line) => swaps.get(line) ?? line)
      .join('\n');
}

/** An amended document with the edits that people made to `base`. Nothing if they clash and neither is preferred. */
export async function mergeText(
  base: string,
  edited: string,
  amended: string,
  { prefer, changed = [] }: MergeOptions = {},
): Promise<string | undefined> {
  // A criterion that was reworded has to be met again.
  const met = [...edited.matchAll(TICKED)].flatMap(([, , id = '']) => (changed.includes(id) ? [] : id));
  const [body, tail] = splitOffTail(edited.replace(TICKED, '- [ ] $1'), base);
  const restyle = restyler(base, amended, changed);
  const folder = await mkdtemp(join(tmpdir(), 'discover-merge-'));
  try {
    const files = { body: restyle(body), base: restyle(base), amended };
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    const favour = prefer ? [prefer === 'hand' ? '--ours' : '--theirs'] : [];
    if (
      (await new Git(folder).ask(['merge-file', '--quiet', ...favour, ...Object.keys(files)])) === undefined
    )
      return undefined;
    const merged = (await readFile(join(folder, 'body'), 'utf8')).replace(
      UNTICKED,
      (line, rest: string, id: string) => (met.includes(id) ? `- [x] ${rest}` : line),
    );
    return merged.endsWith(tail) ? merged : merged + tail;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
