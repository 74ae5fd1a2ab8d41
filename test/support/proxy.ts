import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline, Transform } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { listenOnLoopback, makeCertificate } from './tls.js';

/** On loopback, but with nothing listening: only the proxy leads anywhere from here. */
const FAR = '127.0.0.2';
export const PROXY_PASSWORD = 'pr0xy-p@ss';
const LOGIN = `Basic ${btoa(`bot:${PROXY_PASSWORD}`)}`;
const ignore = (): void => {};

/** A proxy that wants a password and ends TLS with a private CA, in front of a test's own servers. */
export async function startProxy() {
  const { caFile, key, cert } = makeCertificate(`IP:${FAR}`);
  /** The real port behind each far address. */
  const ports = new Map<string, number>();
  /** Each request's first line, such as `POST /api/auth.test`. */
  const requests: string[] = [];

  /** Gives a server's addresses in their far form. The port loses a digit for the `s`, so no length changes. */
  const far = (text: string): string =>
    text.replace(/:\/\/127\.0\.0\.1:(\d+)/g, (_, port: string) => {
      ports.set(`${FAR}:${port.slice(0, -1)}`, Number(port));
      return `s://${FAR}:${port.slice(0, -1)}`;
    });

  const server = createServer((incoming, response) => {
    const { host, pathname, search } = new URL(incoming.url ?? '');
    const { method, headers } = incoming;
    const port = ports.get(host);
    if (!port || headers['proxy-authorization'] !== LOGIN)
      return void response.writeHead(407, { 'proxy-authenticate': 'Basic realm="test"' }).end();
    requests.push(`${method} ${incoming.url}`);
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    pipeline(incoming, onward, ignore);
  });
  server.on('connect', ({ url = '', headers }, socket) => {
    const port = ports.get(url);
    if (!port || headers['proxy-authorization'] !== LOGIN)
      return void socket.end(
        'HTTP/1.1 407 Log in\r\nProxy-Authenticate: Basic realm="test"\r\nConnection: close\r\n\r\n',
      );
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const client = new TLSSocket(socket, { isServer: true, key, cert });
    const rewriting = new Transform({
      transform: (chunk: Buffer, _, done) => done(null, Buffer.from(far(chunk.toString('latin1')), 'latin1')),
    });
    pipeline(client, connect(port, '127.0.0.1'), rewriting, client, ignore);
    client.on('data', (chunk: Buffer) =>
      requests.push(...(/^[A-Z]+ \/\S*(?= HTTP)/.exec(String(chunk)) ?? [])),
    );
  });

  const host = `127.0.0.1:${await listenOnLoopback(server)}`;
  const url = `http://bot:${encodeURIComponent(PROXY_PASSWORD)}@${host}`;
  const env = { HTTPS_PROXY: url, HTTP_PROXY: url, NODE_EXTRA_CA_CERTS: caFile, GIT_SSL_CAINFO: caFile };
  return { host, env, requests, far };
}
