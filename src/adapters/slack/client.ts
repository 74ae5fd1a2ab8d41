import { LogLevel, WebClient, type Logger, type WebAPICallResult } from '@slack/web-api';
import { z } from 'zod';
import type { FileRef } from '../../../schemas/event.js';
import type { Metrics } from '../metrics.js';
import { downloadFile, type Download } from './download.js';
import { failureOf, failureOfStatus, isTokenRefused, type SlackFailure } from './errors.js';
import { webApiTransport } from './transport.js';

export interface SlackClientOptions {
  token: string;
  /** The Web API's base. Slack's own by default. */
  apiUrl?: string;
  /** Carries every request, when given. */
  fetch?: typeof fetch;
  timeoutMs?: number;
  metrics?: Metrics;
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

async function measured<Result>(
  metrics: Metrics | undefined,
  method: string,
  call: Promise<Result>,
): Promise<Result> {
  try {
    const result = await call;
    metrics?.slackCalls.inc({ method, outcome: 'ok' });
    return result;
  } catch (error) {
    metrics?.slackCalls.inc({ method, outcome: failureOf(error).kind });
    throw error;
  }
}

/** Each of `WebClient`'s named methods goes through `apiCall`. */
class MeasuredClient extends WebClient {
  metrics: Metrics | undefined;

  override apiCall(method: string, options: Record<string, unknown> = {}): Promise<WebAPICallResult> {
    // Blocks go out as JSON anyway. Given objects, `WebClient` first copies them all for a log line that is dropped.
    const blocks = options.blocks && JSON.stringify(options.blocks);
    return measured(this.metrics, method, super.apiCall(method, { ...options, blocks }));
  }
}

/** Never retries, because only the caller knows whether a call is safe to repeat. Fails with `SlackFailure`. */
export class SlackClient {
  onTokenRefused: ((failure: SlackFailure) => void) | undefined;
  readonly #web: MeasuredClient;
  readonly #token: string;
  readonly #fetch: typeof fetch;
  readonly #timeoutMs: number;

  constructor({ token, apiUrl, fetch, timeoutMs = 10_000, metrics }: SlackClientOptions) {
    this.#token = token;
    this.#fetch = fetch ?? globalThis.fetch;
    this.#timeoutMs = timeoutMs;
    this.#web = new MeasuredClient(token, {
      slackApiUrl: apiUrl,
      ...(fetch ? { fetch, timeout: timeoutMs } : { fetch: webApiTransport(timeoutMs), timeout: 0 }),
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logger: silentLogger,
    });
    this.#web.metrics = metrics;
  }

  /** Any Web API call: `slack.call((web) => web.views.open(...))`. */
  async call<Result>(request: (web: WebClient) => Promise<Result>): Promise<Result> {
    try {
      return await request(this.#web);
    } catch (error) {
      const failure = failureOf(error);
      if (isTokenRefused(failure)) this.onTokenRefused?.(failure);
      throw failure;
    }
  }

  identify(): Promise<Workspace> {
    return this.call(async (web) => workspaceSchema.parse(await web.auth.test()));
  }

  /** Posts to an address that Slack gave us: a `response_url` or an upload URL. The token stays here. */
  postTo(url: string, body: string, contentType: string, timeoutMs = this.#timeoutMs): Promise<void> {
    return measured(this.#web.metrics, 'url', this.#postTo(url, body, contentType, timeoutMs));
  }

  async #postTo(url: string, body: string, contentType: string, timeoutMs: number): Promise<void> {
    try {
      const response = await this.#fetch(url, {
        method: 'POST',
        headers: { 'content-type': contentType },
        body,
        signal: AbortSignal.timeout(timeoutMs),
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
