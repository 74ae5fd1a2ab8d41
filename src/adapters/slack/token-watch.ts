import type { Logger } from 'pino';
import type { SlackClient } from './client.js';
import type { SlackFailure } from './errors.js';

const WHILE_ACCEPTED_MS = 30_000;
const WHILE_REFUSED_MS = 3000;

/** Knows whether Slack takes the bot's token. An idle bot makes no call that would tell, so this asks now and then. */
export class TokenWatch {
  isAccepted = true;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly slack: SlackClient,
    private readonly logger: Logger,
    private readonly onMended: () => void,
  ) {
    slack.onTokenRefused = (failure) => this.#refused(failure);
    this.#askLater();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #refused({ code }: SlackFailure): void {
    if (!this.isAccepted) return;
    this.isAccepted = false;
    this.logger.error(
      { code },
      'Slack refused SLACK_BOT_TOKEN. Copy it again from OAuth & Permissions in the Slack app, and restart. Threads wait until then.',
    );
    this.#askLater();
  }

  #askLater(): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    const waitMs = this.isAccepted ? WHILE_ACCEPTED_MS : WHILE_REFUSED_MS;
    this.#timer = setTimeout(() => void this.#ask(), waitMs).unref();
  }

  async #ask(): Promise<void> {
    const wasRefused = !this.isAccepted;
    const workspace = await this.slack.identify().catch(() => undefined);
    if (workspace && wasRefused) {
      this.isAccepted = true;
      this.onMended();
    }
    this.#askLater();
  }
}
