import { isNumericTarget } from './target.js';

export interface Judgement {
  /** Null when the text is in a language that can't be judged. */
  testable: boolean | null;
  pattern: 'behavioral' | 'quantitative' | 'assertion' | null;
  reason: string;
}

export function judgeCriterion(text: string): Judgement {
  if (text.includes('___'))
    return { testable: false, pattern: null, reason: 'It still has a blank to fill in.' };
  if (!/[a-z]/i.test(text)) return { testable: null, pattern: null, reason: 'Only English can be judged.' };
  if (isNumericTarget(text))
    return { testable: true, pattern: 'quantitative', reason: 'It has a threshold.' };
  const vague = /\b(?:fast|easy|friendly|correctly|properly|well|good|intuitive|works?)\b/i.exec(text);
  if (vague) return { testable: false, pattern: null, reason: `"${vague[0]}" can't be observed.` };
  const pattern = /\bthen\b/i.test(text) ? 'behavioral' : 'assertion';
  return { testable: true, pattern, reason: 'It names an outcome that can be observed.' };
}
