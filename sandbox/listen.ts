import { once } from 'node:events';
import { createServer, type Server } from 'node:http';

/** A server with no routes yet. Closing it cuts its connections. */
export async function listen(
  host = '127.0.0.1',
  port = 0,
): Promise<{ server: Server; url: string; close: () => Promise<void> }> {
  // An idle connection that the server closes can look like a lost response, so the client closes first.
  const server = createServer({ keepAliveTimeout: 120_000 }).listen(port, host);
  await once(server, 'listening');
  const address = server.address();
  const boundPort = typeof address === 'object' && address ? address.port : port;
  return {
    server,
    url: `http://${host.includes(':') ? `[${host}]` : host}:${boundPort}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
