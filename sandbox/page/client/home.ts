import type { Snapshot } from '../wire.js';
import { renderBlock } from './blocks.js';
import { el, Slot } from './dom.js';
import type { Session } from './session.js';

/** The bot's Home tab. As in Slack, it shows what was last published, and the bot hears of each visit. */
export class Home {
  readonly node: HTMLElement;
  private readonly content = new Slot(el('div', { class: 'blocks' }));

  constructor(private readonly session: Session) {
    this.node = el(
      'section',
      { class: 'pane home', 'aria-label': 'Home', hidden: true },
      el('header', {}, el('h2', {}, 'Home ', el('small', {}, '@discover'))),
      el('div', { tabindex: '0' }, this.content.node),
    );
  }

  open(): void {
    void this.session.act({ type: 'open_home' });
    // A visit starts no thread, so the next one to appear isn't its result.
    this.session.lastActionAtMs = 0;
  }

  show(view: Snapshot['home']): void {
    this.content.show(view, () => {
      if (!view) return [el('p', { class: 'quiet' }, 'Waiting for the bot…')];
      const surface = this.session.surface({ view: view.id });
      return view.blocks.map((block) => renderBlock(block, surface));
    });
  }
}
