export const PREFIX = 'discover:';
/** Ends the `due` member for a conversation's chores, as opposed to its turns. */
export const CHORES = ':chores';
export const POSTED_FIELD = 'posted:';

/** The keys that are named outside the Lua scripts. docs/architecture.md has an overview of all keys. */
export const keys = {
  due: `${PREFIX}due`,
  anyAside: `${PREFIX}aside`,
  stalled: `${PREFIX}stalled`,
  catchUpIndexed: `${PREFIX}catchup:indexed`,
  rewriteWanted: `${PREFIX}rewrite:wanted`,
  rewriteGap: `${PREFIX}rewrite:gap`,
  record: (id: string): string => `${PREFIX}c:${id}`,
  thread: (team: string, channel: string, ts: string): string => `${PREFIX}thread:${team}:${channel}:${ts}`,
  direct: (channel: string, ts: string): string => `${PREFIX}direct:${channel}:${ts}`,
  spec: (team: string, id: string): string => `${PREFIX}spec:${team}:${id}`,
  specsOf: (conversation: string): string => `${PREFIX}c:${conversation}:specs`,
  card: (conversation: string): string => `${PREFIX}c:${conversation}:card`,
  cards: `${PREFIX}memory:cards`,
  cardsComplete: `${PREFIX}memory:complete`,
  repoSpecs: (team: string, repo: string): string => `${PREFIX}memory:repo:${team}:${repo}`,
  open: (team: string, channel: string): string => `${PREFIX}open:${team}:${channel}`,
  waiting: (team: string, user: string): string => `${PREFIX}waiting:${team}:${user}`,
  finished: (team: string, user: string): string => `${PREFIX}finished:${team}:${user}`,
};
