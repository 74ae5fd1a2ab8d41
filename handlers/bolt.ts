import type { RequestListener } from 'node:http';
import {
  App,
  HTTPReceiver,
  LogLevel,
  SocketModeReceiver,
  type Logger as BoltLogger,
  type ReceiverEvent,
} from '@slack/bolt';
import type { Logger } from 'pino';
import { traceOf } from '../src/runtime/conversation/trace.js';
import type { Metrics } from '../src/adapters/metrics.js';
import { proxyAgent } from '../src/adapters/network/proxy.js';
import { Refusal } from '../src/refusal.js';
import type { Workspace } from '../src/adapters/slack/client.js';
import { failureOf } from '../src/adapters/slack/errors.js';
import type { CatchUp } from './catch-up/catch-up.js';
import { EVENTS_PATH } from './manifest.js';
import { appTokenRefused, keepReconnecting } from './reconnect.js';

/** Socket Mode's own waits grow without bound, and when its retries run out it ends the process. */
const RECONNECT = { forever: true, factor: 1.3, maxTimeout: 15_000, unref: true };

export interface BoltOptions {
  botToken: string;
  transport: { appToken: string } | { signingSecret: string };
  apiUrl: string;
  workspace: Workspace;
  fetch: typeof fetch;
  logger: Logger;
  metrics?: Metrics;
  catchUp: Pick<CatchUp, 'check' | 'missed'>;
}

export interface Bolt {
  app: App;
  /** Answers `POST /slack/events`. Socket Mode has none. */
  onRequest: RequestListener | undefined;
  connect(): Promise<void>;
  connected(): boolean;
  /** Finishes the payloads in hand, so that each is acknowledged, and then takes no more. */
  close(): Promise<void>;
}

const PAYLOAD_KINDS = new Map([
  ['event_callback', 'event'],
  ['block_actions', 'click'],
  ['view_submission', 'form'],
  ['message_action', 'shortcut'],
]);

/** Bolt acknowledges an event before its listeners run. This app does so only once they have succeeded. */
class StoreFirstApp extends App {
  readonly inHand = new Set<Promise<void>>();
  metrics: Metrics | undefined;
  catchUp: BoltOptions['catchUp'] | undefined;

  override async processEvent(event: ReceiverEvent): Promise<void> {
    this.catchUp?.check();
    const work = this.measured(event);
    this.inHand.add(work);
    await work.finally(() => this.inHand.delete(work));
  }

  private async measured(event: ReceiverEvent): Promise<void> {
    const kind = event.body.command ? 'command' : (PAYLOAD_KINDS.get(event.body.type) ?? 'other');
    const stopTimer = this.metrics?.ackSeconds.startTimer();
    let outcome = 'unacknowledged';
    const ack: ReceiverEvent['ack'] = async (response) => {
      await event.ack(response);
      stopTimer?.();
      outcome = 'acknowledged';
    };
    try {
      await this.acknowledgeLast({ ...event, ack });
    } finally {
      this.metrics?.payloads.inc({ kind, outcome });
    }
  }

  private async acknowledgeLast(event: ReceiverEvent): Promise<void> {
    if (event.body.type !== 'event_callback') return super.processEvent(event);
    // Bolt throws on some fields that are null, and Slack would send that event again and again.
    const fields = Object.entries(event.body.event ?? {}).filter(([, value]) => value !== null);
    const body = { ...event.body, event: Object.fromEntries(fields) };
    try {
      await super.processEvent({ ...event, body, ack: () => Promise.resolve() });
    } catch (error) {
      // Slack gives up after three more tries.
      this.catchUp?.missed('an event was not stored');
      throw error;
    }
    await event.ack();
  }
}

export function createBolt({
  botToken,
  transport,
  apiUrl,
  workspace,
  fetch,
  logger,
  metrics,
  catchUp,
}: BoltOptions): Bolt {
  const boltLogger = adaptLogger(logger);
  // Bolt and Socket Mode each write into the options that they are given, so each gets its own.
  const clientOptions = () => ({ fetch, timeout: 10_000, slackApiUrl: apiUrl });
  const receiver =
    'appToken' in transport
      ? new SocketModeReceiver({
          appToken: transport.appToken,
          dispatcher: proxyAgent(),
          logger: boltLogger,
          installerOptions: { clientOptions: { ...clientOptions(), retryConfig: RECONNECT } },
          processEventErrorHandler: () => Promise.resolve(false),
        })
      : new HTTPReceiver({
          signingSecret: transport.signingSecret,
          endpoints: EVENTS_PATH,
          logger: boltLogger,
          processEventErrorHandler: ({ response }) => {
            if (!response.headersSent) response.writeHead(500).end();
            return Promise.resolve(true);
          },
        });
  const app = new StoreFirstApp({
    receiver,
    logger: boltLogger,
    authorize: () => Promise.resolve({ botToken, botId: workspace.botId, botUserId: workspace.botUserId }),
    clientOptions: clientOptions(),
    ignoreSelf: false,
    convoStore: false,
  });
  app.metrics = metrics;
  app.catchUp = catchUp;
  // Rethrown, because an error that is swallowed here is acknowledged, and Slack won't send the event again.
  app.error((error) => {
    logger.error(traceOf(error.original ?? error), 'a payload from Slack was not acknowledged');
    return Promise.reject(error);
  });

  const socket = receiver instanceof SocketModeReceiver ? receiver.client : undefined;
  const closing = new AbortController();
  return {
    app,
    onRequest: receiver instanceof HTTPReceiver ? receiver.requestListener : undefined,
    async connect() {
      try {
        await socket?.start();
      } catch (error) {
        const failure = failureOf(error);
        if (failure.kind !== 'refused') throw error;
        throw new Refusal(appTokenRefused(failure.code));
      }
      socket?.on('connected', () => catchUp.missed('the socket was opened again'));
      if (socket) keepReconnecting(socket, logger, closing.signal);
    },
    connected: () => !socket || (socket.websocket?.isActive() ?? false),
    async close() {
      closing.abort();
      await Promise.allSettled(app.inHand);
      if (socket?.websocket?.isActive()) await socket.disconnect();
      // A socket that is already closed never reports that it has closed.
      else void socket?.disconnect();
      await Promise.allSettled(app.inHand);
    },
  };
}

/** Bolt's debug lines hold whole payloads, and so what people wrote. They are dropped at every log level. */
function adaptLogger(logger: Logger): BoltLogger {
  const child = logger.child({ from: 'bolt' });
  return {
    debug: () => undefined,
    info: (message) => child.info(String(message)),
    warn: (message) => child.warn(String(message)),
    error: (message) => child.error(String(message)),
    getLevel: () => LogLevel.INFO,
    setLevel: () => undefined,
    setName: () => undefined,
  };
}
