import { stripVTControlCharacters } from 'node:util';

/** Lines that quote a file, with nothing left in them that a terminal would act on. */
export function printable(lines: string[]): string {
  return stripVTControlCharacters(lines.join('\n')).replace(/[^\P{Cc}\n\t]/gu, '');
}
