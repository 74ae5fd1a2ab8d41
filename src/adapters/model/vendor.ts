import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  APICallError,
  generateText,
  NoObjectGeneratedError,
  Output,
  type FinishReason,
  type LanguageModel,
  type LanguageModelUsage,
} from 'ai';
import { getGlobalDispatcher } from 'undici';
import { addUsage, NO_USAGE, type ModelSettings, type Usage } from '../../../schemas/model.js';
import { complaintIn, type Complaint } from './complaint.js';
import type { Prompt } from './prompt.js';
import type { ModelTask } from './task.js';

// The SDK would print them among the JSON log lines.
globalThis.AI_SDK_LOG_WARNINGS = false;

export type Reply = { usage: Usage } & (
  | { kind: 'answer'; text: string; finish: FinishReason | undefined }
  | { kind: 'timeout' }
  /** With no status, nothing answered. */
  | ({ kind: 'error'; status: number | undefined; retryAfterMs: number | undefined } & Complaint)
);

const UNANSWERED: Usage = { ...NO_USAGE, calls: 1 };

/** OpenAI's reasoning models refuse `max_tokens`, which is the only name that some other servers know. */
type LimitName = 'max_tokens' | 'max_completion_tokens';

function connect(
  { protocol, name, url: baseURL, key }: ModelSettings,
  reach: typeof fetch,
  limitName: LimitName,
): LanguageModel {
  // Left alone, `fetch` gives up after five minutes, whatever the model's timeout is.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  // A redirect would take the key and the prompt to an address that nobody configured.
  const options: object = { redirect: 'manual', dispatcher };
  const fetch: typeof reach = (input, init) => reach(input, { ...init, ...options });
  if (protocol === 'anthropic') return createAnthropic({ baseURL, apiKey: key ?? '', fetch })(name);
  return createOpenAICompatible({
    name: 'openai',
    baseURL,
    fetch,
    supportsStructuredOutputs: true,
    ...(key && { apiKey: key }),
    transformRequestBody: ({ max_tokens: limit, ...body }) => ({ ...body, [limitName]: limit }),
  })(name);
}

function answerOf(result: {
  text: string | undefined;
  finishReason: FinishReason | undefined;
  usage: LanguageModelUsage | undefined;
}): Reply {
  const count = (tokens = 0) => (Number.isSafeInteger(tokens) && tokens > 0 ? tokens : 0);
  const { inputTokens, outputTokens } = result.usage ?? {};
  const usage = { inputTokens: count(inputTokens), outputTokens: count(outputTokens), calls: 1 };
  return { kind: 'answer', text: result.text ?? '', finish: result.finishReason, usage };
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(header = ''): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isFinite(ms) ? Math.max(0, Math.ceil(ms)) : undefined;
}

/** Asks in either protocol. The SDK's errors hold the prompt and the answer, so none leaves this class. */
export class Vendor {
  private limitName: LimitName;

  constructor(
    private readonly settings: ModelSettings,
    private readonly reach: typeof fetch,
    private readonly stopping: AbortSignal,
  ) {
    const isOpenAi = new URL(settings.url).hostname.endsWith('api.openai.com');
    this.limitName = isOpenAi ? 'max_completion_tokens' : 'max_tokens';
  }

  /**
   * A server that wants the limit under its newer name gets it so from then on. One that refuses a limit with room
   * for thoughts, as one with a small window does, is asked without that room.
   */
  async send(
    task: ModelTask<unknown>,
    prompt: Prompt,
    limit: number,
    timeoutMs = this.settings.timeoutMs,
  ): Promise<Reply> {
    const { limitName } = this;
    const reply = await this.post(task, prompt, limit, timeoutMs);
    // Gateways pass on a refusal's words and not its code, and servers share no code for too many tokens.
    const refusal = (reply.kind === 'error' && reply.status === 400 && reply.complaint) || '';
    const wantsNewName = limitName === 'max_tokens' && refusal.includes("Use 'max_completion_tokens'");
    const isTooMany = refusal.includes('tokens') && limit > task.maxOutputTokens;
    if (!wantsNewName && !isTooMany) return reply;
    if (wantsNewName) this.limitName = 'max_completion_tokens';
    const next = await this.send(task, prompt, wantsNewName ? limit : task.maxOutputTokens, timeoutMs);
    return { ...next, usage: addUsage(reply.usage, next.usage) };
  }

  private async post(
    { name, schema }: ModelTask<unknown>,
    prompt: Prompt,
    maxOutputTokens: number,
    timeoutMs: number,
  ): Promise<Reply> {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const result = await generateText({
        model: connect(this.settings, this.reach, this.limitName),
        // Anthropic caches a prefix only where it is marked. OpenAI needs no mark.
        system: {
          role: 'system',
          content: prompt.system,
          providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
        },
        messages: prompt.messages,
        maxOutputTokens,
        maxRetries: 0,
        abortSignal: AbortSignal.any([timeout, this.stopping]),
        output: Output.object({ name, schema }),
        // Left to choose, the SDK asks some of Anthropic's models for JSON by giving them a tool.
        providerOptions: { anthropic: { structuredOutputMode: 'outputFormat' } },
      });
      return answerOf(result);
    } catch (error) {
      if (NoObjectGeneratedError.isInstance(error)) return answerOf(error);
      if (timeout.aborted) return { kind: 'timeout', usage: UNANSWERED };
      const { statusCode, responseHeaders, responseBody } = APICallError.isInstance(error) ? error : {};
      return {
        kind: 'error',
        status: statusCode,
        retryAfterMs: retryAfterMs(responseHeaders?.['retry-after']),
        ...complaintIn(responseBody, this.settings.key),
        usage: UNANSWERED,
      };
    }
  }
}
