import { Refusal } from '../../refusal.js';

const MAX_NESTING = 64;

/** Blanks out front matter and mends what word processors do to Markdown. Every line keeps its number. */
export function prepare(markdown: string): string {
  // Some editors escape every mark of Markdown that is pasted into them.
  const isEscaped = /^\\#+ /m.test(markdown) && !/^#+ /m.test(markdown);
  const source = (isEscaped ? markdown.replace(/\\([-#*_.[\]+])/g, '$1') : markdown)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00a0\u202f\u2007]/g, ' ')
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/^(---|\+\+\+) *\n(?=[\w"-]+ ?[:=])[^]*?\n(?:\1|\.\.\.) *(?=\n|$)/, (matter) =>
      matter.replace(/.+/g, ''),
    )
    // A wiki's tags and macros.
    .replace(/^ *(?:\[\[(?:(?:tag|category):[^\]\n]{1,80}|_TOC_)\]\] *)+$/gim, '')
    .replace(/^([ \t]*)[•◦▪●‣–—][ \t]/gm, '$1- ')
    // Only a list that starts at 1 may follow a label with no blank line.
    .replace(/(?<=(?::|\*\*) {0,2}\n)\d{1,3}\. /g, '1. ')
    .replace(/^([ \t]*)☐[ \t]/gm, '$1- [ ] ')
    .replace(/^([ \t]*)[☑☒][ \t]/gm, '$1- [x] ')
    .replace(/^(#{2,6})(?=\p{L})/gmu, '$1 ');
  // The parser recurses once for each level of quoting or listing.
  const tooDeep = new RegExp(
    `^(?![-* ]+$)[ \\t]*(?:>[ \\t]*|(?:[-*+]|\\d{1,9}[.)])[ \\t]+){${MAX_NESTING}}`,
    'mu',
  ).exec(source);
  if (tooDeep) {
    const line = source.slice(0, tooDeep.index).split('\n').length;
    throw new Refusal(`Line ${line} nests quotes or lists more than ${MAX_NESTING} deep.`);
  }
  return source;
}
