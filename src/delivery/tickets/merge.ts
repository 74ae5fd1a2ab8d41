import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { isolated } from '../../adapters/process/isolated.js';
import { oneLine } from '../../text/lists.js';
import type { Line } from './body.js';

/** Follows the spec's wording where it stands beside a person's. */
const AS_AMENDED = ' (as the spec now has it)';
const ITEM = /^\s*[-*+] (?:\[[ xX]\] )?/;

/** Linear rewrites the Markdown that it is sent, and people tick boxes. Neither is an edit. */
const readWords = (line: string): string =>
  oneLine(toString(fromMarkdown(line.replace(ITEM, '').replace(AS_AMENDED, ''))));

/**
 * Brings a ticket's body to `wanted`, from any of the `earlier` versions. It touches only lines that changed in the
 * spec, and replaces or removes one only if it still has the bot's words. Doing it twice changes nothing more.
 */
export function mergeBody(
  body: string,
  earlier: Line[][],
  wanted: Line[],
): { body: string; hasClash: boolean } {
  const read = new Map<string, string>();
  const wordsOf = (text: string): string => {
    const words = read.get(text) ?? readWords(text);
    read.set(text, words);
    return words;
  };
  const lines = body.split(/\r?\n/).map((text) => ({ text, words: wordsOf(text) }));
  const indexOf = (...texts: string[]): number => {
    const sought = texts.map(wordsOf);
    return lines.findIndex(({ words }) => sought.includes(words));
  };
  const put = (at: number, replacing: number, ...texts: string[]) =>
    lines.splice(at, replacing, ...texts.map((text) => ({ text, words: wordsOf(text) })));
  const insert = (after: number, text: string) => {
    if (after < 0) put(0, 0, text, '');
    else put(after + 1, 0, ...(ITEM.test(text) && ITEM.test(lines[after]?.text ?? '') ? [] : ['']), text);
  };
  const editedLine = (key: string): number => lines.findIndex(({ words }) => words.startsWith(`${key}:`));
  const textsOf = (key: string) => earlier.map((version) => version.find((line) => line.key === key)?.text);
  let hasClash = false;
  let isChanged = false;

  let previous = -1;
  for (const { key, text } of wanted) {
    const before = textsOf(key);
    if (before.some((old) => old !== text) && indexOf(text) < 0) {
      const at = indexOf(...before.filter((old) => old !== undefined));
      const edited = editedLine(key);
      if (at >= 0) put(at, 1, text + (lines[at]?.text.includes(AS_AMENDED) ? AS_AMENDED : ''));
      else if (edited < 0 && before.includes(undefined)) insert(previous, text);
      else {
        insert(edited < 0 ? previous : edited, text + AS_AMENDED);
        hasClash = true;
      }
      isChanged = true;
    }
    previous = Math.max(previous, indexOf(text), editedLine(key));
  }

  for (const key of new Set(earlier.flat().map((line) => line.key))) {
    if (wanted.some((line) => line.key === key)) continue;
    const at = indexOf(...textsOf(key).filter((old) => old !== undefined));
    const isAlone = !lines[at - 1]?.text && lines[at + 1]?.text === '';
    if (at >= 0) put(at, isAlone ? 2 : 1);
    const gone = `- ${key} is no longer in the spec.`;
    const isStillThere = editedLine(key) >= 0 && indexOf(gone) < 0;
    if (isStillThere) insert(editedLine(key), gone);
    hasClash ||= isStillThere;
    isChanged ||= at >= 0 || isStillThere;
  }
  return { body: isChanged ? lines.map(({ text }) => text).join('\n') : body, hasClash };
}

export const mergeBodyIsolated = isolated(import.meta.url, mergeBody, {
  doing: () => 'Merging the description',
  advice: 'Move pasted data out of it, into a comment.',
  isSmall: (body, _earlier, wanted) =>
    !/^.{1000}/m.test(body) && wanted.reduce((sum, { text }) => sum + text.length, body.length) <= 8000,
});
