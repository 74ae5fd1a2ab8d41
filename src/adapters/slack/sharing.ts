import { LRUCache } from 'lru-cache';
import { channelInfoSchema } from '../../../schemas/slack-payload.js';
import type { SlackClient } from './client.js';

const MAX_CHANNELS = 10_000;

/** Which channels are shared with another organisation, or about to be, and as of when this process knows it. */
export class Sharing {
  /** Called as this process learns that a channel is shared, so that it can tell the others. */
  onShared: ((channel: string) => void) | undefined;
  readonly #known = new LRUCache<string, { shared: boolean; atMs: number }>({ max: MAX_CHANNELS });
  /** Slack didn't answer the last look at these. */
  readonly #unanswered = new LRUCache<string, true>({ max: MAX_CHANNELS });

  constructor(
    private readonly slack: SlackClient,
    private readonly now: () => number,
  ) {}

  /** Slack's word as of `atMs`. An older word never overrules a newer one. */
  note(channel: string, shared: boolean, atMs = this.now()): void {
    const before = this.#known.get(channel);
    if (before && !shared && before.atMs >= atMs) return;
    this.#known.set(channel, { shared, atMs });
    if (shared && !before?.shared) this.onShared?.(channel);
  }

  /** The flag on an event's envelope. It knows nothing of an invitation, so only a look can undo "shared". */
  noteEnvelope(channel: string, shared: boolean, sentAtMs: number): void {
    if (shared) this.note(channel, true);
    else if (!this.known(channel)) this.note(channel, false, Math.min(sentAtMs, this.now()));
  }

  known(channel: string): boolean | undefined {
    return this.#known.get(channel)?.shared;
  }

  isInDoubt(channel: string): boolean {
    return this.known(channel) === true || this.#unanswered.has(channel);
  }

  /** Asks Slack, unless the channel was private to this organisation at `sinceMs` or later. Throws if it won't say. */
  async isShared(channel: string, sinceMs: number): Promise<boolean> {
    const known = this.#known.get(channel);
    if (known && !this.isInDoubt(channel) && known.atMs >= sinceMs) return false;
    await this.look(channel).catch((error: unknown) => {
      this.#unanswered.set(channel, true);
      throw error;
    });
    return this.known(channel) === true;
  }

  async look(id: string): Promise<ReturnType<typeof channelInfoSchema.parse>['channel']> {
    const askedAtMs = this.now();
    const { channel } = channelInfoSchema.parse(
      await this.slack.call((web) => web.conversations.info({ channel: id })),
    );
    this.#unanswered.delete(id);
    this.note(id, Boolean(channel.is_ext_shared || channel.is_pending_ext_shared), askedAtMs);
    return channel;
  }
}
