import { type Child, el } from './dom.js';

/** The first row is the heading. A wide table scrolls inside its frame. */
export function table(rows: Child[][][], alignments: (string | null | undefined)[] = []): HTMLElement {
  const row = (cells: Child[][], tag: 'th' | 'td'): HTMLElement =>
    el('tr', {}, ...cells.map((cell, index) => el(tag, { class: alignments[index] ?? undefined }, ...cell)));
  const [heading = [], ...body] = rows;
  return el(
    'div',
    { class: 'table-frame', tabindex: '0' },
    el(
      'table',
      {},
      el('thead', {}, row(heading, 'th')),
      el('tbody', {}, ...body.map((each) => row(each, 'td'))),
    ),
  );
}
