import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Person } from '../../../schemas/person.js';
import {
  channelInfoSchema,
  groupsSchema,
  membersPageSchema,
  userInfoSchema,
} from '../../../schemas/slack-payload.js';
import { SLACKBOT } from './authors.js';
import type { SlackClient, Workspace } from './client.js';
import { failureOf, isRefused, SlackFailure } from './errors.js';
import { Sharing } from './sharing.js';

const MAX_ENTRIES = 10_000;
/** How long a change of role can go unnoticed. */
const EXPIRY_MS = 10 * 60_000;
/** A payload is acknowledged within three seconds. A slower look-up goes on, and fills the cache for the next. */
const PATIENCE_MS = 1200;
/** How long someone who has lost a channel can still count as seeing it, and a channel's new sharing go unnoticed. */
const SIGHT_EXPIRY_MS = 30_000;
const RETRY_DELAYS_MS = [250, 1000];
/** Slack counts calls by the minute. */
const MAX_LIMITED_MS = 60_000;
const MAX_UNNAMED = 100;
const MEMBERS_PER_PAGE = 1000;
/** Each costs a call to Slack. */
const MAX_MEMBERS_CHECKED = 50;
const MAX_REMEMBERED_MEMBERS = 500_000;

export interface Channel {
  team: string;
  id: string;
  name: string | undefined;
  /** Shared with another organisation, or about to be. */
  shared: boolean;
  /** False for a private channel without the bot, and for other people's direct messages. */
  visible: boolean;
  /** A public channel that the bot hasn't joined, or was removed from. */
  absent?: boolean;
}

export interface DirectoryOptions {
  slack: SlackClient;
  workspace: Workspace;
  admins: readonly string[];
  logger: Logger;
  now: () => number;
}

/** Slack may know of a zone that is newer than this runtime. */
function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

/** Who people are and what channels are, asked of Slack once and remembered for a while. */
export class Directory {
  readonly sharing: Sharing;
  readonly #unnamed = new LRUCache<string, true>({ max: MAX_UNNAMED, ttl: EXPIRY_MS });
  readonly #people: LRUCache<string, Person>;
  readonly #channels: LRUCache<string, Channel>;
  readonly #zones = new LRUCache<string, string>({ max: MAX_ENTRIES });
  readonly #isPublic: LRUCache<string, boolean>;
  readonly #mayBrowse: LRUCache<string, boolean>;
  readonly #members: LRUCache<string, Set<string>>;
  readonly #groups: LRUCache<string, Map<string, string>>;

  constructor(private readonly options: DirectoryOptions) {
    const bounds = {
      max: MAX_ENTRIES,
      ttl: EXPIRY_MS,
      ttlResolution: 0,
      perf: { now: options.now },
      noDeleteOnFetchRejection: true,
    };
    this.#people = new LRUCache({ ...bounds, fetchMethod: (id) => this.#askForPerson(id) });
    this.#groups = new LRUCache({ ...bounds, max: 1, fetchMethod: () => this.#askForGroups() });
    const brief = { ...bounds, ttl: SIGHT_EXPIRY_MS };
    this.sharing = new Sharing(options.slack, options.now);
    this.#channels = new LRUCache({ ...brief, fetchMethod: (id) => this.#askForChannel(id) });
    this.#isPublic = new LRUCache({ ...brief, fetchMethod: (id) => this.#askIfPublic(id) });
    this.#mayBrowse = new LRUCache({ ...brief, fetchMethod: (id) => this.#askIfMayBrowse(id) });
    this.#members = new LRUCache({
      ...brief,
      maxSize: MAX_REMEMBERED_MEMBERS,
      sizeCalculation: (members) => members.size + 1,
      fetchMethod: (id) => this.#askForMembers(id),
    });
  }

  /** Nothing when Slack doesn't say who this is. */
  verified(id: string): Promise<Person | undefined> {
    return this.#patiently(this.#people.fetch(id), id);
  }

  /** Never fails. Someone whom Slack doesn't vouch for just now can answer, like a guest, and nothing else. */
  async person(id: string): Promise<Person> {
    const lastName = this.#people.peek(id, { allowStale: true })?.name;
    const person = await this.verified(id);
    if (!person) this.#unnamed.set(id, true);
    return person ?? { id, name: lastName ?? id, access: 'guest', admin: false, unverified: true };
  }

  /** As Slack describes them just now. Nothing when it doesn't say. */
  afresh(id: string): Promise<Person | undefined> {
    return this.#patiently(this.#people.fetch(id, { forceRefresh: true }), id);
  }

  /** The people whom Slack has lately failed to name. */
  unnamed(): string[] {
    return [...this.#unnamed.keys()];
  }

  /** Waits out a rate limit, and tries again after a failure. Nothing if Slack still won't say. */
  async insist(id: string, signal: AbortSignal): Promise<Person | undefined> {
    for (const delayMs of RETRY_DELAYS_MS) {
      let waitMs = delayMs;
      const lookUp = this.#people.fetch(id).catch((error: unknown) => {
        waitMs = isRefused(error) ? 0 : Math.min(failureOf(error).retryAfterMs, MAX_LIMITED_MS) || delayMs;
        throw error;
      });
      const person = await this.#patiently(lookUp, id);
      if (person || waitMs === 0) return person;
      await sleep(waitMs, undefined, { signal });
    }
    return this.verified(id);
  }

  /** The time zone of someone who has been looked up, or UTC if Slack gave none. */
  zoneOf(id: string): string {
    return this.#zones.get(id) ?? 'UTC';
  }

  /** Nothing when Slack doesn't say whether the channel is shared. */
  async channel(id: string): Promise<Channel | undefined> {
    const channel = await this.#patiently(this.#channels.fetch(id), id);
    // Someone is about to be told to invite the bot, and their next try must see that they have.
    if (channel?.visible === false || channel?.absent) this.#channels.delete(id);
    return channel?.visible ? { ...channel, shared: this.sharing.known(id) ?? channel.shared } : channel;
  }

  /** Nothing for a private channel, whose name isn't everyone's to know. */
  async publicName(id: string): Promise<string | undefined> {
    const [isPublic, channel] = await Promise.all([
      this.#patiently(this.#isPublic.fetch(id), id),
      this.channel(id),
    ]);
    return isPublic ? channel?.name : undefined;
  }

  /** For a job, which can wait and is tried again: it throws when Slack doesn't say. */
  async isPublic(id: string): Promise<boolean> {
    try {
      return (await this.#isPublic.fetch(id)) === true;
    } catch (error) {
      if (isRefused(error, 'channel_not_found')) return false;
      throw error;
    }
  }

  /** Nothing without the scope for it, or for another organisation's group. */
  async groupHandle(id: string): Promise<string | undefined> {
    return (await this.#patiently(this.#groups.fetch('all'), id))?.get(id);
  }

  /**
   * Whether the person can read the channel: they are in it, or it is public and they are a full member of this
   * workspace. Nothing when Slack doesn't say within `patienceMs`, and then nothing of the channel may be shown.
   */
  canSee(user: string, channel: string, patienceMs = PATIENCE_MS): Promise<boolean | undefined> {
    return this.#patiently(this.#sees(user, channel), channel, patienceMs);
  }

  /** Whether everyone who can read `here` can read `there`. A channel of more than 50 isn't checked, and so can't. */
  canAllSee(here: string, there: string): Promise<boolean | undefined> {
    return this.#patiently(this.#allSee(here, there), there);
  }

  async #allSee(here: string, there: string): Promise<boolean> {
    if (!(await this.#isPublic.fetch(there))) return false;
    const members = await this.#members.fetch(here);
    if (!members || members.size > MAX_MEMBERS_CHECKED) return false;
    return (await Promise.all([...members].map((user) => this.#sees(user, there)))).every(Boolean);
  }

  async #sees(user: string, channel: string): Promise<boolean | undefined> {
    try {
      if ((await this.#isPublic.fetch(channel)) && (await this.#mayBrowse.fetch(user))) return true;
      return (await this.#members.fetch(channel))?.has(user);
    } catch (error) {
      // Deleted, or private and without the bot.
      if (isRefused(error, 'channel_not_found')) return false;
      throw error;
    }
  }

  async #patiently<Value>(
    lookUp: Promise<Value | undefined>,
    id: string,
    patienceMs = PATIENCE_MS,
  ): Promise<Value | undefined> {
    let timer: NodeJS.Timeout | undefined;
    try {
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new SlackFailure('unclear', 'slow')), patienceMs);
      });
      return await Promise.race([lookUp, late]);
    } catch (error) {
      const code = error instanceof SlackFailure ? error.code : 'unreadable_response';
      this.options.logger.warn({ id, code }, 'a look-up in Slack failed');
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  async #userInfo(user: string) {
    return userInfoSchema.parse(await this.options.slack.call((web) => web.users.info({ user })));
  }

  async #askForPerson(id: string): Promise<Person> {
    const { workspace, admins } = this.options;
    const { user } = await this.#userInfo(id);
    const name = user.profile?.display_name || user.profile?.real_name || user.real_name || user.name || id;
    this.#zones.set(id, user.tz && isZone(user.tz) ? user.tz : 'UTC');
    // Slackbot is the one bot that Slack doesn't mark as one.
    if (user.is_bot || id === SLACKBOT) return { id, name, access: 'guest', admin: false, bot: true };
    if (user.deleted) return { id, name, access: 'guest', admin: false, deactivated: true };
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

  async #askIfPublic(id: string): Promise<boolean> {
    const { channel } = channelInfoSchema.parse(
      await this.options.slack.call((web) => web.conversations.info({ channel: id })),
    );
    return channel.is_channel === true && channel.is_private === false;
  }

  /** Guests can't browse public channels, and a colleague from another workspace of the Grid may not be able to. */
  async #askIfMayBrowse(id: string): Promise<boolean> {
    const { workspace } = this.options;
    const { user } = await this.#userInfo(id);
    return (
      user.team_id === workspace.team &&
      !(user.deleted || user.is_stranger || user.is_restricted || user.is_ultra_restricted)
    );
  }

  async #askForMembers(channel: string): Promise<Set<string>> {
    const members = new Set<string>();
    let cursor: string | undefined;
    do {
      const request = { channel, cursor, limit: MEMBERS_PER_PAGE };
      const page = membersPageSchema.parse(
        await this.options.slack.call((web) => web.conversations.members(request)),
      );
      for (const member of page.members) members.add(member);
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return members;
  }

  async #askForGroups(): Promise<Map<string, string>> {
    const { usergroups } = groupsSchema.parse(await this.options.slack.call((web) => web.usergroups.list()));
    return new Map(usergroups.map(({ id, handle }) => [id, handle]));
  }

  async #askForChannel(id: string): Promise<Channel> {
    const { workspace } = this.options;
    try {
      const channel = await this.sharing.look(id);
      const shared = this.sharing.known(id) === true;
      return {
        team: workspace.team,
        id,
        name: channel.name,
        shared,
        visible: true,
        absent: channel.is_member === false,
      };
    } catch (error) {
      if (!isRefused(error, 'channel_not_found')) throw error;
      return { team: workspace.team, id, name: undefined, shared: true, visible: false };
    }
  }
}
