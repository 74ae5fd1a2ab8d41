import type { Message } from '../../../schemas/message.js';
import type { Posted } from '../../../schemas/stored.js';
import { isRefused, SlackFailure } from '../../adapters/slack/errors.js';
import { standInKey, WORKING_NOTE } from '../../adapters/slack/keys.js';
import { findPost, isShutOut, postPage, type Destination } from '../../adapters/slack/messages.js';
import { hasTable, renderMessage, withoutTables, type Page } from '../../adapters/slack/render.js';
import type { LeasedConversation, Work } from './leased.js';
import { messageRefused } from './notices.js';
import type { Runtime } from './runtime.js';

/** How far Redis's clock may be ahead of Slack's. */
const CLOCK_SKEW_MS = 10 * 60_000;

/** Slack counts posts by channel, so this one holds back every conversation there. */
export class ChannelLimited extends SlackFailure {}

const keyOf = (page: Page): string => page.metadata.event_payload.key;

/** Posts one message, page by page, such that trying again after any failure leaves each page once. */
export class Posting {
  readonly #runtime: Runtime;
  readonly #leased: LeasedConversation;
  readonly #to: Destination;
  /** The message goes to the conversation's own thread, or starts it. */
  readonly #inThread: boolean;
  /** Redis checked the lease as it handed out the effect. That holds only until the first call to Slack. */
  #leaseFresh: boolean;
  #mayExist: boolean;
  #refusal: string | undefined;

  constructor(
    runtime: Runtime,
    leased: LeasedConversation,
    { channel, leaseFresh }: { channel?: string; leaseFresh: boolean },
  ) {
    this.#runtime = runtime;
    this.#leased = leased;
    this.#inThread = channel === undefined;
    this.#to =
      channel === undefined ? { channel: leased.record.channel, thread: leased.record.thread } : { channel };
    this.#leaseFresh = leaseFresh;
    this.#mayExist = leased.task.attempted;
  }

  async deliver(key: string, message: Message): Promise<Work> {
    const leased = this.#leased;
    const pages = renderMessage(leased.task.progress.asText ? withoutTables(message) : message, key);
    let last: (Posted & { key: string }) | undefined;
    for (const page of pages.filter((candidate) => !leased.posted.has(keyOf(candidate)))) {
      if (last) {
        const { ts } = await leased.notePosted(last.key, last);
        if (this.#inThread) this.#to.thread ??= ts;
      }
      let ts: string;
      try {
        ts = (await this.#lookUp(keyOf(page))) ?? (await this.#send(page));
      } catch (error) {
        if (!isRefused(error) || isShutOut(error)) throw error;
        if (hasTable(page)) {
          await leased.mark({ asText: true });
          return this.deliver(key, message);
        }
        if (!this.#inThread) throw error;
        ts = await this.#sendNoticeInstead(page, error.code);
        await leased.notePosted(standInKey(key, ts), { channel: this.#to.channel, ts });
      }
      last = { key: keyOf(page), channel: this.#to.channel, ts };
    }

    const [reason, atMs] = [this.#refusal, this.#runtime.now()];
    return leased.delivered({
      last,
      aside: reason === undefined ? undefined : { kind: 'effect', item: leased.task.item, reason, atMs },
    });
  }

  async #lookUp(key: string): Promise<string | undefined> {
    if (!this.#mayExist) return undefined;
    const { slack, workspace, logger } = this.#runtime;
    this.#leaseFresh = false;
    const ts = await findPost(slack, workspace, { ...this.#to, oldest: this.#oldest() }, key).catch(
      (error: unknown) => {
        if (!isRefused(error)) throw error;
        // A second copy, which is deleted when its event arrives, is better than a lost question.
        logger.warn(
          { conversation: this.#leased.id, key, code: error.code },
          'Could not look for an earlier post',
        );
        return undefined;
      },
    );
    // Pages go out in order, so none comes after one that is missing.
    this.#mayExist = ts !== undefined;
    return ts;
  }

  /** Whatever is being looked for came after the last recorded post, but for the notes that chores post. */
  #oldest(): string {
    const { posted, record } = this.#leased;
    const here = [...posted]
      .filter(([key, { channel }]) => channel === this.#to.channel && !key.endsWith(WORKING_NOTE))
      .map(([, { ts }]) => ts);
    return here.sort().at(-1) ?? ((record.openedAtMs - CLOCK_SKEW_MS) / 1000).toFixed(6);
  }

  async #send(page: Page, mayJoin = true): Promise<string> {
    const { slack } = this.#runtime;
    const isRoot = this.#inThread && this.#to.thread === undefined;
    if (isRoot) await this.#leased.mark(undefined, keyOf(page));
    else if (!this.#leaseFresh) await this.#leased.mark();
    this.#leaseFresh = false;
    try {
      return await postPage(slack, this.#to, page);
    } catch (error) {
      if (error instanceof SlackFailure && error.kind === 'rate_limited' && this.#inThread) {
        throw new ChannelLimited(error.kind, error.code, error.retryAfterMs);
      }
      // Only for a new thread: a bot that was removed in mid-conversation doesn't walk back in.
      if (!isRoot || !mayJoin || !isRefused(error, 'not_in_channel')) throw error;
      await slack
        .call((web) => web.conversations.join({ channel: this.#to.channel }))
        .catch((joinError: unknown) => {
          throw isRefused(joinError) && joinError.code !== 'is_archived' ? error : joinError;
        });
      return this.#send(page, false);
    }
  }

  async #sendNoticeInstead(page: Page, code: string): Promise<string> {
    this.#runtime.logger.error(
      { conversation: this.#leased.id, key: keyOf(page), code },
      'Slack refused a message',
    );
    this.#refusal = code;
    const [notice = page] = renderMessage(messageRefused(code), keyOf(page));
    return this.#send(notice);
  }
}
