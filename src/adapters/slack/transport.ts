import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { FetchFunction } from '@slack/web-api';
import { proxyAgent } from '../network/proxy.js';

type FetchResponse = Awaited<ReturnType<FetchFunction>>;

function responseOf(
  url: string,
  { statusCode = 0, statusMessage = '', headers }: IncomingMessage,
  body: Buffer,
): FetchResponse {
  return {
    ok: statusCode >= 200 && statusCode < 300,
    status: statusCode,
    statusText: statusMessage,
    url,
    headers: {
      get: (name) => headers[name.toLowerCase()]?.toString() ?? null,
      entries: () => Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    },
    arrayBuffer: async () => new Uint8Array(body).buffer,
    json: async () => JSON.parse(body.toString()),
    text: async () => body.toString(),
  };
}

/**
 * As much of `fetch` as the Web API needs, on Node's own kept-alive connections. The streams and signals of the
 * real one cost more CPU than all the rest of a call. `timeoutMs` covers the whole exchange, and no redirect is followed.
 * undici's `request` is no quicker, and takes about 3 MB more when idle and 35 MB more under load.
 */
export function webApiTransport(timeoutMs: number): FetchFunction {
  // Node's own connections know only the direct route.
  if (proxyAgent())
    return (address, init) =>
      fetch(address, { ...init, redirect: 'manual', signal: AbortSignal.timeout(timeoutMs) });
  return (address, { method, headers, body = '' } = {}) =>
    new Promise((resolve, reject) => {
      if (typeof body !== 'string') throw new TypeError('Files go to their upload URL, not to the Web API.');
      const url = String(address);
      const request = (url.startsWith('https:') ? httpsRequest : httpRequest)(url, { method, headers });
      const timer = setTimeout(() => request.destroy(new Error('Slack took too long')), timeoutMs);
      request.on('error', reject).on('close', () => clearTimeout(timer));
      request.on('response', (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
        response.on('end', () => resolve(responseOf(url, response, Buffer.concat(chunks))));
      });
      request.end(body);
    });
}
