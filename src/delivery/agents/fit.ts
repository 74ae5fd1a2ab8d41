import type { Agent } from './registry/index.js';
import { isGeneric, termOf, splitWords } from './registry/terms.js';

const tellingTermsOf = (text: string): string[] =>
  [...new Set(splitWords(text).map(termOf))].filter((term) => term !== '' && !isGeneric(term));

export const isNamedFor = ({ name, slug }: Agent, word: string): boolean =>
  tellingTermsOf(`${name} ${slug}`).some((term) => term === termOf(word) || term === `${termOf(word)}er`);

/** The agent's own text always writes it with a capital, as it does Terraform and doesn't "game". */
function isProperName({ description, whenToUse }: Agent, word: string): boolean {
  const inSentences = `${description}. ${whenToUse}`
    .split(/[.!?:—]\s/)
    .flatMap((text) => splitWords(text).slice(1));
  const uses = inSentences.filter((used) => termOf(used) === termOf(word));
  return uses.length > 0 && uses.every((used) => /\p{Lu}/u.test(used));
}

/** One shared word is chance, unless it names a technology, or the agent is named for it and it opens the task or is half of it. */
export function sharesEnough(agent: Agent, matched: string[], task: string): boolean {
  const telling = matched.filter((word) => !isGeneric(termOf(word)));
  if (telling.length !== 1) return telling.length > 1;
  const [word = ''] = telling;
  const terms = tellingTermsOf(task);
  const isWhatToDo = terms.length <= 2 || task.trimStart().startsWith(word);
  const isTechnical = /^[a-z]\d+[a-z]$/i.test(word) || isProperName(agent, word);
  return terms.length <= 1 || isTechnical || (isWhatToDo && isNamedFor(agent, word));
}
