import type { Ask, Option } from '../../../schemas/interview.js';
import { chosen, plainWords } from '../../runtime/thread/offers.js';

export const ALL_OPTIONS = 'All of these';

/** The options that a message names and nothing else: by text, number or letter, one or several. */
export function chosenOptions(
  { options, several }: Pick<Ask, 'options' | 'several'>,
  typed: string,
): Option[] {
  if (options.length === 0) return [];
  const one = chosen(options, typed);
  if (one) return [one];
  if (several && plainWords(typed) === plainWords(ALL_OPTIONS)) return options;
  const named = plainWords(typed)
    .split(/[ ,&+]+/)
    .filter((mark) => mark !== 'and')
    .map((mark) => (mark.length <= 2 ? chosen(options, mark) : undefined));
  return named.length > 1 && named.every((option) => option !== undefined) ? [...new Set(named)] : [];
}
