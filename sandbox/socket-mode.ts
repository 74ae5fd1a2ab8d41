import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { parseIfJson } from './json.js';
import type { Delivery, Outcome } from './model.js';
import { BrokenRule } from './refused.js';
import { APP, type Workspace } from './workspace.js';

export type Attempt = Omit<Outcome, 'deliveries'>;
export interface Retry {
  num: number;
  reason: string;
}

const MAX_CONNECTIONS = 10;
const PING_EVERY_MS = 5000;
const WARNING_MS = 10_000;
const GOODBYE_MS = 250;
const ENVELOPE_TYPES = { event: 'events_api', command: 'slash_commands', interaction: 'interactive' };
const ackSchema = z.object({
  envelope_id: z.string(),
  payload: z.record(z.string(), z.unknown()).optional(),
});

export class SocketMode {
  private readonly server = new WebSocketServer({ noServer: true });
  private readonly tickets = new Set<string>();
  private readonly warned = new Set<WebSocket>();
  private readonly awaited = new Map<string, (attempt: Attempt) => void>();
  private readonly pinger = setInterval(
    () => this.open().forEach((socket) => socket.ping()),
    PING_EVERY_MS,
  ).unref();
  private turn = 0;

  constructor(private readonly workspace: Workspace) {}

  open(): WebSocket[] {
    return [...this.server.clients].filter((socket) => socket.readyState === WebSocket.OPEN);
  }

  /** A URL that works once. */
  issueUrl(): string {
    if (this.isFull())
      throw new BrokenRule('too_many_connections', `an app may have ${MAX_CONNECTIONS} connections at once`);
    const ticket = randomUUID();
    this.tickets.add(ticket);
    return `${this.workspace.url.replace('http', 'ws')}/link/?ticket=${ticket}`;
  }

  upgrade(req: IncomingMessage, stream: Duplex, head: Buffer): void {
    const ticket = /^\/link\/\?ticket=([\w-]+)/.exec(req.url ?? '')?.[1] ?? '';
    if (!this.tickets.delete(ticket) || this.isFull()) {
      stream.on('error', () => stream.destroy());
      stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
      return;
    }
    this.server.handleUpgrade(req, stream, head, (socket) => this.welcome(socket));
  }

  send(delivery: Delivery, retry: Retry, timeoutMs: number): Promise<Attempt> {
    const open = this.open();
    const socket = open[this.turn++ % open.length];
    if (!socket) return Promise.resolve({ acked: false, failure: 'no_connection' });
    const id = randomUUID();
    return new Promise((resolve) => {
      const finish = (attempt: Attempt): void => {
        clearTimeout(timer);
        this.awaited.delete(id);
        resolve(attempt);
      };
      const timer = setTimeout(finish, timeoutMs, { acked: false, failure: 'timeout' });
      this.awaited.set(id, finish);
      const isEvent = delivery.kind === 'event';
      socket.send(
        JSON.stringify({
          envelope_id: id,
          type: ENVELOPE_TYPES[delivery.kind],
          payload: delivery.payload,
          accepts_response_payload: !isEvent,
          ...(isEvent && { retry_attempt: retry.num, retry_reason: retry.reason }),
        }),
      );
    });
  }

  disconnect(reason: string): void {
    for (const socket of this.open()) {
      socket.send(JSON.stringify({ type: 'disconnect', reason, debug_info: { host: 'sandbox' } }));
      this.warned.add(socket);
      setTimeout(() => socket.close(), reason === 'link_disabled' ? 0 : WARNING_MS).unref();
    }
  }

  drop(count?: number): void {
    for (const socket of [...this.server.clients].slice(0, count)) socket.terminate();
  }

  async close(): Promise<void> {
    clearInterval(this.pinger);
    for (const socket of this.open()) socket.close();
    for (const finish of this.awaited.values()) finish({ acked: false, failure: 'no_connection' });
    const impatience = setTimeout(() => this.drop(), GOODBYE_MS);
    await new Promise((resolve) => this.server.close(resolve));
    clearTimeout(impatience);
  }

  private isFull(): boolean {
    return this.open().length >= MAX_CONNECTIONS;
  }

  private welcome(socket: WebSocket): void {
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      this.warned.delete(socket);
      this.workspace.changed({ type: 'connection' });
    });
    socket.on('message', (data: Buffer) => {
      const ack = ackSchema.safeParse(parseIfJson(data.toString())).data;
      if (!ack) return;
      const hasBody = Object.keys(ack.payload ?? {}).length > 0;
      this.awaited.get(ack.envelope_id)?.(hasBody ? { acked: true, body: ack.payload } : { acked: true });
    });
    const hello = { type: 'hello', num_connections: this.open().length, connection_info: { app_id: APP.id } };
    socket.send(JSON.stringify(hello));
    const [replaced] = this.warned;
    if (replaced && this.warned.delete(replaced)) replaced.close();
    this.workspace.changed({ type: 'connection' });
  }
}
