import type { Origin } from '../../../schemas/settings.js';
import { Refusal } from '../../refusal.js';
import { NOT_FOUND, runProgram } from '../process/run.js';
import { redactCredentials } from './credentials.js';

const TIMEOUT_MS = 5 * 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Nothing of the repository's runs, nothing asks for a key, and nothing goes on in the background. */
const CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.askPass=',
  'commit.gpgSign=false',
  'push.gpgSign=false',
  'log.showSignature=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'submodule.recurse=false',
  'protocol.ext.allow=never',
].flatMap((setting) => ['-c', setting]);

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
  LC_ALL: 'C',
};

/** An inherited `GIT_DIR` or `GIT_INDEX_FILE` would send a command to another repository. A private CA is kept. */
const NOT_INHERITED =
  /^(GIT_(?!SSL_CA(INFO|PATH)$)|SLACK_|SSH_ASKPASS$|REDIS_URL$|DISCOVER_|(ANTHROPIC|OPENAI)_API_KEY$)/;

const ORIGIN: Origin = { remote: 'origin', tracking: 'refs/remotes/origin' };
const REACHING = new Set(['fetch', 'push', 'ls-remote']);

/** git ran and said no. The message is git's own, without credentials. */
class GitError extends Error {
  override readonly name = 'GitError';
}

/** git was still running at its time limit, as on a remote that hangs. That is no answer, so `ask` passes it on. */
class GitTimeout extends Error {
  override readonly name = 'GitTimeout';
}

interface RunOptions {
  input?: string;
  env?: Record<string, string>;
  /** `latin1` carries file names through byte for byte. */
  encoding?: 'utf8' | 'latin1';
  /** Keeps the output's last newline. */
  whole?: boolean;
}

function complaint(stderr: string): string {
  const lines = redactCredentials(stderr).split(/[\r\n]+/);
  const telling = lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('hint:'));
  return telling.slice(-6).join('\n');
}

/** Runs git in one folder, with no shell. */
export class Git {
  /** When `signal` aborts, the running command is ended and no other starts. */
  constructor(
    readonly dir: string,
    private readonly signal?: AbortSignal,
    /** Name this in a fetch or a push, and never `origin` itself: the sandbox puts its own forge here. */
    readonly origin: Origin = ORIGIN,
  ) {}

  in(dir: string): Git {
    return new Git(dir, this.signal, this.origin);
  }

  /** The command's output without its last newline. */
  async run(args: string[], { input, env, encoding, whole }: RunOptions = {}): Promise<string> {
    this.signal?.throwIfAborted();
    if (this.origin !== ORIGIN && REACHING.has(args[0] ?? '') && !args.includes(this.origin.remote))
      throw new Error(`In the sandbox, git ${args[0]} may reach only the stand-in forge.`);
    const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
    const { status, reason, exitCode, stdout, stderr } = await runProgram({
      command: ['git', '-C', this.dir, ...CONFIG, ...args],
      env: { ...Object.fromEntries(inherited), ...NO_PROMPTS, ...env },
      input,
      encoding,
      signal: this.signal,
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      // A git that is killed leaves its lock files behind.
      mayFinish: true,
    });
    if (status === 'ok') return whole ? stdout : stdout.replace(/\n$/, '');
    if (status === 'failed' && exitCode !== null)
      throw new GitError(complaint(stderr) || `git ${args[0]} failed.`);
    if (reason === NOT_FOUND)
      throw new Refusal("git isn't installed, or isn't on PATH. Install git 2.33 or later.");
    throw new (status === 'timed_out' ? GitTimeout : Error)(`git ${args[0]} ${reason}.`);
  }

  /** Like `run`, but gives nothing when git says no. */
  async ask(args: string[]): Promise<string | undefined> {
    try {
      return await this.run(args);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  async hasOrigin(): Promise<boolean> {
    return this.origin !== ORIGIN || (await this.ask(['remote', 'get-url', 'origin'])) !== undefined;
  }

  /** The commit that a ref or an id stands for, if there is one. */
  commitOf(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', older, newer])) !== undefined;
  }

  /** Whether two commits hold the same files. */
  async hasSameFiles(one: string, other: string): Promise<boolean> {
    return (await this.run(['diff-tree', '--name-only', one, other])) === '';
  }

  /** The id of the file or folder at `path`, if the commit has one there. */
  idAt(commit: string, path: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', `${commit}:${path}`]);
  }

  /** A file's content, by its id or as `commit:path`. */
  async bytesOf(blob: string): Promise<Buffer> {
    return Buffer.from(
      await this.run(['cat-file', 'blob', blob], { encoding: 'latin1', whole: true }),
      'latin1',
    );
  }

  /** Fetches the branches that a name or `*` stands for. An origin that can't be reached stays as it was last seen. */
  async tryFetch(branches: string): Promise<void> {
    if (!(await this.hasOrigin())) return;
    const refspec = `+refs/heads/${branches}:${this.origin.tracking}/${branches}`;
    await this.ask(['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', this.origin.remote, refspec]);
  }

  /** The `.git` folder that all of the repository's worktrees share. */
  commonDir(): Promise<string> {
    return this.run(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  }
}

/** For `.catch`: turns git's "no", or its silence, into a `Refusal` that says what was being done. */
export function refuseWith(what: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof GitTimeout) throw new Refusal(`${what} ${error.message}`);
    throw error instanceof GitError ? new Refusal(`${what} git said:\n${error.message}`) : error;
  };
}
