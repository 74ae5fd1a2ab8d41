import { z } from 'zod';

/** The bot reaches Slack through the same `fetch`. */
const MODEL_PATH = /\/(?:chat\/completions|messages)$/;

const count = z.number().default(0);
/** OpenAI's names and Anthropic's. */
const answerSchema = z.object({
  usage: z.object({
    prompt_tokens: count,
    completion_tokens: count,
    input_tokens: count,
    output_tokens: count,
  }),
});

export interface Traffic {
  calls: number;
  /** Calls that got no answer, or an error status: a schema that the server refuses shows here. */
  errors: number;
  tokensIn: number;
  tokensOut: number;
}

/** Counts what goes over the wire to the model, apart from the bot's own accounts. */
export function startMeter(): { traffic: Traffic; fetch: typeof fetch } {
  const traffic = { calls: 0, errors: 0, tokensIn: 0, tokensOut: 0 };
  const metered: typeof fetch = async (input, init) => {
    const { pathname } = new URL(input instanceof Request ? input.url : input);
    if (!MODEL_PATH.test(pathname)) return fetch(input, init);
    traffic.calls++;
    const response = await fetch(input, init).catch((error: unknown) => {
      traffic.errors++;
      throw error;
    });
    if (!response.ok) traffic.errors++;
    const body: unknown = await response
      .clone()
      .json()
      .catch(() => undefined);
    const usage = answerSchema.safeParse(body).data?.usage;
    if (usage) {
      traffic.tokensIn += usage.prompt_tokens + usage.input_tokens;
      traffic.tokensOut += usage.completion_tokens + usage.output_tokens;
    }
    return response;
  };
  return { traffic, fetch: metered };
}
