import { button, type Child, el } from './dom.js';

/** Shows a dialog that removes itself when it is closed. */
export function openDialog(title: string, kind: string, body: Child, ...footer: Child[]): HTMLDialogElement {
  const dialog: HTMLDialogElement = el(
    'dialog',
    { class: kind, 'aria-label': title },
    el(
      'header',
      {},
      el('h2', {}, title),
      button({ class: 'icon', 'aria-label': 'Close' }, () => dialog.close(), '×'),
    ),
    el('div', { class: 'dialog-body', tabindex: '0' }, body),
    el('footer', {}, ...footer),
  );
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const topDialog = (): HTMLDialogElement | undefined =>
  [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')].at(-1);

/** Does what Escape would. */
export function cancelDialog(): void {
  const dialog = topDialog();
  if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
}

export interface Question {
  title: string;
  body: Child;
  yes: string;
  no: string;
}

export function askFirst(question: Question, onYes: () => void): void {
  const dialog = openDialog(
    question.title,
    'question',
    question.body,
    button({ class: 'button' }, () => dialog.close(), question.no),
    button(
      { class: 'button primary' },
      () => {
        dialog.close();
        onYes();
      },
      question.yes,
    ),
  );
}
