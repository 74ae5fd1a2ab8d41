import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { AgentSources } from '../../../schemas/agent-sources.js';
import type { PlannerConfig } from '../../../schemas/planner.js';
import type { RepoConfig } from '../../../schemas/settings.js';
import { findBinaries } from '../../delivery/agents/monomind.js';
import { loadRegistry } from '../../delivery/agents/registry/index.js';
import { Refusal } from '../../refusal.js';
import { clonePath } from '../../adapters/git/clone.js';
import { Git, refuseWith } from '../../adapters/git/git.js';
import { checkRoot, findBase } from '../../adapters/git/repositories.js';
import { isProgram, pathFolders } from '../../adapters/process/group.js';
import { counted, listed } from '../../text/phrases.js';
import { check, fail, ok, skip, warn, type Check, type Verdict } from './check.js';
import { checkForge } from './forge.js';

const NETWORK_MS = 20_000;

/** Reads only: it takes no lock, clones nothing, and runs neither the planner nor an agent source. */
export function checkRepository(repo: RepoConfig, dataDir: string): Promise<Check[]> {
  const { name, kind, source, planner, agents = {} } = repo;
  const root = kind === 'url' ? clonePath(dataDir, repo) : source;
  return Promise.all([
    check(`repo ${name}`, () => (kind === 'url' ? checkRemote(repo) : checkCheckout(repo))),
    ...(repo.forge ? [check(`repo ${name} forge`, () => checkForge(repo))] : []),
    ...(planner ? [check(`repo ${name} planner`, () => checkPlanner(planner))] : []),
    check(`repo ${name} agents`, () => checkAgents(agents, existsSync(root) ? root : undefined)),
  ]);
}

async function listRemote(folder: string, remote: string, name: string, refs: string[]): Promise<string> {
  const timeout = AbortSignal.timeout(NETWORK_MS);
  const advice = 'Check its URL and credentials.';
  return new Git(folder, timeout).run(['ls-remote', '--', remote, ...refs]).catch((error: unknown) => {
    if (timeout.aborted)
      throw new Refusal(`${name} didn't answer in ${NETWORK_MS / 1000} seconds. ${advice}`);
    return refuseWith(`I couldn't reach ${name}. ${advice}`)(error);
  });
}

const NO_COMMITS = warn('It has no commits.', 'Commit something, so that specs have a base to branch from.');
const startsFrom = (baseBranch: string | undefined, commit: string): Verdict =>
  ok(`Branches start from ${baseBranch ?? 'HEAD'}, at ${commit.slice(0, 8)}.`);

async function checkRemote({ name, source, baseBranch }: RepoConfig): Promise<Verdict> {
  const lines = await listRemote(tmpdir(), source, name, ['HEAD', 'refs/heads/*']);
  if (lines === '') return NO_COMMITS;
  const wanted = baseBranch === undefined ? 'HEAD' : `refs/heads/${baseBranch}`;
  const base = lines.split('\n').find((line) => line.endsWith(`\t${wanted}`));
  if (base) return startsFrom(baseBranch, base);
  const problem =
    baseBranch === undefined ? 'It has no default branch.' : `It has no branch called ${baseBranch}.`;
  return fail(problem, 'Set its baseBranch in the config file.');
}

async function checkCheckout(repo: RepoConfig): Promise<Verdict> {
  if (!existsSync(repo.source))
    return fail(`${repo.source} isn't on this host.`, 'Check its path in the settings.');
  const git = new Git(await realpath(repo.source));
  await checkRoot(git, repo);
  const base = await findBase(git, repo);
  if (repo.push) await listRemote(git.dir, 'origin', `the origin that ${repo.name} pushes to`, ['HEAD']);
  return base === null ? NO_COMMITS : startsFrom(repo.baseBranch, base);
}

/** `setting` is where the config file names the program. */
async function programFault(program: string, from: string, setting: string): Promise<Verdict | undefined> {
  const folders = program.includes('/') ? [from] : pathFolders();
  for (const folder of folders) if (await isProgram(resolve(folder, program))) return undefined;
  return fail(
    `${program} isn't a program that I can run.`,
    `Install it, or fix ${setting} in the config file.`,
  );
}

async function checkPlanner({ command: [program = ''] }: PlannerConfig): Promise<Verdict> {
  return (await programFault(program, tmpdir(), 'planner.command')) ?? ok(`${program} is there.`);
}

async function mcpFault(
  { mcp, variables = {} }: AgentSources,
  root: string | undefined,
): Promise<Verdict | undefined> {
  const [program] = mcp?.command ?? [];
  const awaitsClone = root === undefined && /^[^/]+\//.test(program ?? '');
  if (program && !awaitsClone) {
    const fault = await programFault(program, root ?? tmpdir(), 'agents.mcp.command');
    if (fault) return fault;
  }
  if (mcp?.url) {
    // Any status will do: it shows that something listens there.
    const options = { method: 'HEAD', redirect: 'manual', signal: AbortSignal.timeout(NETWORK_MS) } as const;
    if (!(await fetch(mcp.url, options).catch(() => undefined)))
      return fail("The MCP server doesn't answer.", 'Start it, or fix agents.mcp.url in the config file.');
  }
  const unset = Object.keys(variables).filter((name) => variables[name] === undefined);
  return unset.length > 0
    ? warn(`The MCP server is to get ${listed(unset)}.`, "Set that in the bot's environment.")
    : undefined;
}

async function checkAgents(sources: AgentSources, root: string | undefined): Promise<Verdict> {
  const fault = await mcpFault(sources, root);
  if (fault) return fault;
  if (root === undefined) return skip("Its agents can't be counted until its files are on this host.");
  const { length } = await loadRegistry(root);
  const binaries = (await findBinaries(root)).filter(({ isOwn }) => !isOwn || sources.allowRepositoryBinary);
  const found = [
    ...(length > 0 ? [counted(length, 'agent')] : []),
    ...(sources.mcp ? ['the MCP server'] : []),
    ...(binaries.length > 0 ? ['monomind'] : []),
  ];
  return ok(found.length > 0 ? `Found ${listed(found)}.` : 'It has none, so the defaults are named.');
}
