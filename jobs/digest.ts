import type { Redis } from 'ioredis';
import type { Config } from '../schemas/config.js';
import type { DIGEST_JOBS } from '../schemas/digest.js';
import type { PendingRun } from '../schemas/ranking.js';
import { toSpecRequest } from '../src/app/commands/spec-input.js';
import type { Conversations } from '../src/runtime/conversation/conversations.js';
import { within } from '../src/delivery/memory/within.js';
import { DAY_MS } from '../src/flows/digest/calendar.js';
import { itemsOf, tableOf } from '../src/flows/digest/items.js';
import { snoozedKey } from '../src/flows/digest/schedules.js';
import type { Discoveries } from '../src/flows/pick/targets/store.js';
import type { OpenWork } from '../src/flows/open-work.js';
import { nothingIfRefused } from '../src/refusal.js';
import type { Place } from '../src/adapters/git/repositories.js';
import type { Processors } from './processor.js';

/** A digest goes out without what a repository takes longer than this to tell. */
const REPO_PATIENCE_MS = 15_000;

interface Dependencies {
  redis: Redis;
  conversations: Pick<Conversations, 'openIn'>;
  work: OpenWork;
  /** It can't write a selection. */
  discoveries: Pick<Discoveries, 'pendingRuns' | 'hasSelection'>;
  interview: Config['interview'];
  now: () => number;
}

export function digestProcessors(dependencies: Dependencies): Pick<Processors, keyof typeof DIGEST_JOBS> {
  const { redis, conversations, work, discoveries, interview, now } = dependencies;

  /** A read outlives the digest that gave up on it. The channel's next one joins it, so that reads don't pile up. */
  const reads = new Map<string, Promise<PendingRun[] | undefined>>();
  function readRuns(repo: string, place: Place): Promise<PendingRun[] | undefined> {
    const key = JSON.stringify([repo, place.channel, place.shared]);
    const read =
      reads.get(key) ??
      discoveries
        .pendingRuns(repo, place)
        .catch(nothingIfRefused)
        .finally(() => reads.delete(key));
    reads.set(key, read);
    return read;
  }

  /** A selection can also be written, or removed, outside Slack. */
  async function lookForSelections(place: Place & { team: string }): Promise<void> {
    for (const { summary } of await conversations.openIn(place.team, place.channel)) {
      const location = summary.table?.location;
      if (!location) continue;
      const found = await discoveries.hasSelection(location, place).catch(nothingIfRefused);
      if (found !== undefined) await work.noteSelection(place.team, location, found ? { at: null } : null);
    }
  }

  return {
    async gather_digest({ repo, byHand }, where) {
      // A repository that can't be read mustn't cost a channel the rest of its digest.
      const [runs] = await Promise.all([
        repo === null ? [] : within(REPO_PATIENCE_MS, readRuns(repo, where)),
        within(REPO_PATIENCE_MS, lookForSelections(where)),
      ]);
      const open = await work.inChannel(where.team, where.channel);
      const survey = { open, runs: runs ?? [], nowMs: now(), byHand };
      const key = snoozedKey(where.team, where.channel);
      await redis.zremrangebyscore(key, '-inf', survey.nowMs);
      const snoozed = new Set(await redis.zrange(key, '0', '-1'));
      return { ...itemsOf(survey, snoozed), unread: runs ? null : repo, atMs: survey.nowMs };
    },
    async check_run({ location }, where) {
      if (await discoveries.hasSelection(location, where)) return { status: 'decided' };
      const table = tableOf(await conversations.openIn(where.team, where.channel), location);
      if (table) return { status: 'open', url: table.link };
      const specConfig = toSpecRequest({ prompt: '' }, false, interview).config;
      return { status: 'unopened', request: { source: { kind: 'located', location }, specConfig } };
    },
    async snooze_item({ key, days, atMs }, { team, channel }) {
      await redis.zadd(snoozedKey(team, channel), days > 0 ? atMs + days * DAY_MS : 0, key);
      return null;
    },
  };
}
