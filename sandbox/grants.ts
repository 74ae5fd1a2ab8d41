import { randomUUID } from 'node:crypto';
import { BrokenRule } from './refused.js';
import type { Workspace } from './workspace.js';

interface Terms {
  name: string;
  uses: number;
  lifeMs: number;
  errors: { unknown: string; expired: string; spent: string };
}

export const TRIGGER_TERMS: Terms = {
  name: 'trigger_id',
  uses: 1,
  lifeMs: 3000,
  errors: { unknown: 'invalid_trigger_id', expired: 'expired_trigger_id', spent: 'exchanged_trigger_id' },
};

export const RESPONSE_URL_TERMS: Terms = {
  name: 'response_url',
  uses: 5,
  lifeMs: 30 * 60_000,
  errors: { unknown: 'invalid_url', expired: 'expired_url', spent: 'used_url' },
};

/** Permissions that last a short while and a few uses. An id holds its own expiry, so old ones can be forgotten. */
export class Grants<T> {
  private readonly live = new Map<string, { subject: T; uses: number }>();
  private sweepAtSize = 1000;

  constructor(
    private readonly workspace: Workspace,
    private readonly terms: Terms,
  ) {}

  issue(subject: T): string {
    if (this.live.size >= this.sweepAtSize) {
      for (const id of this.live.keys()) if (this.hasExpired(id)) this.live.delete(id);
      this.sweepAtSize = 1000 + this.live.size * 2;
    }
    const id = `${this.workspace.now() + this.terms.lifeMs}.${randomUUID().replaceAll('-', '')}`;
    this.live.set(id, { subject, uses: 0 });
    return id;
  }

  use(id: string): T {
    const { name, uses, lifeMs, errors } = this.terms;
    if (this.hasExpired(id)) throw new BrokenRule(errors.expired, `${name}: works for ${lifeMs / 1000} s`);
    const grant = this.live.get(id);
    if (!grant) throw new BrokenRule(errors.unknown, `${name}: was never issued`);
    if (++grant.uses > uses)
      throw new BrokenRule(errors.spent, `${name}: works ${uses === 1 ? 'once' : `${uses} times`}`);
    return grant.subject;
  }

  private hasExpired(id: string): boolean {
    return Number.parseInt(id, 10) < this.workspace.now();
  }
}
