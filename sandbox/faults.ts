import type { Faults } from './api.js';
import type { Courier } from './courier.js';
import { FaultList } from './fault-list.js';
import type { Delivery, FaultKind, Outcome } from './model.js';

export class FaultBoard extends FaultList<FaultKind> implements Faults {
  mentionOrder: Faults['mentionOrder'] = 'message_first';
  signInPage = false;
  uploadsOff = false;
  lateShares = false;
  fileStubs = false;
  shortPages = false;

  constructor(private readonly courier: Courier) {
    super();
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

  dropSockets(count?: number): void {
    this.courier.sockets.drop(count);
  }
}
