import { LogLevel, WebClient, type Logger } from '@slack/web-api';
import { z } from 'zod';
import type { FileRef } from '../../schemas/event.js';
import { downloadFile, type Download } from './download.js';
import { failureOf, failureOfStatus } from './errors.js';

export interface SlackClientOptions {
  token: string;
  /** The Web API's base. Slack's own by default. */
  apiUrl?: string;
  fetch?: typeof fetch;
  timeoutMs?: number;
}

const workspaceSchema = z
  .object({ url: z.string(), team_id: z.string(), user_id: z.string(), bot_id: z.string().optional() })
  .transform((auth) => ({ url: auth.url, team: auth.team_id, botUserId: auth.user_id, botId: auth.bot_id }));
export type Workspace = z.infer<typeof workspaceSchema>;

const ignore = (): void => {};
/** WebClient logs Slack's complaints, which can quote what people wrote. */
const silentLogger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** Never retries, because only the caller knows whether a call is safe to repeat. Fails with `SlackFailure`. */
export class SlackClient {
  readonly #web: WebClient;
  readonly #token: string;
  readonly #fetch: typeof fetch;
  readonly #timeoutMs: number;

  constructor({ token, apiUrl, fetch = globalThis.fetch, timeoutMs = 10_000 }: SlackClientOptions) {
    this.#token = token;
    this.#fetch = fetch;
    this.#timeoutMs = timeoutMs;
    this.#web = new WebClient(token, {
      slackApiUrl: apiUrl,
      fetch,
      timeout: timeoutMs,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logger: silentLogger,
    });
  }

  /** Any Web API call: `slack.call((web) => web.views.open(...))`. */
  async call<Result>(request: (web: WebClient) => Promise<Result>): Promise<Result> {
    try {
      return await request(this.#web);
    } catch (error) {
      throw failureOf(error);
    }
  }

  identify(): Promise<Workspace> {
    return this.call(async (web) => workspaceSchema.parse(await web.auth.test()));
  }

  /** Posts to an address that Slack gave us: a `response_url` or an upload URL. The token stays here. */
  async postTo(url: string, body: string, contentType: string): Promise<void> {
    try {
      const response = await this.#fetch(url, {
        method: 'POST',
        headers: { 'content-type': contentType },
        body,
        signal: AbortSignal.timeout(this.#timeoutMs),
      });
      await response.arrayBuffer();
      if (!response.ok) throw failureOfStatus(response.status, Number(response.headers.get('retry-after')));
    } catch (error) {
      throw failureOf(error);
    }
  }

  /** Throws a `Refusal` for a file that is gone, too large, or that the bot may not read. */
  downloadFile(file: FileRef): Promise<Download> {
    return downloadFile(file, {
      describe: () => this.call((web) => web.files.info({ file: file.id })),
      token: this.#token,
      apiUrl: this.#web.slackApiUrl,
      fetch: this.#fetch,
    });
  }
}
