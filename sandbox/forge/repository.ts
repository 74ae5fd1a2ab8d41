import pLimit from 'p-limit';
import type { Bare } from './bare.js';
import {
  type Comment,
  Denied,
  type MergeStyle,
  type PullRequest,
  type Review,
  type Ticket,
} from './model.js';

export const OWNER = 'sandbox';
export const BOT = 'discover';
const NOT_FOUND = "The target couldn't be found.";

export const isRequest = (item: Ticket): item is PullRequest => 'head' in item;
const now = (): string => new Date().toISOString();

interface Draft {
  title: string;
  body: string;
}

interface Edit {
  title?: string | undefined;
  body?: string | undefined;
  state?: Ticket['state'] | undefined;
}

interface State {
  items: Ticket[];
  lastId: number;
  lastNumber: number;
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Denied(404, NOT_FOUND);
  return value;
}

/** One repository's requests and tickets. Like Gitea, it takes two tickets with the same text. */
export class Repository {
  /** Oldest first. */
  readonly items: Ticket[] = [];
  private lastId = 0;
  private lastNumber = 0;
  private readonly oneAtATime = pLimit(1);

  constructor(
    readonly name: string,
    readonly url: string,
    readonly bare: Bare,
  ) {}

  get state(): State {
    return { items: this.items, lastId: this.lastId, lastNumber: this.lastNumber };
  }

  restore({ items, lastId, lastNumber }: State): void {
    this.items.push(...items);
    this.lastId = lastId;
    this.lastNumber = lastNumber;
  }

  get requests(): PullRequest[] {
    return this.items.filter(isRequest);
  }

  get tickets(): Ticket[] {
    return this.items.filter((item) => !isRequest(item));
  }

  item(number: number): Ticket {
    return found(this.items.find((item) => item.number === number));
  }

  request(number: number): PullRequest {
    return found(this.requests.find((item) => item.number === number));
  }

  /** Pushes go straight to the bare repository, so open requests learn of them here. */
  async catchUp(): Promise<Map<string, string>> {
    await this.oneAtATime(() => this.bare.sync());
    const branches = await this.bare.branches();
    for (const request of this.requests.filter(({ state }) => state === 'open')) {
      const head = branches.get(request.head) ?? request.headCommit;
      if (head !== request.headCommit) Object.assign(request, { headCommit: head, updatedAt: now() });
      request.baseCommit = branches.get(request.base) ?? request.baseCommit;
    }
    return branches;
  }

  openTicket(author: string, draft: Draft): Ticket {
    const ticket = this.newItem(author, draft, 'issues');
    this.items.push(ticket);
    return ticket;
  }

  async openRequest(
    author: string,
    { head, base, ...draft }: Draft & { head: string; base: string },
  ): Promise<PullRequest> {
    const branches = await this.catchUp();
    const [headCommit, baseCommit] = [found(branches.get(head)), found(branches.get(base))];
    if (head === base)
      throw new Denied(422, 'Invalid PullRequest: There are no changes between the head and the base');
    this.refuseSecond(head, base);
    const request = {
      ...this.newItem(author, draft, 'pulls'),
      head,
      base,
      headCommit,
      baseCommit,
      reviews: [],
    };
    this.items.push(request);
    return request;
  }

  edit(number: number, { title, body, state }: Edit): Ticket {
    const item = this.item(number);
    if (state && state !== item.state && isRequest(item)) {
      if (item.merge)
        throw new Denied(412, 'cannot change state of this pull request, it was already merged');
      if (state === 'open') this.refuseSecond(item.head, item.base);
    }
    return Object.assign(item, {
      title: title || item.title,
      body: body ?? item.body,
      state: state ?? item.state,
      updatedAt: now(),
    });
  }

  remove(number: number): void {
    this.items.splice(this.items.indexOf(this.item(number)), 1);
  }

  comment(number: number, author: string, body: string): Comment {
    const item = this.item(number);
    const comment = this.written(author, body);
    item.comments.push(comment);
    item.updatedAt = comment.createdAt;
    return comment;
  }

  /** The request or ticket that has this comment. */
  holderOf(commentId: number): Ticket {
    return found(this.items.find(({ comments }) => comments.some(({ id }) => id === commentId)));
  }

  editComment(id: number, body: string): Comment {
    const comment = found(this.holderOf(id).comments.find((each) => each.id === id));
    return Object.assign(comment, { body, updatedAt: now() });
  }

  removeComment(id: number): void {
    const item = this.holderOf(id);
    item.comments = item.comments.filter((comment) => comment.id !== id);
  }

  review(number: number, author: string, state: Review['state'], body = ''): Review {
    const request = this.request(number);
    if (state !== 'COMMENT' && author === request.author)
      throw new Denied(422, 'approve or reject your own pull is not allowed');
    const review = { ...this.written(author, body), state, commit: request.headCommit };
    request.reviews.push(review);
    request.updatedAt = review.createdAt;
    return review;
  }

  async merge(number: number, by: string, style: MergeStyle = 'merge', deleteBranch = false): Promise<void> {
    await this.oneAtATime(async () => {
      const request = this.request(number);
      if (request.state !== 'open') throw new Denied(405, 'This pull request is no longer open.');
      const branches = await this.bare.branches();
      const tips = {
        headCommit: found(branches.get(request.head)),
        baseCommit: found(branches.get(request.base)),
      };
      const commit = await this.bare.merge({ ...request, ...tips }, style, by);
      Object.assign(request, tips, { state: 'closed', merge: { by, commit, at: now() }, updatedAt: now() });
      if (deleteBranch) await this.bare.deleteBranch(request.head);
    });
  }

  private refuseSecond(head: string, base: string): void {
    if (this.requests.some((each) => each.state === 'open' && each.head === head && each.base === base))
      throw new Denied(409, 'pull request already exists for these targets');
  }

  private written(author: string, body: string): Comment {
    return { id: ++this.lastId, author, body, createdAt: now(), updatedAt: now() };
  }

  private newItem(author: string, { title, body }: Draft, path: string): Ticket {
    const number = ++this.lastNumber;
    const url = `${this.url}/${path}/${number}`;
    return {
      ...this.written(author, body),
      repository: this.name,
      number,
      title,
      state: 'open',
      url,
      comments: [],
    };
  }
}
