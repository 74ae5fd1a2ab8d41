import type { FootnoteDefinition, Nodes } from 'mdast';
import { type Child, el, link } from './dom.js';
import { sourceMark, allNodesOf } from './source-mark.js';
import { table } from './table.js';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'] as const;
const WRAPPERS: Partial<Record<Nodes['type'], keyof HTMLElementTagNameMap>> = {
  paragraph: 'p',
  blockquote: 'blockquote',
  strong: 'strong',
  emphasis: 'em',
  delete: 's',
  break: 'br',
  thematicBreak: 'hr',
};

function render(node: Nodes, notes: FootnoteDefinition[]): Child {
  const children = (parent: Nodes): Child[] =>
    'children' in parent ? parent.children.map((child) => render(child, notes)) : [];
  switch (node.type) {
    case 'footnoteReference': {
      const note = notes.find(({ identifier }) => identifier === node.identifier);
      return note && sourceMark(note, notes.indexOf(note) + 1);
    }
    case 'footnoteDefinition':
      return el(
        'div',
        { class: 'footnote' },
        el('b', {}, String(notes.indexOf(node) + 1)),
        ...children(node),
      );
    case 'heading':
      return el(HEADINGS[node.depth - 1] ?? 'h6', {}, ...children(node));
    case 'list':
      return el(node.ordered ? 'ol' : 'ul', { start: node.start?.toString() }, ...children(node));
    case 'listItem':
      if (typeof node.checked !== 'boolean') return el('li', {}, ...children(node));
      return el('li', { class: node.checked ? 'task done' : 'task' }, ...children(node));
    case 'code':
      return el('pre', { tabindex: '0' }, node.value);
    case 'inlineCode':
      return el('code', {}, node.value);
    case 'link':
      return link(node.url, ...children(node));
    case 'image':
      return link(node.url, node.alt || node.url);
    case 'html':
      return node.value.startsWith('<!--') && node.value.endsWith('-->') ? undefined : node.value;
    case 'table':
      return table(
        node.children.map((row) => row.children.map(children)),
        node.align ?? [],
      );
    default:
      return 'value' in node ? node.value : el(WRAPPERS[node.type] ?? 'span', {}, ...children(node));
  }
}

/** In the order in which they are first cited, by which forges number them too. */
function notesOf(tree: Nodes, nodes: Nodes[]): FootnoteDefinition[] {
  const notes = nodes.filter((node) => node.type === 'footnoteDefinition');
  const cited = allNodesOf(tree).flatMap((node) =>
    node.type === 'footnoteReference'
      ? (notes.find(({ identifier }) => identifier === node.identifier) ?? [])
      : [],
  );
  return [...new Set([...cited, ...notes])];
}

/** HTML in the document is shown as text, and images as links, so a file can neither run nor fetch anything. */
export function markdown(tree: Nodes): HTMLElement {
  const nodes: Nodes[] = 'children' in tree ? tree.children : [];
  const notes = notesOf(tree, nodes);
  const body = nodes.filter((node) => node.type !== 'footnoteDefinition');
  return el('div', { class: 'markdown' }, ...[...body, ...notes].map((node) => render(node, notes)));
}
