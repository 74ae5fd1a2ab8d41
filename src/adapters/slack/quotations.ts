import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownBlock } from '@slack/types';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { Posted } from '../../../schemas/stored.js';
import { dropQuotations, type Prints, withoutQuotations } from '../../text/prints.js';
import type { SlackClient, Workspace } from './client.js';
import { isRefused, SlackFailure } from './errors.js';

const MAX_WAITS = 5;

const pageSchema = z.object({
  messages: z.array(
    z.object({
      ts: z.string(),
      user: z.string().nullish(),
      text: z.string().default(''),
      blocks: z.array(z.custom<KnownBlock>()).optional(),
      files: z.array(z.object({ id: z.string(), name: z.string().optional() })).default([]),
    }),
  ),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});
type Message = z.infer<typeof pageSchema>['messages'][number];

/** Takes words out of what the bot has already posted. */
export class Quotations {
  constructor(
    private readonly slack: SlackClient,
    private readonly workspace: Workspace,
    private readonly prints: Prints,
    /** What was posted before the words were written can't quote them. */
    private readonly sinceTs: string,
  ) {}

  /** Rewrites the bot's messages in a thread. A file can't be edited, so it is deleted. Gives the files' names. */
  async dropFrom({ channel, ts }: Posted): Promise<string[]> {
    const deleted: string[] = [];
    let cursor: string | undefined;
    do {
      const query = { channel, ts, cursor, limit: 200 };
      const page = pageSchema.parse(await this.#call((web) => web.conversations.replies(query)));
      for (const message of page.messages) {
        if (message.user !== this.workspace.botUserId || Number(message.ts) < Number(this.sinceTs)) continue;
        await this.#rewrite(channel, message);
        for (const { id, name } of message.files)
          if (name !== undefined && (await this.#deleteIfQuoting({ id, name }))) deleted.push(name);
      }
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return deleted;
  }

  async #rewrite(channel: string, { ts, text, blocks }: Message): Promise<void> {
    const content = { text, blocks: blocks ?? [] };
    if (!dropQuotations(content, this.prints)) return;
    await this.#call((web) => web.chat.update({ channel, ts, ...content })).catch((error: unknown) => {
      if (!isRefused(error, 'message_not_found')) throw error;
    });
  }

  async #deleteIfQuoting(file: { id: string; name: string }): Promise<boolean> {
    const content = Buffer.from((await this.slack.downloadFile(file)).bytes).toString();
    if (withoutQuotations(content, this.prints) === content) return false;
    await this.#call((web) => web.files.delete({ file: file.id })).catch((error: unknown) => {
      if (!isRefused(error, 'file_deleted', 'file_not_found')) throw error;
    });
    return true;
  }

  /** A long thread can outrun a rate limit, and starting again would meet it again. */
  async #call(request: (web: WebClient) => Promise<object>, waits = 0): Promise<unknown> {
    try {
      return await this.slack.call(request);
    } catch (error) {
      if (!(error instanceof SlackFailure) || error.kind !== 'rate_limited' || waits === MAX_WAITS)
        throw error;
      await sleep(error.retryAfterMs, undefined, { ref: false });
      return this.#call(request, waits + 1);
    }
  }
}
