import type { IncomingMessage, ServerResponse } from 'node:http';
import { exchange, sendJson } from './exchange.js';
import { isJson, parseIfJson } from './json.js';
import { chatMethods, respond } from './methods/chat.js';
import { conversationMethods } from './methods/conversations.js';
import { fileMethods, receiveUpload } from './methods/files.js';
import { identityMethods } from './methods/identity.js';
import { viewMethods } from './methods/views.js';
import type { Json } from './model.js';
import { BrokenRule, Refused } from './refused.js';
import type { World } from './world.js';

const METHODS = new Map(
  Object.entries({
    ...chatMethods,
    ...conversationMethods,
    ...fileMethods,
    ...identityMethods,
    ...viewMethods,
  }),
);
const JSON_ARGS = ['blocks', 'metadata', 'view', 'files', 'message'];
const SIGN_IN_PAGE =
  '<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to Sandbox</body></html>';

interface Request {
  req: IncomingMessage;
  res: ServerResponse;
  /** What the route's pattern captured. */
  name: string;
  query: string;
  body: Buffer;
}

const bearerOf = (req: IncomingMessage): string | undefined =>
  /^Bearer (.+)$/.exec(req.headers.authorization ?? '')?.[1];

function argsOf({ req, query, body }: Request): Json | undefined {
  const sent = req.headers['content-type']?.startsWith('application/json')
    ? parseIfJson(body.toString() || '{}')
    : Object.fromEntries(new URLSearchParams(body.toString()));
  if (!isJson(sent)) return undefined;
  const args: Json = { ...Object.fromEntries(new URLSearchParams(query)), ...sent };
  for (const name of JSON_ARGS) {
    const value = args[name];
    if (typeof value === 'string') args[name] = parseIfJson(value);
  }
  return args;
}

function checkToken(world: World, method: string, token: unknown): void {
  if (!token) throw new BrokenRule('not_authed', 'token: is required');
  if (token !== world.botToken && token !== world.appToken)
    throw new BrokenRule('invalid_auth', 'token: is unknown');
  const wanted = method === 'apps.connections.open' ? world.appToken : world.botToken;
  if (token !== wanted) throw new BrokenRule('not_allowed_token_type', 'token: is of the wrong type');
}

function webApi(world: World, request: Request): void {
  const { req, res, name } = request;
  const sent = argsOf(request);
  const { token, ...args } = sent ?? {};
  exchange(world, res, {
    method: name,
    args,
    run: () => {
      const method = METHODS.get(name);
      if (!method) throw new BrokenRule('unknown_method', `${name}: is not a method that the sandbox knows`);
      if (!sent) throw new BrokenRule('invalid_json', 'body: must be a JSON object');
      checkToken(world, name, bearerOf(req) ?? token);
      res.setHeader('x-oauth-scopes', world.scopes.join(','));
      if (method.scope && !world.scopes.includes(method.scope))
        throw new Refused('missing_scope', { needed: method.scope, provided: world.scopes.join(',') });
      return method.run(world, args);
    },
    reply: (result) => sendJson(res, 200, result),
  });
}

function responseUrl(world: World, { res, name, body }: Request): void {
  const sent = parseIfJson(body.toString());
  exchange(world, res, {
    method: 'response_url',
    args: isJson(sent) ? sent : {},
    run: () => {
      if (!isJson(sent)) throw new BrokenRule('invalid_payload', 'body: must be a JSON object');
      respond(world, world.responseUrls.use(name), sent);
    },
    reply: (result) =>
      sendJson(res, result.ok ? 200 : String(result.error).endsWith('_url') ? 404 : 400, result),
  });
}

/** The bytes come bare, or as the one part of a form. */
function uploadedBytes({ req, body }: Request): Buffer {
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/.exec(req.headers['content-type'] ?? '')?.[1];
  if (!boundary) return body;
  const start = body.indexOf('\r\n\r\n') + 4;
  return body.subarray(start, body.indexOf(`\r\n--${boundary}`, start));
}

function upload(world: World, request: Request): void {
  const { res, name } = request;
  const content = uploadedBytes(request);
  exchange(world, res, {
    method: 'upload',
    args: { file: name, length: content.length },
    run: () => receiveUpload(world, name, content),
    reply: (result) => (result.ok ? res.end(`OK - ${content.length}`) : sendJson(res, 400, result)),
  });
}

function download(world: World, { req, res, name }: Request): void {
  const stored = world.files.get(name);
  const allowed =
    bearerOf(req) === world.botToken && world.scopes.includes('files:read') && !world.faults.signInPage;
  exchange(world, res, {
    method: 'download',
    args: { file: name },
    run: () => {
      if (!allowed) throw new Refused('sign_in');
      if (stored?.stage !== 'complete') throw new Refused('file_not_found');
    },
    reply: (result) => {
      if (!allowed) res.setHeader('content-type', 'text/html; charset=utf-8').end(SIGN_IN_PAGE);
      else if (result.ok && stored) res.setHeader('content-type', stored.file.mimetype).end(stored.content);
      else sendJson(res, 404, result);
    },
  });
}

const ROUTES: [RegExp, (world: World, request: Request) => void][] = [
  [/^\/api\/(\w+(?:\.\w+)+)$/, webApi],
  [/^\/hooks\/([\w.]+)$/, responseUrl],
  [/^\/upload\/v1\/(\w+)$/, upload],
  [/^\/files-pri\/(\w+)\//, download],
];

/** Answers a request for one of Slack's routes, and says whether it was one. */
export async function serveSlack(world: World, req: IncomingMessage, res: ServerResponse): Promise<boolean> {
  const [path = '', query = ''] = (req.url ?? '').split('?', 2);
  for (const [pattern, serve] of ROUTES) {
    const name = pattern.exec(path)?.[1];
    if (!name) continue;
    const chunks: Buffer[] = [];
    for await (const chunk of req) chunks.push(chunk);
    serve(world, { req, res, name, query, body: Buffer.concat(chunks) });
    return true;
  }
  return false;
}
