import type { CodeFile, CodeMap } from '../../../schemas/code.js';
import { blocks, bullets, code, paragraph, under } from '../../text/markdown.js';
import { listed } from '../../text/phrases.js';

const COMMIT_CHARS = 12;
const BASES: Record<CodeFile['basis'], string> = {
  named: 'Named by the team.',
  trace: 'In the stack trace.',
  model: '',
  likely: '',
};

/** As "lines 12 and 40", or nothing. */
export function lineNumbers({ lines }: CodeFile): string {
  const numbers = lines.map(({ line }) => line).toSorted((a, b) => a - b);
  return numbers.length > 0 ? `${numbers.length > 1 ? 'lines' : 'line'} ${listed(numbers.map(String))}` : '';
}

function entry(file: CodeFile): string {
  const { path, isNew, isUsed, basis, why, stories, tests } = file;
  return [
    `${[code(path), lineNumbers(file)].filter(Boolean).join(', ')}${stories.length > 0 ? ` (${stories.join(', ')})` : ''}.`,
    basis === 'named' && !isNew && !isUsed && !why ? 'Named by the team, to change or to use.' : BASES[basis],
    why && (basis === 'model' ? why : `The model adds: ${why}`).replace(/(?<![.!?])$/, '.'),
    tests.length > 0 ? `Tests: ${listed(tests.map(code))}.` : !isNew && 'No test of its own was found.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Paths and line numbers, and none of the code itself. */
export function codeToChange(map: CodeMap | undefined): string {
  if (!map || map.files.length === 0) return '';
  const group = (label: string, belongs: (file: CodeFile) => boolean): string =>
    under(label, bullets(map.files.filter(belongs).map(entry)));
  return blocks(
    '## Code to Change',
    paragraph(
      `Paths and lines are those of commit ${code(map.commit.slice(0, COMMIT_CHARS))}.`,
      ...(map.files.some(({ basis }) => basis === 'model')
        ? ['The model chose each file that names no other source.']
        : []),
    ),
    group('**Existing files:**', ({ isNew, isUsed, basis }) => !isNew && !isUsed && basis !== 'likely'),
    group('**New files:**', ({ isNew }) => isNew),
    group(
      '**Used, not changed.** The model found nothing to change in these:',
      ({ isUsed }) => isUsed === true,
    ),
    group(
      '**Guesses.** These files exist, and share words with the spec. Check each before you rely on it:',
      ({ basis }) => basis === 'likely',
    ),
  );
}
