import type { ServerResponse } from 'node:http';
import type { Faults } from './api.js';
import type { Courier } from './courier.js';
import type { Delivery, Fault, Json, Outcome } from './model.js';

export class FaultBoard implements Faults {
  random: Faults['random'];
  mentionOrder: Faults['mentionOrder'] = 'message_first';
  signInPage = false;
  uploadsOff = false;
  lateShares = false;
  fileStubs = false;
  shortPages = false;
  private readonly injected = new Set<Fault & { times: number }>();
  private readonly hanging = new Set<ServerResponse>();

  constructor(private readonly courier: Courier) {}

  inject(fault: Fault): () => void {
    const entry = { ...fault, times: fault.times ?? 1 };
    if (entry.times > 0) this.injected.add(entry);
    return () => void this.injected.delete(entry);
  }

  /** The fault that this call meets, if any. */
  take(method: string, args: Json): Pick<Fault, 'kind' | 'retryAfterSeconds'> | undefined {
    for (const fault of this.injected) {
      if (fault.method !== method) continue;
      if (fault.channel && fault.channel !== (args.channel ?? args.channel_id)) continue;
      if (fault.when && !fault.when(args)) continue;
      if (--fault.times <= 0) this.injected.delete(fault);
      return fault;
    }
    const kind = this.random?.(method, args);
    return kind && { kind };
  }

  hang(res: ServerResponse): void {
    this.hanging.add(res);
    res.on('close', () => this.hanging.delete(res));
  }

  clear(): void {
    this.injected.clear();
    this.random = undefined;
    for (const res of this.hanging) res.destroy();
  }

  get held(): readonly Delivery[] {
    return this.courier.held;
  }

  hold(when?: (delivery: Delivery) => boolean): void {
    this.courier.hold(when);
  }

  release(reorder?: (held: Delivery[]) => Delivery[]): Promise<Outcome[]> {
    return this.courier.release(reorder);
  }

  redeliver(delivery: Delivery, retryNum: number): Promise<Outcome> {
    return this.courier.redeliver(delivery, retryNum);
  }

  disconnect(reason: string): void {
    this.courier.sockets.disconnect(reason);
  }

  dropSockets(): void {
    this.courier.sockets.drop();
  }
}
