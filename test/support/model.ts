import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { LLMock, type FixtureResponse } from '@copilotkit/aimock';
import { onTestFinished, TestRunner } from 'vitest';

type Protocol = 'openai' | 'anthropic';
/** Parsed JSON, which a test reads as it likes. */
type Json = ReturnType<typeof JSON.parse>;

/** What the vendor reports for each answer. */
export const USAGE = { inputTokens: 100, outputTokens: 20 };
const usage = {
  prompt_tokens: USAGE.inputTokens,
  completion_tokens: USAGE.outputTokens,
  input_tokens: USAGE.inputTokens,
  output_tokens: USAGE.outputTokens,
};

class Fault {
  /** With no response, the request hangs. */
  constructor(readonly response: (protocol: Protocol, limit?: number) => FixtureResponse | undefined) {}
}

/** An error with the very body that a vendor sends, which aimock would rewrite. */
export class VendorError {
  constructor(
    readonly status: number,
    readonly error: object,
  ) {}
}

/** Anthropic holds a model to a schema's types and enums, and to none of these. */
const UNENFORCED = /"(?:maxLength|minLength|pattern)":|max length:|min length:|pattern:/;

const status = (code: number, retryAfter = 0) =>
  new Fault(() => ({ error: { message: `The vendor's own words on ${code}` }, status: code, retryAfter }));
const says = (content: string) => new Fault(() => ({ content, usage }));

export const faults = {
  badJson: says('Certainly! {"facts": [oops'),
  refusal: new Fault((protocol) => ({
    content: "I can't help with that.",
    finishReason: protocol === 'anthropic' ? 'refusal' : 'content_filter',
    usage,
  })),
  cutOff: new Fault(() => ({ content: '{"facts": [{"text": "The car', finishReason: 'length', usage })),
  /** Thoughts count against the request's limit. If they use it up, there is no text. */
  thinks: (tokens: number, answer: object) =>
    new Fault((_, limit = 0) => {
      const spent = Math.min(tokens + USAGE.outputTokens, limit);
      return {
        ...(spent < limit ? { content: JSON.stringify(answer) } : { content: '', finishReason: 'length' }),
        usage: { ...usage, completion_tokens: spent, output_tokens: spent },
      };
    }),
  rateLimited: (seconds: number) => status(429, seconds),
  hang: new Fault(() => undefined),
  serverError: status(500),
  complains: (code: number, message: string) => new Fault(() => ({ error: { message }, status: code })),
  unmetered: (answer: object) =>
    new Fault(() => ({ content: JSON.stringify(answer), usage: { prompt_tokens: 0, completion_tokens: 0 } })),
  status,
  says,
};

/** `attempt` is 1 for the first request with this task and data, and counts up. */
type Handler = (data: Json, attempt: number, body: Json) => object | Promise<object>;

interface VendorRequest {
  task: string;
  data: Json;
  /** As it was sent. */
  body: Json;
  path: string | undefined;
  headers: IncomingHttpHeaders;
}

export type Vendor = Awaited<ReturnType<typeof startVendor>>;

const textOf = (content: Json): string => (typeof content === 'string' ? content : content[0].text);

/**
 * A model vendor on loopback, closed when the test ends. aimock writes every response. A server in front of it keeps
 * each request as it was sent, because aimock's journal has them all in one normalised form.
 */
export async function startVendor({ protocol = 'openai' }: { protocol?: Protocol } = {}) {
  const mock = await LLMock.create({ port: 0, host: '127.0.0.1', logLevel: 'silent' });
  const handlers = new Map<string, Handler>();
  const requests: VendorRequest[] = [];
  const attempts = new Map<string, number>();
  let served = 0;

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sent = await readText(request);
    const body = JSON.parse(sent);
    const task = /^Task: (\w+)/.exec(textOf(body.system ?? body.messages[0].content))?.[1] ?? '';
    if (UNENFORCED.test(JSON.stringify(body.output_config ?? body.response_format)))
      throw new Error(
        `The schema of ${task} has a limit on text, and one long answer would lose all the rest.`,
      );
    const json = textOf(body.messages.find(({ role }: Json) => role === 'user').content);
    const attempt = (attempts.get(task + json) ?? 0) + 1;
    attempts.set(task + json, attempt);
    requests.push({ task, data: JSON.parse(json), body, path: request.url, headers: request.headers });

    const result = (await handlers.get(task)?.(JSON.parse(json), attempt, body)) ?? status(400);
    if (result instanceof VendorError) {
      response.writeHead(result.status, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ type: 'error', error: result.error }));
    }
    const limit = body.max_tokens ?? body.max_completion_tokens;
    const fixture = (result instanceof Fault ? result : says(JSON.stringify(result))).response(
      protocol,
      limit,
    );
    if (!fixture) return;
    const context = `request-${(served += 1)}`;
    mock.addFixture({ match: { context }, response: fixture });
    const headers = { 'content-type': 'application/json', 'x-aimock-context': context };
    const answer = await fetch(`${mock.url}${request.url}`, { method: 'POST', headers, body: sent });
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  }

  /** What handlers threw. It fails the test, where a dropped connection would pass for a vendor's fault. */
  const errors: unknown[] = [];
  const front = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      if (front.listening && request.complete) errors.push(error);
      response.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
  const address: Json = front.address();

  async function close(): Promise<void> {
    if (!front.listening) return;
    front.close().closeAllConnections();
    await mock.stop();
    if (errors.length > 0) throw errors[0];
  }
  if (TestRunner.getCurrentTest()) onTestFinished(close);

  const env: Record<string, string> = {
    DISCOVER_MODEL: `${protocol}:test-model`,
    DISCOVER_MODEL_URL: `http://127.0.0.1:${address.port}/v1`,
    [`${protocol.toUpperCase()}_API_KEY`]: 'the-vendor-key',
  };
  return { env, requests, close, on: (task: string, handler: Handler) => void handlers.set(task, handler) };
}
