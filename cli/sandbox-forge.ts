import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { slugify } from 'transliteration';
import type { Forge } from '../sandbox/index.js';
import type { RepoConfig } from '../schemas/settings.js';
import { clonePath } from '../src/adapters/git/clone.js';
import { Git } from '../src/adapters/git/git.js';
import { shortHashOf } from '../src/text/hash.js';
import type { Teardown } from './teardown.js';

const TOKEN_NAME = 'SANDBOX_TOKEN';

interface SandboxParts {
  forge: Forge;
  dataDir: string;
  /** This sandbox's own folder. */
  stateDir: string;
  teardown: Teardown;
}

async function deleteRefs(checkout: string, prefix: string): Promise<void> {
  if (!existsSync(checkout)) return;
  const git = new Git(checkout);
  const input = await git.ask(['for-each-ref', '--format=delete %(refname)', prefix]);
  if (input) await git.run(['update-ref', '--stdin'], { input: `${input}\n` });
}

/** Gives a repository a twin on the stand-in forge, in place of its origin, forge and tracker. */
export async function onStandIn(
  repo: RepoConfig,
  { forge, dataDir, stateDir, teardown }: SandboxParts,
): Promise<RepoConfig> {
  const { kind, baseBranch } = repo;
  const checkout = kind === 'url' ? clonePath(dataDir, repo) : repo.source;
  const onOrigin = `refs/remotes/origin/${baseBranch ?? 'HEAD'}`;
  const refs = kind === 'url' ? [onOrigin] : baseBranch ? [`refs/heads/${baseBranch}`, onOrigin] : ['HEAD'];

  let name = slugify(repo.name, { allowedChars: 'a-zA-Z0-9-_' }) || 'repository';
  while (forge.repositories.has(name)) name += '_';
  // Another repository of the same name must not inherit this one's branches and requests.
  const twin = join(stateDir, 'forge', `${name}-${shortHashOf(checkout, 8)}.git`);
  const { bare } = await forge.addRepository(name, twin, { checkout, refs });

  // These refs are in the checkout only while the sandbox runs.
  const tracking = `refs/discover-sandbox/${shortHashOf(stateDir, 8)}`;
  if (existsSync(checkout)) {
    const flags = ['--quiet', '--prune', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no'];
    await new Git(checkout).ask(['fetch', ...flags, twin, `+refs/heads/*:${tracking}/*`]);
  }
  teardown.add(() => deleteRefs(checkout, tracking));

  return {
    ...repo,
    push: false,
    standIn: { remote: bare.dir, tracking },
    tracker: { kind: 'forge' },
    forge: {
      kind: 'gitea',
      apiUrl: forge.apiUrl,
      repo: `${forge.owner}/${name}`,
      push: true,
      tokenEnv: TOKEN_NAME,
      tokens: { [TOKEN_NAME]: forge.token },
    },
  };
}
