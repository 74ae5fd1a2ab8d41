import type { PageForward, PageMessage } from '../wire.js';
import { renderBlock } from './blocks.js';
import { openDialog } from './dialog.js';
import { button, el, refusalLine } from './dom.js';
import { asTyped, mrkdwn, userName } from './mrkdwn.js';
import type { Place } from './place.js';
import type { Session } from './session.js';
import { channelTitle } from './sidebar.js';

const MAX_TITLE_CHARS = 60;

export function forwardCard(
  { user, channel, url, text, blocks }: PageForward,
  session: Session,
): HTMLElement {
  const { names } = session;
  const surface = { ...session.surface({ channel, ts: '' }), press: () => {} };
  const from = names.channels.find(({ id }) => id === channel);
  const origin = from ? `Posted in ${channelTitle(from)}` : 'From a private conversation';
  return el(
    'blockquote',
    { class: 'blocks forward' },
    el('strong', {}, userName(user, names)),
    ...(blocks.length > 0 ? blocks.map((block) => renderBlock(block, surface)) : [mrkdwn(text, names)]),
    from && url
      ? button({ class: 'text-button' }, () => surface.openUrl(url), origin)
      : el('small', { class: 'quiet' }, origin),
  );
}

/** Each channel, followed by its threads, the newest first. */
function destinations(session: Session): { place: Place; label: string }[] {
  const messages = session.messages();
  const threads = new Set(messages.map(({ threadTs }) => threadTs));
  const roots = messages.filter(({ ts }) => threads.has(ts)).toReversed();
  return session.names.channels.flatMap((channel) => [
    { place: { channel: channel.id }, label: channelTitle(channel) },
    ...roots
      .filter((root) => root.channel === channel.id)
      .map((root) => ({
        place: { channel: channel.id, thread: root.ts },
        label: `Thread in ${channelTitle(channel)}: ${asTyped(root.text, session.names).slice(0, MAX_TITLE_CHARS)}`,
      })),
  ]);
}

export function askToForward({ channel, ts, user, text, written }: PageMessage, session: Session): void {
  const places = destinations(session);
  const to = el('select', { id: 'forward-to' }, ...places.map(({ label }) => el('option', {}, label)));
  const note = el('textarea', { 'aria-label': 'Add a message', placeholder: 'Add a message, if you like' });
  const refusal = refusalLine();
  const send = async (): Promise<void> => {
    const place = places[to.selectedIndex]?.place;
    if (!place) return;
    const reason = await session.offer({
      type: 'say',
      ...place,
      text: note.value.trim(),
      forward: { channel, ts },
    });
    refusal.textContent = reason ?? '';
    refusal.hidden = !reason;
    if (reason) return;
    dialog.close();
    session.go(place);
  };
  const blocks = written.filter(({ type }) => type === 'rich_text');
  const dialog = openDialog(
    'Forward this message',
    'question',
    el(
      'div',
      { class: 'blocks' },
      refusal,
      el('div', { class: 'field' }, el('label', { for: to.id }, 'To'), to, note),
      forwardCard({ user, channel, url: '', text, blocks }, session),
    ),
    button({ class: 'button' }, () => dialog.close(), 'Cancel'),
    button({ class: 'button primary' }, send, 'Forward'),
  );
}
