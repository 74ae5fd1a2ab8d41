import type { Upload } from '../wire.js';
import { cellsOf } from './cells.js';
import { button, el, isTouchScreen, refusalLine } from './dom.js';
import { readDraft, saveDraft } from './drafts.js';
import type { Names } from './mrkdwn.js';
import { toUpload } from './server.js';
import { table } from './table.js';

export interface Draft {
  text: string;
  files: Upload[];
  broadcast: boolean;
  table: string[][] | undefined;
  throughApp: boolean;
}

/** A person, a group or a channel. `handle` starts with its @ or #. */
interface Mention {
  handle: string;
  about: string;
}

function mentionable({ users, groups, channels }: Names): Mention[] {
  return [
    ...users.map(({ handle, name, isBot }) => ({ handle: `@${handle}`, about: isBot ? 'the bot' : name })),
    ...groups.map(({ handle }) => ({ handle: `@${handle}`, about: 'a group' })),
    ...channels
      .filter(({ kind }) => kind !== 'direct')
      .map(({ name }) => ({ handle: `#${name}`, about: '' })),
  ];
}

interface Options {
  label: string;
  placeholder: string;
  draftKey: string;
  inThread: boolean;
  names: Names;
  /** Resolves to the reason when the draft wasn't taken. */
  send: (draft: Draft) => Promise<string | undefined>;
}

let composerCount = 0;

/** One per person and place, so a draft outlasts updates and navigation. Its text and table outlast a reload. */
export class Composer {
  readonly node: HTMLFormElement;
  private readonly box: HTMLTextAreaElement;
  private readonly mentions = el('div', {
    class: 'mentions',
    role: 'listbox',
    'aria-label': 'Mentions',
    hidden: true,
  });
  private readonly attached = el('div', { class: 'actions' });
  private readonly refusal = refusalLine();
  private readonly broadcast = el('input', { type: 'checkbox' });
  private readonly throughApp = el('input', { type: 'checkbox' });
  private readonly pasted = el('div', { class: 'pasted' });
  private cells: string[][] | undefined;
  private files: File[] = [];
  private matches: Mention[] = [];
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
      options.inThread &&
        el(
          'label',
          {},
          this.broadcast,
          el('span', {}, 'Also ', el('span', { class: 'wide-only' }, 'send '), 'to channel'),
        ),
      el('label', {}, this.throughApp, 'Via app'),
      el('button', { class: 'button primary', type: 'submit' }, 'Send'),
    );
    const frame = el('div', { class: 'frame' }, this.box, this.pasted, this.attached, tools, picker);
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
    this.box.addEventListener('paste', (event) => {
      const cells = cellsOf(event.clipboardData?.getData('text/plain') ?? '');
      // A message holds one table, so further cells are pasted as text.
      if (!cells || this.cells) return;
      event.preventDefault();
      this.paste(cells);
    });
    this.box.addEventListener('input', () => {
      this.startBullet();
      this.suggest();
      this.remember();
    });
    this.box.addEventListener('blur', () => this.offer([]));
    this.box.addEventListener('keydown', (event) => this.onKey(event));
    this.mentions.addEventListener('mousedown', (event) => event.preventDefault());

    const draft = readDraft<Pick<Draft, 'text' | 'table'>>(options.draftKey);
    this.box.value = draft?.text ?? '';
    this.paste(draft?.table);
  }

  focus(): void {
    this.box.focus();
  }

  private remember(): void {
    saveDraft(this.options.draftKey, { text: this.box.value, table: this.cells });
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey) return;
    const match = this.matches[this.selected];
    const count = this.matches.length;
    if (match && (event.key === 'Enter' || event.key === 'Tab')) this.mention(match);
    else if (match && event.key === 'ArrowDown') this.offer(this.matches, (this.selected + 1) % count);
    else if (match && event.key === 'ArrowUp') this.offer(this.matches, (this.selected + count - 1) % count);
    else if (match && event.key === 'Escape') this.offer([]);
    // A phone has no Shift+Enter, so there Enter starts a line, as it does in Slack's app.
    else if (event.key === 'Enter' && !isTouchScreen()) this.submit();
    else return;
    event.preventDefault();
  }

  /** As in Slack, a dash or a star and then a space begins a list. Four spaces before it nest it. */
  private startBullet(): void {
    const end = this.box.selectionStart;
    const before = this.box.value.slice(0, end);
    const isInCode = before.split('```').length % 2 === 0;
    if (!isInCode && /(?:^|\n)(?: {4})*[-*] $/.test(before)) this.box.setRangeText('• ', end - 2, end, 'end');
  }

  private typedHandle(): string | undefined {
    return /(?:^|\s)([@#][\w.-]{0,30})$/.exec(this.box.value.slice(0, this.box.selectionStart))?.[1];
  }

  private suggest(): void {
    const typed = this.typedHandle()?.toLowerCase();
    // A handle typed in full needs no hint, and Enter then sends.
    const fits = ({ handle }: Mention): boolean =>
      typed !== undefined && handle !== typed && handle.startsWith(typed);
    this.offer(mentionable(this.options.names).filter(fits));
  }

  private offer(matches: Mention[], selected = 0): void {
    this.matches = matches;
    this.selected = selected;
    this.mentions.hidden = matches.length === 0;
    const entries = matches.map((match, index) =>
      button(
        {
          role: 'option',
          id: `${this.mentions.id}-${index}`,
          tabindex: '-1',
          'aria-selected': `${index === selected}`,
        },
        () => this.mention(match),
        el('strong', {}, match.handle),
        ` ${match.about}`,
      ),
    );
    this.mentions.replaceChildren(...entries);
    this.box.setAttribute('aria-activedescendant', entries[selected]?.id ?? '');
  }

  private mention(match: Mention): void {
    const end = this.box.selectionStart;
    this.box.setRangeText(`${match.handle} `, end - (this.typedHandle()?.length ?? 0), end, 'end');
    this.offer([]);
    this.remember();
  }

  private paste(cells: string[][] | undefined): void {
    this.cells = cells;
    this.remember();
    if (!cells) return this.pasted.replaceChildren();
    this.pasted.replaceChildren(
      table(cells.map((row) => row.map((cell) => [cell]))),
      button({ class: 'icon', 'aria-label': 'Remove the table' }, () => this.paste(undefined), '×'),
    );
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
    const { files, cells } = this;
    const broadcast = this.broadcast.checked;
    const throughApp = this.throughApp.checked;
    if (!text && files.length === 0 && !cells) return;
    this.box.value = '';
    this.broadcast.checked = false;
    this.throughApp.checked = false;
    this.refusal.hidden = true;
    this.attach([]);
    this.paste(undefined);
    this.lastSend = this.lastSend.then(async () => {
      const reason = await Promise.all(files.map(toUpload)).then(
        (uploads) => this.options.send({ text, files: uploads, broadcast, table: cells, throughApp }),
        (error: Error) => error.message,
      );
      if (!reason) return;
      this.refusal.textContent = reason;
      this.refusal.hidden = false;
      this.box.value = [text, this.box.value].filter(Boolean).join('\n');
      this.attach([...files, ...this.files]);
      this.paste(this.cells ?? cells);
    });
  }
}
