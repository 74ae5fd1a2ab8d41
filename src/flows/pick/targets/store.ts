import { realpath } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isolated } from '../../../adapters/process/isolated.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Location, PendingRun, Ranking, StandingSelection } from '../../../../schemas/ranking.js';
import type { DiscoverySource } from '../../../../schemas/pick-jobs.js';
import { withFileLock } from '../../../adapters/files/lock.js';
import { decodeText, readFileBytes } from '../../../adapters/files/read.js';
import { hashOf } from '../../../text/hash.js';
import { nothingIfRefused, Refusal } from '../../../refusal.js';
import { confine } from '../../../adapters/git/confine.js';
import { decisionsInFolder, openDecisions, type Decisions } from '../../../adapters/git/decisions.js';
import type { Git } from '../../../adapters/git/git.js';
import type { OpenRepo, Place, Repositories } from '../../../adapters/git/repositories.js';
import type { SlackClient } from '../../../adapters/slack/client.js';
import { findDiscovery, newestRuns, RUNS_FOLDER } from './find.js';
import { rankDiscovery } from './rank.js';
import {
  parseSelection,
  SELECTION_FILE,
  selectionErrors,
  selectionText,
  standingSelection,
  targetIn,
} from './selection.js';
import { confineUpload, findUpload, storeUpload } from './uploads.js';

const MAX_PENDING_RUNS = 100;
const MAX_BYTES_SCANNED = 50 * 1024 * 1024;

interface Dependencies {
  repositories: Repositories;
  slack: Pick<SlackClient, 'downloadFile'>;
  dataDir: string;
}

export interface DiscoveryFile {
  location: Location;
  bytes: Buffer;
  selection: StandingSelection | null;
}

/** A discovery file that has been confined, while its lock is held. */
interface RunFile {
  location: Location;
  absolutePath: string;
  decisions: Decisions;
  /** Its path as others are told it. The place of a clone of ours on this host means nothing to them. */
  knownAs: string;
}

async function runFileIn(repo: OpenRepo, git: Git, path: string): Promise<RunFile> {
  const absolutePath = await confine(repo.root, path);
  const location = { repo: repo.config.name, path: relative(repo.root, absolutePath) };
  const knownAs = repo.config.kind === 'url' ? location.path : absolutePath;
  return { location, absolutePath, knownAs, decisions: await openDecisions(repo, git) };
}

const selectionBeside = (path: string): string => join(dirname(path), SELECTION_FILE);

export function rankBytes(bytes: Uint8Array, name: string): Ranking {
  return rankDiscovery(decodeText(bytes, name), name);
}

export const rankIsolated = isolated(import.meta.url, rankBytes, {
  doing: (_bytes, name) => `Ranking ${name}`,
  advice: 'Send a file with fewer targets.',
  isSmall: (bytes) => bytes.length <= 100_000,
});

/** The discovery files that a channel may reach, and the selections beside them. */
export class Discoveries {
  constructor(private readonly deps: Dependencies) {}

  /** Resolves a source to its bytes. An upload is stored, once it has been seen to rank. */
  async read(source: DiscoverySource, place: Place): Promise<DiscoveryFile> {
    const { dataDir, slack, repositories } = this.deps;
    const readRunFile = async ({ location, absolutePath, decisions }: RunFile): Promise<DiscoveryFile> => {
      const bytes = await readFileBytes(absolutePath, location.path);
      // A symlink in the selection's place stops a write, and is named then.
      const standing = await decisions.read(selectionBeside(location.path)).catch(nothingIfRefused);
      return { location, bytes, selection: standing ? standingSelection(standing) : null };
    };
    if (source.kind === 'located') return this.hold(source.location, place, readRunFile);
    if (source.kind === 'upload') {
      const { name, bytes } = await slack.downloadFile(source.file);
      const path = await storeUpload(dataDir, place, (await rankIsolated(bytes, name)).company, bytes);
      return this.hold({ repo: null, path }, place, readRunFile);
    }
    const name = source.name.trim();
    if (source.repo === null) {
      return this.hold({ repo: null, path: await findUpload(dataDir, place, name) }, place, readRunFile);
    }
    return repositories.use(source.repo, place, async (repo, git) => {
      await confine(repo.root, name);
      const path = await findDiscovery(repo.root, name).catch(async (error: unknown) => {
        // If the runs lie outside the repository, that is why none was found.
        await confine(repo.root, RUNS_FOLDER);
        throw error;
      });
      return readRunFile(await runFileIn(repo, git, path));
    });
  }

  /** The newest run of each slug, if it is a `BUILD` with candidates and no selection. Newest first. */
  pendingRuns(repoName: string, place: Place): Promise<PendingRun[]> {
    return this.deps.repositories.use(repoName, place, async (repo, git) => {
      const decisions = await openDecisions(repo, git);
      const pending = new Map<string, PendingRun>();
      let bytesScanned = 0;
      for (const run of await newestRuns(repo.root)) {
        if (pending.size === MAX_PENDING_RUNS || bytesScanned > MAX_BYTES_SCANNED) break;
        try {
          const absolutePath = await confine(repo.root, run.path);
          const path = relative(repo.root, absolutePath);
          if (pending.has(path) || (await decisions.has(selectionBeside(path)))) continue;
          const bytes = await readFileBytes(absolutePath, path);
          bytesScanned += bytes.length;
          const { company, candidates } = await rankIsolated(bytes, path);
          const top = candidates[0]?.title;
          if (top === undefined) continue;
          const location = { repo: repo.config.name, path };
          pending.set(path, { location, slug: run.slug, company: company || run.slug, top, atMs: run.atMs });
        } catch (error) {
          nothingIfRefused(error);
        }
      }
      return [...pending.values()];
    });
  }

  hasSelection(location: Location, place: Place): Promise<boolean> {
    return this.hold(location, place, (file) => file.decisions.has(selectionBeside(file.location.path)));
  }

  /** Writes `selection.json`, unless the discovery file has changed or another decision stands. */
  select(input: JobInput<'write_selection'>, place: Place): Promise<JobOutput<'write_selection'>> {
    const { digest, decision, replaces } = input;
    return this.hold(input.location, place, async ({ location, absolutePath, decisions, knownAs }) => {
      const path = selectionBeside(location.path);
      if (basename(location.path) === SELECTION_FILE) {
        throw new Refusal(`${path} is where the selection goes. Give the discovery file another name.`);
      }
      const text = selectionText(knownAs, decision);
      const isOurs = (found: Buffer | null) => found?.equals(Buffer.from(text)) ?? false;
      const bytes = await readFileBytes(absolutePath, location.path);
      const standing = await decisions.read(path);
      const isRepeat = isOurs(standing);
      if (!isRepeat && hashOf(bytes) !== digest) return { status: 'changed' };
      if (!isRepeat && standing && hashOf(standing) !== replaces) {
        return { status: 'exists', selection: standingSelection(standing) };
      }

      const ranking = await rankIsolated(bytes, location.path);
      const validate = (candidate: string) => {
        const errors = selectionErrors(parseSelection(candidate, path), ranking);
        if (errors.length > 0) throw new Refusal(`That isn't a valid selection: ${errors.join(' ')}`);
      };
      validate(text);
      const note = { message: `chore: record ${path}`, at: new Date(decision.atMs) };
      const commit = await decisions.write({ [path]: text }, note);
      const written = await decisions.read(path);
      if (!written) throw new Error('The selection was gone when it was read back.');
      const selection = standingSelection(written);
      if (!isOurs(written)) return { status: 'exists', selection };
      validate(decodeText(written));
      const target = targetIn(ranking, decision.targetId);
      return { status: 'written', path: selectionBeside(knownAs), text, selection, target, commit };
    });
  }

  private async hold<Result>(
    { repo: repoName, path }: Location,
    place: Place,
    work: (file: RunFile) => Promise<Result>,
  ): Promise<Result> {
    const { dataDir, repositories } = this.deps;
    if (repoName !== null)
      return repositories.use(repoName, place, async (repo, git) => work(await runFileIn(repo, git, path)));
    const absolutePath = await confineUpload(dataDir, place, path);
    const root = await realpath(dataDir);
    const location = { repo: null, path: relative(root, absolutePath) };
    return withFileLock(absolutePath, () =>
      work({ location, absolutePath, knownAs: absolutePath, decisions: decisionsInFolder(root) }),
    );
  }
}
