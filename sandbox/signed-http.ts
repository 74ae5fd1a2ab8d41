import { createHmac } from 'node:crypto';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseIfJson } from './json.js';
import type { Delivery } from './model.js';
import type { Attempt, Retry } from './socket-mode.js';

function bodyOf({ kind, payload }: Delivery): string {
  if (kind === 'event') return JSON.stringify(payload);
  if (kind === 'interaction') return new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
  return new URLSearchParams(
    Object.entries(payload).map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
}

/** Delivery to an app's request URLs. */
export class SignedHttp {
  urls: string[] = [];
  private readonly agent = new Agent({ keepAlive: true, timeout: 4000 });
  private turn = 0;

  constructor(private readonly signingSecret: string) {}

  send(delivery: Delivery, retry: Retry, timeoutMs: number): Promise<Attempt> {
    const url = this.urls[this.turn++ % this.urls.length] ?? '';
    const body = bodyOf(delivery);
    // The real clock, since the app refuses a signature that its own clock finds old.
    const seconds = Math.floor(Date.now() / 1000);
    const signature = createHmac('sha256', this.signingSecret).update(`v0:${seconds}:${body}`).digest('hex');
    const headers = {
      'content-type': delivery.kind === 'event' ? 'application/json' : 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': seconds,
      'x-slack-signature': `v0=${signature}`,
      ...(retry.num > 0 && { 'x-slack-retry-num': retry.num, 'x-slack-retry-reason': retry.reason }),
    };
    return new Promise((resolve) => {
      const finish = (attempt: Attempt): void => {
        clearTimeout(timer);
        resolve(attempt);
      };
      const unreachable = (): void => finish({ acked: false, failure: 'no_connection' });
      const req = request(url, { method: 'POST', headers, agent: this.agent }, (res) => {
        text(res).then((answer) => {
          if (res.statusCode !== 200) finish({ acked: false, failure: 'bad_status' });
          else finish(answer ? { acked: true, body: parseIfJson(answer) } : { acked: true });
        }, unreachable);
      });
      const timer = setTimeout(() => {
        finish({ acked: false, failure: 'timeout' });
        req.destroy();
      }, timeoutMs);
      req.on('error', unreachable).end(body);
    });
  }

  close(): void {
    this.agent.destroy();
  }
}
