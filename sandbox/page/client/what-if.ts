import type { Action } from '../actions.js';
import type { Snapshot } from '../wire.js';
import type { MenuItem } from './menu.js';
import type { Session } from './session.js';
import { channelTitle } from './sidebar.js';

/** What can befall the open channel, the bot and the other people. */
export function whatIfs(state: Snapshot, channelId: string, session: Session): MenuItem[] {
  const item = (label: string, action: Action): MenuItem => ({
    label,
    choose: () => void session.act(action),
  });
  const sharing = state.channels
    .filter(({ id, kind }) => id === channelId && kind !== 'direct')
    .map((channel) =>
      item(
        channel.isShared
          ? `Stop sharing ${channelTitle(channel)}`
          : `Share ${channelTitle(channel)} with another organisation`,
        { type: channel.isShared ? 'unshare' : 'share', channel: channel.id },
      ),
    );
  const away = state.isBotAway
    ? item('Bring the bot back', { type: 'bot_back' })
    : item('Send the bot away', { type: 'bot_away' });
  const accounts = state.users
    .filter(({ id, isBot, isDeactivated }) => !isBot && (isDeactivated || id !== state.me))
    .map(({ id: user, name, isDeactivated }) =>
      isDeactivated
        ? item(`Reactivate ${name}`, { type: 'reactivate', user })
        : item(`Deactivate ${name}`, { type: 'deactivate', user }),
    );
  return [...sharing, away, ...accounts];
}
