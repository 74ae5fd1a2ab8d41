import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, vi } from 'vitest';
import { objectsIn } from '../../sandbox/json.js';
import type { Action } from '../../sandbox/page/actions.js';
import type { PageMessage, Snapshot } from '../../sandbox/page/wire.js';
import { labelOf } from '../../sandbox/reading.js';

const USER = 'UANA';
const CHANNEL = 'CGENERAL';

/** Uses a sandbox in another process as its page does, over HTTP. */
export class Visitor {
  constructor(private readonly url: string) {}

  async read(path: string): Promise<string> {
    const response = await fetch(new URL(path, this.url));
    expect(response.status, path).toBe(200);
    return response.text();
  }

  /** Fetches the page, what it links to and what its scripts import, and gives their paths. */
  async loadPage(): Promise<string[]> {
    const paths = new Set(['/']);
    for (const path of paths) {
      const links = path === '/' ? /(?:src|href)="(\/[^"]+)"/g : /(?:from|import) '(\.[^']+)'/g;
      for (const [, link = ''] of (await this.read(path)).matchAll(links))
        paths.add(new URL(link, new URL(path, this.url)).pathname);
    }
    return [...paths];
  }

  say(text: string, thread?: string): Promise<void> {
    return this.act({ type: 'say', channel: CHANNEL, thread, text });
  }

  press({ channel, ts, blocks }: PageMessage, label: string): Promise<void> {
    for (const block of objectsIn(blocks).filter((node) => 'block_id' in node)) {
      const button = objectsIn(block).find((node) => node.type === 'button' && labelOf(node.text) === label);
      if (!button) continue;
      const place = { blockId: String(block.block_id), actionId: String(button.action_id) };
      return this.act({ type: 'press', on: { channel, ts }, ...place });
    }
    throw new Error(`There is no ${label} button in ${JSON.stringify(blocks)}`);
  }

  /** Waits for a message that holds these words. */
  sees(words: string): Promise<PageMessage> {
    const look = async () => {
      const { messages } = await this.snapshot();
      const found = messages.findLast(({ blocks }) => JSON.stringify(blocks).includes(words));
      if (found) return found;
      throw new Error(`No message has "${words}":\n${messages.map(({ text }) => text).join('\n')}`);
    };
    return vi.waitFor(look, { timeout: 60_000, interval: 100 });
  }

  async download(name: string): Promise<string> {
    const file = await vi.waitUntil(
      async () => (await this.snapshot()).messages.flatMap(({ files }) => files).find((f) => f.name === name),
      { timeout: 60_000, interval: 100 },
    );
    return this.read(`/page/files/${file.id}`);
  }

  private async act(action: Action): Promise<void> {
    const response = await fetch(new URL(`/page/act?user=${USER}`, this.url), {
      method: 'POST',
      headers: { origin: new URL(this.url).origin },
      body: JSON.stringify(action),
    });
    expect(await response.json()).not.toHaveProperty('refusal');
  }

  /** The stream's first event holds everything. */
  private async snapshot(): Promise<Snapshot> {
    const request = get(new URL(`/page/events?user=${USER}`, this.url));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    try {
      for await (const line of createInterface(response)) {
        if (line.startsWith('data: ')) return JSON.parse(line.slice('data: '.length));
      }
      throw new Error('The sandbox sent no state.');
    } finally {
      response.destroy();
    }
  }
}
