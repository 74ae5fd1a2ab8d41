import type { ServerResponse } from 'node:http';
import type { FaultKind, Json } from './model.js';
import { BrokenRule, Refused } from './refused.js';
import type { World } from './world.js';

export function sendJson(res: ServerResponse, status: number, body: Json): void {
  res.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(JSON.stringify(body));
}

/** Runs what the app asked for. A refusal becomes Slack's error body, and a broken rule is also listed. */
export function judge(world: World, method: string, run: () => Json | void): Json {
  try {
    return { ok: true, ...run() };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (error instanceof BrokenRule)
      world.violations.push({ method, error: error.code, detail: error.detail });
    return { ok: false, error: error.code, ...error.extra };
  }
}

interface Exchange {
  method: string;
  args: Json;
  run: () => Json | void;
  reply: (result: Json) => void;
}

/** One request from the app, through faults and rate limits and into the record. */
export function exchange(world: World, res: ServerResponse, { method, args, run, reply }: Exchange): void {
  const fault = world.faults.take(method, args);
  const kind: FaultKind | undefined = fault?.kind;
  const waitSeconds =
    kind === 'rate_limit'
      ? (fault?.retryAfterSeconds ?? 1)
      : world.rateLimits?.waitSeconds(method, args, world.faults.shortPages) || undefined;

  let result: Json;
  if (waitSeconds !== undefined) {
    result = { ok: false, error: 'ratelimited' };
    sendJson(res.setHeader('retry-after', waitSeconds), 429, result);
  } else if (kind === 'server_error') {
    result = { ok: false, error: 'internal_error' };
    sendJson(res, 500, result);
  } else if (kind === 'hang') {
    result = { ok: false };
    world.faults.hang(res);
  } else {
    result = typeof kind === 'object' ? { ok: false, error: kind.error } : judge(world, method, run);
    if (kind === 'lost_response') res.destroy();
    else reply(result);
  }

  const call = { method, args, result, ...(kind && { fault: kind }) };
  if (world.recordCalls) world.calls.push(call);
  world.workspace.changed({ type: 'call', call });
}
