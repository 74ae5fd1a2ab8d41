import { NO_USAGE } from '../schemas/model.js';
import { consultTask } from '../src/interview/advice.js';
import type { Model } from '../src/model/model.js';
import type { Processor } from './processor.js';

export function consultProcessor(model: Model | undefined): Processor<'consult'> {
  return async (input, { conversation }) =>
    model
      ? model.ask(consultTask(input), { conversation, retries: input.retries })
      : { ok: false, reason: 'the worker has no model set', usage: NO_USAGE };
}
