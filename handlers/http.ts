import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { prometheusContentType } from 'prom-client';
import { Refusal } from '../src/refusal.js';
import { EVENTS_PATH } from './manifest.js';

/** After this, Slack has given up on a request. */
const LAST_REQUESTS_MS = 3000;

export interface HttpOptions {
  host: string;
  port: number;
  onSlackRequest: RequestListener | undefined;
  onMcpRequest(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Each thing that the process needs in order to work, and whether it has it. Text is a remark, and no fault. */
  readiness(): Promise<Record<string, boolean | string>>;
  /** How many conversations can't go on, by reason. Another process would do no better, so it leaves this one ready. */
  stalled(): Promise<Record<string, number>>;
  metrics(): Promise<string>;
}

export interface HttpServer {
  url: string;
  /** From now on it says that it isn't ready. It still answers whatever is sent to it. */
  drain(): void;
  /** Finishes the requests in hand. */
  close(): Promise<void>;
}

/** The service's one port: health checks, metrics and MCP in both transports, and Slack's requests in HTTP mode. */
export async function listen(options: HttpOptions): Promise<HttpServer> {
  const { host, port } = options;
  let stopping = false;
  const server = createServer((request, response) => {
    if (stopping) response.setHeader('connection', 'close');
    route(request, response, options, stopping).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw listenRefusal(error, host, port);
  }
  const address = server.address();
  const boundPort = typeof address === 'object' && address ? address.port : port;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${boundPort}`,
    drain() {
      stopping = true;
    },
    async close() {
      const closed = once(server.close(), 'close');
      const cutOff = setTimeout(() => server.closeAllConnections(), LAST_REQUESTS_MS);
      await closed.finally(() => clearTimeout(cutOff));
    },
  };
}

/** Says which setting to change when an address can't be listened on. Any other error comes back as it is. */
export function listenRefusal(error: unknown, host: string, port: number): unknown {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === 'EADDRINUSE') return new Refusal(`Port ${port} is in use. Set PORT to a free one.`);
  if (code === 'EACCES') return new Refusal(`This user may not listen on port ${port}. Set PORT above 1023.`);
  if (code === 'EADDRNOTAVAIL' || code === 'ENOTFOUND')
    return new Refusal(
      `${host} isn't an address of this machine. Set HOST to one that is, such as 127.0.0.1.`,
    );
  return error;
}

async function route(
  request: IncomingMessage,
  response: ServerResponse,
  options: HttpOptions,
  stopping: boolean,
): Promise<void> {
  const path = request.url?.split('?', 1)[0];
  const reads = request.method === 'GET' || request.method === 'HEAD';
  if (request.method === 'POST' && path === EVENTS_PATH && options.onSlackRequest) {
    options.onSlackRequest(request, response);
  } else if (path === '/mcp') {
    await options.onMcpRequest(request, response);
  } else if (reads && path === '/healthz') {
    send(response, 200, { ok: true });
  } else if (reads && path === '/metrics') {
    const text = await options.metrics();
    response.writeHead(200, { 'content-type': prometheusContentType }).end(text);
  } else if (reads && path === '/readyz' && stopping) {
    send(response, 503, { ok: false, stopping });
  } else if (reads && path === '/readyz') {
    const [checks, stalled] = await Promise.all([options.readiness(), options.stalled()]);
    const ok = Object.values(checks).every(Boolean);
    send(response, ok ? 200 : 503, { ok, ...checks, ...(Object.keys(stalled).length > 0 && { stalled }) });
  } else {
    send(response, 404, { ok: false });
  }
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
