import type { Redis } from 'ioredis';
import { z } from 'zod';
import { asideSchema, json, recordSchema, type Aside } from '../../../schemas/stored.js';
import { indexAfresh } from '../conversation/indexes.js';
import { keys } from '../../adapters/redis/keys.js';
import { shortHashOf } from '../../text/hash.js';
import { linkTo } from '../conversation/link.js';
import { Stalled, type Stall } from '../conversation/stalled.js';
import { Store } from '../conversation/store.js';

/** The workspace's own address isn't stored, and asking Slack for it would need a token. */
const ANY_WORKSPACE = { url: 'https://slack.com' };
const SUFFIX_CHARS = 6;

/** All that is read of an item. The rest may quote people. */
const outlineSchema = json(
  z.object({
    type: z.string().regex(/^[a-z_]{1,20}$/),
    ts: z.string().optional(),
    key: z.string().optional(),
  }),
);

export interface AsideListing extends Pick<Aside, 'reason'> {
  id: string;
  /** A conversation goes on without an event or an effect. One that is `stalled` can't go on. */
  kind: Aside['kind'] | 'stalled';
  conversation: string;
  /** Such as `reply` or `post`. */
  type: string;
  at: string;
  link: string | null;
}

export interface AsideItem {
  listing: AsideListing;
  /** Both are false if someone else has just dealt with it. */
  retry(): Promise<boolean>;
  drop(): Promise<boolean>;
}

async function itemsOf(store: Store, conversation: string): Promise<AsideItem[]> {
  const [entries, hash] = await Promise.all([
    store.redis.lrange(`${keys.record(conversation)}:aside`, 0, -1),
    store.redis.hgetall(keys.record(conversation)),
  ]);
  const { data: record } = recordSchema.safeParse(hash);
  return entries.map((entry) => {
    const { kind, item, reason, atMs } = json(asideSchema).parse(entry);
    const { type = 'unreadable', ts, key = '' } = outlineSchema.safeParse(item).data ?? {};
    const suffix = shortHashOf(entry, SUFFIX_CHARS);
    const settle = async (box: string): Promise<boolean> => {
      const indexes = JSON.stringify(record ? indexAfresh(conversation, record) : []);
      const post = type === 'post' ? key : '';
      return (await store.run('settleAside', conversation, entry, box, item, post, indexes)) === 1;
    };
    const link = (record && linkTo(ANY_WORKSPACE, record, ts)) ?? null;
    const at = new Date(atMs).toISOString();
    return {
      listing: { id: `${conversation}-${suffix}`, conversation, kind, type, reason, at, link },
      retry: () => settle(kind === 'event' ? 'inbox' : 'outbox'),
      drop: () => settle(''),
    };
  });
}

async function stalledItem(
  redis: Redis,
  conversation: string,
  { type, reason, atMs }: Stall,
): Promise<AsideItem> {
  const [channel, thread] = await redis.hmget(keys.record(conversation), 'channel', 'thread');
  const link = (channel && thread && linkTo(ANY_WORKSPACE, { channel, thread })) || null;
  const at = new Date(atMs).toISOString();
  const stalled = new Stalled(redis);
  return {
    listing: { id: `${conversation}-stalled`, conversation, kind: 'stalled', type, reason, at, link },
    retry: () => stalled.retry(conversation),
    drop: () => stalled.giveUp(conversation),
  };
}

/** Each conversation's items are in the order in which they were set aside. The stalled conversations follow. */
export async function listAside(redis: Redis): Promise<AsideItem[]> {
  const store = new Store(redis);
  const conversations = (await redis.smembers(keys.anyAside)).sort();
  const stalls = await new Stalled(redis).list();
  const items = await Promise.all([
    ...conversations.map((id) => itemsOf(store, id)),
    ...stalls.map(([id, stall]) => stalledItem(redis, id, stall)),
  ]);
  return items.flat();
}
