/**
 * The service's side of the helper process. Threads of the service itself would share its garbage collector's threads,
 * and a task that fills its heap would then hold up acknowledgements.
 */
import { type ChildProcess, fork } from 'node:child_process';
import { getPriority, setPriority } from 'node:os';
import { entryOf, type Outcome, type Reply, type Request, type Task } from './task.js';

const IDLE_MS = 10_000;
/** Where cores are short, the service comes first. At a lower priority still, a busy host starves the helper. */
const NICENESS = 5;

class HelperEnded extends Error {
  override readonly name = 'HelperEnded';
}

class Helper {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor() {
    const { url, execArgv } = entryOf('pool');
    const end = (): void => {
      for (const [id, hear] of this.#waiting) hear({ id, error: new HelperEnded() });
    };
    this.#child = fork(url, {
      execArgv,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
      .on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply))
      .on('disconnect', end)
      .on('error', end);
    // At once, since on Linux a thread takes its priority from the one that starts it.
    if (this.#child.pid) setPriority(this.#child.pid, Math.max(NICENESS, getPriority()));
    this.#child.unref();
  }

  get isAlive(): boolean {
    return this.#child.connected;
  }

  async run(task: Task): Promise<Outcome> {
    const request: Request = { id: (this.#lastId += 1), task };
    clearTimeout(this.#idle);
    this.#child.channel?.ref();
    try {
      const reply = await new Promise<Reply>((resolve) => {
        this.#waiting.set(request.id, resolve);
        this.#child.send(request);
      });
      if ('error' in reply) throw reply.error;
      return reply.outcome;
    } finally {
      this.#waiting.delete(request.id);
      if (this.#waiting.size === 0) {
        this.#child.channel?.unref();
        this.#idle = setTimeout(() => this.isAlive && this.#child.disconnect(), IDLE_MS).unref();
      }
    }
  }
}

let helper: Helper | undefined;

const running = (): Helper => (helper?.isAlive ? helper : (helper = new Helper()));

/** A task changes nothing, so if the helper is killed under it, a new one has a second try. */
export function runInHelper(task: Task): Promise<Outcome> {
  return running()
    .run(task)
    .catch((error: unknown) => {
      if (error instanceof HelperEnded) return running().run(task);
      throw error;
    });
}
