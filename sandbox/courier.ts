import type { SlackOptions } from './api.js';
import type { Delivery, Outcome } from './model.js';
import type { SignedHttp } from './signed-http.js';
import type { Retry, SocketMode } from './socket-mode.js';
import type { Workspace } from './workspace.js';

const RETRY_REASONS: Record<string, string> = {
  timeout: 'http_timeout',
  bad_status: 'http_error',
  no_connection: 'connection_failed',
};

type OnAck = (body: unknown) => void;

/** Gets payloads to the app over either transport, and retries events. */
export class Courier {
  readonly held: Delivery[] = [];
  private holds: ((delivery: Delivery) => boolean) | undefined;
  private readonly ackHandlers = new WeakMap<Delivery, OnAck>();
  private readonly timers = new Set<NodeJS.Timeout>();
  private closed = false;

  constructor(
    private readonly workspace: Workspace,
    readonly sockets: SocketMode,
    readonly http: SignedHttp,
    private readonly options: SlackOptions,
  ) {}

  /** `onAck` acts on the acknowledgement whenever it comes, which for a held delivery is after this resolves. */
  async send(delivery: Delivery, onAck?: OnAck): Promise<Outcome> {
    if (onAck) this.ackHandlers.set(delivery, onAck);
    if (!this.holds?.(delivery)) return this.sendWithRetries(delivery, { num: 0, reason: '' });
    this.held.push(delivery);
    this.workspace.changed({ type: 'held' });
    return { acked: false, failure: 'held', deliveries: [delivery] };
  }

  redeliver(delivery: Delivery, retryNum: number): Promise<Outcome> {
    return this.attempt(delivery, { num: retryNum, reason: retryNum > 0 ? 'http_timeout' : '' });
  }

  hold(when: (delivery: Delivery) => boolean = () => true): void {
    this.holds = when;
  }

  async release(reorder = (held: Delivery[]): Delivery[] => held): Promise<Outcome[]> {
    this.holds = undefined;
    const outcomes = [];
    for (const delivery of reorder(this.held.splice(0))) outcomes.push(await this.send(delivery));
    return outcomes;
  }

  /** A timer that ends with the sandbox. */
  later(delayMs: number, action: () => void): void {
    if (this.closed) return;
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      action();
    }, delayMs);
    this.timers.add(timer);
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const timer of this.timers) clearTimeout(timer);
    this.http.close();
    await this.sockets.close();
  }

  private async sendWithRetries(delivery: Delivery, retry: Retry): Promise<Outcome> {
    const outcome = await this.attempt(delivery, retry);
    const delayMs = (this.options.retryDelaysMs ?? [100, 1000, 5000])[retry.num];
    if (outcome.failure && delivery.kind === 'event' && delayMs !== undefined) {
      const next = { num: retry.num + 1, reason: RETRY_REASONS[outcome.failure] ?? 'unknown_error' };
      this.later(delayMs, () => void this.sendWithRetries(delivery, next));
    }
    return outcome;
  }

  private async attempt(delivery: Delivery, retry: Retry): Promise<Outcome> {
    const transport = this.http.urls.length > 0 && !this.closed ? this.http : this.sockets;
    const attempt = await transport.send(delivery, retry, this.options.ackTimeoutMs ?? 3000);
    if (attempt.acked) this.ackHandlers.get(delivery)?.(attempt.body);
    this.workspace.changed({ type: 'delivery', delivery, retryNum: retry.num, acked: attempt.acked });
    return { ...attempt, deliveries: [delivery] };
  }
}
