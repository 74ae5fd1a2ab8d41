import { effectSchema, type Effect } from '../../../schemas/effect.js';
import { JOBS } from '../../../schemas/job.js';
import { json } from '../../../schemas/stored.js';
import { summarySchema } from '../../../schemas/summary.js';
import { keys } from '../../adapters/redis/keys.js';
import { failureOf, isRefused } from '../../adapters/slack/errors.js';
import type { LeasedConversation, Work } from './leased.js';
import type { Runtime, Screening } from './runtime.js';
import { loadState } from './step.js';

/** Messages on these topics hold nothing but the bot's own words, and pass. */
export const PLAIN_TOPICS = ['withheld', 'secret', 'erase_words', 'delete_data'];
/** A reply's envelope is newer than this, so its turn needs no look. A click's may not be. */
const TRUSTED_MS = 30_000;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;
/** With these, Slack takes no post either, and delivery knows what to do about that. */
const UNREACHABLE = [
  'channel_not_found',
  'account_inactive',
  'token_revoked',
  'token_expired',
  'invalid_auth',
];
const UNSEEN = /^\{"type":"(?:job|start)"/;
const JOB_END = /^\{"type":"job_(?:done|failed)","id":"[^"]*","name":"(\w+)"/;
const REPO_JOBS = new Set(
  Object.entries(JOBS).flatMap(([name, { queue }]) => (queue === 'repo' ? name : [])),
);

const storedEffectSchema = json(effectSchema);

const isPlain = (effect: Effect): boolean =>
  'message' in effect && PLAIN_TOPICS.includes(effect.message.topic);
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const namesHost = ({ hostPaths }: Screening, item: string): boolean =>
  hostPaths.some((path) => item.includes(inJson(path)));
const withoutHost = ({ hostPaths }: Screening, item: string): string =>
  hostPaths.reduce((rest, path) => rest.replaceAll(inJson(path), '…'), item);

/** The flow keeps it, and sends it again once it may be seen. */
async function handBack(runtime: Runtime, id: string, effect: Effect): Promise<void> {
  await runtime.store.append(id, { type: 'withheld', atMs: runtime.now(), effect });
}

/**
 * Stands between one turn and a channel that is shared with another organisation. Anything that a conversation says
 * may draw on its repository, so all of it is held back. One without a repository loses only the host's paths.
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

  /** Whether the flow is to hold the next event back. Nothing if Slack won't say. */
  async beforeStep(): Promise<boolean | undefined> {
    const bringsCode = REPO_JOBS.has(JOB_END.exec(this.leased.task.item)?.[1] ?? '');
    this.#sinceMs = this.runtime.now() - (bringsCode ? 0 : TRUSTED_MS);
    this.#isShared = false;
    const repo = this.#repo();
    if (repo === null || this.screening.lists(repo, this.leased.record.channel)) return false;
    return this.#look().catch(() => undefined);
  }

  /** Nothing if the first effect in the outbox may go out. Otherwise it is dealt with, and this is the next work. */
  async beforeSend(): Promise<Work | undefined> {
    const { runtime, screening, leased } = this;
    const { item, tries } = leased.task;
    const repo = this.#repo();
    if (UNSEEN.test(item)) return undefined;
    if (repo === null ? !namesHost(screening, item) : screening.lists(repo, leased.record.channel))
      return undefined;
    if (item.startsWith('{"type":"upload"')) this.#sinceMs = Math.max(this.#sinceMs, runtime.now() - 1000);
    try {
      if (!(await this.#look())) return undefined;
    } catch (error) {
      if (isRefused(error, ...UNREACHABLE)) return undefined;
      const { code, retryAfterMs } = failureOf(error);
      runtime.logger.warn(
        { conversation: leased.id, code },
        "Slack didn't say whether the channel is shared",
      );
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (tries - 1), MAX_BACKOFF_MS);
      return leased.postpone(Math.max(retryAfterMs, backoffMs), { unsent: true });
    }
    const { data: effect } = storedEffectSchema.safeParse(item);
    if (effect && repo === null) {
      // Files that Slack's host already has still hold the paths, so they are sent to it again.
      leased.task.item = withoutHost(screening, JSON.stringify({ ...effect, staged: undefined }));
      return undefined;
    }
    if (!effect || isPlain(effect)) return undefined;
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

/** The same for a waiting update, as it is stored. Gives what may go out, or nothing. Throws if Slack won't say. */
export async function screenUpdate(
  runtime: Runtime,
  id: string,
  channel: string,
  item: string,
): Promise<string | undefined> {
  const { screening } = runtime;
  if (!screening || !item.startsWith('{"type":"update"')) return item;
  // The turn that made it has looked.
  if (!screening.sharing.isInDoubt(channel) && !namesHost(screening, item)) return item;
  const stored = await runtime.store.redis.hget(keys.record(id), 'summary');
  const repo = json(summarySchema).safeParse(stored).data?.repo;
  if (repo === null ? !namesHost(screening, item) : repo && screening.lists(repo, channel)) return item;
  if (!(await screening.sharing.isShared(channel, runtime.now() - TRUSTED_MS))) return item;
  if (repo === null) return withoutHost(screening, item);
  const { data: effect } = storedEffectSchema.safeParse(item);
  if (!effect || isPlain(effect)) return item;
  await handBack(runtime, id, effect);
  runtime.wake(id);
  return undefined;
}
