import type { Proxy } from '../../adapters/network/proxy.js';
import { ok, type Verdict } from './check.js';

function withoutCredentials(address: string): string {
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

/** Only says what is set. The other checks go through it, and so try it. */
export function describeProxy(proxy: Proxy | undefined): Verdict {
  if (!proxy) return ok('None. Set HTTPS_PROXY if this host needs one.');
  const { http, https, direct } = proxy;
  const plain = http ? `goes through ${withoutCredentials(http)}` : 'goes direct';
  return ok(
    `HTTPS goes through ${withoutCredentials(https)}, and plain HTTP ${plain}. Reached directly: Redis, git over SSH, ${direct.join(', ')}.`,
  );
}
