import type { Nodes } from 'mdast';
import { toString } from 'mdast-util-to-string';
import type { Dimension, GoalContext } from '../../../../schemas/goal-jobs.js';
import { oneLine } from '../../../text/lists.js';
import { markdownBlocks, proseReader } from '../../../adapters/git/prose.js';
import { readIfThere } from '../../../adapters/git/scan.js';
import { dimensionNamed } from '../document/sections.js';

const RUBRIC_PATH = 'skills/p1-spec-research/references/goal-dimensions.md';
const MAX_RUBRIC_CHARS = 12_000;
const MAX_QUESTION_CHARS = 300;
const MAX_QUESTIONS = 12;

type Rubric = NonNullable<GoalContext['rubric']>;

/** Each paragraph, at any depth of list or quote, that ends in a question. */
function questionsIn(node: Nodes): string[] {
  if (node.type !== 'paragraph') return 'children' in node ? node.children.flatMap(questionsIn) : [];
  const text = oneLine(toString(node, { includeHtml: false }));
  if (text.length > MAX_QUESTION_CHARS) return [];
  const question = text.replace(/^["“](.*)["”]$/, '$1');
  return /[?？](?: \([^()]*\))?$/.test(question) ? [question] : [];
}

function questionsByDimension(text: string): Rubric['questions'] {
  const questions: Rubric['questions'] = {};
  let section: { dimension: Dimension; depth: number } | undefined;
  for (const block of markdownBlocks(text)) {
    if (block.type === 'heading') {
      if (section && block.depth > section.depth) continue;
      const dimension = dimensionNamed(toString(block));
      section = dimension && { dimension, depth: block.depth };
    } else if (section) {
      const all = [...(questions[section.dimension] ?? []), ...questionsIn(block)];
      questions[section.dimension] = [...new Set(all)].slice(0, MAX_QUESTIONS);
    }
  }
  return questions;
}

const readQuestions = proseReader(import.meta.url, questionsByDimension);

/** The team's rubric under this folder, or null if it has none that can be read. */
export async function readRubric(root: string): Promise<Rubric | null> {
  const text = await readIfThere(root, RUBRIC_PATH);
  if (!text?.trim()) return null;
  const questions = await readQuestions(text);
  return questions ? { questions, text: text.slice(0, MAX_RUBRIC_CHARS) } : null;
}
