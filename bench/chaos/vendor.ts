import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Dice } from './dice.js';
import { replay } from './replay.js';

export const VENDOR_FAULTS = {
  rate_limit: "The model's 429s",
  server_error: "The model's 500s",
  hang: "The model's hangs",
  lost_response: "The model's lost responses",
  garbled: "The model's garbled answers",
} as const;
type Fault = keyof typeof VENDOR_FAULTS;
const FAULTS: Fault[] = ['rate_limit', 'server_error', 'hang', 'lost_response', 'garbled'];
/** Of so many requests, one meets each fault. */
const ROUND = 40;
/** The bot asks four times before it goes on without the model, and no script fits the plain reader's turn then. */
const MAX_FAULTS_A_REQUEST = 2;
/** Past a conversation's lease. Then the connection is cut, as by a gateway. */
const HANG_MS = 6000;

const requestSchema = z.object({ messages: z.array(z.object({ content: z.string() })) });

function completion(content: string): string {
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
  return JSON.stringify({ choices, usage: { prompt_tokens: 100, completion_tokens: 20 } });
}

/** A model's server on loopback, in OpenAI's protocol, that answers from the recording. */
export class Vendor {
  /** The requests that the recording has no answer to. */
  readonly unrecorded = new Set<string>();
  answered = 0;
  private faultFor: ((request: string) => Fault | undefined) | undefined;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  static async start(): Promise<Vendor> {
    const vendor = new Vendor();
    await once(vendor.server.listen(0, '127.0.0.1'), 'listening');
    return vendor;
  }

  get env(): Record<string, string> {
    const { port } = z.object({ port: z.number() }).parse(this.server.address());
    return { DISCOVER_MODEL: 'openai:replayed', DISCOVER_MODEL_URL: `http://127.0.0.1:${port}/v1` };
  }

  trouble(dice: Dice, count: (name: string, about: object) => void): void {
    const draw = dice.deck(FAULTS, ROUND);
    const met = new Map<string, number>();
    this.answered = 0;
    this.faultFor = (request) => {
      const before = met.get(request) ?? 0;
      if (before === MAX_FAULTS_A_REQUEST) return undefined;
      const fault = draw();
      if (!fault) return undefined;
      met.set(request, before + 1);
      count(VENDOR_FAULTS[fault], { request });
      return fault;
    };
  }

  calm(): void {
    this.faultFor = undefined;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [system, data, ...correction] = requestSchema.parse(await json(request)).messages;
    const task = /^Task: (\w+)/.exec(system?.content ?? '')?.[1] ?? '';
    const asked = data?.content ?? '';
    const send = (status: number, body: string, headers = {}): void =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);
    const fail = (status: number, message: string, headers = {}): void =>
      send(status, JSON.stringify({ error: { message } }), headers);

    const answer = replay(task, asked);
    // Sent back whole, it has failed the bot's check, and no longer fits the product.
    const isRefused = answer !== undefined && correction[0]?.content === answer;
    if (answer === undefined || isRefused) {
      const why = isRefused ? ` ${correction[1]?.content}` : '';
      this.unrecorded.add(`The recording has no answer to "${task}": ${asked}${why}`);
      return fail(400, 'Not recorded');
    }
    switch (this.faultFor?.(asked)) {
      case 'rate_limit':
        return fail(429, 'Too many requests', { 'retry-after': '1' });
      case 'server_error':
        return fail(500, 'Internal error');
      case 'garbled':
        return send(200, completion(answer.slice(0, answer.length / 2)));
      case 'hang':
        await sleep(HANG_MS);
        return void response.destroy();
      case 'lost_response':
        return void response.writeHead(200).write(completion(answer).slice(0, 30), () => response.destroy());
      case undefined:
        this.answered += 1;
        return send(200, completion(answer));
    }
  }
}
