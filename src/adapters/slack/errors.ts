import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError } from '@slack/web-api';
import { Refusal } from '../../refusal.js';

/**
 * - `rate_limited`: nothing happened, and the call may be repeated after `retryAfterMs`.
 * - `refused`: nothing happened, and the same call would be refused again.
 * - `unclear`: it may or may not have happened.
 */
type FailureKind = 'rate_limited' | 'refused' | 'unclear';

/** Holds a code and no payload, so that it is safe to log. */
export class SlackFailure extends Error {
  override readonly name = 'SlackFailure';

  constructor(
    readonly kind: FailureKind,
    readonly code: string,
    readonly retryAfterMs = 0,
  ) {
    super(`Slack call ${kind}: ${code}`);
  }
}

/** Slack's file host, which isn't the Web API's, gave no answer or a faulty one. */
export class FileHostDown extends SlackFailure {
  static readonly REASON =
    "Slack's file host (files.slack.com) isn't answering. If that lasts, ask this bot's operator whether a firewall or proxy blocks it.";

  constructor(code: string) {
    super('unclear', code);
  }
}

/** For the `catch` of a request to the file host. */
export function failureOfFileHost(error: unknown): SlackFailure {
  const failure = failureOf(error);
  return failure.kind === 'unclear' ? new FileHostDown(failure.code) : failure;
}

const DEFAULT_RETRY_AFTER_MS = 1000;
const RATE_LIMIT_CODES = new Set(['ratelimited', 'rate_limited']);
/** Slack's own trouble, after which part of the call may have taken effect. */
const UNCLEAR_CODES = new Set([
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'team_added_to_org',
  'org_login_required',
  'messaging_processing_failed',
]);

export function failureOfStatus(status: number, retryAfterSeconds = 0): SlackFailure {
  if (status === 429) {
    return new SlackFailure(
      'rate_limited',
      'ratelimited',
      retryAfterSeconds * 1000 || DEFAULT_RETRY_AFTER_MS,
    );
  }
  return new SlackFailure(
    status >= 400 && status < 500 && status !== 408 ? 'refused' : 'unclear',
    `http_${status}`,
  );
}

export function failureOf(error: unknown): SlackFailure {
  if (error instanceof SlackFailure) return error;
  if (error instanceof WebAPIRateLimitedError) return failureOfStatus(429, error.retryAfter);
  // The Web API refuses with 200 and a code. Any other status comes from something in between.
  if (error instanceof WebAPIHTTPError) return new SlackFailure('unclear', `http_${error.statusCode}`);
  if (!(error instanceof WebAPIPlatformError)) return new SlackFailure('unclear', 'no_response');

  const code = error.data.error;
  // WebClient reports a body that isn't JSON as if it were the code.
  if (!/^[a-z0-9_]{1,80}$/.test(code)) return new SlackFailure('unclear', 'unreadable_response');
  if (RATE_LIMIT_CODES.has(code)) return failureOfStatus(429, error.data.response_metadata?.retryAfter);
  // The whole workspace's limit on posts, which passes too, but comes with no `Retry-After`.
  if (code === 'message_limit_exceeded')
    return new SlackFailure('rate_limited', code, DEFAULT_RETRY_AFTER_MS);
  return new SlackFailure(UNCLEAR_CODES.has(code) ? 'unclear' : 'refused', code);
}

/** Whether Slack refused the call, and with one of these codes if any are given. */
export function isRefused(error: unknown, ...codes: string[]): error is SlackFailure & { kind: 'refused' } {
  return (
    error instanceof SlackFailure &&
    error.kind === 'refused' &&
    (codes.length === 0 || codes.includes(error.code))
  );
}

const TOKEN_CODES = ['account_inactive', 'token_revoked', 'token_expired', 'invalid_auth', 'not_authed'];

/** Whether Slack refused the token, so that no call can succeed. */
export const isTokenRefused = (error: unknown): boolean => isRefused(error, ...TOKEN_CODES);

const TOKEN_FIXES = {
  SLACK_BOT_TOKEN: 'Copy it again from OAuth & Permissions in the Slack app.',
  SLACK_APP_TOKEN: 'Make one with the scope connections:write, under Basic Information.',
};

/** For the `catch` of the first call with a token: tells the operator what to mend. */
export function refuseToken(variable: keyof typeof TOKEN_FIXES): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof SlackFailure)) throw error;
    throw new Refusal(
      error.kind === 'refused'
        ? `Slack refused ${variable} (${error.code}). ${TOKEN_FIXES[variable]}`
        : `Slack didn't answer (${error.code}). Check the network, and SLACK_API_URL or HTTPS_PROXY if they are set. A private CA goes in NODE_EXTRA_CA_CERTS.`,
    );
  };
}
