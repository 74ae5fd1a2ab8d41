import type { Git } from './git.js';

const FALLBACK_NAME = 'discover-bot';
const FALLBACK_EMAIL = 'discover-bot@localhost';

interface FileCommit {
  /** Null for a repository's first commit. */
  parent: string | null;
  /** A file in the repository's root. */
  file: string;
  text: string;
  message: string;
  at: Date;
}

async function identity(git: Git, at: Date): Promise<Record<string, string>> {
  const name = (await git.ask(['config', 'user.name'])) || FALLBACK_NAME;
  const email = (await git.ask(['config', 'user.email'])) || FALLBACK_EMAIL;
  const date = `@${Math.floor(at.getTime() / 1000)} +0000`;
  return Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, name],
      [`GIT_${role}_EMAIL`, email],
      [`GIT_${role}_DATE`, date],
    ]),
  );
}

/**
 * Makes a commit that sets one file, and gives its id. It writes objects only: no index, checkout or ref is
 * involved, so ignore rules, symlinks and other processes' lock files can't get in the way.
 */
export async function commitFile(git: Git, { parent, file, text, message, at }: FileCommit): Promise<string> {
  const blob = await git.run(['hash-object', '-w', '--no-filters', '--stdin'], { input: text });
  const listing = parent ? await git.run(['ls-tree', '-z', parent], { encoding: 'latin1' }) : '';
  const others = listing
    .split('\0')
    .filter((entry) => entry && entry.slice(entry.indexOf('\t') + 1) !== file);
  const entries = [...others, `100644 blob ${blob}\t${file}`].map((entry) => `${entry}\0`);
  const tree = await git.run(['mktree', '-z', '--missing'], { input: entries.join(''), encoding: 'latin1' });
  return git.run(['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree], {
    input: `${message}\n`,
    env: await identity(git, at),
  });
}
