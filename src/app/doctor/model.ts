import { z } from 'zod';
import type { ModelSettings } from '../../../schemas/model.js';
import { askDirectly } from '../../adapters/model/direct.js';
import type { ModelTask } from '../../adapters/model/task.js';
import { type Failure, type Fault, reasonFor } from '../../adapters/model/verdict.js';
import { DOCKER_HOST, LOOPBACK } from '../../adapters/network/hosts.js';
import { readingTask } from '../../interview/model/turn.js';
import { listed } from '../../text/phrases.js';
import { check, type Check, fail, ok, skip, type Verdict, warn } from './check.js';
import { faultInReading, situationFor, TRIALS } from './readings.js';

const TASK: ModelTask<{ word: string }> = {
  name: 'doctor',
  instructions: 'Answer with the word that you are given.',
  data: { word: 'ready' },
  schema: z.object({ word: z.string() }),
  // As little as any task asks for, so that a model whose thoughts leave no room fails here too.
  maxOutputTokens: 200,
};

const FIXES: Partial<Record<Fault, string>> = {
  not_found: 'Check DISCOVER_MODEL and DISCOVER_MODEL_URL.',
  unreachable: 'Check that it runs, and DISCOVER_MODEL_URL.',
  timeout: 'Use a faster model, or raise its timeout (docs/model.md).',
  no_credit: "Add credit, or raise the limit, in the vendor's billing settings.",
  rate_limited: "Check the account's rate limits, or try again later.",
  cut_off:
    'It thinks or writes for longer than it has room for. Use a model that thinks less, or, if you lowered model.tokenBudget or model.contextWindow, raise it (docs/model.md).',
  server_error: "Try again later, or read the server's log.",
  too_long: 'Use a model with a larger window, and set model.contextWindow to it (docs/model.md).',
};
/** The model's own doing. Any other fault says nothing of how well it reads. */
const MISREADINGS: Fault[] = ['invalid', 'refused'];
/** A single miss may be chance. */
const MISSES_TO_FAIL = 2;

function fixFor(fault: Fault, { protocol, url }: ModelSettings): string {
  if (fault === 'bad_key') return `Check ${protocol.toUpperCase()}_API_KEY.`;
  if (fault === 'unreachable' && [...LOOPBACK, DOCKER_HOST].includes(new URL(url).hostname))
    return `${FIXES.unreachable} From a container, a server on the host is at ${DOCKER_HOST}, and must listen on more than 127.0.0.1 (for Ollama, set OLLAMA_HOST).`;
  return FIXES[fault] ?? 'Use a model and a server that support JSON Schema output.';
}

function failed(settings: ModelSettings, failure: Failure): Verdict {
  return fail(`${settings.name}: ${reasonFor(failure)}.`, fixFor(failure.fault, settings));
}

async function checkAnswer(settings: ModelSettings): Promise<Verdict> {
  const answer = await askDirectly(settings, TASK, false);
  return 'value' in answer ? ok(`${settings.name} gave a structured answer.`) : failed(settings, answer);
}

/** One at a time, as a local server may have one slot. */
async function checkReading(settings: ModelSettings): Promise<Verdict> {
  const misses: string[] = [];
  let tried = 0;
  for (const trial of TRIALS) {
    const answer = await askDirectly(settings, readingTask(situationFor(trial)), true);
    if ('fault' in answer && !MISREADINGS.includes(answer.fault)) {
      if (misses.length < MISSES_TO_FAIL) return failed(settings, answer);
      break;
    }
    tried += 1;
    const fault = 'value' in answer ? faultInReading(trial, answer.value) : reasonFor(answer);
    if (fault) misses.push(`${trial.what} (${fault})`);
  }
  if (misses.length === 0) return ok(`${settings.name} read all ${TRIALS.length} sample messages rightly.`);
  const problem = `${settings.name} misread ${misses.length} of ${tried} sample messages: ${listed(misses)}.`;
  return misses.length < MISSES_TO_FAIL
    ? warn(problem, 'Run doctor again, and if it still misses, use a stronger model.')
    : fail(
        problem,
        'It is too weak to write specs. Use a stronger model, or unset DISCOVER_MODEL: the bot works without one.',
      );
}

export async function checkModel(settings: ModelSettings | undefined): Promise<Check[]> {
  if (!settings)
    return [{ name: 'model', ...skip('None is set, and the bot works without one. See docs/model.md.') }];
  const answers = await check('model', () => checkAnswer(settings));
  const reads = await check('model reading', () =>
    answers.status === 'ok' ? checkReading(settings) : skip('Needs a model that answers.'),
  );
  return [answers, reads];
}
