// The peer: Vercel's Chat SDK with Redis state and its default settings. It posts an echo, and retires the last.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { createSlackAdapter } from '@chat-adapter/slack';
import { createRedisState } from '@chat-adapter/state-redis';
import { Actions, Button, Card, CardText, Chat, ConsoleLogger } from 'chat';
import { createClient, type RedisClientType } from 'redis';
import { CHOICES, HINT } from './words.js';

const logger = new ConsoleLogger('warn');
// Redis is on a socket file, which the adapter's `url` can't name.
const client: RedisClientType = createClient({
  socket: { path: new URL(process.env.REDIS_URL ?? '').pathname, tls: false },
});
await client.connect();
const slack = createSlackAdapter({ logger });
const bot = new Chat<{ slack: typeof slack }, { lastId: string }>({
  userName: 'echo',
  adapters: { slack },
  state: createRedisState({ client, logger }),
  logger,
});

const buttons = Actions(CHOICES.map((label) => Button({ id: label, label })));
const question = (text: string) => Card({ children: [CardText(text), CardText(HINT), buttons] });

bot.onNewMention(async (thread, { text }) => {
  await thread.subscribe();
  await thread.setState({ lastId: (await thread.post(question(text))).id }, { replace: true });
});
bot.onSubscribedMessage(async (thread, { text }) => {
  const state = await thread.state;
  await thread.setState({ lastId: (await thread.post(question(text))).id }, { replace: true });
  const retired = Card({ children: [CardText(text), CardText(HINT)] });
  if (state) await slack.editMessage(thread.id, state.lastId, retired);
});
await bot.initialize();

async function answer(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  const request = new Request(`http://127.0.0.1${incoming.url}`, {
    method: 'POST',
    headers,
    body: await buffer(incoming),
  });
  // The handler runs after the acknowledgement, as the SDK's docs advise.
  const response = await bot.webhooks.slack(request, { waitUntil: () => undefined });
  outgoing.writeHead(response.status).end(await response.text());
}

const server = createServer((incoming, outgoing) => void answer(incoming, outgoing));
await once(server.listen(0, '127.0.0.1'), 'listening');
const address = server.address();
const url = `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`;
console.log(JSON.stringify({ msg: 'ready', url }));
