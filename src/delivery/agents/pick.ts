import type { Logger } from 'pino';
import type { AgentSources } from '../../../schemas/agent-sources.js';
import {
  MAX_SHORTLIST,
  type AgentPick,
  type Domain,
  type PickedAgent,
  type RankedAnswer,
} from '../../../schemas/agents.js';
import { Refusal } from '../../refusal.js';
import { counted, excerpt } from '../../text/phrases.js';
import { craftsOf } from './crafts.js';
import { defaultNames, isMarketer } from './domains.js';
import { sharesEnough } from './fit.js';
import { GENERALIST, Installed, picked } from './installed.js';
import { askBinary, findBinaries } from './monomind.js';
import { readPickLine } from './pick-line.js';
import { loadRegistry, rankAgentsIsolated } from './registry/index.js';
import { PassedOver, type Question } from './source.js';

const DEFAULT_TOP = 3;
const DEFAULT_TIMEOUT_MS = 10_000;
/** Node.js and its like are no files. */
const FILE_NAME = /(?<![\w./-])(?![A-Z]\w*\.js\b)[\w./-]{1,200}\.[a-z]{1,7}\b/g;
const NAME_CHARS = 80;
const SUMMARY_CHARS = 300;
const DESCRIPTION_CHARS = 240;

interface PickOptions {
  task: string;
  /** The repository's folder, or null for none. */
  root: string | null;
  sources?: AgentSources | undefined;
  categories?: string[] | undefined;
  top?: number | undefined;
  /** Whose defaults stand in. Without it, the one that the categories or the task name. */
  domain?: Domain | undefined;
  /** Adds the ranker's best matches to its result, for a model to reorder. */
  withShortlist?: boolean | undefined;
  /** Leaves out the registry's marketers, and each agent that shares too little with the task. */
  onlyBuilders?: boolean | undefined;
  logger?: Logger | undefined;
}

type Found = Omit<AgentPick, 'notes' | 'skill'>;

/** Asks the five sources in order. The first that gives an installed agent wins, and the last always gives one. */
export async function pickAgents(options: PickOptions): Promise<AgentPick> {
  const { line, task } = readPickLine(options.task);
  const search = new Search({ ...options, task });
  await search.load();
  const found =
    (line && (await search.fromPickLine(line.agent))) ??
    (await search.fromMcp()) ??
    (await search.fromCli()) ??
    (await search.fromRegistry()) ??
    search.fromDefaults();
  return { ...found, notes: search.notes, ...(line?.skill && { skill: line.skill }) };
}

class Search {
  readonly notes: string[] = [];
  readonly #top: number;
  readonly #categories: string[];
  #installed = new Installed([]);

  constructor(private readonly options: PickOptions) {
    this.#top = options.top ?? DEFAULT_TOP;
    this.#categories = options.categories ?? [];
  }

  async load(): Promise<void> {
    const { root } = this.options;
    if (root === null)
      return void this.notes.push('There is no repository here, so I know of no specialists.');
    try {
      this.#installed = new Installed(await loadRegistry(root));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return this.#passOver('registry', "can't be read", `I couldn't read the agents. ${error.message}`);
    }
    if (this.#installed.agents.length === 0)
      this.notes.push('This repository has no agents in .monomind/registry.json or .claude/agents.');
  }

  async fromPickLine(name: string): Promise<Found | undefined> {
    const agent = this.#installed.find(name);
    if (!agent || agent.deprecated) {
      const reason = agent ? 'is deprecated' : "isn't installed";
      this.#passOver(
        'pick-line',
        reason,
        `The pick line names ${excerpt(name, NAME_CHARS)}, which ${reason}.`,
      );
      return undefined;
    }
    const [named = picked(agent)] = await this.#explained([picked(agent)], true);
    const ranking = await this.#rank();
    const [rival] = ranking.agents;
    // The generalist has no words to match, and suits any task.
    if (named.why.length > 0 || agent === GENERALIST || !ranking.confident || !rival)
      return { source: 'pick-line', confident: true, agents: [named] };
    this.notes.push(
      `The pick line names ${named.name}, which matches nothing in the task. ${rival.name} does.`,
    );
    return { source: 'pick-line', confident: false, agents: [named, rival] };
  }

  fromMcp(): Promise<Found | undefined> | undefined {
    const server = this.options.sources?.mcp;
    if (!server) return this.#absent('mcp');
    return this.#ask('mcp', 'The MCP server', async (question) => {
      const { askMcp } = await import('./mcp.js');
      return askMcp(server, this.options.sources?.variables, question);
    });
  }

  async fromCli(): Promise<Found | undefined> {
    const { root, sources } = this.options;
    const binaries = root === null ? [] : await findBinaries(root);
    if (binaries.length === 0) return this.#absent('cli');
    for (const binary of binaries) {
      const label = binary.isOwn ? "The repository's own monomind" : 'The monomind on PATH';
      const found = await this.#ask('cli', label, (question) => {
        if (binary.isOwn && !sources?.allowRepositoryBinary)
          throw new PassedOver('runs only if the config sets agents.allowRepositoryBinary');
        return askBinary(binary, question);
      });
      if (found) return found;
    }
    return undefined;
  }

  async fromRegistry(): Promise<Found | undefined> {
    const { task, onlyBuilders } = this.options;
    const { confident, agents: best } = await this.#rank(Math.max(this.#top, MAX_SHORTLIST));
    const agents = best.slice(0, this.#top);
    const fitting = best.filter(({ name, slug, why }) => {
      const agent = this.#installed.find(name, slug) ?? GENERALIST;
      return sharesEnough(agent, why, task) && !(onlyBuilders && isMarketer(agent));
    });
    const [nearest] = agents;
    if (fitting.length > 0) {
      const isSure = confident && fitting[0]?.slug === nearest?.slug;
      return {
        source: 'registry',
        confident: isSure,
        agents: onlyBuilders ? fitting.slice(0, this.#top) : agents,
        ...this.#shortlist(best),
      };
    }
    if (nearest)
      this.notes.push(
        `${nearest.name} is the nearest, but shares only “${nearest.why.join(' ')}” with the task.`,
      );
    this.options.logger?.debug({ source: 'registry', reason: 'nothing matches' }, 'Agent source passed over');
    const known = new Set(this.#installed.agents.map(({ category }) => category.toLowerCase()));
    for (const category of this.#categories.filter((asked) => !known.has(asked.toLowerCase())))
      this.notes.push(`No agent is in the category ${excerpt(category, NAME_CHARS)}.`);
    return undefined;
  }

  fromDefaults(): Found {
    const { domain, task } = this.options;
    const names = defaultNames(domain, this.#categories, task);
    const defaults = names.flatMap((name) => this.#installed.usable(name) ?? []).slice(0, this.#top);
    const agents = (defaults.length > 0 ? defaults : [this.#installed.usable('coder') ?? GENERALIST]).map(
      (agent) => picked(agent),
    );
    return { source: 'default', confident: false, agents };
  }

  async #ask(
    source: 'mcp' | 'cli',
    label: string,
    ask: (question: Question) => Promise<RankedAnswer>,
  ): Promise<Found | undefined> {
    const { task, root, sources } = this.options;
    if (root === null || task === '') return undefined;
    const timeoutMs = sources?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    try {
      const answer = await ask({ task, categories: this.#categories, top: this.#top, root, timeoutMs });
      const { agents, missing } = this.#installed.among(answer);
      if (agents.length === 0) throw new PassedOver('named no agent that is installed');
      // Counted and not named, so that nobody spawns one.
      if (missing.length > 0)
        this.notes.push(
          `${label} also named ${counted(missing.length, "agent that isn't", "agents that aren't")} installed.`,
        );
      return {
        source,
        confident: true,
        agents: await this.#explained(agents.slice(0, this.#top), false),
        ...(answer.summary && missing.length === 0 && { summary: excerpt(answer.summary, SUMMARY_CHARS) }),
      };
    } catch (error) {
      if (!(error instanceof PassedOver)) throw error;
      this.#passOver(source, error.message, `${label} ${error.message}, so I went on without it.`);
      return undefined;
    }
  }

  #shortlist(best: PickedAgent[]): Pick<Found, 'shortlist'> {
    if (!this.options.withShortlist) return {};
    const shortlist = best.slice(0, MAX_SHORTLIST).map((agent) => {
      const entry = this.#installed.agents.find(({ slug }) => slug === agent.slug);
      return {
        agent,
        description: excerpt(`${entry?.description ?? ''} ${entry?.whenToUse ?? ''}`, DESCRIPTION_CHARS),
      };
    });
    return shortlist.length > 1 ? { shortlist } : {};
  }

  #rank(top = this.#top): ReturnType<typeof rankAgentsIsolated> {
    const { task } = this.options;
    return rankAgentsIsolated(
      this.#installed.agents,
      [task, ...craftsOf(task.match(FILE_NAME) ?? [])].join(' '),
      {
        categories: this.#categories,
        top,
      },
    );
  }

  /** Adds the words that our own ranker matches for each agent and, if asked, its score. */
  async #explained(agents: PickedAgent[], withScore: boolean): Promise<PickedAgent[]> {
    const all = this.#installed.agents;
    const { agents: ranked } = await rankAgentsIsolated(all, this.options.task, { top: all.length });
    return agents.map((agent) => {
      const { why = [], score = 0 } = ranked.find(({ slug }) => slug === agent.slug) ?? {};
      return { ...agent, why, ...(withScore && { score }) };
    });
  }

  #absent(source: AgentPick['source']): undefined {
    this.options.logger?.debug({ source, reason: 'there is none' }, 'Agent source passed over');
    return undefined;
  }

  #passOver(source: AgentPick['source'], reason: string, note: string): void {
    this.options.logger?.info({ source, reason }, 'Agent source passed over');
    this.notes.push(note);
  }
}
