import type { ModelSettings } from '../../../schemas/model.js';
import { cleanPrompt, correctedPrompt, outputLimit, type Prompt } from './prompt.js';
import type { ModelTask } from './task.js';
import { type Failure, verdictOn } from './verdict.js';

/** For commands that run without Redis, on nobody's budget. With `mayCorrect`, an answer that is refused or cut off gets one more try, as in an interview. */
export async function askDirectly<Output>(
  settings: ModelSettings,
  task: ModelTask<Output>,
  mayCorrect: boolean,
): Promise<{ value: Output } | Failure> {
  const { Vendor } = await import('./vendor.js');
  const vendor = new Vendor(settings, fetch, new AbortController().signal);
  const send = (prompt: Prompt, room = 1) =>
    vendor.send(task, prompt, outputLimit(prompt, task.maxOutputTokens, settings, room));
  const prompt = cleanPrompt(task);
  if (outputLimit(prompt, task.maxOutputTokens, settings) <= 0) return { fault: 'too_long' };
  const reply = await send(prompt);
  const verdict = verdictOn(reply, task);
  if (!mayCorrect || !verdict.problem || !('text' in reply)) return verdict;
  const room = reply.finish === 'length' ? 2 : 1;
  return verdictOn(await send(correctedPrompt(prompt, reply.text, verdict.problem), room), task);
}
