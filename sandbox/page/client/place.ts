/** Where the reader is. It lives in the address, in the shape of Slack's permalinks. */
export interface Place {
  channel: string;
  thread?: string | undefined;
  highlight?: string | undefined;
}

/** Stands where a channel's id would, for the bot's Home tab. */
export const HOME = 'home';

export function placeOf(url: URL): Place | undefined {
  if (url.pathname === `/${HOME}`) return { channel: HOME };
  const [, channel, digits] = /^\/archives\/(\w+)(?:\/p(\d{7,}))?$/.exec(url.pathname) ?? [];
  if (!channel) return undefined;
  const ts = digits && `${digits.slice(0, -6)}.${digits.slice(-6)}`;
  return { channel, thread: url.searchParams.get('thread_ts') ?? ts, highlight: ts };
}

export function pathOf({ channel, thread, highlight }: Place): string {
  if (channel === HOME) return `/${HOME}`;
  if (!thread) return `/archives/${channel}`;
  const message = highlight ? `/p${highlight.replace('.', '')}` : '';
  return `/archives/${channel}${message}?thread_ts=${thread}`;
}

/** The place that a link leads to, if it is one of this sandbox's. */
export function ownPlace(href: string): Place | undefined {
  if (!URL.canParse(href)) return undefined;
  const url = new URL(href);
  const own = ['localhost', '127.0.0.1', '0.0.0.0', location.hostname].includes(url.hostname);
  return own ? placeOf(url) : undefined;
}
