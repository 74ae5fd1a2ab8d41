import type { PageUser, Upload } from '../wire.js';
import { button, el } from './dom.js';
import { toUpload } from './server.js';

export interface Draft {
  text: string;
  files: Upload[];
  broadcast: boolean;
}

interface Options {
  label: string;
  placeholder: string;
  inThread: boolean;
  people: () => PageUser[];
  /** Resolves to the reason when the draft wasn't taken. */
  send: (draft: Draft) => Promise<string | undefined>;
}

let composerCount = 0;

/** One per person and place, kept for the page's life, so a draft outlasts updates and navigation. */
export class Composer {
  readonly node: HTMLFormElement;
  private readonly box: HTMLTextAreaElement;
  private readonly mentions = el('div', {
    class: 'mentions',
    role: 'listbox',
    'aria-label': 'People',
    hidden: true,
  });
  private readonly attached = el('div', { class: 'actions' });
  private readonly refusal = el('p', { class: 'refusal', role: 'alert', hidden: true });
  private readonly broadcast = el('input', { type: 'checkbox' });
  private files: File[] = [];
  private matches: PageUser[] = [];
  private selected = 0;
  private lastSend: Promise<void> = Promise.resolve();

  constructor(private readonly options: Options) {
    this.mentions.id = `mentions-${++composerCount}`;
    this.box = el('textarea', {
      rows: '1',
      placeholder: options.placeholder,
      'aria-label': options.label,
      'aria-controls': this.mentions.id,
    });
    const picker = el('input', { type: 'file', multiple: true, hidden: true });
    const tools = el(
      'div',
      { class: 'tools' },
      button({ class: 'text-button', 'aria-label': 'Attach a file' }, () => picker.click(), 'Attach'),
      options.inThread && el('label', {}, this.broadcast, 'Also send to channel'),
      el('button', { class: 'button primary', type: 'submit' }, 'Send'),
    );
    const frame = el('div', { class: 'frame' }, this.box, this.attached, tools, picker);
    this.node = el('form', { class: 'composer' }, this.mentions, this.refusal, frame);

    picker.addEventListener('change', () => {
      this.attach([...this.files, ...(picker.files ?? [])]);
      picker.value = '';
      this.focus();
    });
    this.node.addEventListener('dragover', (event) => event.preventDefault());
    this.node.addEventListener('drop', (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.attach([...this.files, ...event.dataTransfer.files]);
    });
    this.node.addEventListener('submit', (event) => {
      event.preventDefault();
      this.submit();
    });
    this.box.addEventListener('input', () => this.suggest());
    this.box.addEventListener('blur', () => this.offer([]));
    this.box.addEventListener('keydown', (event) => this.onKey(event));
    this.mentions.addEventListener('mousedown', (event) => event.preventDefault());
  }

  focus(): void {
    this.box.focus();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey) return;
    const person = this.matches[this.selected];
    const count = this.matches.length;
    if (person && (event.key === 'Enter' || event.key === 'Tab')) this.mention(person);
    else if (person && event.key === 'ArrowDown') this.offer(this.matches, (this.selected + 1) % count);
    else if (person && event.key === 'ArrowUp') this.offer(this.matches, (this.selected + count - 1) % count);
    else if (person && event.key === 'Escape') this.offer([]);
    else if (event.key === 'Enter') this.submit();
    else return;
    event.preventDefault();
  }

  private typedHandle(): string | undefined {
    return /(?:^|\s)@([\w.-]{0,30})$/.exec(this.box.value.slice(0, this.box.selectionStart))?.[1];
  }

  private suggest(): void {
    const typed = this.typedHandle()?.toLowerCase();
    // A handle typed in full needs no hint, and Enter then sends.
    const fits = ({ handle }: PageUser): boolean =>
      typed !== undefined && handle !== typed && handle.startsWith(typed);
    this.offer(this.options.people().filter(fits));
  }

  private offer(matches: PageUser[], selected = 0): void {
    this.matches = matches;
    this.selected = selected;
    this.mentions.hidden = matches.length === 0;
    const entries = matches.map((person, index) =>
      button(
        {
          role: 'option',
          id: `${this.mentions.id}-${index}`,
          tabindex: '-1',
          'aria-selected': `${index === selected}`,
        },
        () => this.mention(person),
        el('strong', {}, `@${person.handle}`),
        ` ${person.isBot ? 'the bot' : person.name}`,
      ),
    );
    this.mentions.replaceChildren(...entries);
    this.box.setAttribute('aria-activedescendant', entries[selected]?.id ?? '');
  }

  private mention(person: PageUser): void {
    const end = this.box.selectionStart;
    this.box.setRangeText(`${person.handle} `, end - (this.typedHandle()?.length ?? 0), end, 'end');
    this.offer([]);
  }

  private attach(files: File[]): void {
    this.files = files;
    const chips = files.map((file) =>
      button(
        { class: 'chip', 'aria-label': `Remove ${file.name}` },
        () => this.attach(this.files.filter((other) => other !== file)),
        `${file.name} ×`,
      ),
    );
    this.attached.replaceChildren(...chips);
  }

  /** Clears at once and sends in order. A draft that is refused comes back, ahead of anything typed since. */
  private submit(): void {
    const text = this.box.value.trim();
    const { files } = this;
    const broadcast = this.broadcast.checked;
    if (!text && files.length === 0) return;
    this.box.value = '';
    this.broadcast.checked = false;
    this.refusal.hidden = true;
    this.attach([]);
    this.lastSend = this.lastSend.then(async () => {
      const reason = await Promise.all(files.map(toUpload)).then(
        (uploads) => this.options.send({ text, files: uploads, broadcast }),
        (error: Error) => error.message,
      );
      if (!reason) return;
      this.refusal.textContent = reason;
      this.refusal.hidden = false;
      this.box.value = [text, this.box.value].filter(Boolean).join('\n');
      this.attach([...files, ...this.files]);
    });
  }
}
