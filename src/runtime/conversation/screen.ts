import { effectSchema, type Effect } from '../../../schemas/effect.js';
import type { Event } from '../../../schemas/event.js';
import { JOBS } from '../../../schemas/job.js';
import { choreSchema, json, type Chore } from '../../../schemas/stored.js';
import { summarySchema } from '../../../schemas/summary.js';
import { keys } from '../../adapters/redis/keys.js';
import { failureOf, isRefused } from '../../adapters/slack/errors.js';
import type { LeasedConversation, Work } from './leased.js';
import type { Runtime, Screening } from './runtime.js';
import { loadState } from './load-state.js';

/** Messages on these topics hold nothing but the bot's own words, and pass. */
export const PLAIN_TOPICS = ['withheld', 'secret', 'erase_words', 'delete_data'];
/** A reply's envelope is newer than this, so its turn needs no look. A click's may not be. */
const TRUSTED_MS = 30_000;
/** Files show the most, so their look at the channel is the latest. */
const TRUSTED_FOR_FILES_MS = 1000;
/** With these, Slack takes no post either, and delivery knows what to do about that. */
const UNREACHABLE = [
  'channel_not_found',
  'account_inactive',
  'token_revoked',
  'token_expired',
  'invalid_auth',
];
const REPO_JOBS = new Set(
  Object.entries(JOBS).flatMap(([name, { queue }]) => (queue === 'repo' ? name : [])),
);

const isPlain = (effect: Effect): boolean =>
  'message' in effect && PLAIN_TOPICS.includes(effect.message.topic);
const bringsCode = (event: Event): boolean =>
  (event.type === 'job_done' || event.type === 'job_failed') && REPO_JOBS.has(event.name);
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const namesHost = ({ hostPaths }: Screening, item: string): boolean =>
  hostPaths.some((path) => item.includes(inJson(path)));
const withoutHost = ({ hostPaths }: Screening, item: string): string =>
  hostPaths.reduce((rest, path) => rest.replaceAll(inJson(path), '…'), item);

/** Whether it makes no difference to this stored effect that the channel is shared. An unknown `repo` may be any. */
function isAlwaysShown(
  screening: Screening,
  repo: string | null | undefined,
  channel: string,
  item: string,
): boolean {
  return repo === null ? !namesHost(screening, item) : repo !== undefined && screening.lists(repo, channel);
}

/** The flow keeps it, and sends it again once it may be seen. */
async function handBack(runtime: Runtime, id: string, effect: Effect): Promise<void> {
  await runtime.store.append(id, { type: 'withheld', atMs: runtime.now(), effect });
}

/**
 * Stands between one turn and a channel that is shared with another organisation. Anything that a conversation says
 * may draw on its repository, so all of it is withheld. One without a repository loses only the host's paths.
 */
export class Screen {
  /** How recent the knowledge of the channel must be. What was left in the outbox needs a fresh look. */
  #sinceMs: number;
  /** Slack said so during this turn, so the rest of it needn't ask. */
  #isShared = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly screening: Screening,
    private readonly leased: LeasedConversation,
  ) {
    this.#sinceMs = runtime.now();
  }

  /** Whether the flow is to withhold this event. Nothing if Slack won't say. */
  async beforeStep(event: Event): Promise<boolean | undefined> {
    this.#sinceMs = this.runtime.now() - (bringsCode(event) ? 0 : TRUSTED_MS);
    this.#isShared = false;
    const repo = this.#repo();
    if (repo === null || this.screening.lists(repo, this.leased.record.channel)) return false;
    return this.#look().catch(() => undefined);
  }

  /** What may go out of the first effect in the outbox. If nothing may, it is dealt with, and this is the next work. */
  async beforeSend(effect: Effect): Promise<Effect | Work> {
    if (effect.type === 'job' || effect.type === 'start') return effect;
    const { runtime, screening, leased } = this;
    const repo = this.#repo();
    if (isAlwaysShown(screening, repo, leased.record.channel, leased.task.item)) return effect;
    if (effect.type === 'upload')
      this.#sinceMs = Math.max(this.#sinceMs, runtime.now() - TRUSTED_FOR_FILES_MS);
    try {
      if (!(await this.#look())) return effect;
    } catch (error) {
      if (isRefused(error, ...UNREACHABLE)) return effect;
      const { code, retryAfterMs } = failureOf(error);
      runtime.logger.warn(
        { conversation: leased.id, code },
        "Slack didn't say whether the channel is shared",
      );
      return leased.postpone(Math.max(retryAfterMs, leased.backoffMs), { unsent: true });
    }
    if (repo === null) {
      // Files that Slack's host already has still hold the paths, so they are sent to it again.
      leased.task.item = withoutHost(screening, JSON.stringify({ ...effect, staged: undefined }));
      return effectSchema.parse(JSON.parse(leased.task.item));
    }
    if (isPlain(effect)) return effect;
    await handBack(runtime, leased.id, effect);
    return leased.delivered();
  }

  async #look(): Promise<boolean> {
    this.#isShared ||= await this.screening.sharing.isShared(this.leased.record.channel, this.#sinceMs);
    return this.#isShared;
  }

  #repo(): string | null {
    const { summary } = this.leased.record;
    if (summary?.repo !== undefined) return summary.repo;
    // Earlier versions left it out of the summary.
    const loaded = loadState(this.runtime.flows, this.leased);
    return (loaded && 'flow' in loaded && loaded.flow.summarize(loaded.state).repo) || null;
  }
}

/** The same for a waiting update, stored as `item`. Gives what may go out, or nothing. Throws if Slack won't say. */
export async function screenUpdate(
  runtime: Runtime,
  id: string,
  channel: string,
  update: Extract<Chore, { type: 'update' }>,
  item: string,
): Promise<Chore | undefined> {
  const { screening } = runtime;
  // The turn that made it has looked.
  if (!screening || (!screening.sharing.isInDoubt(channel) && !namesHost(screening, item))) return update;
  const stored = await runtime.store.redis.hget(keys.record(id), 'summary');
  const repo = json(summarySchema).safeParse(stored).data?.repo;
  if (isAlwaysShown(screening, repo, channel, item)) return update;
  if (!(await screening.sharing.isShared(channel, runtime.now() - TRUSTED_MS))) return update;
  if (repo === null) return choreSchema.parse(withoutHost(screening, item));
  if (isPlain(update)) return update;
  await handBack(runtime, id, update);
  runtime.wake(id);
  return undefined;
}
