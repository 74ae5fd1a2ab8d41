import type { FootnoteDefinition, Nodes } from 'mdast';
import { button, type Child, el, link } from './dom.js';

/** The bot's footnote for a message: who, the day, the file and link if any, and the quotations if any. */
const MESSAGE = /^(.*?), (\d{4}-\d\d-\d\d.*?)(?:, in Slack)?(?:: (.*))?$/s;
const GAP_PX = 8;

export const allNodesOf = (node: Nodes): Nodes[] => [
  node,
  ...('children' in node ? node.children.flatMap(allNodesOf) : []),
];

function contentOf(note: FootnoteDefinition): Child[] {
  const nodes = allNodesOf(note);
  const text = nodes.map((node) => ('value' in node ? node.value : '')).join('');
  const [, who, when, quotation] = MESSAGE.exec(text) ?? [];
  if (!who) return [text];
  const message = nodes
    .filter((node) => node.type === 'link')
    .find(({ children: [label] }) => label?.type === 'text' && label.value === 'in Slack');
  return [
    el('p', {}, el('strong', {}, who), `, ${when}`),
    el('p', {}, quotation ?? 'These are their own words.'),
    message && el('p', {}, link(message.url, 'Open the message')),
  ];
}

/** Opens beside its mark, on the side that has more room, and goes at a tap elsewhere, Escape or a scroll. */
function show(note: FootnoteDefinition, mark: HTMLElement): HTMLElement {
  const card = el('div', { class: 'source-note', popover: 'auto', role: 'note' }, ...contentOf(note));
  const holder = mark.closest('.markdown');
  holder?.querySelector('.source-note')?.remove();
  holder?.append(card);
  card.showPopover();
  const { left, top, bottom } = mark.getBoundingClientRect();
  card.style.left = `${Math.max(GAP_PX * 2, Math.min(left, innerWidth - card.offsetWidth - GAP_PX * 2))}px`;
  card.style.top = `${top < innerHeight / 2 ? bottom + GAP_PX : top - card.offsetHeight - GAP_PX}px`;
  mark.closest('.dialog-body')?.addEventListener('scroll', () => card.remove(), { once: true });
  return card;
}

/** A footnote's mark. Its source shows while the mouse is over it, and stays after a tap or a click. */
export function sourceMark(note: FootnoteDefinition, number: number): HTMLElement {
  let hovered: HTMLElement | undefined;
  const attributes = { class: 'source-mark', 'aria-label': `Source ${number}` };
  const mark = button(attributes, (self) => show(note, self), String(number));
  mark.addEventListener('pointerenter', ({ pointerType }) => {
    if (pointerType === 'mouse') hovered = show(note, mark);
  });
  mark.addEventListener('pointerleave', () => hovered?.remove());
  return mark;
}
