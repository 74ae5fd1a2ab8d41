import type { PageChannel, Snapshot } from '../wire.js';
import { button, el, Slot } from './dom.js';
import { menuButton, type MenuItem } from './menu.js';
import { HOME } from './place.js';

const SIGNS = { public: '#', private: '🔒 ', direct: '@' };

export function channelTitle({ kind, name }: PageChannel): string {
  return SIGNS[kind] + name;
}

/** Who I am, and where I can go. */
export class Sidebar {
  readonly node: HTMLElement;
  private readonly people = new Slot(el('label', { class: 'whoami' }));
  private readonly channels = new Slot(el('nav', { 'aria-label': 'Conversations' }));
  private readonly away = el(
    'p',
    { class: 'disclaimer away' },
    'The bot is away. “What if…” brings it back.',
  );
  private current = '';

  constructor(
    private readonly onUser: (id: string) => void,
    private readonly onChannel: (id: string) => void,
    whatIfs: () => MenuItem[],
  ) {
    const brand = el(
      'h1',
      {},
      el('img', { src: '/page/icon.svg', alt: '', title: 'discover sandbox' }),
      el('span', { class: 'wide-only' }, 'discover ', el('small', {}, 'sandbox')),
    );
    const disclaimer = el(
      'p',
      { class: 'disclaimer' },
      el('strong', {}, 'This isn’t Slack.'),
      ' It’s a local stand-in',
      el('span', { class: 'wide-only' }, ', with the real bot and made-up people'),
      '.',
    );
    const whatIf = menuButton('What if…', 'What if…', 'what-if', whatIfs);
    whatIf.className = 'text-button what-if';
    this.node = el('aside', {}, brand, this.people.node, this.channels.node, whatIf, this.away, disclaimer);
  }

  show({ me, users, channels, isBotAway }: Snapshot, current: string): void {
    this.away.hidden = !isBotAway;
    this.people.show([me, users], () => {
      const options = users
        .filter((user) => !user.isBot)
        .map(({ id, name, standing }) =>
          el('option', { value: id, selected: id === me }, standing ? `${name} (${standing})` : name),
        );
      const select = el('select', { 'aria-label': 'You are', 'data-key': 'user' }, ...options);
      select.addEventListener('change', () => this.onUser(select.value));
      return [el('span', {}, 'You are'), select];
    });
    const destination = (id: string, title: string): HTMLElement =>
      button({ 'aria-current': id === current && 'page', 'data-key': id }, () => this.onChannel(id), title);
    const entry = (channel: PageChannel): HTMLElement => destination(channel.id, channelTitle(channel));
    const hasMoved = current !== this.current;
    this.current = current;
    this.channels.show([channels, current], () => [
      destination(HOME, 'Home'),
      el('a', { href: '/forge', target: '_blank' }, 'Pull requests, tickets'),
      el('h2', {}, 'Channels'),
      ...channels.filter((channel) => channel.kind !== 'direct').map(entry),
      el('h2', {}, 'Direct messages'),
      ...channels.filter((channel) => channel.kind === 'direct').map(entry),
    ]);
    if (hasMoved)
      this.node.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }
}
