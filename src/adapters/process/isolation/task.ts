/** What passes between the service, the helper process and its threads. */

export interface Task {
  moduleUrl: string;
  name: string;
  args: unknown[];
  seconds: number;
}

export type Answer = { value: unknown } | { refusal: string };
/** `limit` follows the task's name in a sentence: "takes more than 20 seconds". */
export type Outcome = Answer | { limit: string };

export interface Request {
  id: number;
  task: Task;
}
export type Reply = { id: number } & ({ outcome: Outcome } | { error: unknown });

const FROM_SOURCE = import.meta.url.endsWith('.ts');

/** How to start one of this folder's files. */
export const entryOf = (name: string): { url: URL; execArgv: string[] } => ({
  url: new URL(`${name}.${FROM_SOURCE ? 'ts' : 'js'}`, import.meta.url),
  execArgv: FROM_SOURCE ? ['--import', new URL('load-typescript.mjs', import.meta.url).href] : [],
});
