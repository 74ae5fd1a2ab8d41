import type { ForgeAction, ForgeEntry, ForgeItem, ForgeLink, ForgeView } from '../forge-wire.js';
import { button, type Child, el, refusalLine, Slot } from './dom.js';
import { markdown } from './markdown.js';
import { UNREACHABLE } from './server.js';

const POLL_MS = 2000;
const LABELS: Record<ForgeAction, string> = {
  merge: 'Merge',
  squash: 'Squash and merge',
  approve: 'Approve',
  request_changes: 'Request changes',
  close: 'Close',
  reopen: 'Reopen',
};

const content = new Slot(el('article'));
const refusal = refusalLine();

async function visit(action?: ForgeAction): Promise<ForgeView> {
  try {
    const address = `/page${location.pathname}`;
    const response = await (action
      ? fetch(`${address}?action=${action}`, { method: 'POST' })
      : fetch(address));
    return await response.json();
  } catch {
    return { kind: 'refusal', message: UNREACHABLE };
  }
}

async function act(action: ForgeAction): Promise<void> {
  const view = await visit(action);
  refusal.hidden = view.kind !== 'refusal';
  if (view.kind === 'refusal') refusal.textContent = view.message;
  else show(view);
}

const badge = (state: string): Child => el('span', { class: `state ${state}` }, state);

const links = (files: ForgeLink[]): Child =>
  el('ul', {}, ...files.map(({ name, url }) => el('li', {}, el('a', { href: url }, name))));

function entries(heading: string, items: ForgeEntry[]): Child[] {
  const rows = items.map(({ number, title, url, state }) =>
    el('li', {}, badge(state), el('a', { href: url }, `#${number} ${title}`)),
  );
  return [
    el('h3', {}, heading),
    rows.length > 0 ? el('ul', {}, ...rows) : el('p', { class: 'quiet' }, 'None yet.'),
  ];
}

function item({ number, title, state, about, body, files, events, actions }: ForgeItem): Child[] {
  const buttons = actions.map((action) =>
    button(
      { class: action === 'merge' ? 'button primary' : 'button', 'data-key': action },
      () => act(action),
      LABELS[action],
    ),
  );
  return [
    el('h2', {}, `#${number} ${title}`),
    el('p', { class: 'quiet' }, badge(state), about),
    el('div', { class: 'choices' }, ...buttons),
    el('section', {}, markdown(body)),
    ...(files.length > 0 ? [el('h3', {}, 'Files'), links(files)] : []),
    ...events.map((event) => el('section', {}, el('h3', {}, event.heading), markdown(event.body))),
  ];
}

function render(view: ForgeView): Child[] {
  if (view.kind === 'refusal') return [el('p', {}, view.message)];
  if (view.kind === 'item') return item(view);
  if (view.kind === 'folder') return [el('h2', {}, view.title), links(view.files)];
  if (view.kind === 'file') {
    const { tree, text = 'This file is too large to show, or isn’t text.' } = view.preview;
    return [el('h2', {}, view.title), tree ? markdown(tree) : el('pre', { tabindex: '0' }, text)];
  }
  return view.repositories.flatMap(({ name, requests, tickets }) => [
    el('h2', {}, name),
    ...entries('Pull requests', requests),
    ...entries('Tickets', tickets),
  ]);
}

function show(view: ForgeView): void {
  content.show(view, () => render(view));
}

async function follow(): Promise<void> {
  const view = await visit();
  show(view);
  if (view.kind !== 'file') setTimeout(() => void follow(), POLL_MS);
}

document.querySelector('.loading')?.replaceWith(refusal, content.node);
void follow();
