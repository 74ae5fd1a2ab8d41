import { z } from 'zod';
import type { ForgeAccess, PullRequest, PullReview } from '../../../schemas/forge.js';
import { connectForge } from './api.js';
import { ForgeError } from './errors.js';

type Words = { title: string; body: string };

export interface Forge {
  /** `canPush` is unknown for some kinds of token. */
  repository(): Promise<{ url: string; isPrivate: boolean; defaultBranch: string; canPush?: boolean }>;
  /** The open request from a branch of this repository. */
  findPull(branch: string): Promise<PullRequest | undefined>;
  /** A request that has ended, and whose description holds `mark`. */
  findEndedPull(branch: string, base: string, mark: string): Promise<PullRequest | undefined>;
  /** Opens one, unless the branch has an open one already. */
  openPull(request: { branch: string; base: string; title: string; body: string }): Promise<PullRequest>;
  /** Writes only if `edit` changes something. */
  editPull(number: number, edit: (found: Words) => Words | Promise<Words>): Promise<void>;
  /** Nothing if it hasn't changed since `etag`. */
  readPull(
    number: number,
    etag?: string,
  ): Promise<{ pull: PullRequest; reviews: PullReview[]; etag: string | undefined } | undefined>;
  /** Keeps one comment up to date. `marker` is a name such as `verify:<id>`, and is hidden in the comment. */
  comment(number: number, marker: string, body: string): Promise<{ url: string }>;
}

const person = z.object({ login: z.string() }).nullish();

const repositorySchema = z.object({
  html_url: z.string(),
  private: z.boolean(),
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});

const pullSchema = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  body: z.string().nullish(),
  merged_at: z.string().nullish(),
  merged_by: person,
  head: z.object({ ref: z.string(), repo: z.object({ id: z.int() }).nullish() }),
  base: z.object({ repo: z.object({ id: z.int() }) }),
});

const wordsSchema = z.object({ title: z.string(), body: z.string().nullish() });
const reviewSchema = z.object({ id: z.int(), user: person, state: z.string() });
const commentSchema = z.object({ id: z.int(), html_url: z.string(), body: z.string().nullish() });

/** GitHub's words and Gitea's. The rest are drafts, requests for a review, and dismissed ones. */
const VERDICTS: Record<string, PullReview['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
  REQUEST_CHANGES: 'changes_requested',
  COMMENTED: 'commented',
  COMMENT: 'commented',
};

function pullOf({ number, html_url, state, merged_at, merged_by }: z.infer<typeof pullSchema>): PullRequest {
  if (merged_at) return { number, url: html_url, state: 'merged', mergedBy: merged_by?.login };
  return { number, url: html_url, state: state === 'open' ? 'open' : 'closed' };
}

export async function openForge(access: ForgeAccess): Promise<Forge> {
  const api = await connectForge(access);

  function listPulls(branch: string, state: 'open' | 'closed') {
    // Gitea has no such filter.
    const filter = access.kind === 'github' && { head: `${access.repo.split('/')[0]}:${branch}` };
    return api.list('/pulls', pullSchema, { state, ...filter });
  }

  /** Gitea can be asked for a branch's request, but gives only the first that it ever had. */
  function firstPull(branch: string, base: string) {
    const path = `/pulls/${encodeURIComponent(base)}/${branch.split('/').map(encodeURIComponent).join('/')}`;
    return api.call('GET', path, pullSchema).catch((error: unknown) => {
      if (error instanceof ForgeError && error.status === 404) return undefined;
      throw error;
    });
  }

  async function findPull(branch: string): Promise<PullRequest | undefined> {
    const open = await listPulls(branch, 'open');
    const found = open.find(({ head, base }) => head.ref === branch && head.repo?.id === base.repo.id);
    return found && pullOf(found);
  }

  return {
    findPull,

    async findEndedPull(branch, base, mark) {
      if (access.kind === 'gitea') {
        const first = await firstPull(branch, base);
        if (!first) return undefined;
        if (first.body?.includes(mark)) return first.state === 'open' ? undefined : pullOf(first);
      }
      const found = (await listPulls(branch, 'closed')).find(({ body }) => body?.includes(mark));
      return found && pullOf(found);
    },

    async repository() {
      const found = await api.call('GET', '', repositorySchema);
      return {
        url: found.html_url,
        isPrivate: found.private,
        defaultBranch: found.default_branch,
        canPush: found.permissions?.push,
      };
    },

    async openPull({ branch, ...request }) {
      const found = await findPull(branch);
      if (found) return found;
      try {
        return pullOf(await api.call('POST', '/pulls', pullSchema, { ...request, head: branch }));
      } catch (error) {
        // The answer may have been lost, or someone else was quicker.
        const made = await findPull(branch).catch(() => undefined);
        if (made) return made;
        throw error;
      }
    },

    async editPull(number, edit) {
      const { title, body } = await api.call('GET', `/pulls/${number}`, wordsSchema);
      const wanted = await edit({ title, body: body ?? '' });
      if (wanted.title !== title || wanted.body !== (body ?? ''))
        await api.call('PATCH', `/pulls/${number}`, z.unknown(), wanted);
    },

    async readPull(number, etag) {
      const changed = await api.ifChanged(`/pulls/${number}`, pullSchema, etag);
      if (!changed) return undefined;
      const reviews = (await api.list(`/pulls/${number}/reviews`, reviewSchema)).flatMap(
        ({ id, user, state }) => {
          const verdict = VERDICTS[state];
          return verdict ? [{ id, by: user?.login ?? 'Someone', verdict }] : [];
        },
      );
      return { pull: pullOf(changed.value), reviews, etag: changed.etag };
    },

    async comment(number, marker, text) {
      const mark = `<!-- discover-bot:${marker} -->`;
      const body = `${mark}\n${text}`;
      const path = `/issues/${number}/comments`;
      // A reply that quotes the comment doesn't start with the mark.
      const marked = async () => (await api.list(path, commentSchema)).find((c) => c.body?.startsWith(mark));
      let kept = await marked();
      if (!kept) {
        const made = await api.call('POST', path, commentSchema, { body });
        // Of two that were made at once, the older stays.
        kept = (await marked()) ?? made;
        if (kept.id !== made.id) await api.call('DELETE', `/issues/comments/${made.id}`, z.unknown());
      }
      if (kept.body !== body) await api.call('PATCH', `/issues/comments/${kept.id}`, z.unknown(), { body });
      return { url: kept.html_url };
    },
  };
}
