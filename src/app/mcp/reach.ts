import type { Redis } from 'ioredis';
import type { Token } from '../../../schemas/builders.js';
import type { Hit } from '../../../schemas/memory.js';
import type { RepoConfig } from '../../../schemas/settings.js';
import type { HandedOff, SpecData } from '../../../schemas/spec-thread.js';
import { recordSchema } from '../../../schemas/stored.js';
import type { Repositories } from '../../adapters/git/repositories.js';
import { keys } from '../../adapters/redis/keys.js';
import type { Directory } from '../../adapters/slack/directory.js';
import type { Memory } from '../../delivery/memory/memory.js';
import type { RepoSpecs } from '../../delivery/memory/repo-specs.js';
import { within } from '../../delivery/memory/within.js';
import { specFlow } from '../../flows/specify/flow.js';
import { Refusal } from '../../refusal.js';
import { joinState, stateFieldsIn } from '../../runtime/conversation/state-fields.js';

const MAX_HITS = 10;
const MAX_HITS_A_SPEC = 3;
const MAX_LISTED = 50;
const REFRESH_PATIENCE_MS = 2000;
const summaryOnlySchema = recordSchema.pick({ summary: true });

/** The same whether or not the spec exists. */
const OUT_OF_REACH =
  'This token reaches no spec with that id. search_specs lists those that it does. A spec from a private channel is hidden until its owner types `allow agents` in its thread. Specs are also hidden while Slack is not answering, so try once more.';

export interface Sources {
  redis: Redis;
  memory: Memory;
  /** Absent from a process that has no repositories. */
  repoSpecs: RepoSpecs | undefined;
  repositories: Repositories;
  configured: RepoConfig[];
  directory: Directory;
}

/** A finished spec's thread, as it is stored. */
export interface Reached {
  conversation: string;
  team: string;
  channel: string;
  repo: string | null;
  owner: string;
  data: SpecData;
  handedOff: HandedOff;
}

/** The specs that one token may see. Every tool reads through it. */
export class Reach {
  constructor(
    private readonly sources: Sources,
    private readonly token: Token,
  ) {}

  async search(words: string): Promise<{ hits: Hit[]; isPartial: boolean }> {
    const { memory, repoSpecs, configured } = this.sources;
    const repos = configured.filter(({ name }) => this.#covers(name));
    const refreshed = repos.map(async ({ name, channels: [channel = '*'] }) =>
      repoSpecs?.refresh(name, { channel, shared: false }),
    );
    await within(REFRESH_PATIENCE_MS, Promise.allSettled(refreshed));
    const hidden = new Set<string | undefined>();
    return memory.search({
      words,
      isAsked: true,
      limit: words ? MAX_HITS : MAX_LISTED,
      linesPerSpec: MAX_HITS_A_SPEC,
      where: ({ id, repo, channel }) =>
        channel === undefined
          ? repos.some(({ name }) => name === repo)
          : this.#covers(repo) && !hidden.has(id),
      // Owners open single specs to agents, so a private channel passes here, and `where` drops its other specs.
      mayRead: async (channel) => {
        if (await this.#isPublic(channel)) return true;
        for (const { id, conversation } of await memory.threads((spec) => spec.channel === channel))
          if (!(await this.#isOpenToAgents(conversation))) hidden.add(id);
        return true;
      },
    });
  }

  async spec(id: string): Promise<Reached> {
    const [thread] = await this.sources.memory.threads((spec) => spec.id === id);
    const reached = thread && (await this.thread(thread.conversation));
    if (!reached) throw new Refusal(OUT_OF_REACH);
    return reached;
  }

  async thread(conversation: string): Promise<Reached | undefined> {
    const hash = await this.sources.redis.hgetall(keys.record(conversation));
    const { data: record } = recordSchema.safeParse(hash);
    if (record?.flow !== specFlow.name) return undefined;
    const { team, channel } = record;
    const { thread, data } = specFlow.schema.parse(JSON.parse(joinState(stateFieldsIn(hash))));
    const { handedOff } = data;
    if (!handedOff || !this.#covers(thread.repo)) return undefined;
    if (!data.builders?.isOpenToAgents && !(await this.#isPublic(channel))) return undefined;
    return { conversation, team, channel, repo: thread.repo, owner: thread.owner.name, data, handedOff };
  }

  /** An agent's words may hold code, which goes only where the repository may. */
  async checkMayPost({ channel, repo }: Reached): Promise<void> {
    const { directory, repositories } = this.sources;
    const found = await directory.channel(channel);
    if (!found) throw new Refusal("Slack isn't answering, so nothing was sent. Try again.");
    const allowed = repositories.allowedIn({ channel, shared: found.shared });
    if (repo !== null && !allowed.some(({ name }) => name === repo))
      throw new Refusal("The spec's channel may no longer use its repository, so nothing was sent.");
  }

  #covers(repo: string | null): boolean {
    const { repos } = this.token;
    return repos.length === 0 || repos.some((name) => name.toLowerCase() === repo?.toLowerCase());
  }

  /** A channel that Slack says nothing of counts as private. */
  async #isPublic(channel: string): Promise<boolean> {
    return (await this.sources.directory.publicName(channel)) !== undefined;
  }

  async #isOpenToAgents(conversation: string): Promise<boolean> {
    const summary = await this.sources.redis.hget(keys.record(conversation), 'summary');
    return summaryOnlySchema.safeParse({ summary }).data?.summary?.isOpenToAgents === true;
  }
}
