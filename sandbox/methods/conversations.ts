import { z } from 'zod';
import { onWire } from '../events.js';
import type { Channel, Json, Message } from '../model.js';
import { BrokenRule, Refused } from '../refused.js';
import { APP, TEAM } from '../workspace.js';
import type { World } from '../world.js';
import { flagArg, idArg, method, tsArg, type Method } from './method.js';

const SHORT_PAGE = 15;
const boundArg = z.coerce.number().min(0).optional();
const pageArgs = {
  channel: idArg,
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(0).optional(),
};
const rangeArgs = {
  ...pageArgs,
  oldest: boundArg,
  latest: boundArg,
  inclusive: flagArg,
  include_all_metadata: flagArg,
};
type Range = z.infer<z.ZodObject<typeof rangeArgs>>;

function describe(channel: Channel): Json {
  const { id, name, kind, shared, archived, members } = channel;
  const common = {
    id,
    is_archived: archived,
    is_shared: shared,
    is_ext_shared: shared,
    context_team_id: TEAM.id,
  };
  if (kind === 'dm')
    return { ...common, is_im: true, user: [...members].find((user) => user !== APP.userId) };
  const kinds = { is_channel: true, is_im: false, is_mpim: false, is_private: kind === 'private' };
  return { ...common, ...kinds, name, is_member: members.has(APP.userId) };
}

function nextPage(position: string | undefined): Json {
  const next_cursor = position === undefined ? '' : Buffer.from(`next:${position}`).toString('base64');
  return { has_more: position !== undefined, response_metadata: { next_cursor } };
}

function positionOf(cursor: string | undefined): number | undefined {
  if (!cursor) return undefined;
  const position = /^next:([\d.]+)$/.exec(Buffer.from(cursor, 'base64').toString())?.[1];
  if (!position) throw new BrokenRule('invalid_cursor', 'cursor: was never issued');
  return Number(position);
}

/** How many of the sorted stamps lie before `bound`, or with `orAt` at it too. */
function countBefore(stamps: readonly string[], bound: number, orAt: boolean): number {
  let [low, high] = [0, stamps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const ts = Number(stamps[middle]);
    if (ts < bound || (orAt && ts === bound)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function windowOf(
  world: World,
  stamps: readonly string[],
  range: Range,
): { from: number; to: number; size: number } {
  return {
    from: countBefore(stamps, range.oldest ?? 0, !range.inclusive),
    to: countBefore(stamps, range.latest || Infinity, range.inclusive === true),
    size: Math.min(range.limit || 100, world.faults.shortPages ? SHORT_PAGE : 1000),
  };
}

/** Unless all metadata is asked for, only its type comes back. */
function listed(messages: Message[], range: Range): Json[] {
  return messages.map((message) =>
    message.metadata && !range.include_all_metadata
      ? { ...onWire(message), metadata: { event_type: message.metadata.event_type } }
      : onWire(message),
  );
}

export const conversationMethods: Record<string, Method> = {
  'conversations.info': method('channels:read', { channel: idArg }, ({ workspace }, { channel }) => ({
    channel: describe(workspace.visibleChannel(channel)),
  })),

  'conversations.join': method('channels:join', { channel: idArg }, ({ workspace }, args) => {
    const channel = workspace.visibleChannel(args.channel);
    if (channel.kind !== 'public') throw new Refused('method_not_supported_for_channel_type');
    if (channel.archived) throw new Refused('is_archived');
    channel.members.add(APP.userId);
    workspace.changed({ type: 'workspace' });
    return { channel: describe(channel) };
  }),

  'conversations.open': method('im:write', { users: idArg }, ({ workspace }, { users }) => ({
    channel: describe(workspace.channel(workspace.dmWith(users))),
  })),

  'conversations.members': method('channels:read', pageArgs, ({ workspace }, args) => {
    const members = [...workspace.visibleChannel(args.channel).members];
    const from = positionOf(args.cursor) ?? 0;
    const to = from + (args.limit || 100);
    return { members: members.slice(from, to), ...nextPage(to < members.length ? String(to) : undefined) };
  }),

  /** Newest first. */
  'conversations.history': method('channels:history', rangeArgs, (world, args) => {
    const { id } = world.workspace.readableChannel(args.channel);
    const stamps = world.messages.timeline(id);
    const { from, to, size } = windowOf(world, stamps, args);
    const end = Math.min(to, countBefore(stamps, positionOf(args.cursor) ?? Infinity, true));
    const start = Math.max(from, end - size);
    const page = world.messages.resolve(id, stamps.slice(start, end).reverse());
    return { messages: listed(page, args), ...nextPage(start > from ? stamps[start - 1] : undefined) };
  }),

  /** Oldest first. The root leads every page, whatever the range. */
  'conversations.replies': method('channels:history', { ...rangeArgs, ts: tsArg }, (world, args) => {
    const { id } = world.workspace.readableChannel(args.channel);
    const root = world.messages.getShared(id, args.ts);
    if (!root) throw new Refused('thread_not_found');
    const stamps = world.messages.repliesTo(id, root.ts);
    const { from, to, size } = windowOf(world, stamps, args);
    const start = Math.max(from, countBefore(stamps, positionOf(args.cursor) ?? 0, false));
    const end = Math.min(to, start + Math.max(1, size - 1));
    const page = [root, ...world.messages.resolve(id, stamps.slice(start, end))];
    return { messages: listed(page, args), ...nextPage(end < to ? stamps[end] : undefined) };
  }),
};
