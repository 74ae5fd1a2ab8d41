import type { PageChannel, Snapshot } from '../wire.js';
import { cancelDialog, topDialog } from './dialog.js';
import { button, el, isTouchScreen, setChildren, Slot } from './dom.js';
import { Home } from './home.js';
import { Modal } from './modal.js';
import { threadStartedForMe } from './new-thread.js';
import { Pane } from './pane.js';
import { HOME, type Place } from './place.js';
import { Session } from './session.js';
import { channelTitle, Sidebar } from './sidebar.js';
import { starters } from './starters.js';
import { type Stop, Trail } from './trail.js';
import { viewFile } from './viewer.js';
import { whatIfs } from './what-if.js';

/** How long after an action a new thread is taken to be its result. */
const JUST_ACTED_MS = 15_000;

/** The whole page: it draws a snapshot at a place. */
export class Workspace {
  readonly node: HTMLElement;
  readonly session: Session;
  private readonly sidebar: Sidebar;
  private readonly home: Home;
  private readonly channelNode = el('section', { class: 'pane channel', 'aria-label': 'Channel' });
  private readonly channelHeader = new Slot(el('header'));
  private readonly starters = new Slot(el('div', { class: 'starters' }));
  private readonly threadNode = el('section', { class: 'pane thread', 'aria-label': 'Thread' });
  private readonly threadHeader = new Slot(el('header'));
  private readonly threadStatus = el('p', { class: 'bot-status', 'aria-live': 'polite' });
  private readonly panes = new Map<string, Pane>();
  private readonly modals = new Map<string, Modal>();
  private readonly trail = new Trail((stop) => this.returnTo(stop));
  private place: Place = { channel: '' };
  private frontPane: Pane | undefined;

  constructor(
    private state: Snapshot,
    emoji: Map<string, string>,
    onUser: (id: string) => void,
  ) {
    const { me, users, groups, channels } = state;
    this.session = new Session(
      { me, users, groups, channels, emoji },
      (next) => this.go(next),
      () => this.state.messages,
    );
    this.sidebar = new Sidebar(
      onUser,
      (channel) => this.go({ channel }),
      () => whatIfs(this.state, this.place.channel, this.session),
    );
    this.home = new Home(this.session);
    const main = el('main', {}, this.home.node, this.channelNode, this.threadNode);
    this.node = el('div', { class: 'workspace' }, this.sidebar.node, main, this.session.notices);
    new MutationObserver(() => this.syncHistory()).observe(document.body, {
      subtree: true,
      attributeFilter: ['open'],
    });
  }

  /** Shows the place in the address, with the file that was open there before a reload. */
  open(place: Place): void {
    const dialog = this.trail.last?.dialog;
    this.openViewer(dialog);
    this.go(place, !dialog);
  }

  update(state: Snapshot): void {
    const before = this.state;
    const { me, users, channels } = state;
    this.state = state;
    Object.assign(this.session.names, { me, users, channels });
    if (before.me !== me) this.session.lastActionAtMs = 0;
    if (before.me !== me && this.place.channel === HOME) this.home.open();
    const justActed = Date.now() - this.session.lastActionAtMs < JUST_ACTED_MS;
    const started = before.me === me && justActed ? threadStartedForMe(before, state) : undefined;
    if (!started || started.thread === this.place.thread) return this.draw();

    const focused = document.activeElement;
    const isTyping = focused instanceof HTMLTextAreaElement && focused.value !== '';
    // Opening it would replace the composer that is in use, or on a phone cover it.
    const wouldInterrupt = this.place.thread || started.channel !== this.place.channel || innerWidth <= 900;
    if (isTyping && wouldInterrupt) return this.draw();
    this.go(started, !isTyping && !focused?.closest('[role=menu]'));
  }

  go(place: Place, takeFocus = true): void {
    this.place = place;
    this.draw(true);
    if (place.channel === HOME) return this.home.open();
    if (!place.highlight) this.frontPane?.showNewest();
    // On a touch screen, focus would raise the keyboard over what there is to read.
    if (takeFocus && !isTouchScreen()) this.frontPane?.composer.focus();
  }

  private returnTo({ dialog, ...place }: Stop): void {
    cancelDialog();
    this.openViewer(dialog);
    if (place.channel === this.place.channel && place.thread === this.place.thread) return this.syncHistory();
    this.place = place;
    this.draw();
    if (place.channel === HOME) this.home.open();
    else if (place.thread) this.frontPane?.showNewest();
  }

  private openViewer(fileId: string | undefined): void {
    const file = this.state.messages.flatMap(({ files }) => files).find(({ id }) => id === fileId);
    if (file) void viewFile(file);
  }

  private syncHistory(isChosen = false): void {
    const { channel, thread } = this.place;
    const dialog = topDialog();
    this.trail.show({ channel, thread, dialog: dialog && (dialog.dataset.file ?? '') }, isChosen);
  }

  private pane(channel: PageChannel, thread?: string): Pane {
    const key = [this.state.me, channel.id, thread].join();
    const pane =
      this.panes.get(key) ?? new Pane({ channel: channel.id, thread }, channelTitle(channel), this.session);
    this.panes.set(key, pane);
    return pane;
  }

  private draw(isChosen = false): void {
    const atHome = this.place.channel === HOME;
    this.home.node.hidden = !atHome;
    if (atHome) this.drawHome();
    else this.drawConversation();
    this.sidebar.show(this.state, this.place.channel);
    this.drawModal();
    this.syncHistory(isChosen);
  }

  private drawHome(): void {
    this.channelNode.hidden = this.threadNode.hidden = true;
    this.home.show(this.state.home);
  }

  private drawConversation(): void {
    const { channels } = this.state;
    const channel =
      channels.find(({ id }) => id === this.place.channel) ??
      channels.find(({ kind }) => kind === 'public') ??
      channels[0];
    if (channel && channel.id !== this.place.channel) this.place = { channel: channel.id };
    this.channelNode.hidden = this.threadNode.hidden = !channel;
    if (channel) this.drawChannel(channel);
  }

  private drawChannel(channel: PageChannel): void {
    const title = channelTitle(channel);
    const messages = this.state.messages.filter((message) => message.channel === channel.id);
    if (!messages.some(({ ts }) => ts === this.place.thread)) this.place = { channel: channel.id };
    const { thread, highlight } = this.place;

    const hints = this.state.hints.filter((hint) =>
      [channel.id, channel.name].includes(hint.channel.replace('#', '')),
    );
    const audience = channel.isShared && el('small', {}, 'shared outside');
    this.channelHeader.show(channel, () => [el('h2', {}, title, audience)]);
    this.channelNode.classList.toggle('empty', messages.length === 0);
    this.starters.show([channel.id, messages.length === 0], () =>
      starters(hints, messages.length === 0, ({ text }) => {
        this.starters.node.querySelector('details')?.removeAttribute('open');
        return this.session.act({ type: 'say', channel: channel.id, text });
      }),
    );
    const pane = this.pane(channel);
    const threadPane = thread ? this.pane(channel, thread) : undefined;
    this.frontPane = threadPane ?? pane;
    this.threadNode.hidden = !threadPane;
    setChildren(this.channelNode, [
      this.channelHeader.node,
      pane.log,
      this.starters.node,
      pane.composer.node,
    ]);
    pane.show(messages);

    if (!threadPane) return setChildren(this.threadNode, []);
    this.threadHeader.show(channel, () => [
      el('h2', {}, 'Thread ', el('small', {}, title, channel.isShared && ', shared outside')),
      button({ class: 'icon', 'aria-label': 'Close thread' }, () => this.go({ channel: channel.id }), '×'),
    ]);
    const status = this.state.statuses[thread ?? ''] ?? '';
    if (this.threadStatus.textContent !== status) this.threadStatus.textContent = status;
    setChildren(this.threadNode, [
      this.threadHeader.node,
      threadPane.log,
      this.threadStatus,
      threadPane.composer.node,
    ]);
    threadPane.show(messages, highlight);
  }

  private drawModal(): void {
    const view = this.state.modal;
    if (!view) {
      for (const modal of this.modals.values()) modal.remove();
      return this.modals.clear();
    }
    for (const modal of this.modals.values()) if (modal.id !== view.id) modal.hide();
    const modal = this.modals.get(view.id) ?? new Modal(view.id, this.session);
    this.modals.set(view.id, modal);
    modal.show(view);
  }
}
