export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | boolean | undefined>;

/** Strings become text nodes, so nothing that people type is ever parsed as HTML. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : value);
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

/** A place to say why something wasn't taken, hidden until then. */
export const refusalLine = (): HTMLElement => el('p', { class: 'refusal', role: 'alert', hidden: true });

export const isTouchScreen = (): boolean => matchMedia('(pointer: coarse)').matches;

export function button(
  attributes: Attributes,
  onClick: (self: HTMLButtonElement) => unknown,
  ...children: Child[]
): HTMLButtonElement {
  const node = el('button', { type: 'button', ...attributes }, ...children);
  node.addEventListener('click', () => void onClick(node));
  return node;
}

/** A link to the web or to mail. Any other scheme, such as `javascript:`, stays text. */
export function link(url: string, ...children: Child[]): HTMLElement {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return el('span', {}, ...children);
  return el('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, ...children);
}

/** Makes `wanted` the children of `parent` without touching those that stay, which keeps their focus. */
export function setChildren(parent: Element, wanted: Element[]): void {
  const keep = new Set(wanted);
  for (const child of Array.from(parent.children)) if (!keep.has(child)) child.remove();
  wanted.forEach((child, index) => {
    const present = parent.children[index] ?? null;
    if (present !== child) parent.insertBefore(child, present);
  });
}

/** A container that is rebuilt only when what it shows has changed. Focus follows `data-key`. */
export class Slot {
  private shown: string | undefined;

  constructor(readonly node: HTMLElement) {}

  show(data: unknown, build: () => Child[]): void {
    const signature = JSON.stringify([data]);
    if (signature === this.shown) return;
    this.shown = signature;
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    this.node.replaceChildren(...build().filter((child) => child !== false && child !== undefined));
    if (!focused) return;
    const key = CSS.escape(focused.getAttribute('data-key') ?? '');
    const next =
      this.node.querySelector<HTMLElement>(`[data-key="${key}"]`) ??
      this.node.closest('.pane')?.querySelector<HTMLElement>('[role=log]');
    next?.focus({ preventScroll: true });
  }
}
