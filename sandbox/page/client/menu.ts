import { button, el } from './dom.js';

export interface MenuItem {
  label: string;
  choose: () => void;
}

/** The menu lives outside the message that opened it, so an update to that message leaves it open. */
function openMenu(anchor: HTMLElement, label: string, items: MenuItem[]): void {
  const entries = items.map((item) =>
    button(
      { role: 'menuitem' },
      () => {
        menu.hidePopover();
        item.choose();
      },
      item.label,
    ),
  );
  const menu = el('div', { class: 'menu', role: 'menu', 'aria-label': label, popover: 'auto' }, ...entries);
  menu.addEventListener('toggle', () => {
    if (!menu.matches(':popover-open')) menu.remove();
  });
  menu.addEventListener('keydown', (event) => {
    if (event.key === 'Tab') menu.hidePopover();
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const current = entries.findIndex((entry) => entry === document.activeElement);
    entries.at((current + (event.key === 'ArrowDown' ? 1 : -1)) % entries.length)?.focus();
  });
  (anchor.closest('dialog') ?? document.body).append(menu);
  menu.showPopover();

  const box = anchor.getBoundingClientRect();
  const fitsBelow = box.bottom + menu.offsetHeight + 12 < innerHeight;
  menu.style.top = `${Math.max(8, fitsBelow ? box.bottom + 4 : box.top - menu.offsetHeight - 4)}px`;
  menu.style.left = `${Math.max(8, Math.min(box.left, innerWidth - menu.offsetWidth - 8))}px`;
  entries[0]?.focus();
}

export function menuButton(label: string, face: string, key: string, items: () => MenuItem[]): HTMLElement {
  return button(
    { class: 'button', 'aria-label': label, 'aria-haspopup': 'menu', 'data-key': key },
    (self) => openMenu(self, label, items()),
    face,
  );
}
