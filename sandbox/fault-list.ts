import type { ServerResponse } from 'node:http';
import type { Fault, Json } from './model.js';

/** The faults that a stand-in's calls are to meet. */
export class FaultList<Kind> {
  /** Asked about each call that no injected fault matches. */
  random: ((method: string, args: Json) => Kind | undefined) | undefined;
  private readonly injected = new Set<Fault<Kind> & { times: number }>();
  private readonly hanging = new Set<ServerResponse>();

  /** Returns a function that lifts the fault. */
  inject(fault: Fault<Kind>): () => void {
    const entry = { ...fault, times: fault.times ?? 1 };
    if (entry.times > 0) this.injected.add(entry);
    return () => void this.injected.delete(entry);
  }

  /** The fault that this call meets, if any. */
  take(method: string, args: Json): Pick<Fault<Kind>, 'kind' | 'retryAfterSeconds'> | undefined {
    for (const fault of this.injected) {
      if (fault.method !== method) continue;
      if (fault.channel && fault.channel !== (args.channel ?? args.channel_id)) continue;
      if (fault.when && !fault.when(args)) continue;
      if (--fault.times <= 0) this.injected.delete(fault);
      return fault;
    }
    const kind = this.random?.(method, args);
    return kind === undefined ? undefined : { kind };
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
}
