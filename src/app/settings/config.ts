import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentSources } from '../../../schemas/agent-sources.js';
import { configSchema, type Config } from '../../../schemas/config.js';
import type { Timing } from '../../../schemas/digest.js';
import { TOKEN_VARIABLES } from '../../../schemas/forge.js';
import type { PlannerConfig } from '../../../schemas/planner.js';
import type { RepoConfig, Settings } from '../../../schemas/settings.js';
import { readTiming } from '../../flows/digest/timing.js';
import { readJsonFile } from '../../adapters/files/read.js';
import { Refusal } from '../../refusal.js';
import { redactCredentials } from '../../adapters/git/credentials.js';
import { absolutePath, type Environment } from '../../adapters/files/folders.js';

/** `scheme://…`, or git's short form for SSH, `user@host:path`. */
const GIT_URL = /^((https?|ssh|git|file):\/\/|\w[\w.-]*(@[\w.-]+)?:(?!:|\/\/))./i;

type RepoEntry = Config['repositories'][number];

async function readConfig(file: string): Promise<Config> {
  try {
    return await readJsonFile(configSchema, file);
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(redactCredentials(error.message));
    throw error;
  }
}

function locate(location: string, from: string, env: Environment): Pick<RepoConfig, 'kind' | 'source'> {
  return GIT_URL.test(location)
    ? { kind: 'url', source: location }
    : { kind: 'path', source: absolutePath(location, from, env) };
}

/** A token alone is enough for an origin on github.com. */
function forgeOf(forge: RepoEntry['forge'], env: Environment): Pick<RepoConfig, 'forge'> {
  if (!forge && !env.GITHUB_TOKEN) return {};
  const names = forge?.tokenEnv ? [forge.tokenEnv] : Object.values(TOKEN_VARIABLES);
  return { forge: { ...forge, tokens: Object.fromEntries(names.map((name) => [name, env[name]])) } };
}

/** The repository that `DISCOVER_REPO` names, called after its last path segment. */
function singleRepository(location: string, cwd: string, env: Environment): RepoConfig {
  const place = locate(location, cwd, env);
  if (place.kind === 'path' && location.includes('://')) {
    throw new Refusal('DISCOVER_REPO must be a path, or an https, ssh, git or file URL.');
  }
  const segments = redactCredentials(place.source).split(/[/:]/);
  const last = segments.findLast((segment) => segment !== '' && segment !== '.git') ?? 'repository';
  const name = last.replace(/\.git$/, '').replace(/[^\p{L}\p{N}_.-]+/gu, '-');
  return { name, ...place, push: false, channels: ['*'], ...forgeOf(undefined, env) };
}

function withVariables(agents: AgentSources, env: Environment): AgentSources {
  const { passEnv = [], tokenEnv } = agents.mcp ?? {};
  const names = tokenEnv ? [...passEnv, tokenEnv] : passEnv;
  return { ...agents, variables: Object.fromEntries(names.map((name) => [name, env[name]])) };
}

/** A relative path would otherwise be looked up where the planner runs, which is a copy of the repository. */
function plannerOf(
  { command: [program = '', ...args], passEnv, ...rest }: NonNullable<RepoEntry['planner']>,
  from: string,
  env: Environment,
): PlannerConfig {
  const passed = passEnv.flatMap((name): [string, string][] =>
    env[name] === undefined ? [] : [[name, env[name]]],
  );
  const command = [program.includes('/') ? absolutePath(program, from, env) : program, ...args];
  return { ...rest, command, env: Object.fromEntries(passed) };
}

function defaultDigestOf({ digest }: Config, file: string): Timing {
  let cause = 'Expected off, or a schedule such as weekdays 09:00.';
  try {
    const timing = readTiming(digest.default);
    if (timing) return timing;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    cause = error.message;
  }
  throw new Refusal(`${file} has a bad digest.default. ${cause}`);
}

/** Reads the config file, if there is one, and adds the repository of `DISCOVER_REPO`. */
export async function loadConfig(
  named: { file: string | undefined; repo: string | undefined },
  cwd: string,
  env: Environment,
): Promise<
  Pick<Settings, 'repositories' | 'admins' | 'interview' | 'defaultDigest'> & Pick<Config, 'model'>
> {
  const file = named.file ? absolutePath(named.file, cwd, env) : join(cwd, 'discover.config.json');
  const present = existsSync(file);
  if (named.file && !present) {
    throw new Refusal(`DISCOVER_CONFIG names ${file}, which doesn't exist. Fix the path or leave it out.`);
  }
  const config = present ? await readConfig(file) : configSchema.parse({});

  const repositories = config.repositories.map(({ path, url, forge, planner, ...rest }): RepoConfig => {
    const place = locate(url ?? path ?? '', dirname(file), env);
    if (rest.agents) rest.agents = withVariables(rest.agents, env);
    if (rest.tracker?.kind === 'linear') Object.assign(rest.tracker, { token: env.LINEAR_API_KEY });
    // A path under "url" is a repository to clone, as it is for git.
    const kind = url === undefined ? place.kind : 'url';
    return {
      ...rest,
      ...place,
      kind,
      ...forgeOf(forge, env),
      ...(planner && { planner: plannerOf(planner, dirname(file), env) }),
    };
  });

  if (named.repo) {
    const single = singleRepository(named.repo, cwd, env);
    const listed = repositories.some(({ source }) => source === single.source);
    if (!listed && repositories.some(({ name }) => name.toLowerCase() === single.name.toLowerCase())) {
      throw new Refusal(
        `DISCOVER_REPO and ${file} each have a repository called ${single.name}. Rename the one in the file, or unset DISCOVER_REPO.`,
      );
    }
    if (!listed) repositories.unshift(single);
  }
  return {
    repositories,
    admins: config.admins,
    interview: config.interview,
    model: config.model,
    defaultDigest: defaultDigestOf(config, file),
  };
}
