import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Person } from '../../schemas/person.js';
import { channelInfoSchema, userInfoSchema } from '../../schemas/slack-payload.js';
import type { SlackClient, Workspace } from '../slack/client.js';
import { isRefused, SlackFailure } from '../slack/errors.js';

const MAX_ENTRIES = 10_000;
/** How long a change of role, or a channel's new sharing, can go unnoticed. */
const EXPIRY_MS = 10 * 60_000;
/** A payload is acknowledged within three seconds. A slower look-up goes on, and fills the cache for the next. */
const PATIENCE_MS = 1200;

export interface Channel {
  team: string;
  id: string;
  name: string | undefined;
  /** Shared with another organisation, or about to be. */
  shared: boolean;
  /** False for a private channel without the bot, and for other people's direct messages. */
  visible: boolean;
}

export interface DirectoryOptions {
  slack: SlackClient;
  workspace: Workspace;
  admins: readonly string[];
  logger: Logger;
  now: () => number;
}

/** Who people are and what channels are, asked of Slack once and remembered for a while. */
export class Directory {
  readonly #people: LRUCache<string, Person>;
  readonly #channels: LRUCache<string, Channel>;

  constructor(private readonly options: DirectoryOptions) {
    const bounds = {
      max: MAX_ENTRIES,
      ttl: EXPIRY_MS,
      ttlResolution: 0,
      perf: { now: options.now },
      noDeleteOnFetchRejection: true,
    };
    this.#people = new LRUCache({ ...bounds, fetchMethod: (id) => this.#askForPerson(id) });
    this.#channels = new LRUCache({ ...bounds, fetchMethod: (id) => this.#askForChannel(id) });
  }

  /** Nothing when Slack doesn't say who this is. */
  verified(id: string): Promise<Person | undefined> {
    return this.#patiently(this.#people.fetch(id), id);
  }

  /** Never fails. Someone whom Slack doesn't vouch for just now can answer, like a guest, and nothing else. */
  async person(id: string): Promise<Person> {
    const lastName = this.#people.peek(id, { allowStale: true })?.name;
    return (await this.verified(id)) ?? { id, name: lastName ?? id, access: 'guest', admin: false };
  }

  /** Nothing when Slack doesn't say whether the channel is shared. */
  async channel(id: string): Promise<Channel | undefined> {
    const channel = await this.#patiently(this.#channels.fetch(id), id);
    // Someone is about to be told to invite the bot, and their next try must see that they have.
    if (channel?.visible === false) this.#channels.delete(id);
    return channel;
  }

  async #patiently<Value>(lookUp: Promise<Value | undefined>, id: string): Promise<Value | undefined> {
    const answered = new AbortController();
    try {
      const late = sleep(PATIENCE_MS, undefined, { signal: answered.signal }).then(() => {
        throw new SlackFailure('unclear', 'slow');
      });
      return await Promise.race([lookUp, late]);
    } catch (error) {
      const code = error instanceof SlackFailure ? error.code : 'unreadable_response';
      this.options.logger.warn({ id, code }, 'a look-up in Slack failed');
      return undefined;
    } finally {
      answered.abort();
    }
  }

  async #askForPerson(id: string): Promise<Person> {
    const { slack, workspace, admins } = this.options;
    const { user } = userInfoSchema.parse(await slack.call((web) => web.users.info({ user: id })));
    const name = user.profile?.display_name || user.profile?.real_name || user.real_name || user.name || id;
    const ours =
      user.team_id === workspace.team || (await this.#inOurEnterprise(user.enterprise_user?.enterprise_id));
    if (user.is_stranger || !ours) return { id, name, access: 'external', admin: false };
    if (user.is_restricted || user.is_ultra_restricted) return { id, name, access: 'guest', admin: false };
    return { id, name, access: 'member', admin: admins.includes(id) };
  }

  /** On Enterprise Grid a colleague's home workspace may differ from the bot's. */
  async #inOurEnterprise(enterprise: string | undefined): Promise<boolean> {
    if (!enterprise) return false;
    return (await this.options.slack.call((web) => web.auth.test())).enterprise_id === enterprise;
  }

  async #askForChannel(id: string): Promise<Channel> {
    const { slack, workspace } = this.options;
    try {
      const { channel } = channelInfoSchema.parse(
        await slack.call((web) => web.conversations.info({ channel: id })),
      );
      const shared = Boolean(channel.is_ext_shared || channel.is_pending_ext_shared);
      return { team: workspace.team, id, name: channel.name, shared, visible: true };
    } catch (error) {
      if (!isRefused(error, 'channel_not_found')) throw error;
      return { team: workspace.team, id, name: undefined, shared: true, visible: false };
    }
  }
}
