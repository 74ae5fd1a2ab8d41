import type { CodeFile, Mapped } from '../../../../schemas/code.js';
import type { Part } from '../../../../schemas/message.js';
import { join, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { lineNumbers } from '../../../specification/documents/code-to-change.js';
import { capped, excerpt } from '../../../text/phrases.js';

const MAX_UNKNOWN = 5;
const MAX_WHY_CHARS = 100;
const BASES: Record<CodeFile['basis'], string> = {
  named: 'you named it, to change or to use',
  trace: 'in the trace',
  model: '',
  likely: 'a guess',
};

export const HOW_TO_EDIT = md`To change the design's files, reply \`remove file 2\` or \`add file path/to/it.ts\`.`;

export const asCode = (name: string): Rich => md`\`${name.replaceAll('`', "'")}\``;

function fileLine(file: CodeFile, index: number): Rich {
  const { path, isNew, isUsed, basis, why = '', stories } = file;
  const details = [
    isNew ? 'new' : lineNumbers(file),
    excerpt(why, MAX_WHY_CHARS) ||
      (isUsed ? 'used, not changed' : isNew && basis === 'named' ? 'you named it' : BASES[basis]),
    stories.join(', '),
  ];
  return join([md`${index + 1}. ${asCode(path)}`, ...details.filter(Boolean)], ' · ');
}

export const filesText = (files: CodeFile[]): Rich => join([md`*Files to change*`, ...files.map(fileLine)]);

export function fileList({ files, unknown }: Mapped): Part[] {
  const names = capped(unknown.map(asCode), MAX_UNKNOWN);
  return [
    text(files.length > 0 ? filesText(files) : 'I found no files to change.'),
    ...(names.length > 0 ? [note(md`I couldn't match ${join(names, ', ')} to a file.`)] : []),
    note(HOW_TO_EDIT),
  ];
}
