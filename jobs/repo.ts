import type { JobInput } from '../schemas/job.js';
import type { Settings } from '../schemas/settings.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import { scanRepository } from '../src/adapters/git/scan.js';
import { removeWorktree } from '../src/adapters/git/worktree.js';
import { amendSession } from '../src/delivery/amend/amend-session.js';
import { commitOnBranch } from '../src/delivery/handoff/commit-on-branch.js';
import { saveDocuments } from '../src/delivery/handoff/documents.js';
import { handOffInRepo, handOffWithoutRepo } from '../src/delivery/handoff/hand-off.js';
import { layoutInRepo, layoutWithoutRepo, type RepoLayout } from '../src/delivery/handoff/names.js';
import { agentsForSpec } from '../src/delivery/plan/agents.js';
import { whyNotPublished } from '../src/delivery/publish/pull-request.js';
import { sessionOf } from '../src/delivery/session.js';
import type { SpecStore } from '../src/delivery/spec-store.js';
import { Refusal } from '../src/refusal.js';
import type { JobContext, Processors } from './processor.js';
import type { Git } from '../src/adapters/git/git.js';
import { cleanHistory } from '../src/delivery/amend/history.js';

interface Dependencies {
  settings: Pick<Settings, 'docsDir'>;
  repositories: Repositories;
  specs: SpecStore;
}

/** With no files, no commit is kept. */
const pushBranch = (git: Git, layout: RepoLayout, atMs: number) =>
  commitOnBranch(git, layout, { files: () => ({}), message: 'chore: push', at: new Date(atMs), push: true });

/** The jobs of the `repo` queue. */
export function repoProcessors({
  settings: { docsDir: docsRoot },
  repositories,
  specs,
}: Dependencies): Pick<
  Processors,
  'scan' | 'save_documents' | 'handoff' | 'amend' | 'push' | 'clean_history' | 'clean_up'
> {
  /** Keeps the edition that a job has written out. */
  async function keep(
    { edition, sessionId, repo }: JobInput<'handoff'>,
    { team, conversation, channel }: JobContext,
  ) {
    if (edition) await specs.save(team, sessionId, { edition, conversation, channel }, repo);
  }

  return {
    scan: ({ repo }, place) => repositories.use(repo, place, scanRepository),

    async save_documents({ repo, sessionId, documents }, place) {
      const { docsDir } =
        repo === null
          ? layoutWithoutRepo(docsRoot, sessionId)
          : layoutInRepo(docsRoot, await repositories.rootOf(repo, place), sessionId);
      await saveDocuments(docsDir, documents);
      return { docsDir };
    },

    async handoff(input, place) {
      const output = await (input.repo === null
        ? handOffWithoutRepo(input, docsRoot)
        : repositories.use(input.repo, place, (repo, git) => handOffInRepo(input, docsRoot, repo, git)));
      if (output.status !== 'done') return output;
      await keep(input, place);
      if (input.repo === null) return output;
      // For the thread's next step: who may plan, and the agents that suit.
      const config = repositories.match(input.repo, place);
      const { agents: sources, planner } = config;
      const root = await repositories.rootOf(input.repo, place);
      const agents = await agentsForSpec(input.slug.replaceAll('-', ' '), input.traceability, root, sources);
      return { ...output, agents, planners: planner?.allow ?? [], mayPublish: !whyNotPublished(config) };
    },

    async amend(input, place) {
      const reopening = { ...input, ...input.before, amendments: input.amendments.slice(0, -1) };
      const inSession = sessionOf(repositories, docsRoot, { ...input, reopening }, place);
      const designed = (await specs.get(place.team, input.sessionId))?.edition.code;
      const output = await inSession((session) => amendSession(input, session, designed));
      if (output.status === 'done') await keep(input, place);
      return output;
    },

    /** Takes in what developers have pushed meanwhile, which is the usual reason for a rejection. */
    push: ({ repo, sessionId, atMs }, place) =>
      repositories.use(repo, place, async ({ root, config }, git) => {
        if (!config.push) throw new Refusal(`Pushing is turned off for ${config.name} in the settings.`);
        const layout = layoutInRepo(docsRoot, root, sessionId);
        const { pushError } = await pushBranch(git, layout, atMs);
        if (pushError !== null) throw new Refusal(pushError);
        return { branch: layout.branch };
      }),

    clean_history: ({ repo, sessionId, prints, atMs }, place) =>
      repositories.use(repo, place, async ({ root, config }, git) => {
        const layout = layoutInRepo(docsRoot, root, sessionId);
        const found = await cleanHistory(git, config, layout, new Set(prints));
        if (!config.push || found.builtOn.length > 0 || !(await git.commitOf(`refs/heads/${layout.branch}`)))
          return { ...found, pushed: false, pushError: null };
        const { pushed, pushError } = await pushBranch(git, layout, atMs);
        return { ...found, pushed, pushError };
      }),

    clean_up: ({ repo, sessionId }, place) =>
      repositories.use(repo, place, async ({ root }, git) => {
        const changedFiles = await removeWorktree(git, layoutInRepo(docsRoot, root, sessionId).worktree);
        return { removed: changedFiles.length === 0, changedFiles };
      }),
  };
}
