import { z } from 'zod';
import type { ModelTask } from './task.js';
import type { Reply } from './vendor.js';

/** Why an attempt failed, as people are told. */
const REASONS = {
  invalid: "the model's answer didn't have the form I asked for",
  refused: 'the model declined to answer',
  cut_off: "the model's answer was cut off",
  timeout: 'the model took too long',
  silent: 'the model has stopped answering',
  no_credit: "the model's account is out of credit, or over its spending limit",
  rate_limited: "the model's server is limiting requests",
  unreachable: "I couldn't reach the model's server",
  server_error: "the model's server had an error",
  bad_key: "the model's server refused my key",
  not_found: "the model's server doesn't know that model or address",
  bad_request: "the model's server refused the request",
  too_long: "there is more text than fits the model's window",
  budget: 'this conversation has used its token budget',
};
export type Fault = keyof typeof REASONS;

export interface Failure {
  fault: Fault;
  /** What the server said. */
  complaint?: string | undefined;
}

export function reasonFor({ fault, complaint }: Failure): string {
  return complaint ? `${REASONS[fault]} (“${complaint}”)` : REASONS[fault];
}

/** `problem` is what the model is shown before its next attempt. */
type Verdict<Output> = { value: Output; problem: string | undefined } | (Failure & { problem?: string });

/** Some servers don't hold a model to the schema, and it then thinks aloud or fences its JSON. */
function parse(text: string): unknown {
  const answer = text.split('</think>').at(-1) ?? '';
  for (const json of [text, answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)]) {
    try {
      return JSON.parse(json);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The errors whose status misleads, by the names that Anthropic, OpenAI and llama.cpp give them. */
const BY_CODE = new Map<string, Fault>([
  ['billing_error', 'no_credit'],
  ['enforced_spend_limit_reached', 'no_credit'],
  ['insufficient_quota', 'no_credit'],
  ['billing_not_active', 'no_credit'],
  ['billing_hard_limit_reached', 'no_credit'],
  ['model_not_found', 'not_found'],
  ['request_too_large', 'too_long'],
  ['context_length_exceeded', 'too_long'],
  ['exceed_context_size_error', 'too_long'],
]);
/** Anthropic calls all of these `invalid_request_error`, and only a message's opening tells them apart. */
const BY_OPENING: [string, Fault][] = [
  ['Your credit balance is too low', 'no_credit'],
  ['You have reached your specified', 'no_credit'],
  ['prompt is too long', 'too_long'],
];

export function faultOf({ status, codes, complaint }: Extract<Reply, { kind: 'error' }>): Fault {
  const named =
    codes.map((code) => BY_CODE.get(code)).find(Boolean) ??
    BY_OPENING.find(([opening]) => complaint?.startsWith(opening))?.[1];
  if (named) return named;
  if (status === undefined) return 'unreachable';
  if (status === 402) return 'no_credit';
  if (status === 429) return 'rate_limited';
  if (status === 401 || status === 403) return 'bad_key';
  if (status === 404) return 'not_found';
  return status >= 300 && status < 500 && status !== 408 && status !== 409 ? 'bad_request' : 'server_error';
}

export function verdictOn<Output>(reply: Reply, task: ModelTask<Output>): Verdict<Output> {
  if (reply.kind === 'timeout') return { fault: 'timeout' };
  if (reply.kind === 'error') return { fault: faultOf(reply), complaint: reply.complaint };
  if (reply.finish === 'length') return { fault: 'cut_off', problem: 'It was cut off. Be briefer.' };
  // OpenAI sends a refusal in a field of its own, and no text.
  if (reply.finish === 'content-filter' || reply.text.trim() === '')
    return { fault: 'refused', problem: 'It held no answer.' };
  const json = parse(reply.text);
  if (json === undefined) return { fault: 'invalid', problem: 'It was not valid JSON.' };
  const parsed = task.schema.safeParse(json);
  if (!parsed.success) return { fault: 'invalid', problem: z.prettifyError(parsed.error) };
  return { value: parsed.data, problem: task.check?.(parsed.data) };
}
