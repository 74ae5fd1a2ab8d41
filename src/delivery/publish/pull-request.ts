import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { RepoConfig } from '../../../schemas/settings.js';
import { forgeAccessOf, originOf } from '../../adapters/forge/access.js';
import { ForgeError } from '../../adapters/forge/errors.js';
import { openForge, type Forge } from '../../adapters/forge/forge.js';
import type { Git } from '../../adapters/git/git.js';
import type { OpenRepo } from '../../adapters/git/repositories.js';
import { Refusal } from '../../refusal.js';
import { layoutInRepo } from '../handoff/names.js';
import { commitSpec, specBranchOf, specFolderOf } from '../handoff/spec-branch.js';
import { describePull, redescribe } from './description.js';
import { fetchTip, hasHad, pushSpec, tokenForGit } from './push-spec.js';

/** Why the repository's specs aren't pushed, if they aren't. */
export function whyNotPublished({ name, push, forge, specBranch }: RepoConfig): string | undefined {
  if (specBranch === false) return `The settings of ${name} turn the spec's own branch off (specBranch).`;
  if (forge?.push ?? push) return undefined;
  return `Pushing is turned off for ${name}. Whoever runs the bot can allow it, with forge.push in the config file.`;
}

async function connect(
  config: RepoConfig,
  git: Git,
  { sessionId, atMs }: { sessionId: string; atMs: number },
) {
  const [origin, access] = [await originOf(config), await forgeAccessOf(config)];
  if (!(await git.hasOrigin())) throw new Refusal(`${config.name} has no remote called origin.`);
  const push = {
    branch: specBranchOf(sessionId),
    folder: specFolderOf(config, sessionId),
    env: tokenForGit(origin, access),
    at: new Date(atMs),
  };
  return { push, forge: access && (await openForge(access)) };
}

function readersOf(
  { name }: RepoConfig,
  remote: Awaited<ReturnType<Forge['repository']>> | undefined,
): string {
  if (!remote) return `everyone who can read the origin of ${name}`;
  return remote.isPrivate
    ? `everyone with access to ${remote.url}`
    : `anyone who can reach ${remote.url}, which is public`;
}

/** The repository's lock keeps two workers apart, and each step looks first at what is there. */
export async function openPull(
  input: JobInput<'open_pull'>,
  { repo, git, docsRoot, isPublic }: { repo: OpenRepo; git: Git; docsRoot: string; isPublic: boolean },
): Promise<JobOutput<'open_pull'>> {
  const { config } = repo;
  const reason = whyNotPublished(config);
  if (reason) return { status: 'off', reason };
  const { push, forge } = await connect(config, git, input);
  const { branch, folder, env, at } = push;
  const remote = await forge?.repository();
  if (!isPublic && !input.isConfirmed) return { status: 'confirm', readers: readersOf(config, remote) };

  const base = config.baseBranch ?? remote?.defaultBranch;
  const baseTip = base && (await fetchTip(git, base, env));
  if (forge && !baseTip)
    throw new Refusal(`Origin has no branch called ${base} to merge into. Push it first.`);

  let local = await git.commitOf(`refs/heads/${branch}`);
  if (!local) {
    const { edition, documents, sessionId } = input;
    const change = { edition, documents, message: `docs: add the spec of ${sessionId}`, at };
    const { specBranchError } = await commitSpec(
      git,
      repo,
      layoutInRepo(docsRoot, repo.root, sessionId),
      change,
    );
    if (specBranchError) throw new Refusal(specBranchError);
    local = await git.commitOf(`refs/heads/${branch}`);
  }
  if (!local || (baseTip && (await hasHad(git, baseTip, local, folder))))
    return { status: 'merged', base: base ?? 'the base branch' };

  // This very job may have opened one before a crash. Whoever closed it since has decided.
  const mark = `<!-- discover-bot:pull:${input.sessionId}:${input.atMs} -->`;
  const ended = base && (await forge?.findEndedPull(branch, base, mark));
  if (ended) return { status: 'open', pull: ended };

  await pushSpec(git, local, push);
  if (!forge || !base) return { status: 'pushed', branch };
  const { title, body } = describePull(input.edition, folder, input.amends);
  return { status: 'open', pull: await forge.openPull({ branch, base, title, body: `${body}\n\n${mark}` }) };
}

/** What was allowed for one request doesn't outlast it, so nothing is pushed once it has ended. */
export async function updatePull(
  input: JobInput<'update_pull'>,
  { config }: OpenRepo,
  git: Git,
): Promise<JobOutput<'update_pull'>> {
  const reason = whyNotPublished(config);
  if (reason) throw new Refusal(reason);
  const { push, forge } = await connect(config, git, input);
  if ((await forge?.readPull(input.number))?.pull.state !== 'open') return { isPushed: false };
  const local = await git.commitOf(`refs/heads/${push.branch}`);
  if (!local) throw new Refusal(`The branch ${push.branch} is gone from my host.`);
  await pushSpec(git, local, push);
  await forge?.editPull(input.number, (found) => redescribe(found, input.described ?? []));
  return { isPushed: true };
}

/** One look at a request. It takes no lock, and a failure is a result, as the watch goes on. */
export async function watchPull(
  { number, etag }: JobInput<'watch_pull'>,
  config: RepoConfig,
): Promise<JobOutput<'watch_pull'>> {
  const access = await forgeAccessOf(config);
  if (!access) throw new Refusal(`${config.name} no longer has a forge in the settings.`);
  try {
    const read = await (await openForge(access)).readPull(number, etag);
    return read ? { status: 'read', ...read } : { status: 'same' };
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return { status: 'failed', error: error.message, retryAfterMs: error.retryAfterMs };
  }
}
