import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';

export const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/**
 * Why a request must be refused, if it must. The page has no sign-in, so other sites have to be kept out.
 * DNS rebinding needs a name that a stranger controls, so addresses and our own names are safe. Any port
 * will do, since a container or a tunnel may map it.
 */
export function objection(req: IncomingMessage, listenHost: string | undefined): string | undefined {
  const { host = '', origin } = req.headers;
  const name = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(host)?.slice(1).join('').toLowerCase();
  if (!name || !(isIP(name) || name === 'localhost' || name === listenHost?.toLowerCase())) {
    return 'The sandbox does not answer to this Host. Open it at localhost or by its IP address.';
  }
  if (origin === undefined ? req.method !== 'GET' : origin !== `http://${host}`) {
    return "The sandbox takes requests only from its own page, and this request's Origin is not that page.";
  }
  return undefined;
}
