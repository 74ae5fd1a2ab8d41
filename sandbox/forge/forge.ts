import { randomBytes } from 'node:crypto';
import { FaultList } from '../fault-list.js';
import { Bare, type Seed } from './bare.js';
import type { ForgeCall, ForgeFaultKind, PullRequest, Ticket } from './model.js';
import { BOT, found, OWNER, Repository } from './repository.js';

/** A stand-in for Gitea. Branches are in bare repositories, and all else is in memory. */
export class Forge {
  readonly owner = OWNER;
  /** Methods are named as in `routes.ts`, such as `POST pulls` or `PATCH issues/:number`. */
  readonly faults = new FaultList<ForgeFaultKind>();
  /** The most that one page of a list holds. */
  pageSize = 50;
  readonly calls: ForgeCall[] = [];
  /** Turn it off for a long run. */
  recordCalls = true;
  /** Calls that Gitea may know but the stand-in doesn't, such as `GET /repos/a/b/labels`. */
  readonly unknownCalls = new Set<string>();
  readonly repositories = new Map<string, Repository>();
  /** Whose each token is. Deleting one revokes it. */
  readonly tokens = new Map<string, string>();
  /** The bot's. */
  readonly token = this.tokenFor(BOT);
  readonly apiUrl: string;
  onAdd: ((repository: Repository) => void) | undefined;
  /** Called once the API or a page has changed a request or a ticket, and before it answers. */
  onChange: ((repository: Repository) => void) | undefined;

  /** `url` is the address of its pages, and ends in `/forge`. */
  constructor(readonly url: string) {
    this.apiUrl = `${url}/api/v1`;
  }

  tokenFor(user: string): string {
    const token = randomBytes(20).toString('hex');
    this.tokens.set(token, user);
    return token;
  }

  /** Makes or reopens a bare repository at `dir`, which is where to push. */
  async addRepository(name: string, dir: string, seed?: Seed): Promise<Repository> {
    const bare = new Bare(dir, seed);
    await bare.create();
    const repository = new Repository(name, `${this.url}/${OWNER}/${encodeURIComponent(name)}`, bare);
    this.onAdd?.(repository);
    this.repositories.set(name, repository);
    return repository;
  }

  repository(owner: string, name: string): Repository {
    return found(owner === OWNER ? this.repositories.get(name) : undefined);
  }

  /** Every repository's, open or not, oldest first. */
  requests(): PullRequest[] {
    return [...this.repositories.values()].flatMap(({ requests }) => requests);
  }

  tickets(): Ticket[] {
    return [...this.repositories.values()].flatMap(({ tickets }) => tickets);
  }
}
