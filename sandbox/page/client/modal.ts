import type { FieldValue, PageModal } from '../wire.js';
import { isBlock, renderBlock } from './blocks.js';
import { button, el, setChildren, Slot } from './dom.js';
import { type Field, renderField } from './fields.js';
import type { Session } from './session.js';
import { plainText } from './mrkdwn.js';

/** One open modal. As in Slack, an update keeps what was entered in a field whose ids stay the same. */
export class Modal {
  private readonly title = el('h2', {});
  private readonly body = el('div', { class: 'dialog-body blocks' });
  private readonly notice = el('p', { class: 'field-error', role: 'alert' });
  private readonly cancel = button({ class: 'button' }, () => this.dismiss());
  private readonly submit = el('button', { class: 'button primary', type: 'submit' });
  private readonly dialog: HTMLDialogElement;
  private readonly fields = new Map<string, Field>();
  private readonly slots: Slot[] = [];
  private shown: { blockId: string; field: Field }[] = [];
  private sending = false;

  constructor(
    readonly id: string,
    private readonly session: Session,
  ) {
    const close = button({ class: 'icon', 'aria-label': 'Close form' }, () => this.dismiss(), '×');
    const form = el(
      'form',
      { novalidate: true },
      el('header', {}, this.title, close),
      this.body,
      el('footer', {}, this.notice, this.cancel, this.submit),
    );
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      if (!this.sending) void this.send();
    });
    this.dialog = el('dialog', {}, form);
    this.dialog.addEventListener('cancel', (event) => {
      // A file picker that is dismissed sends a `cancel` of its own, which bubbles.
      if (event.target !== this.dialog) return;
      event.preventDefault();
      this.dismiss();
    });
    document.body.append(this.dialog);
  }

  show(view: PageModal): void {
    const { names } = this.session;
    const surface = this.session.surface({ view: view.id });
    this.title.textContent = plainText(view.title, names);
    this.dialog.setAttribute('aria-label', this.title.textContent);
    this.cancel.textContent = plainText(view.close ?? 'Cancel', names);
    this.submit.textContent = plainText(view.submit ?? '', names);
    this.submit.hidden = !view.submit;
    this.shown = [];
    const nodes = view.blocks.map((block, index) => {
      if (!isBlock(block, 'input')) {
        const slot = (this.slots[index] ??= new Slot(el('div')));
        slot.show(block, () => [renderBlock(block, surface)]);
        return slot.node;
      }
      const ids = { blockId: block.block_id ?? '', actionId: block.element.action_id ?? '' };
      const key = JSON.stringify([view.id, ids]);
      const field = this.fields.get(key) ?? renderField(block, names, key);
      this.fields.set(key, field);
      this.shown.push({ blockId: ids.blockId, field });
      return field.node;
    });
    setChildren(this.body, nodes);
    if (this.dialog.open) return;
    this.dialog.showModal();
    this.body.querySelector<HTMLElement>('input, textarea, select')?.focus();
  }

  /** Takes it off the screen. What was entered stays, for when a modal pushed on top of it is closed. */
  hide(): void {
    this.dialog.close();
  }

  remove(): void {
    this.hide();
    this.dialog.remove();
  }

  private dismiss(): void {
    void this.session.act({ type: 'close', view: this.id });
  }

  private async send(): Promise<void> {
    this.sending = true;
    try {
      const values: Record<string, FieldValue> = {};
      for (const { blockId, field } of this.shown) values[blockId] = await field.read();
      const outcome = await this.session.request({ type: 'submit', view: this.id, values });
      this.notice.textContent = outcome.refusal ?? outcome.notice ?? '';
      for (const { blockId, field } of this.shown) field.showError(outcome.errors?.[blockId]);
      this.body.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
    } catch (error) {
      this.notice.textContent = error instanceof Error ? error.message : String(error);
    } finally {
      this.sending = false;
    }
  }
}
