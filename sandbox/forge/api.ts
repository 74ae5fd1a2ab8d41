import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { isJson, parseIfJson } from '../json.js';
import type { Json } from '../model.js';
import type { Forge } from './forge.js';
import { Denied, type ForgeFaultKind } from './model.js';
import { type Answer, ROUTES } from './routes.js';
import { userJson } from './shapes.js';

const PREFIX = '/forge/api/v1/';
const FAULT_STATUS = { rate_limit: 429, server_error: 500 };
const count = (fallback: number) => z.coerce.number().int().positive().catch(fallback);
const pagingSchema = z.object({ page: count(1), limit: count(30) });

/** A route's name, such as `GET pulls/:number`, and the parts of the path that it stands for. */
function routeOf(verb: string, path: string): { method: string; parts: Json } {
  const [, owner, repo = '', rest = 'repository'] = /^repos\/([^/]+)\/([^/]+)(?:\/(.+))?$/.exec(path) ?? [];
  if (!owner) return { method: `${verb} ${path}`, parts: {} };
  const [, base, head] = /^pulls\/(?!\d+\/)([^/]+)\/(.+)/.exec(rest)?.map(decodeURIComponent) ?? [];
  if (head)
    return {
      method: `${verb} pulls/:base/:head`,
      parts: { owner, repo: decodeURIComponent(repo), base, head },
    };
  const name = /^branches\/(.+)/.exec(rest)?.[1];
  const number = name ? undefined : /\/(\d+)/.exec(rest)?.[1];
  const route = name ? 'branches/:name' : rest.replace(/\/\d+/, '/:number');
  const parts = { owner, repo: decodeURIComponent(repo), number, name: name && decodeURIComponent(name) };
  return { method: `${verb} ${route}`, parts };
}

async function answer(forge: Forge, req: IncomingMessage, method: string, args: Json): Promise<Answer> {
  const user = forge.tokens.get(/^(?:token|bearer) (.+)$/i.exec(req.headers.authorization ?? '')?.[1] ?? '');
  if (!user) return [401, { message: 'invalid username, password or token' }];
  if (method === 'GET user') return [200, userJson(user)];
  const route = ROUTES[method];
  if (!route) {
    forge.unknownCalls.add(method);
    return [404, { message: `The sandbox's forge doesn't know ${method}.` }];
  }
  try {
    const repository = forge.repository(String(args.owner), String(args.repo));
    const answered = await route(repository, args, user);
    if (req.method !== 'GET') forge.onChange?.(repository);
    return answered;
  } catch (error) {
    if (error instanceof Denied) return [error.status, { message: error.message }];
    if (error instanceof z.ZodError) return [422, { message: z.prettifyError(error) }];
    throw error;
  }
}

/** A call that hangs gets no answer, and is recorded with status 0. */
function faultAnswer(kind: Exclude<ForgeFaultKind, 'lost_response'>): Answer {
  if (kind === 'hang') return [0];
  return [typeof kind === 'object' ? kind.status : FAULT_STATUS[kind], { message: 'An injected fault.' }];
}

/** One page of a list, with Gitea's headers. */
function paged(forge: Forge, res: ServerResponse, url: URL, list: Json[]): Json[] {
  const { page, limit } = pagingSchema.parse(Object.fromEntries(url.searchParams));
  const size = Math.min(limit, forge.pageSize);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  if (page * size < list.length) res.setHeader('link', `<${next.href}>; rel="next"`);
  res.setHeader('x-total-count', list.length);
  return list.slice((page - 1) * size, page * size);
}

/** Answers a call to the forge's API, through its faults and into its record, and says whether it was one. */
export async function serveForgeApi(
  forge: Forge,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<boolean> {
  if (!req.url?.startsWith(PREFIX)) return false;
  const url = new URL(req.url, forge.url);
  const { method, parts } = routeOf(req.method ?? 'GET', url.pathname.slice(PREFIX.length));
  const sent = parseIfJson(await text(req));
  const args = { ...Object.fromEntries(url.searchParams), ...(isJson(sent) && sent), ...parts };

  const { kind, retryAfterSeconds = 1 } = forge.faults.take(method, args) ?? {};
  const isApplied = kind === undefined || kind === 'lost_response';
  const [status, body] = isApplied ? await answer(forge, req, method, args) : faultAnswer(kind);
  if (forge.recordCalls) forge.calls.push({ method, args, status, ...(kind && { fault: kind }) });

  if (kind === 'rate_limit') res.setHeader('retry-after', retryAfterSeconds);
  if (kind === 'hang') forge.faults.hang(res);
  else if (kind === 'lost_response') res.destroy();
  else if (body === undefined) res.writeHead(status).end();
  else {
    // Gitea doesn't page an issue's comments.
    const shown = Array.isArray(body) && !method.endsWith('/comments') ? paged(forge, res, url, body) : body;
    res.writeHead(status, { 'content-type': 'application/json;charset=utf-8' }).end(JSON.stringify(shown));
  }
  return true;
}
