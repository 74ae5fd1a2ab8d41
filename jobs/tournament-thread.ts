import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '../src/refusal.js';
import { TASKS, type Answer, type Task } from './tournament-aside.js';

function answer({ name, args }: Task): Answer<unknown> {
  try {
    return { value: Reflect.apply(TASKS[name], undefined, args) };
  } catch (error) {
    // An error loses its class on the way between threads.
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

parentPort?.postMessage(answer(workerData), []);
