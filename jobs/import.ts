import type { Post } from '../schemas/import.js';
import { repliesPageSchema } from '../schemas/slack-payload.js';
import { Refusal } from '../src/refusal.js';
import type { SlackClient, Workspace } from '../src/adapters/slack/client.js';
import { isRefused, SlackFailure } from '../src/adapters/slack/errors.js';
import { readBriefIsolated } from '../src/flows/specify/import/brief.js';
import { authorOf, isOwn } from '../src/adapters/slack/authors.js';
import { contentOf } from '../src/adapters/slack/content.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { readWriting } from '../src/adapters/slack/writing.js';
import type { Processors } from './processor.js';

/** Slack cuts this to 15 for an app that is distributed outside its Marketplace. */
const PAGE_SIZE = 200;

interface Sources {
  slack: SlackClient;
  directory: Directory;
  workspace: Workspace;
}

export function importProcessors(sources: Sources): Pick<Processors, 'read_thread' | 'read_brief'> {
  const { slack, directory, workspace } = sources;

  async function fetchPage(channel: string, ts: string, cursor: string | undefined): Promise<unknown> {
    try {
      return await slack.call((web) => web.conversations.replies({ channel, ts, cursor, limit: PAGE_SIZE }));
    } catch (error) {
      // A cursor expires. What was read before is then passed over.
      if (cursor && isRefused(error, 'invalid_cursor')) return fetchPage(channel, ts, undefined);
      throw isRefused(error) ? new Refusal(`Slack wouldn't show it to me (${error.code}).`) : error;
    }
  }

  return {
    async read_thread({ thread, cursor, after, room }, { channel }) {
      let response: unknown;
      try {
        response = await fetchPage(channel, thread, cursor);
      } catch (error) {
        if (error instanceof SlackFailure && error.kind === 'rate_limited')
          return { status: 'limited', waitMs: error.retryAfterMs };
        throw error;
      }
      const { messages, response_metadata: metadata } = repliesPageSchema.parse(response);
      // Every page starts with the root.
      const fresh = messages.filter(
        (message) => Number(message.ts) > Number(after ?? 0) && !isOwn(message, workspace),
      );
      const taken = fresh.slice(0, room);
      const posts: Post[] = [];
      for (const message of taken) {
        const user = authorOf(message, workspace);
        if (!user) continue;
        // A slow look-up goes on in the background, so the second try finds the real name.
        const by = (await directory.verified(user)) ?? (await directory.person(user));
        if (message.bot_id && (by.bot || by.unverified)) continue;
        const { text, mentions, quoted = [] } = await readWriting(sources, contentOf(message));
        const files = (message.files ?? []).flatMap(({ id, name }) => (name ? [{ id, name }] : []));
        posts.push({
          ts: message.ts,
          by,
          text,
          files,
          mentions: [...mentions.map(({ name }) => name), ...quoted],
        });
      }
      const next = metadata?.next_cursor || undefined;
      const replies = messages.find(({ ts }) => ts === thread)?.reply_count;
      return {
        status: 'page',
        posts,
        automatic: taken.length - posts.length,
        last: taken.at(-1)?.ts ?? after,
        cursor: next,
        more: next !== undefined || fresh.length > room,
        total: replies === undefined ? undefined : replies + 1,
      };
    },
    async read_brief({ file }) {
      const { bytes, name } = await slack.downloadFile(file);
      return readBriefIsolated(bytes, name);
    },
  };
}
