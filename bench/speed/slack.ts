import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

export const BOT_USER = 'UBOT';
export const SIGNING_SECRET = 'bench-secret';
const BOT = { user: BOT_USER, bot_id: 'BBOT' };
export const TEAM = 'TBENCH';
/** Between a question and its answer, so that the bot doesn't take them to have crossed. */
const READING_SECONDS = 6;
const QUIET_MS = 40;
const MAX_RETRIES = 3;

export interface Seen {
  method: 'post' | 'update';
  topic: string;
  hasButtons: boolean;
  text: string;
}

/** Slack's form encoding. `URLSearchParams` takes several times as long over a message's blocks. */
function fieldsOf(body: string): Record<string, string | undefined> {
  const decode = (part: string) => decodeURIComponent(part.replaceAll('+', ' '));
  return Object.fromEntries(body.split('&').map((pair) => pair.split('=').map(decode)));
}

/**
 * A Slack that keeps no messages, checks nothing and limits nothing, so that it costs little beside what it
 * measures. It signs each event, and sends a bot its own posts and updates back as events, as Slack does.
 */
export class LightSlack {
  /** Web API calls so far. */
  calls = 0;
  /** When a call last came, or an event was last acknowledged. */
  lastActiveMs = 0;
  /** Told how long each event took to be acknowledged. */
  onAck: ((tookMs: number) => void) | undefined;
  /** By the `ts` of a thread, or by a channel for what is posted at its top. */
  readonly watchers = new Map<string, (seen: Seen) => void>();
  readonly #server = createServer((request, response) => this.#receive(request, response));
  readonly #threads = new Map<string, string>();
  readonly #files = new Map<string, { name: string; content: string; onDownload: () => void }>();
  #pool: Pool | undefined;
  #unacknowledged = 0;
  #failure: unknown;
  #seconds = Math.floor(Date.now() / 1000);
  #serial = 0;
  url = '';

  async start(): Promise<this> {
    this.#server.keepAliveTimeout = 600_000;
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const address = this.#server.address();
    this.url = `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`;
    return this;
  }

  deliverTo(origin: string): void {
    this.#pool = new Pool(origin);
  }

  nextTs(): string {
    this.#seconds += READING_SECONDS;
    return `${this.#seconds}.000100`;
  }

  /** Gives the file as an event names it. */
  share(name: string, content: string, onDownload: () => void): { id: string; name: string } {
    const id = `F${this.#serial++}`;
    this.#files.set(id, { name, content, onDownload });
    return { id, name };
  }

  /** Resolves once the event is acknowledged. */
  send(event: object): Promise<void> {
    return this.#deliver(JSON.stringify(event));
  }

  /** Waits for the last updates and acknowledgements, and throws if any event was refused. */
  async settled(): Promise<void> {
    while (this.#unacknowledged > 0 || performance.now() - this.lastActiveMs < QUIET_MS) await sleep(10);
    if (this.#failure) throw new Error('An event was not acknowledged.', { cause: this.#failure });
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
    this.#server.close().closeAllConnections();
  }

  async #deliver(event: string): Promise<void> {
    const time = Math.floor(Date.now() / 1000);
    const body = `{"type":"event_callback","team_id":"${TEAM}","api_app_id":"ABENCH","event_id":"Ev${this.#serial++}","event_time":${time},"is_ext_shared_channel":false,"event":{"event_ts":"${(Date.now() / 1000).toFixed(6)}",${event.slice(1)}}`;
    const signature = createHmac('sha256', SIGNING_SECRET).update(`v0:${time}:${body}`).digest('hex');
    const headers = {
      'content-type': 'application/json',
      'x-slack-request-timestamp': String(time),
      'x-slack-signature': `v0=${signature}`,
    };
    const sentMs = performance.now();
    this.#unacknowledged += 1;
    try {
      // Like Slack, it sends an event again, and the time counts from the first try.
      for (let retries = 0; (await this.#post(headers, body)) !== 200; retries += 1) {
        if (retries === MAX_RETRIES) throw new Error(`An event was refused ${MAX_RETRIES + 1} times.`);
      }
    } finally {
      this.#unacknowledged -= 1;
    }
    this.lastActiveMs = performance.now();
    this.onAck?.(this.lastActiveMs - sentMs);
  }

  /** Gives the status. */
  #post(headers: Record<string, string>, body: string): Promise<number> {
    return new Promise((resolve, reject) => {
      if (!this.#pool) throw new Error('Slack has no address to deliver to.');
      let status = 0;
      this.#pool.dispatch(
        { method: 'POST', path: '/slack/events', headers, body },
        {
          onRequestStart: () => undefined,
          onResponseStart: (_, statusCode) => {
            status = statusCode;
          },
          onResponseEnd: () => resolve(status),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }

  #receive(request: IncomingMessage, response: ServerResponse): void {
    let body = '';
    request.setEncoding('latin1').on('data', (chunk: string) => (body += chunk));
    request.on('end', () => {
      this.calls += 1;
      this.lastActiveMs = performance.now();
      const method = request.url?.slice('/api/'.length) ?? '';
      const file = this.#files.get(method);
      if (file) return void response.end(file.content, file.onDownload);
      const answer = this.#answer(method, method === 'upload' ? {} : fieldsOf(body));
      const json = JSON.stringify(answer ? { ok: true, ...answer } : { ok: false, error: 'unknown_method' });
      if (!answer) this.#failure ??= new Error(`The stand-in has no ${method}.`);
      response
        .writeHead(200, { 'content-type': 'application/json', 'content-length': json.length })
        .end(json);
    });
  }

  #answer(method: string, fields: Record<string, string | undefined>): object | undefined {
    const { channel = '', user } = fields;
    switch (method) {
      case 'chat.postMessage':
        return this.#show('post', this.nextTs(), fields);
      case 'chat.update':
        return this.#show('update', fields.ts ?? '', fields);
      case 'auth.test':
        return { url: 'https://bench.slack.com/', team_id: TEAM, user_id: BOT_USER, bot_id: BOT.bot_id };
      case 'users.info':
        return { user: { id: user, name: user, team_id: TEAM, tz: 'UTC', profile: { display_name: user } } };
      case 'conversations.info':
        return {
          channel: { id: channel, name: channel, is_channel: true, is_private: false, is_member: true },
        };
      case 'files.getUploadURLExternal':
        return { upload_url: `${this.url}/api/upload`, file_id: `F${this.#serial++}` };
      case 'files.info': {
        const name = this.#files.get(fields.file ?? '')?.name;
        return {
          file: { name, url_private: `${this.url}/api/${fields.file}`, shares: { public: { C: [] } } },
        };
      }
      case 'upload':
      case 'files.completeUploadExternal':
      case 'chat.delete':
        return {};
      default:
        return undefined;
    }
  }

  #show(method: Seen['method'], ts: string, fields: Record<string, string | undefined>): object {
    const { channel = '', text, blocks = '[]', metadata } = fields;
    const thread = fields.thread_ts ?? this.#threads.get(ts) ?? ts;
    if (method === 'post') this.#threads.set(ts, thread);
    const place = { type: 'message', channel, channel_type: 'channel' };
    const plain = JSON.stringify({ ...place, ...BOT, ts, thread_ts: thread, text }).slice(0, -1);
    const message = `${plain},"blocks":${blocks}${metadata ? `,"metadata":${metadata}` : ''}}`;
    const change = () =>
      JSON.stringify({ ...place, subtype: 'message_changed', ts: this.nextTs() }).slice(0, -1);
    const event =
      method === 'post' ? message : `${change()},"message":${message},"previous_message":${message}}`;
    // After the answer to the call.
    queueMicrotask(() => {
      this.#deliver(event).catch((error: unknown) => (this.#failure ??= error));
      const topic = /"topic":"([^"]*)"/.exec(metadata ?? '')?.[1] ?? '';
      const watcher = this.watchers.get(thread) ?? this.watchers.get(channel);
      watcher?.({ method, topic, hasButtons: blocks.includes('"button"'), text: text ?? '' });
    });
    return { channel, ts };
  }
}
