import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Slack, SlackOptions } from './api.js';
import { previewLink, sendEvent } from './events.js';
import { listen } from './listen.js';
import { personOf } from './person.js';
import { serveSlack } from './routes.js';
import { firstLinkIn } from './text.js';
import { APP, TEAM } from './workspace.js';
import { World } from './world.js';

type Truthy<T> = Exclude<NonNullable<T>, false>;

const isTruthy = <T>(value: T): value is Truthy<T> => Boolean(value);

function until<T>({ workspace, violations }: World, read: () => T, timeoutMs = 30_000): Promise<Truthy<T>> {
  // Made here, so that its stack leads to the caller.
  const timeout = new Error(`Waited ${timeoutMs} ms for ${read.toString()}`);
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      clearTimeout(timer);
      stopListening();
    };
    const check = (): void => {
      try {
        const value = read();
        if (!isTruthy(value)) return;
        resolve(value);
      } catch (error) {
        reject(error);
      }
      stop();
    };
    const timer = setTimeout(() => {
      stop();
      if (violations.length > 0)
        timeout.message += `\nLatest violation: ${JSON.stringify(violations.at(-1))}`;
      reject(timeout);
    }, timeoutMs);
    const stopListening = workspace.onChange(check);
    check();
  });
}

function controlsOver(world: World, close: () => Promise<void>): Slack {
  const { workspace, messages, courier, calls, violations, pings, faults } = world;
  const setArchived = (id: string, archived: boolean): void => {
    const channel = workspace.channel(id);
    channel.archived = archived;
    workspace.changed({ type: 'workspace' });
    const type = `${channel.kind === 'private' ? 'group' : 'channel'}_${archived ? 'archive' : 'unarchive'}`;
    if (channel.members.has(APP.userId)) void sendEvent(world, { type, channel: id });
  };
  const changeMembers = (id: string, change: (members: Set<string>) => unknown): void => {
    change(workspace.channel(id).members);
    workspace.changed({ type: 'workspace' });
  };

  return {
    url: workspace.url,
    apiUrl: `${workspace.url}/api/`,
    botToken: world.botToken,
    appToken: world.appToken,
    signingSecret: world.signingSecret,
    botUserId: APP.userId,
    teamId: TEAM.id,
    close,

    deliverTo(urls) {
      courier.http.urls = urls.map((url) => new URL(url).href);
      workspace.changed({ type: 'connection' });
    },
    async connected(count = 1) {
      await until(world, () => courier.http.urls.length > 0 || courier.sockets.open().length >= count);
    },
    connections: () => courier.sockets.open().length,

    users: () => [...workspace.users.values()],
    channels: () => [...workspace.channels.values()],
    addUser: (user) => workspace.addUser(user),
    addChannel: (channel) => workspace.addChannel(channel),
    archive: (channel) => setArchived(channel, true),
    unarchive: (channel) => setArchived(channel, false),
    removeBot: (channel) => changeMembers(channel, (members) => members.delete(APP.userId)),
    inviteBot: (channel) => changeMembers(channel, (members) => members.add(APP.userId)),
    dmWith: (user) => workspace.dmWith(user),
    as: (user) => personOf(world, user),
    async previewLink({ channel, ts }) {
      const message = messages.getShared(channel, ts);
      const url = firstLinkIn(message?.text ?? '');
      if (!message || !url) throw new Error(`There is no message with a link at ${ts} in ${channel}.`);
      return previewLink(world, message, url);
    },

    thread: (channel, ts) => messages.resolve(channel, [ts, ...messages.repliesTo(channel, ts)]),
    history: (channel) => messages.resolve(channel, messages.timeline(channel)),
    message: (channel, ts) => messages.get(channel, ts),
    status: (channel, ts) => world.statuses.get(channel, ts),
    file(id) {
      const stored = world.files.get(id);
      return stored && { ...stored.file, content: stored.content };
    },
    calls,
    get recordCalls() {
      return world.recordCalls;
    },
    set recordCalls(on) {
      world.recordCalls = on;
    },
    violations,
    pings,
    onChange: (listener) => workspace.onChange(listener),
    until: (read, options) => until(world, read, options?.timeoutMs),

    now: () => workspace.now(),
    advance: (ms) => workspace.advance(ms),
    faults,
  };
}

/** `prepare` sees the new sandbox before any request does. */
export async function startSlack(
  options: SlackOptions = {},
  prepare?: (world: World) => void,
): Promise<Slack> {
  const { server, url, close } = await listen(options.host, options.port);
  const world = new World(url, options);
  prepare?.(world);

  const serve = async (req: IncomingMessage, res: ServerResponse): Promise<void> => {
    if ((await serveSlack(world, req, res)) || (await options.page?.(req, res))) return;
    res.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  };
  server.on('request', (req, res) => {
    serve(req, res).catch((error: unknown) => {
      if (res.headersSent) res.destroy();
      else res.writeHead(500, { 'content-type': 'text/plain' }).end(`The sandbox failed: ${String(error)}`);
    });
  });
  server.on('upgrade', (req, stream, head) => world.courier.sockets.upgrade(req, stream, head));

  return controlsOver(world, async () => {
    await world.courier.close();
    await close();
  });
}
