import type { JobInput, JobOutput } from '../schemas/job.js';
import type { TestResult } from '../schemas/verify.js';
import { forgeAccessOf } from '../src/adapters/forge/access.js';
import { openForge } from '../src/adapters/forge/forge.js';
import type { Git } from '../src/adapters/git/git.js';
import type { Place, Repositories } from '../src/adapters/git/repositories.js';
import type { Model } from '../src/adapters/model/model.js';
import type { SlackClient } from '../src/adapters/slack/client.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { fetchBranch } from '../src/delivery/handoff/commit-on-branch.js';
import { changeOf } from '../src/delivery/verify/change.js';
import { opinionTask } from '../src/delivery/verify/opinion.js';
import { subjectOf } from '../src/delivery/verify/subject.js';
import { verify, withUnseenTests } from '../src/delivery/verify/verify.js';
import { Refusal } from '../src/refusal.js';
import { listed } from '../src/text/phrases.js';
import type { MayShowCode } from './looking.js';
import { placeNow } from './place.js';
import type { JobContext, Processors } from './processor.js';

interface Parts {
  repositories: Repositories;
  slack: Pick<SlackClient, 'downloadFile'>;
  directory: Pick<Directory, 'channel'>;
  mayShowCode: MayShowCode;
  model: Model | undefined;
}

/** Origin's, unless the one here is ahead of it. */
async function tipOf(git: Git, branch: string): Promise<string | undefined> {
  const isName = (await git.ask(['check-ref-format', `refs/heads/${branch}`])) !== undefined;
  const remote = isName ? await fetchBranch(git, branch) : undefined;
  const local = isName ? await git.commitOf(`refs/heads/${branch}`) : undefined;
  return local && (!remote || (await git.isAncestor(remote, local))) ? local : remote;
}

export function verifyProcessors(
  parts: Parts,
): Pick<Processors, 'verify' | 'verify_opinion' | 'verify_comment'> {
  const { repositories, slack, directory, mayShowCode, model } = parts;

  async function resultsIn(files: JobInput<'verify'>['files']): Promise<TestResult[] | undefined> {
    if (files.length === 0) return undefined;
    const { readJUnitIsolated } = await import('../src/delivery/verify/junit.js');
    const downloads = await Promise.all(files.map((file) => slack.downloadFile(file)));
    return (await Promise.all(downloads.map(({ name, bytes }) => readJUnitIsolated(bytes, name)))).flat();
  }

  const open = (repo: string, place: Place, branch: string | undefined) =>
    repositories.use(repo, place, async ({ baseCommit: base }, git) => ({
      git,
      base,
      commit: branch ? await tipOf(git, branch) : base,
    }));

  async function run(input: JobInput<'verify'>, job: JobContext): Promise<JobOutput<'verify'>> {
    const { repo, branch, files, sender } = input;
    const subject = subjectOf(input.sessionId, input.edition);
    const results = await resultsIn(files);
    const place = await placeNow(directory, job);
    const { git, base, commit } = repo === null ? {} : await open(repo, place, branch);
    if (git && branch && !commit) return { status: 'no_branch' };
    const tree = git && commit ? { git, commit } : undefined;
    const report = await verify(subject, tree, results);
    const where = branch ?? 'the base branch';
    const read = listed([
      ...(tree ? [`${where} at ${tree.commit.slice(0, 7)}`] : []),
      ...files.map(({ name }) => `${sender}'s ${name}`),
    ]);
    const unseen = tree ? withUnseenTests(report) : [];
    const caveat =
      unseen.length > 0 &&
      `I don't find the report's tests for ${listed(unseen)} on ${where}, so their results don't show that it works there.`;
    const mayAsk = input.wantsOpinion && repo !== null && (await mayShowCode(repo, job));
    const change = mayAsk && tree && base ? await changeOf(tree.git, base, tree.commit, subject) : undefined;
    return {
      status: 'done',
      report,
      read: read || 'no code',
      ...(caveat && { caveat }),
      ...(change?.lines.length && { change }),
    };
  }

  return {
    verify: (input, job) =>
      run(input, job).catch((error: unknown) => {
        if (error instanceof Refusal) return { status: 'refused', reason: error.message };
        throw error;
      }),
    async verify_comment({ repo, number, marker, body }, job) {
      const access = await forgeAccessOf(repositories.match(repo, job));
      if (!access) throw new Refusal(`${repo} no longer has a forge in the settings.`);
      return (await openForge(access)).comment(number, marker, body);
    },
    async verify_opinion({ repo, change, retries }, job) {
      if (!model || !(await mayShowCode(repo, job))) return null;
      const result = await model.ask(opinionTask(change), { conversation: job.conversation, retries });
      return (await mayShowCode(repo, job)) ? result : null;
    },
  };
}
