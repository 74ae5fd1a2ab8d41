import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { access, constants, stat } from 'node:fs/promises';
import { delimiter, isAbsolute } from 'node:path';

/** All that a program inherits. The service's tokens are not among them. */
const INHERITED = ['HOME', 'USER', 'LOGNAME', 'LANG', 'TMPDIR'];

export interface Program {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  cwd?: string;
  /** Added to the bare environment. */
  env?: Record<string, string | undefined> | undefined;
  /** It isn't killed when this process exits. */
  mayFinish?: boolean;
}

export interface Group {
  child: ChildProcessWithoutNullStreams;
  /** Kills the program and whatever it started. */
  end: () => void;
}

const running = new Set<() => void>();
const endAll = (): void => running.forEach((end) => end());

/** The folders of `PATH`. A relative one would be looked up in the program's `cwd`, which is a repository. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function isProgram(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    async () => (await stat(path)).isFile(),
    () => false,
  );
}

/** Starts a program in a process group of its own, which ends when the program exits or this process does. */
export function startGroup({ command: [file = '', ...args], cwd, env, mayFinish }: Program): Group {
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  // Its own session also has no terminal for ssh to prompt on.
  const child = spawn(file, args, {
    cwd,
    detached: true,
    env: { ...inherited, PATH: pathFolders().join(delimiter), ...env },
  });
  let { pid } = child;
  const end = (): void => {
    if (running.delete(end) && running.size === 0) process.off('exit', endAll);
    try {
      if (pid !== undefined) process.kill(-pid, 'SIGKILL');
    } catch {
      // Nothing of it is left.
    }
    // Only once: afterwards the id may be another group's.
    pid = undefined;
  };
  if (!mayFinish && running.add(end).size === 1) process.on('exit', endAll);
  child.on('exit', end).on('error', end);
  // A program may exit without reading its input.
  child.stdin.on('error', () => undefined);
  return { child, end };
}
