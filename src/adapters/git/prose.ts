import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { nothingIfRefused } from '../../refusal.js';
import { oneLine } from '../../text/lists.js';
import { isolated } from '../process/isolated.js';

/** What matters here stands near the top. */
const MAX_PARSED_CHARACTERS = 12_000;
const MAX_DESCRIPTION_LENGTH = 300;
const MAX_RULE_LENGTH = 160;
const MIN_RULE_WORDS = 3;

const RULE_HEADING = /convention|rule|style|guideline|standard|principle|constraint|requirement/i;
const RULE_WORDING =
  /^(use|prefer|avoid|keep|write|no|all|every)\b|\b(must|never|always|should|do not|don['’]t)\b/i;

const plain = (node: Nodes): string =>
  oneLine(toString(node, { includeHtml: false, includeImageAlt: false }));

export function markdownBlocks(markdown: string): Nodes[] {
  const head = markdown.slice(0, MAX_PARSED_CHARACTERS);
  const whole = head.length < markdown.length ? head.slice(0, head.lastIndexOf('\n') + 1) : head;
  try {
    return fromMarkdown(whole.replace(/^---\n[\s\S]*?\n---\n/, '')).children;
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return [];
  }
}

/** Isolates a reader of `markdownBlocks`. What a repository says of itself is a help, not a need, so past a limit it gives nothing. */
export function proseReader<Result>(
  moduleUrl: string,
  read: (markdown: string) => Result,
): (markdown: string) => Promise<Awaited<Result> | undefined> {
  const readIsolated = isolated(moduleUrl, read, {
    doing: () => "Reading the repository's Markdown",
    advice: 'It is passed over.',
    isSmall: (markdown) => markdown.length <= 1000,
  });
  return (markdown) => readIsolated(markdown.slice(0, 2 * MAX_PARSED_CHARACTERS)).catch(nothingIfRefused);
}

/** The first two sentences, or one, or as many words as fit. */
export function shorten(text: string): string {
  const sentences = oneLine(text).split(/(?<=[.!?])\s(?=\p{Lu})/u, 2);
  const [first = ''] = sentences;
  const fitting = [sentences.join(' '), first].find(({ length }) => length <= MAX_DESCRIPTION_LENGTH);
  return fitting ?? `${first.slice(0, MAX_DESCRIPTION_LENGTH).replace(/ \S*$/, '')}…`;
}

/** The README's opening paragraph, past badges and rows of links. Later sections are about other things. */
function openingParagraph(readme: string): string | undefined {
  let headings = 0;
  for (const block of markdownBlocks(readme)) {
    if (block.type === 'heading')
      headings += /^(about|overview|introduction|what)/i.test(plain(block)) ? 0 : 1;
    if (headings > 1) return undefined;
    const paragraph = block.type === 'blockquote' ? block.children[0] : block;
    if (paragraph?.type !== 'paragraph') continue;
    const ownWords = paragraph.children
      .filter(({ type }) => !/^(link|image)/.test(type))
      .map(plain)
      .join('');
    if ((ownWords.match(/\p{L}/gu)?.length ?? 0) >= 10) return plain(paragraph);
  }
  return undefined;
}

/** Short bullets that read as rules, or stand under a heading such as "Conventions". */
function ruleBullets(markdown: string): string[] {
  const rules: string[] = [];
  let underRuleHeading = false;
  for (const block of markdownBlocks(markdown)) {
    if (block.type === 'heading') underRuleHeading = RULE_HEADING.test(plain(block));
    const items = block.type === 'list' ? block.children.map((item) => item.children[0]) : [block];
    for (const item of items) {
      const text = item?.type === 'paragraph' ? plain(item) : '';
      if (text.length > MAX_RULE_LENGTH || text.split(' ').length < MIN_RULE_WORDS || text.endsWith(':'))
        continue;
      if (RULE_WORDING.test(text) || (underRuleHeading && block.type === 'list')) rules.push(text);
    }
  }
  return rules;
}

export const introduction = proseReader(import.meta.url, openingParagraph);
export const rulesIn = proseReader(import.meta.url, ruleBullets);
