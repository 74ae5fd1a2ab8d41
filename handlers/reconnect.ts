import type { SocketModeReceiver } from '@slack/bolt';
import type { Logger } from 'pino';
import { failureOf } from '../src/adapters/slack/errors.js';

const FIRST_WAIT_MS = 1000;
const MAX_WAIT_MS = 60_000;

export const appTokenRefused = (code: string): string =>
  `Slack refused SLACK_APP_TOKEN (${code}). Make one with the scope connections:write, under Basic Information in the Slack app.`;

/**
 * The client reconnects by calling its own `start`, and a refusal there is an unhandled rejection that ends the
 * process. From now on it is logged, and tried again until `closing`.
 */
export function keepReconnecting(
  socket: SocketModeReceiver['client'],
  logger: Logger,
  closing: AbortSignal,
): void {
  const start = socket.start.bind(socket);
  let failures = 0;
  let timer: NodeJS.Timeout | undefined;
  closing.addEventListener('abort', () => clearTimeout(timer));
  socket.start = async () => {
    clearTimeout(timer);
    try {
      const connection = await start();
      failures = 0;
      return connection;
    } catch (error) {
      if (closing.aborted) return { ok: false };
      const { kind, code } = failureOf(error);
      const waitMs = Math.min(FIRST_WAIT_MS * 2 ** failures++, MAX_WAIT_MS);
      logger.error(
        { waitMs },
        kind === 'refused' ? appTokenRefused(code) : `Could not reconnect to Slack (${code}).`,
      );
      clearTimeout(timer);
      timer = setTimeout(() => void socket.start(), waitMs).unref();
      return { ok: false };
    }
  };
}
