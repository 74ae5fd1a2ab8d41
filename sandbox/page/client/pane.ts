import type { PageMessage } from '../wire.js';
import { Composer } from './composer.js';
import { el, setChildren } from './dom.js';
import { MessageView } from './message.js';
import type { Place } from './place.js';
import type { Session } from './session.js';

const NEAR_END_PX = 60;

/** A channel or a thread, with its composer. It follows the newest message unless the reader has scrolled up. */
export class Pane {
  readonly log: HTMLElement;
  readonly composer: Composer;
  private readonly list = el('div', { class: 'messages' });
  private views = new Map<string, MessageView>();
  private following = true;
  private highlighted: string | undefined;

  constructor(
    private readonly place: Place,
    title: string,
    private readonly session: Session,
  ) {
    const { channel, thread } = place;
    this.log = el(
      'div',
      { role: 'log', tabindex: '0', 'aria-label': thread ? 'Replies' : 'Messages' },
      this.list,
    );
    this.composer = new Composer({
      label: thread ? 'Reply' : `Message ${title}`,
      placeholder: thread ? 'Reply…' : `Message ${title}, or type /discover`,
      draftKey: [session.names.me, channel, thread].join(),
      inThread: thread !== undefined,
      names: session.names,
      send: (draft) => {
        this.following = true;
        return session.offer({ type: 'say', channel, thread, ...draft });
      },
    });
    let lastTop = 0;
    this.log.addEventListener('scroll', () => {
      const { scrollHeight, scrollTop, clientHeight } = this.log;
      // New content also moves the end away, so only a move upwards counts as the reader leaving it.
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) this.following = true;
      else if (scrollTop < lastTop) this.following = false;
      lastTop = scrollTop;
    });
    const observer = new ResizeObserver(() => this.follow());
    observer.observe(this.log);
    observer.observe(this.list);
  }

  /** `all` is every message of the channel, replies included. */
  show(all: PageMessage[], highlight?: string): void {
    const { thread } = this.place;
    const replyCounts = new Map<string | undefined, number>();
    for (const { threadTs, ephemeral } of all) {
      if (!ephemeral) replyCounts.set(threadTs, (replyCounts.get(threadTs) ?? 0) + 1);
    }
    const shown = all.filter((each) =>
      thread ? (each.threadTs ?? each.ts) === thread : !each.threadTs || each.broadcast,
    );
    this.views = new Map(
      shown.map((message) => {
        const view = this.views.get(message.ts) ?? new MessageView(message, this.session);
        view.show(message, thread ? undefined : (replyCounts.get(message.ts) ?? 0));
        view.node.setAttribute('aria-current', String(message.ts === highlight));
        return [message.ts, view];
      }),
    );
    setChildren(
      this.list,
      Array.from(this.views.values(), (view) => view.node),
    );

    const target = highlight && highlight !== this.highlighted && this.views.get(highlight);
    this.highlighted = highlight;
    if (!target) return this.follow();
    target.node.scrollIntoView({ block: 'center' });
    this.following = this.log.scrollHeight - this.log.scrollTop - this.log.clientHeight < NEAR_END_PX;
  }

  showNewest(): void {
    this.following = true;
    this.follow();
  }

  private follow(): void {
    if (this.following) this.log.scrollTop = this.log.scrollHeight;
  }
}
