import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { addUsage, NO_USAGE, type ModelResult, type ModelSettings } from '../../../schemas/model.js';
import { PREFIX } from '../redis/keys.js';
import { Breaker } from './breaker.js';
import { Budget } from './budget.js';
import type { AskOptions, Model, ModelParts } from './model.js';
import { cleanPrompt, correctedPrompt, estimateTokens, outputLimit, type Prompt } from './prompt.js';
import type { ModelTask } from './task.js';
import { Vendor, type Reply } from './vendor.js';
import { faultOf, reasonFor, verdictOn, type Failure, type Fault } from './verdict.js';

/** While it lives, no process sends a request. */
const HOLD_KEY = `${PREFIX}hold:model`;
const LONGEST_HOLD_MS = 3_600_000;
/** People are waiting in a thread, so past this the turn goes on without the model. */
const LONGEST_WAIT_MS = 60_000;
/** A 429 says nothing of the answer, so these don't count as retries. */
const RATE_LIMIT_WAITS = 4;
const SETTLING_MS = 30_000;
/** Asking again would get the same reply, or keep people waiting as long again. */
const FINAL = new Set<Fault>([
  'bad_key',
  'no_credit',
  'too_long',
  'not_found',
  'bad_request',
  'rate_limited',
  'timeout',
]);

const backOffMs = (firstMs: number, tries: number): number => Math.min(firstMs * 2 ** tries, 8000);

/** Asks until an answer passes: first showing the model its error, then from a clean prompt. A failed check gets one try. */
export class RetryingModel implements Model {
  private readonly vendor: Vendor;
  private readonly budget: Budget;
  private readonly breaker: Breaker;
  private readonly inTurn: LimitFunction;

  constructor(
    private readonly settings: ModelSettings,
    private readonly parts: ModelParts,
  ) {
    const limits = { tokens: settings.tokenBudget, reservationMs: settings.timeoutMs + SETTLING_MS };
    // Every request that waits listens for the stop, and more than ten of them is no leak.
    setMaxListeners(0, parts.stopping);
    this.vendor = new Vendor(settings, parts.fetch, parts.stopping);
    this.breaker = new Breaker(this.vendor, settings, parts);
    this.inTurn = pLimit(settings.concurrency);
    this.budget = new Budget(parts.redis, limits, parts.stopping);
  }

  async ask<Output>(task: ModelTask<Output>, options: AskOptions): Promise<ModelResult<Output>> {
    const { conversation, retries = this.settings.retries } = options;
    const clean = cleanPrompt(task);
    let triesLeft = 1 + retries.same_agent + retries.fresh_agent;
    const mayRetry = triesLeft > 1;
    let [prompt, room, usage, waits, errors] = [clean, 1, NO_USAGE, 0, 0];
    let fitting: { value: Output } | undefined;
    let failure: Failure = { fault: 'invalid' };

    while (triesLeft > 0) {
      const sent = !fitting && triesLeft <= retries.fresh_agent ? clean : prompt;
      const reply = await this.inTurn(() => this.request(task, sent, room, conversation));
      if (typeof reply === 'string') {
        failure = { fault: reply, complaint: reply === failure.fault ? failure.complaint : undefined };
        break;
      }
      triesLeft -= 1;
      usage = addUsage(usage, reply.usage);
      const verdict = verdictOn(reply, task);
      if ('value' in verdict) {
        triesLeft = verdict.problem !== undefined && mayRetry && !fitting ? 1 : 0;
        fitting = verdict;
      } else {
        failure = verdict;
        if (reply.kind === 'error') await this.takeError(reply, waits, { conversation, task: task.name });
        if (failure.fault === 'rate_limited' && waits < RATE_LIMIT_WAITS)
          [waits, triesLeft] = [waits + 1, triesLeft + 1];
        else if (FINAL.has(failure.fault)) break;
        else if (failure.fault === 'cut_off') room = 2;
        else if (reply.kind === 'error' && triesLeft > 0) await this.pause(backOffMs(200, errors++));
      }
      if (reply.kind === 'answer' && verdict.problem !== undefined)
        prompt = this.withError(clean, reply.text, verdict.problem, task.maxOutputTokens);
    }

    const line = { conversation, task: task.name, ...usage };
    if (fitting) {
      this.parts.logger.debug(line, 'Model answered');
      return { ok: true, value: fitting.value, usage };
    }
    const { fault } = failure;
    this.parts.logger.warn({ ...line, fault }, 'No usable answer from the model');
    return {
      ok: false,
      reason: reasonFor(failure),
      usage,
      ...(fault === 'budget' && { budgetSpent: true }),
      ...(fault === 'too_long' && { tooLong: true }),
    };
  }

  /** As much of the last attempt as the window has room for. */
  private withError(clean: Prompt, answer: string, problem: string, outputTokens: number): Prompt {
    const prompts = [answer, ''].map((shown) => correctedPrompt(clean, shown, problem));
    return (
      prompts.find((prompt) => estimateTokens(prompt) + outputTokens <= this.settings.contextWindow) ?? clean
    );
  }

  /** A fault means that nothing was sent. */
  private async request(
    task: ModelTask<unknown>,
    prompt: Prompt,
    room: number,
    conversation: string,
  ): Promise<Reply | Fault> {
    const { redis, stopping } = this.parts;
    stopping.throwIfAborted();
    const inputTokens = estimateTokens(prompt);
    const outputTokens = outputLimit(prompt, task.maxOutputTokens, this.settings, room);
    if (outputTokens < task.maxOutputTokens / 2) return 'too_long';
    if (await this.breaker.isOpen()) return 'silent';

    const giveUpAt = Date.now() + LONGEST_WAIT_MS;
    for (let heldMs; (heldMs = await redis.pttl(HOLD_KEY)) > 0; await this.pause(heldMs)) {
      if (Date.now() + heldMs > giveUpAt + 1000) return 'rate_limited';
    }

    const settle = await this.budget.reserve(conversation, inputTokens + outputTokens);
    if (!settle) return 'budget';
    const reply = await this.vendor.send(task, prompt, outputTokens);
    if (reply.kind === 'answer') {
      this.parts.metrics?.modelTokens.inc({ direction: 'input' }, reply.usage.inputTokens);
      this.parts.metrics?.modelTokens.inc({ direction: 'output' }, reply.usage.outputTokens);
    }
    // A vendor may bill for what it didn't report or didn't finish, but not for an error.
    const reported = reply.kind === 'answer' ? reply.usage.inputTokens + reply.usage.outputTokens : 0;
    await settle(reply.kind === 'error' ? 0 : reported || inputTokens + outputTokens);
    if (reply.kind !== 'answer') stopping.throwIfAborted();
    if (reply.kind === 'timeout') await this.breaker.trip();
    return reply;
  }

  /** Logs the error, and holds every process back as long as the server asks. It never shortens a hold. */
  private async takeError(
    error: Extract<Reply, { kind: 'error' }>,
    waits: number,
    line: object,
  ): Promise<void> {
    const { redis, logger } = this.parts;
    const { status, retryAfterMs } = error;
    logger.warn({ ...line, status, retryAfterMs }, 'Model request failed');
    const ms = retryAfterMs ?? (faultOf(error) === 'rate_limited' ? backOffMs(1000, waits) : 0);
    if (ms > 0 && ms > (await redis.pttl(HOLD_KEY)))
      await redis.set(HOLD_KEY, '1', 'PX', Math.min(ms, LONGEST_HOLD_MS));
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.parts.stopping });
  }
}
