import type { Hint } from '../wire.js';
import { button, type Child, el } from './dom.js';

/** The suggested commands: spread out under a welcome while the channel is empty, and folded away after. */
export function starters(hints: Hint[], isEmpty: boolean, run: (hint: Hint) => unknown): Child[] {
  const cards = hints.map((hint) =>
    button({ class: 'starter' }, () => run(hint), el('code', {}, hint.text), el('span', {}, hint.about)),
  );
  const list = el('div', { class: 'starter-list' }, ...cards);
  if (!isEmpty) return [hints.length > 0 && el('details', {}, el('summary', {}, 'Things to try'), list)];
  const invitation = hints.length > 0 ? 'Pick a starter, or type ' : 'Type ';
  return [
    el('h3', {}, 'What should we build?'),
    el(
      'p',
      {},
      invitation,
      el('code', {}, '/discover'),
      ' and an idea. The bot takes it from there, in a thread.',
    ),
    list,
  ];
}
