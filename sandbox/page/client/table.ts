import { type Child, el } from './dom.js';

const MIN_PROSE_CHARS = 16;

/** The first row is the heading. A wide table scrolls inside its frame. */
export function table(rows: Child[][][], alignments: (string | null | undefined)[] = []): HTMLElement {
  const row = (cells: Child[][], tag: 'th' | 'td'): HTMLElement =>
    el(
      'tr',
      {},
      ...cells.map((cell, index) => {
        const node = el(tag, { class: alignments[index] ?? undefined }, ...cell);
        node.classList.toggle('prose', (node.textContent ?? '').length >= MIN_PROSE_CHARS);
        return node;
      }),
    );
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
