import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '../../../refusal.js';
import { isolatedFunctions } from '../isolated.js';
import type { Answer, Task } from './task.js';

/** `started` hears when the task's code is loaded, so that loading doesn't count against its time. */
export default async function answer({
  moduleUrl,
  name,
  args,
  started,
}: Task & { started: MessagePort }): Promise<Answer> {
  await import(moduleUrl);
  const work = isolatedFunctions.get(`${moduleUrl}#${name}`);
  if (!work) throw new Error(`${name} is not isolated at the top level of its module.`);
  started.postMessage(null, []);
  try {
    return { value: await Reflect.apply(work, undefined, args) };
  } catch (error) {
    // An error loses its class on the way between threads.
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
