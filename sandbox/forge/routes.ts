import { z } from 'zod';
import type { Json } from '../model.js';
import type { Ticket } from './model.js';
import { found, isRequest, type Repository } from './repository.js';
import { commentJson, issueJson, repositoryJson, requestJson, reviewJson } from './shapes.js';

/** A list is paged by the caller, and nothing is an empty answer. */
export type Answer = [status: number, body?: Json | Json[]];
type Route = (repository: Repository, args: Json, user: string) => Answer | Promise<Answer>;

/** Gitea cuts a longer title. */
const title = z.string().transform((text) => Array.from(text.trim()).slice(0, 255).join(''));
const draftSchema = z.object({ title: title.pipe(z.string().min(1)), body: z.string().default('') });
const requestSchema = draftSchema.extend({ head: z.string(), base: z.string() });
const editSchema = z.object({ title, body: z.string(), state: z.enum(['open', 'closed']) }).partial();
const commentSchema = z.object({ body: z.string().min(1) });
const reviewSchema = z.object({
  event: z.enum(['APPROVED', 'REQUEST_CHANGES', 'COMMENT']),
  body: z.string().optional(),
});
const mergeSchema = z.object({
  Do: z.enum(['merge', 'squash']),
  delete_branch_after_merge: z.boolean().optional(),
});
const filterSchema = z.object({
  state: z.enum(['open', 'closed', 'all']).default('open'),
  type: z.enum(['issues', 'pulls']).optional(),
  created_by: z.string().optional(),
  since: z.coerce.date().optional(),
  sort: z.string().optional(),
});

/** Newest first, unless the oldest are asked for. */
function filtered<Item extends Ticket>(items: Item[], args: Json): Item[] {
  const { state, type, created_by, since, sort } = filterSchema.parse(args);
  const kept = items.filter(
    (item) =>
      (state === 'all' || item.state === state) &&
      (!type || isRequest(item) === (type === 'pulls')) &&
      (!created_by || item.author === created_by) &&
      (!since || new Date(item.updatedAt) >= since),
  );
  return sort === 'oldest' ? kept : kept.toReversed();
}

const numberOf = (args: Json): number => Number(args.number);

/** Gitea's API under `/repos/<owner>/<name>/`. */
export const ROUTES: Record<string, Route> = {
  'GET repository': async (repo) => {
    await repo.catchUp();
    return [200, repositoryJson(repo)];
  },
  'GET branches/:name': async (repo, { name }) => [
    200,
    { name, commit: { id: found((await repo.catchUp()).get(String(name))) } },
  ],

  'GET pulls': async (repo, args) => {
    await repo.catchUp();
    return [200, filtered(repo.requests, args).map((request) => requestJson(repo, request))];
  },
  'POST pulls': async (repo, args, user) => [
    201,
    requestJson(repo, await repo.openRequest(user, requestSchema.parse(args))),
  ],
  'GET pulls/:number': async (repo, args) => {
    await repo.catchUp();
    return [200, requestJson(repo, repo.request(numberOf(args)))];
  },
  'GET pulls/:base/:head': async (repo, { base, head }) => {
    await repo.catchUp();
    return [
      200,
      requestJson(repo, found(repo.requests.find((each) => each.base === base && each.head === head))),
    ];
  },
  'PATCH pulls/:number': (repo, args) => {
    const request = repo.request(numberOf(args));
    repo.edit(request.number, editSchema.parse(args));
    return [201, requestJson(repo, request)];
  },
  'GET pulls/:number/reviews': (repo, args) => {
    const request = repo.request(numberOf(args));
    return [200, request.reviews.map((review) => reviewJson(request, review))];
  },
  'POST pulls/:number/reviews': (repo, args, user) => {
    const { event, body } = reviewSchema.parse(args);
    const request = repo.request(numberOf(args));
    return [200, reviewJson(request, repo.review(request.number, user, event, body))];
  },
  'POST pulls/:number/merge': async (repo, args, user) => {
    const { Do, delete_branch_after_merge } = mergeSchema.parse(args);
    await repo.merge(numberOf(args), user, Do, delete_branch_after_merge);
    return [200];
  },

  'GET issues': (repo, args) => [200, filtered(repo.items, args).map(issueJson)],
  'POST issues': (repo, args, user) => [201, issueJson(repo.openTicket(user, draftSchema.parse(args)))],
  'GET issues/:number': (repo, args) => [200, issueJson(repo.item(numberOf(args)))],
  'PATCH issues/:number': (repo, args) => [201, issueJson(repo.edit(numberOf(args), editSchema.parse(args)))],
  'DELETE issues/:number': (repo, args) => {
    repo.remove(numberOf(args));
    return [204];
  },

  'GET issues/:number/comments': (repo, args) => {
    const item = repo.item(numberOf(args));
    return [200, item.comments.map((comment) => commentJson(item, comment))];
  },
  'POST issues/:number/comments': (repo, args, user) => {
    const item = repo.item(numberOf(args));
    return [201, commentJson(item, repo.comment(item.number, user, commentSchema.parse(args).body))];
  },
  'PATCH issues/comments/:number': (repo, args) => {
    const comment = repo.editComment(numberOf(args), commentSchema.parse(args).body);
    return [200, commentJson(repo.holderOf(comment.id), comment)];
  },
  'DELETE issues/comments/:number': (repo, args) => {
    repo.removeComment(numberOf(args));
    return [204];
  },
};
