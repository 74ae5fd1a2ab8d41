import {
  FORGE_NAMES,
  OWNER_AND_NAME,
  TOKEN_VARIABLES,
  type ForgeAccess,
  type ForgeKind,
} from '../../../schemas/forge.js';
import type { RepoConfig } from '../../../schemas/settings.js';
import { Refusal } from '../../refusal.js';
import { Git } from '../git/git.js';

type Configured = Pick<RepoConfig, 'name' | 'kind' | 'source' | 'forge'>;

/** As it is written, before git's `insteadOf`. It may hold credentials. */
export async function originOf({ kind, source }: Configured): Promise<string | undefined> {
  return kind === 'url' ? source : new Git(source).ask(['config', '--get', 'remote.origin.url']);
}

/** Where a remote's web pages are, if it is on a server. An SSH port says nothing about them. */
function siteOf(origin = ''): { host: string; root: string; repo: string } | undefined {
  const address = origin.replace(/^((?:[^/@:]+@)?[^/:]+):(?!\/\/)\/?/, 'ssh://$1/');
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const path = url.pathname
    .replace(/(\.git)?\/*$/, '')
    .split('/')
    .filter(Boolean);
  const repo = path.slice(-2).join('/');
  if (!url.hostname || !OWNER_AND_NAME.test(repo)) return undefined;
  const host = url.hostname.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, '');
  const isWeb = /^https?:$/.test(url.protocol);
  return { host, repo, root: isWeb ? [url.origin, ...path.slice(0, -2)].join('/') : `https://${host}` };
}

function apiOf(kind: ForgeKind, { host, root }: { host: string; root: string }): string {
  if (kind === 'gitea') return `${root}/api/v1`;
  return host === 'github.com' ? 'https://api.github.com' : `${root}/api/v3`;
}

/** Refuses a token that is missing, or that no header could carry. */
export function checkedToken(token: string | undefined, service: string, variable: string): string {
  if (!token)
    throw new Refusal(
      `I have no token for ${service}. Whoever runs the bot can set ${variable} and restart it.`,
    );
  if (!/^[!-~]+$/.test(token))
    throw new Refusal(`${variable} has a space or a character that no token has. Copy it again.`);
  return token;
}

/**
 * The repository's forge, or nothing if it has none. Only github.com is recognised by itself, so that a token
 * never goes to a host that nobody chose for it. Refuses when a setting or the token is missing.
 */
export async function forgeAccessOf(config: Configured): Promise<ForgeAccess | undefined> {
  const { name, forge } = config;
  if (!forge) return undefined;
  const site = siteOf(await originOf(config));
  const kind = forge.kind ?? (site?.host === 'github.com' ? 'github' : undefined);
  if (!kind) {
    if (!(forge.apiUrl ?? forge.repo ?? forge.tokenEnv)) return undefined;
    throw new Refusal(`Set forge.kind of ${name} in the config file, to "github" or "gitea".`);
  }
  const apiUrl = forge.apiUrl?.replace(/\/+$/, '') ?? (site && apiOf(kind, site));
  const repo = forge.repo ?? site?.repo;
  if (!apiUrl || !repo)
    throw new Refusal(
      `The origin of ${name} doesn't say where it is on ${FORGE_NAMES[kind]}. Set its forge.apiUrl and forge.repo in the config file.`,
    );
  const tokenEnv = forge.tokenEnv ?? TOKEN_VARIABLES[kind];
  const token = checkedToken(forge.tokens[tokenEnv], FORGE_NAMES[kind], tokenEnv);
  return { kind, apiUrl, repo, token, tokenEnv };
}
