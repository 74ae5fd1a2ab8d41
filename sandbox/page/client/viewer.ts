import type { PageFile } from '../wire.js';
import { openDialog } from './dialog.js';
import { button, el } from './dom.js';
import { markdown } from './markdown.js';
import { downloadUrl, fetchPreview } from './server.js';

function download(file: PageFile, label?: string): HTMLElement {
  const attributes = {
    class: 'button',
    href: downloadUrl(file.id),
    download: file.name,
    'aria-label': label,
  };
  return el('a', attributes, 'Download');
}

export async function viewFile(file: PageFile): Promise<void> {
  const content = el('div', {}, 'Loading…');
  openDialog(file.name, 'viewer', content, download(file)).dataset.file = file.id;
  try {
    const { tree, text } = await fetchPreview(file.id);
    if (tree) content.replaceChildren(markdown(tree));
    else if (text !== undefined) content.replaceChildren(el('pre', {}, text));
    else content.replaceChildren("This file isn't UTF-8 text, or is too long to show. Download it instead.");
  } catch (error) {
    content.replaceChildren(`The file could not be loaded. ${error instanceof Error ? error.message : ''}`);
  }
}

export function fileCard(file: PageFile): HTMLElement {
  const size = file.sizeBytes < 1000 ? `${file.sizeBytes} bytes` : `${(file.sizeBytes / 1000).toFixed(1)} kB`;
  return el(
    'div',
    { class: 'file' },
    button(
      { class: 'file-open', 'aria-label': `View ${file.name}`, 'data-key': file.id },
      () => viewFile(file),
      el('span', { class: 'file-kind' }, /\.(\w{1,4})$/.exec(file.name)?.[1] ?? 'file'),
      el('span', {}, el('strong', {}, file.name), el('small', {}, size)),
    ),
    download(file, `Download ${file.name}`),
  );
}
