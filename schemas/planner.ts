import { z } from 'zod';
import { wholeNumber } from './whole-number.js';

const MAX_TIMEOUT_MINUTES = 24 * 60;

/** A repository's `planner` in the config file. */
export const plannerSchema = z.strictObject({
  command: z
    .array(z.string().min(1), 'expected a list of arguments, such as ["claude", "-p"]')
    .min(1, 'expected a program')
    .describe('The program and its arguments, run with no shell. A path to it is relative to this file.'),
  allow: z
    .array(
      z
        .string()
        .trim()
        .regex(/^[UW][A-Z0-9_]+$/, 'expected a member id such as U0123ABCD'),
    )
    .min(1, 'expected at least one member id')
    .describe('Member ids of the only people who can start it.'),
  passEnv: z
    .array(
      z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable')
        .refine(
          (name) => !/^(?:SLACK_|REDIS_URL$)/.test(name),
          "a planner can't be given the bot's own secrets",
        ),
    )
    .default([])
    .describe("Names of the service's environment variables that it gets."),
  timeout_minutes: z
    .number()
    .positive()
    .max(MAX_TIMEOUT_MINUTES)
    .optional()
    .describe("For each attempt. Fractions are allowed. Default: the spec's, which is 30."),
  retries: z
    .strictObject({ same_agent: wholeNumber(0).optional(), fresh_agent: wholeNumber(0).optional() })
    .optional()
    .describe("Default: the spec's."),
});

export interface PlannerConfig extends Omit<z.infer<typeof plannerSchema>, 'passEnv'> {
  /** The variables that `passEnv` names. Never show or log their values. */
  env: Record<string, string>;
}
