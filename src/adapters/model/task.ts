import type { ZodType } from 'zod';

/** One thing to ask of a model. */
export interface ModelTask<Output> {
  /** Letters, digits and underscores. It names the schema in the request. */
  name: string;
  /** The bot's own words, sent as the system message, which vendors cache. Nothing that varies or that people wrote belongs here. */
  instructions: string;
  /** Sent as JSON in the user message. */
  data: unknown;
  /** Vendors enforce types and enums, but not lengths, counts or ranges: the caller trims, or uses `check`. */
  schema: ZodType<Output>;
  /** The size of the answer. Room for a reasoning model's thoughts is added. */
  maxOutputTokens: number;
  /**
   * A reason for one more try, which the model is shown. If that fails too, the last answer that fitted the schema is
   * the result, so that its good part can be kept: the caller's guards must still run on it.
   */
  check?(output: Output): string | undefined;
}
