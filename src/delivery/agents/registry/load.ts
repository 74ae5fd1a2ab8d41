import { readdir, realpath, stat } from 'node:fs/promises';
import { join, posix, relative, sep } from 'node:path';
import { isolated } from '../../../adapters/process/isolated.js';
import { type Agent, registrySchema } from '../../../../schemas/registry.js';
import { parseJson, parseWith, readTextFile } from '../../../adapters/files/read.js';
import { nothingIfRefused, Refusal } from '../../../refusal.js';
import { readAgentFile } from './front-matter.js';

const REGISTRY_FILE = '.monomind/registry.json';
const AGENTS_FOLDER = '.claude/agents';
const MAX_AGENTS = 10_000;
const MAX_SLUG_CHARS = 200;
const MAX_FOLDER_ENTRIES = 50_000;

/**
 * The agents installed in a repository, one per slug, deprecated ones included. Nothing outside
 * `root` is read. A malformed registry file is a `Refusal`; an agent file that can't be read is passed over.
 */
export async function loadRegistry(root: string): Promise<Agent[]> {
  const top = await realpath(root).catch(() => {
    throw new Refusal(`${root} can't be opened. Check the path.`);
  });
  const file = await resolveInside(top, join(top, REGISTRY_FILE));
  const bySlug = new Map<string, Agent>();
  for await (const agent of file ? await readRegistryFile(file) : readAgentFiles(top)) {
    const known = bySlug.get(agent.slug);
    if (!known || (known.deprecated && !agent.deprecated)) bySlug.set(agent.slug, agent);
    if (bySlug.size > MAX_AGENTS)
      throw new Refusal('There are more than 10,000 agents, which is the limit. Remove some.');
  }
  return [...bySlug.values()];
}

const parseRegistry = (text: string): Agent[] =>
  parseWith(registrySchema, parseJson(text, REGISTRY_FILE), REGISTRY_FILE).agents;

const parseRegistryIsolated = isolated(import.meta.url, parseRegistry, {
  doing: () => `Reading ${REGISTRY_FILE}`,
  advice: 'Remove some agents.',
  isSmall: (text) => text.length <= 200_000,
});

const readRegistryFile = async (file: string): Promise<Agent[]> =>
  parseRegistryIsolated(await readTextFile(file, REGISTRY_FILE));

async function* readAgentFiles(top: string): AsyncGenerator<Agent> {
  const queue = [''];
  const visited = new Set<string>();
  const nameBySlug = new Map<string, string>();
  for (const path of queue) {
    const real = await resolveInside(top, join(top, AGENTS_FOLDER, path));
    if (!real || visited.has(real)) continue;
    visited.add(real);
    if ((await stat(real).catch(() => undefined))?.isDirectory()) {
      const names = await readdir(real).catch((): string[] => []);
      for (const name of names.toSorted().slice(0, MAX_FOLDER_ENTRIES - queue.length)) {
        queue.push(posix.join(path, name));
      }
    } else if (/\.md$/i.test(path)) {
      const agent = readAgentFile(path, (await readTextFile(real).catch(nothingIfRefused)) ?? '');
      if (!agent) continue;
      if (!agent.deprecated && !nameBySlug.has(agent.slug)) nameBySlug.set(agent.slug, agent.name);
      // Two folders may each have a reviewer.md. The later agent is then known by its path.
      const isOther = (nameBySlug.get(agent.slug) ?? agent.name) !== agent.name;
      yield isOther
        ? {
            ...agent,
            slug: path
              .replace(/\.md$/i, '')
              .replace(/\p{Cc}/gu, '')
              .slice(-MAX_SLUG_CHARS),
          }
        : agent;
    }
  }
}

/** Where a path really leads, if that exists and is inside `top`. */
async function resolveInside(top: string, path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  return real && relative(top, real).split(sep)[0] !== '..' ? real : undefined;
}
