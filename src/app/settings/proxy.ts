import type { Environment } from '../../adapters/files/folders.js';
import { DOCKER_HOST, LOOPBACK } from '../../adapters/network/hosts.js';
import type { Proxy } from '../../adapters/network/proxy.js';
import { Refusal } from '../../refusal.js';

const PROTOCOLS = ['http:', 'https:', 'socks5:'];

/** Lower case wins, and the scheme may be left out, as with curl. */
function addressIn(values: Environment, name: string): string | undefined {
  const given = values[name.toLowerCase()] || values[name];
  if (!given) return undefined;
  const address = given.includes('://') ? given : `http://${given}`;
  if (PROTOCOLS.includes(URL.parse(address)?.protocol ?? '')) return address;
  throw new Refusal(
    `${name} must look like http://proxy.example:3128, or start with https:// or socks5://. Percent-encode any password in it.`,
  );
}

/** This machine is always reached directly, so that the sandbox and a local model work behind a proxy. */
export function proxyOf(values: Environment): Proxy | undefined {
  const listed = (values.no_proxy || values.NO_PROXY || '').split(/[,\s]+/).filter(Boolean);
  if (listed.includes('*')) return undefined;
  const http = addressIn(values, 'HTTP_PROXY');
  const https = addressIn(values, 'HTTPS_PROXY') ?? http;
  const own = values.HOST?.includes(':') ? `[${values.HOST}]` : values.HOST;
  const direct = [...new Set([...listed, ...LOOPBACK, DOCKER_HOST, ...(own ? [own] : [])])];
  return https === undefined ? undefined : { http, https, direct };
}
