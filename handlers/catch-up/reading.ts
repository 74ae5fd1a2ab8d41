import type { Effect } from '../../schemas/effect.js';
import { messageEventSchema, type MessageEvent, type SlackMessage } from '../../schemas/slack-payload.js';
import { authorOf, isOwn } from '../../src/adapters/slack/authors.js';
import { isRefused, isTokenRefused } from '../../src/adapters/slack/errors.js';
import { readPage, type HistoryPage, type Range } from '../../src/adapters/slack/history.js';
import { isOpen, isWatched, type Heard, type Known, type Release } from '../../src/runtime/catch-up/heard.js';
import { DELETED } from '../../src/runtime/catch-up/intake-script.js';
import { tsOf } from '../../src/runtime/catch-up/order.js';
import { conversationIdFor } from '../../src/runtime/conversation/ids.js';
import { wasAway } from '../../src/runtime/conversation/notices.js';
import { DEDUPE_SECONDS } from '../../src/runtime/conversation/scripts/base.js';
import { advance, type Services } from '../services.js';
import { editKey, messageKey, route } from '../message.js';
import { leftovers } from './leftovers.js';

/** A message this young would still have its de-duplication key, with an hour to spare for the clocks. */
const REMEMBERED_MS = (DEDUPE_SECONDS - 3600) * 1000;
/** A message this young may have its event on the way, or not be listed yet. */
const ON_THE_WAY_MS = 2000;

/** A call to Slack or a pause, which the reader carries out when it can. It repeats a call that fails in passing. */
export type Wish = (() => Promise<void>) | { pauseMs: number };
type Steps<Result = void> = AsyncGenerator<Wish, Result, void>;

export interface Occasion {
  gap: string;
  startedAtMs: number;
}

const BLANK = messageEventSchema.parse({ channel: '', ts: '' });

const tsAt = (ms: number): string => (ms / 1000).toFixed(6);
const byTs = (a: string, b: string): number => Number(a) - Number(b);
const latestOf = (stamps: string[]): string => stamps.toSorted(byTs).at(-1) ?? '0';
const earliestOf = (stamps: string[]): string => stamps.toSorted(byTs)[0] ?? '0';
const isTopLevel = ({ ts, thread_ts = ts }: SlackMessage): boolean => thread_ts === ts;

/** Compares what Slack holds of one conversation with what it has heard, and hands the difference to the handlers. */
export class Reading {
  readonly #present = new Set<string>();
  #hasAnnounced = false;
  #isWhole = true;
  #earliestListed = Infinity;
  /** For a conversation that didn't note its messages: up to here, they are taken as applied. */
  readonly #appliedTo: string;
  readonly #beganAt: string;

  private constructor(
    private readonly services: Services,
    private readonly heard: Heard,
    private readonly known: Known,
    private readonly occasion: Occasion,
  ) {
    this.#beganAt = tsAt(services.now());
    const answered = this.#ownPosts().filter((ts) => Number(ts) * 1000 < occasion.startedAtMs);
    const forgottenTo = tsAt(services.now() - REMEMBERED_MS);
    this.#appliedTo =
      known.openedBy === undefined
        ? latestOf([...answered, forgottenTo])
        : earliestOf([known.notedFrom ?? '0', forgottenTo]);
  }

  static async *of(services: Services, heard: Heard, occasion: Occasion): Steps {
    const known = await heard.load();
    if (known) yield* new Reading(services, heard, known, occasion).#read();
    else await heard.release({ gap: occasion.gap, rest: 'none', isUnwatched: true });
  }

  async *#read(): Steps {
    const { record, openedBy, activeAtMs } = this.known;
    const { channel, thread } = record;
    // What stood in the thread before the bot came is a discussion that it may have imported, and no reply.
    const oldest = openedBy || this.#ownPosts()[0];
    if (thread !== undefined && oldest !== undefined) {
      const skipped = yield* this.#readEnd({ channel, thread, oldest });
      if (channel.startsWith('D')) yield* this.#take({ channel }, yield* this.#all({ channel, oldest }));
      yield* this.#readAsks();
      if (skipped) {
        if (!(await this.#release({ rest: 'later' }))) return;
        yield* this.#take(skipped, yield* this.#all(skipped));
      }
      if (this.#isWhole) await this.#takeDeletions(thread, oldest);
      if (this.#isWhole && openedBy === undefined) await this.heard.noteFrom(this.#beganAt);
    }
    await this.#release({ rest: 'none', isUnwatched: !isWatched(record, this.services.now(), activeAtMs) });
  }

  /** Where pages are short and a minute apart, the middle of a long thread is left until nobody is waiting. */
  async *#readEnd(range: Range): Steps<Range | undefined> {
    const first = yield* this.#page(range);
    if (!first.cursor) {
      yield* this.#take(range, first.messages);
      return undefined;
    }
    const held = new Set((await this.heard.held()).map(tsOf));
    const readTo = latestOf([range.oldest, ...first.messages.map(({ ts }) => ts)]);
    const heardTo = latestOf([readTo, this.#appliedTo, ...this.#heardHere().filter((ts) => !held.has(ts))]);
    yield* this.#take(range, [...first.messages, ...(yield* this.#all({ ...range, oldest: heardTo }))]);
    return heardTo === readTo ? undefined : { ...range, oldest: readTo, latest: heardTo };
  }

  /** A question that was sent in a direct message can be answered under it or after it. */
  async *#readAsks(): Steps {
    const { record, posted } = this.known;
    for (const { key = '' } of record.summary?.asks ?? []) {
      const { channel, ts } = posted.get(key) ?? {};
      if (!channel || !ts) continue;
      const under = yield* this.#all({ channel, thread: ts, oldest: ts });
      yield* this.#take({ channel }, [...under, ...(yield* this.#all({ channel, oldest: ts }))]);
    }
  }

  async *#all(range: Range): Steps<SlackMessage[]> {
    const messages: SlackMessage[] = [];
    let page: HistoryPage | undefined;
    do {
      page = yield* this.#page(range, page?.cursor);
      messages.push(...page.messages);
    } while (page.cursor);
    return messages;
  }

  /** Empty if the bot may not read there. */
  async *#page(range: Range, cursor?: string): Steps<HistoryPage> {
    let page: HistoryPage = { messages: [], cursor: undefined };
    yield async () => {
      try {
        page = await readPage(this.services.slack, range, cursor);
      } catch (error) {
        if (!isRefused(error) || isTokenRefused(error)) throw error;
        this.#isWhole = false;
        this.services.logger.warn(
          { conversation: this.heard.id, code: error.code },
          'Slack refused to show what a thread may have missed',
        );
      }
    };
    return page;
  }

  async *#take({ channel }: Pick<Range, 'channel'>, listed: SlackMessage[]): Steps {
    const { workspace, conversations } = this.services;
    const { record, versions, openedBy, posted } = this.known;
    const messages = [...new Map(listed.map((message) => [message.ts, message])).values()];
    const own = messages.filter((each) => isOwn(each, workspace));
    for (const post of leftovers(own, posted)) await conversations.noticeOwnPost({ ...post, channel });
    const answeredTo = latestOf(own.filter(isTopLevel).map(({ ts }) => ts));
    let hasPaused = false;
    for (const message of messages.sort((a, b) => byTs(a.ts, b.ts))) {
      const { ts, edited } = message;
      if (channel === record.channel && message.subtype !== 'tombstone')
        this.#earliestListed = Math.min(this.#earliestListed, Number(ts));
      const user = authorOf(message, workspace);
      if (!user) continue;
      if (channel === record.channel) this.#present.add(ts);
      const version = versions.get(`${channel}:${ts}`);
      const isRoot = channel === record.channel && ts === record.thread;
      if (version === undefined && (isRoot || (openedBy && byTs(ts, openedBy) < 0))) continue;
      if (version !== undefined && !(edited && Number(edited.ts) > Number(version))) continue;
      if (!hasPaused && this.#isJustSent(edited?.ts ?? ts)) {
        hasPaused = true;
        yield { pauseMs: ON_THE_WAY_MS / 2 };
      }
      if (version !== undefined) {
        await this.#route({ ...message, channel, subtype: 'message_changed', message }, user);
      } else if (!isTopLevel(message) || (await this.#isUnanswered(channel, ts, answeredTo))) {
        await this.#takeNew(channel, message, user);
      }
    }
  }

  async #takeNew(channel: string, message: SlackMessage, user: string): Promise<void> {
    const { ts, edited } = message;
    const isNew = byTs(ts, this.#appliedTo) > 0 && (await this.#route({ ...message, channel }, user));
    // One at the top of the direct messages may have gone to another conversation.
    if (isTopLevel(message)) return;
    if (isNew ? edited : this.known.openedBy === undefined) {
      const key = edited && editKey(this.services, { ...message, channel }, message);
      await this.heard.note(channel, ts, edited?.ts ?? '0', key);
    }
  }

  /** A message at the top of the direct messages may have gone to any conversation, or been answered there. */
  async #isUnanswered(channel: string, ts: string, answeredTo: string): Promise<boolean> {
    const { services, heard } = this;
    const { record } = this.known;
    if (channel === record.channel && !isOpen(record)) return false;
    if (Number(ts) * 1000 < services.now() - REMEMBERED_MS && byTs(ts, answeredTo) < 0) return false;
    const key = messageKey(services, { channel, ts });
    const signs = await Promise.all([
      heard.anywhere(record.team, channel, ts),
      heard.wasStored(key),
      services.ledger.wasSeen(conversationIdFor(key)),
    ]);
    return !signs.includes(true);
  }

  /** A workspace's retention takes the oldest messages first, and nobody meant to withdraw those. */
  async #takeDeletions(thread: string, oldest: string): Promise<void> {
    const { record, versions } = this.known;
    const { channel } = record;
    for (const ts of this.#heardHere()) {
      if (this.#present.has(ts) || versions.get(`${channel}:${ts}`) === DELETED) continue;
      if (Number(ts) < this.#earliestListed || Number(ts) < Number(oldest) || this.#isJustSent(ts)) continue;
      // Who wrote it is gone with it. It was a person, as it was heard.
      const gone = { ...BLANK, ts, thread_ts: thread, user: record.summary?.owner ?? 'unknown' };
      await this.#route({ ts, channel, subtype: 'message_deleted', previous_message: gone });
    }
  }

  /** Whether it was news. */
  async #route(
    event: Pick<MessageEvent, 'channel' | 'ts'> & Partial<MessageEvent>,
    user = '',
  ): Promise<boolean> {
    if ((await route(this.services, { ...BLANK, ...event })) !== 'handled') return false;
    const { record, found } = this.known;
    found.missedTo = latestOf([found.missedTo, event.ts]);
    if (event.channel === record.channel) found.isInThread = true;
    else if (!found.from.includes(user)) found.from.push(user);
    await this.heard.noteFound(found);
    return true;
  }

  async #release(how: Pick<Release, 'rest' | 'isUnwatched'>): Promise<boolean> {
    const { gap } = this.occasion;
    const { missedTo, isInThread, from } = this.known.found;
    const key = `${this.heard.id}.away${gap}`;
    const notices: Effect[] = from.map((user) => ({
      type: 'direct',
      key: `${key}.${user}`,
      user,
      message: wasAway,
    }));
    if (isInThread) notices.unshift({ type: 'post', key, message: wasAway });
    const isReleased = await this.heard.release({
      ...how,
      gap,
      missedTo,
      notices: this.#hasAnnounced ? [] : notices,
    });
    this.#hasAnnounced = notices.length > 0;
    advance(this.services, this.heard.id);
    return isReleased;
  }

  #isJustSent(ts: string): boolean {
    return Math.abs(this.services.now() - Number(ts) * 1000) < ON_THE_WAY_MS;
  }

  #ownPosts(): string[] {
    const { record, posted } = this.known;
    return [...posted.values()]
      .flatMap(({ channel, ts }) => (channel === record.channel ? ts : []))
      .sort(byTs);
  }

  #heardHere(): string[] {
    const here = `${this.known.record.channel}:`;
    return [...this.known.versions.keys()].flatMap((field) =>
      field.startsWith(here) ? field.slice(here.length) : [],
    );
  }
}
