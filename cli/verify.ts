import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { OWNER_AND_NAME, type ForgeAccess } from '../schemas/forge.js';
import type { Report } from '../schemas/verify.js';
import { readTextFile } from '../src/adapters/files/read.js';
import { Git } from '../src/adapters/git/git.js';
import type { Subject } from '../src/delivery/verify/subject.js';
import { Refusal } from '../src/refusal.js';
import { printable } from './printable.js';

interface Options {
  repo?: string;
  junit?: string[];
  base?: string;
  comment?: number;
  json?: boolean;
}

export function registerVerify(program: Command): void {
  program
    .command('verify')
    .description('say, criterion by criterion, what the tests prove')
    .argument('<folder>', "a spec's folder, such as docs/specs/<id>")
    .option(
      '--repo <dir>',
      'where the tests are (default: the repository that holds the spec, or this folder)',
    )
    .option('--junit <files...>', 'JUnit XML reports of a test run')
    .option('--base <ref>', "add a model's opinion of the commits since this one, which sends it their lines")
    .option(
      '--comment <number>',
      'in a workflow, keep the table in one comment on this pull request',
      pullNumber,
    )
    .option('--json', 'print only JSON')
    .action(async (folder: string, options: Options) => {
      const { readSubject } = await import('../src/delivery/verify/subject.js');
      const { readJUnit } = await import('../src/delivery/verify/junit.js');
      const { verify } = await import('../src/delivery/verify/verify.js');
      const pull = options.comment && { number: options.comment, access: workflowAccess(process.env) };
      const subject = await readSubject(folder);
      const git = await repositoryOf(folder, options.repo);
      const reports = options.junit?.map(async (file) => readJUnit(await readTextFile(file), file));
      let report = await verify(subject, { git }, reports && (await Promise.all(reports)).flat());
      if (options.base !== undefined) report = await addOpinion(report, subject, git, options.base);
      const isCommentMissing = pull && !(await comment(report, git, pull.number, pull.access));
      console.log(options.json ? JSON.stringify(report, null, 2) : printable(await describe(report)));
      if (!report.ok || isCommentMissing) process.exitCode = 1;
    });
}

function pullNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give the pull request's number.");
  return Number(value);
}

/** GitHub, Gitea and Forgejo give a workflow the same variables. There is no default address. */
function workflowAccess(env: NodeJS.ProcessEnv): ForgeAccess {
  const { GITHUB_API_URL: url = '', GITHUB_REPOSITORY: repo = '' } = env;
  const token = env.GITHUB_TOKEN?.trim();
  if (!URL.canParse(url) || !OWNER_AND_NAME.test(repo) || !token)
    throw new Refusal(
      '--comment needs GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_TOKEN (docs/after-handoff.md).',
    );
  const apiUrl = url.replace(/\/+$/, '');
  return {
    kind: apiUrl.endsWith('/api/v1') ? 'gitea' : 'github',
    apiUrl,
    repo,
    token,
    tokenEnv: 'GITHUB_TOKEN',
  };
}

/** A forge that fails doesn't keep the report from being printed. */
async function comment(report: Report, git: Git, number: number, access: ForgeAccess): Promise<boolean> {
  const { commentOf, markerOf } = await import('../src/delivery/verify/table.js');
  const { openForge } = await import('../src/adapters/forge/forge.js');
  const read = (await git.commitOf('HEAD'))?.slice(0, 7) ?? 'uncommitted code';
  try {
    await (await openForge(access)).comment(number, markerOf(report), commentOf({ report, read }));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error(printable([`The table isn't on pull request ${number}. ${error.message}`]));
    return false;
  }
}

async function repositoryOf(spec: string, repo: string | undefined): Promise<Git> {
  const isFolder = async (path: string) => (await stat(path).catch(() => undefined))?.isDirectory();
  if (repo === undefined) {
    const beside = new Git(resolve((await isFolder(spec)) ? spec : dirname(spec)));
    return new Git((await beside.ask(['rev-parse', '--show-toplevel'])) ?? process.cwd());
  }
  if (!(await isFolder(repo))) throw new Refusal(`--repo: ${repo} isn't a folder.`);
  return new Git(resolve(repo));
}

async function addOpinion(report: Report, subject: Subject, git: Git, ref: string): Promise<Report> {
  const [base, head] = [await git.commitOf(ref), await git.commitOf('HEAD')];
  if (!base || !head)
    throw new Refusal(`--base: ${git.dir} has no branch or commit called ${ref}. Fetch it.`);
  const { opinionTask, withOpinions, withoutOpinion } = await import('../src/delivery/verify/opinion.js');
  const { loadOwnModel } = await import('../src/app/settings/load.js');
  const model = await loadOwnModel(process.env, process.cwd());
  if (!model) return withoutOpinion(report, 'no model is set (DISCOVER_MODEL)');
  const { changeOf } = await import('../src/delivery/verify/change.js');
  const change = await changeOf(git, base, head, subject);
  if (change.lines.length === 0) return withoutOpinion(report, `no code was committed since ${ref}`);
  const { askDirectly } = await import('../src/adapters/model/direct.js');
  const { reasonFor } = await import('../src/adapters/model/verdict.js');
  const answer = await askDirectly(model, opinionTask(change), true);
  return 'value' in answer
    ? withOpinions(report, change, answer.value.opinions)
    : withoutOpinion(report, reasonFor(answer));
}

async function describe(report: Report): Promise<string[]> {
  const { notesOf, OPINION_HEADING, opinionLines, rowsOf, summaryOf } =
    await import('../src/delivery/verify/table.js');
  const rows = rowsOf(report).slice(1);
  const opinions = opinionLines(report);
  return [
    ...rows.map(
      ([id = '', status = '', text, tests]) => `${id}  ${status.padEnd(8)}  ${text}\n        Tests: ${tests}`,
    ),
    '',
    ...(opinions.length > 0 ? [OPINION_HEADING, ...opinions, ''] : []),
    ...notesOf(report),
    `${summaryOf(report)}.`,
  ];
}
