import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from './repo.js';

/** A certificate that is its own CA. `names` is as OpenSSL takes it, such as `DNS:localhost`. */
export function makeCertificate(names: string) {
  const folder = temporaryFolder();
  const [keyFile, caFile] = [join(folder, 'key.pem'), join(folder, 'ca.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test'.split(' ');
  const output = ['-addext', `subjectAltName=${names}`, '-keyout', keyFile, '-out', caFile];
  execFileSync('openssl', [...request, ...output], { stdio: 'ignore' });
  return { caFile, key: readFileSync(keyFile), cert: readFileSync(caFile) };
}

/** Gives the port, and closes the server and its connections when the test ends. */
export async function listenOnLoopback(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}
