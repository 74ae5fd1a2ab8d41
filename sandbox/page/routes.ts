import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Forge } from '../forge/forge.js';
import type { Slack, User } from '../index.js';
import { actionSchema } from './actions.js';
import { EMOJI } from '../emoji.js';
import { readAsset } from './assets.js';
import { visitForge } from './forge-routes.js';
import { objection, SECURITY_HEADERS } from './guard.js';
import { perform } from './perform.js';
import { preview } from './preview.js';
import { snapshot } from './snapshot.js';
import type { WhatIf } from './what-if.js';
import type { Hint, Outcome } from './wire.js';

/** Room in base64 for files well past the bot's own limit, so that its refusal can be tried. */
const MAX_BODY_BYTES = 40_000_000;
const COALESCE_MS = 25;

export interface Page {
  slack: Slack;
  forge: Forge;
  whatIf: WhatIf;
  hints: Hint[];
  host: string | undefined;
}

function sendJson(res: ServerResponse, status: number, body: unknown): void {
  res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function sendText(res: ServerResponse, status: number, text: string): void {
  res.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

async function sendAsset(res: ServerResponse, name: string): Promise<void> {
  const asset = await readAsset(name);
  if (asset) res.writeHead(200, { 'content-type': asset.type }).end(asset.content);
  else sendText(res, 404, 'No such file. In a checkout, `npm run build` makes the scripts of the page.');
}

function sendFile(res: ServerResponse, slack: Slack, id: string, asPreview: boolean): void {
  const file = slack.file(id);
  if (!file) return sendText(res, 404, 'No such file.');
  if (asPreview) return sendJson(res, 200, preview(file.name, file.content));
  const name = Buffer.from(file.name).toString('hex').replace(/../g, '%$&');
  res.writeHead(200, {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename*=UTF-8''${name}`,
  });
  res.end(file.content);
}

/** Each event is a whole snapshot, so a browser that reconnects or falls behind misses nothing. */
function streamState(res: ServerResponse, { slack, hints, whatIf }: Page, user: string): void {
  let sent = '';
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    timer = undefined;
    if (res.writableNeedDrain) return;
    const state = JSON.stringify(snapshot(slack, user, hints, whatIf.isBotAway));
    if (state !== sent) res.write(`data: ${state}\n\n`);
    sent = state;
  };
  const schedule = (): void => {
    timer ??= setTimeout(send, COALESCE_MS);
  };
  const stopListening = slack.onChange(schedule);
  res.on('drain', schedule).on('close', () => {
    stopListening();
    clearTimeout(timer);
  });
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  send();
}

async function readBody(req: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  // An oversized body is read to its end, or the browser would report a broken connection instead of the reason.
  for await (const chunk of req as AsyncIterable<Buffer>) {
    sizeBytes += chunk.length;
    if (sizeBytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (sizeBytes > MAX_BODY_BYTES) throw new Error('The sandbox takes about 30 MB of files at once.');
  return Buffer.concat(chunks).toString('utf8');
}

async function act(req: IncomingMessage, res: ServerResponse, page: Page, user: User): Promise<void> {
  const refuse = (refusal: string): void => sendJson(res, 400, { refusal } satisfies Outcome);
  try {
    const action = actionSchema.safeParse(JSON.parse(await readBody(req)));
    if (action.success) sendJson(res, 200, await perform(page, user, action.data));
    else refuse(action.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join(' '));
  } catch (error) {
    refuse(error instanceof Error ? error.message : String(error));
  }
}

export async function servePage(page: Page, req: IncomingMessage, res: ServerResponse): Promise<void> {
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) res.setHeader(name, value);
  const reason = objection(req, page.host);
  if (reason) return sendText(res, 403, reason);

  const { slack } = page;
  const { pathname, searchParams } = new URL(req.url ?? '/', slack.url);
  const people = slack.users().filter((user) => user.kind !== 'bot');
  const user = people.find(({ id }) => id === searchParams.get('user'));
  if (req.method === 'POST' && pathname === '/page/act') {
    return user ? act(req, res, page, user) : sendJson(res, 400, { refusal: 'There is no such test user.' });
  }
  const forgePath = /^\/page\/forge(\/.*|)$/.exec(pathname)?.[1];
  if (forgePath !== undefined) {
    const action = req.method === 'POST' ? searchParams.get('action') : null;
    return sendJson(res, 200, await visitForge(page.forge, forgePath, action));
  }
  if (req.method !== 'GET') return sendText(res, 405, 'Only GET works here.');

  const viewer = user ?? people[0];
  const file = /^\/page\/files\/(\w+)(\/preview)?$/.exec(pathname);
  if (pathname === '/' || pathname === '/home' || /^\/archives\/\w+(\/p\d+)?$/.test(pathname))
    return sendAsset(res, 'index.html');
  if (/^\/forge(\/|$)/.test(pathname)) return sendAsset(res, 'forge.html');
  if (pathname === '/page/events' && viewer) return streamState(res, page, viewer.id);
  if (pathname === '/page/emoji') return sendJson(res, 200, EMOJI);
  if (file?.[1]) return sendFile(res, slack, file[1], file[2] !== undefined);
  if (pathname.startsWith('/page/')) return sendAsset(res, pathname.slice('/page/'.length));
  return sendText(res, 404, 'The sandbox has no such page.');
}
