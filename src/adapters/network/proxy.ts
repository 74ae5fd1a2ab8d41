import type { Dispatcher } from 'undici';

/** The addresses may hold a password: show only `origin`s. */
export interface Proxy {
  http: string | undefined;
  https: string;
  /** Hosts that are reached directly, with their subdomains. */
  direct: string[];
}

let agent: Dispatcher | undefined;

/** Sends every `fetch` of this process through the proxy, and the programs that it starts, such as git. */
export async function useProxy({ http = '', https, direct }: Proxy): Promise<void> {
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  const noProxy = direct.join(',');
  // Most proxies allow tunnels only to port 443, so plain HTTP goes without one.
  agent = new EnvHttpProxyAgent({ httpProxy: http, httpsProxy: https, noProxy, proxyTunnel: false });
  setGlobalDispatcher(agent);
  // git reads HTTP_PROXY only in lower case, and an IPv6 address only without its brackets.
  Object.assign(process.env, {
    http_proxy: http,
    https_proxy: https,
    no_proxy: noProxy.replace(/[[\]]/g, ''),
  });
}

/** For the connections that `fetch` doesn't make. Nothing if there is no proxy. */
export function proxyAgent(): Dispatcher | undefined {
  return agent;
}
