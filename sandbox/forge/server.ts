import { listen } from '../listen.js';
import { serveForgeApi } from './api.js';
import { Forge } from './forge.js';

/** The forge's API alone, on a free port of loopback. `startSandbox` serves it with its pages. */
export async function startForge(): Promise<Forge & { close: () => Promise<void> }> {
  const { server, url, close } = await listen();
  const forge = new Forge(`${url}/forge`);
  server.on('request', (req, res) => {
    serveForgeApi(forge, req, res).then(
      (isServed) => isServed || res.writeHead(404).end(),
      (error: unknown) => res.writeHead(500).end(`The forge failed: ${String(error)}`),
    );
  });
  return Object.assign(forge, { close });
}
