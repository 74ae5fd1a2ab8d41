import { z } from 'zod';
import { reopeningSchema } from './handoff-input.js';
import { modelResultSchema } from './model.js';
import { branchResultSchema } from './spec-branch.js';
import { specSchema } from './spec.js';

export const TASKS_FILE = 'docs/tasks.json';
export const MAX_TASK_CRITERIA = 3;
const MAX_TASKS = 1000;

export const TASK_TYPES = [
  'add_field',
  'add_method',
  'add_validation',
  'rename_refactor',
  'add_test',
  'add_config',
  'add_endpoint',
  'create_model',
  'create_service',
  'add_endpoint_complex',
  'create_middleware',
  'bug_fix',
  'integration_test',
  'architectural',
] as const;

const taskId = z.string().regex(/^\d{3}[a-z]?$/, 'expected an id such as 001 or 002a');
const words = z.string().trim().min(1, 'expected some text');
const references = z.array(z.string()).default([]);

/** A file that a task changes or adds, with the existing tests beside it. */
export const taskFileSchema = z.object({
  path: z.string(),
  is_new: z.boolean(),
  /** Only its words led there. */
  is_guess: z.boolean(),
  tests: z.array(z.string()),
});
export type TaskFile = z.infer<typeof taskFileSchema>;

/** Keys that a configured planner adds are kept: the next phase may read them. */
const taskSchema = z.looseObject({
  id: taskId,
  title: words,
  objective: words,
  task_type: z.enum(TASK_TYPES),
  acceptance_criteria: z
    .array(z.looseObject({ id: z.string(), criterion: words }))
    .max(MAX_TASK_CRITERIA, `expected ${MAX_TASK_CRITERIA} criteria at most: split the task`),
  status: z.literal('pending'),
  depends_on: z.array(taskId),
  traces_to: z.object({
    user_stories: references,
    acceptance_criteria: references,
    adr_decisions: references,
  }),
  /** The name of an installed agent. */
  agent: z.string().optional(),
  code_files: z.array(taskFileSchema).optional(),
  /** How to name its tests, so that `verify` finds them. */
  test_naming: z.string().optional(),
});
export type Task = z.infer<typeof taskSchema>;

/** `docs/tasks.json`. */
export const planSchema = z.object({
  tasks: z.array(taskSchema).min(1, 'expected at least one task').max(MAX_TASKS),
});
export type Plan = z.infer<typeof planSchema>;

/** A model's answer. `criteria` holds ids, and `after` places in this list, from 1. */
export const splitSchema = z.object({
  tasks: z.array(
    z.object({
      title: z.string(),
      objective: z.string(),
      task_type: z.enum(TASK_TYPES),
      criteria: z.array(z.string()),
      after: z.array(z.int()),
    }),
  ),
});
export type Split = z.infer<typeof splitSchema>;

/** `planning-signal.json`. Coverage counts the stories and the criteria that have a task. */
export const planSignalSchema = z.object({
  signal: z.literal('PLANNING_COMPLETE'),
  timestamp: z.iso.datetime({ offset: true }),
  source: z.object({ skill: z.literal('homerun:planning') }),
  envelope_version: z.literal('1.0.0'),
  payload: z.object({
    tasks_count: z.number(),
    tasks_file: z.literal(TASKS_FILE),
    dependency_graph_valid: z.literal(true),
    coverage: z.object({ user_stories: z.number(), acceptance_criteria: z.number() }),
  }),
});
export type PlanSignal = z.infer<typeof planSignalSchema>;

export const PLAN_JOBS = {
  plan: {
    queue: 'repo',
    input: z.object({
      repo: z.string().nullable(),
      sessionId: z.string(),
      /** The member id of whoever asked. */
      by: z.string(),
      /** Use the built-in planner although the repository has its own. */
      builtIn: z.boolean(),
      /** For a spec that isn't in the store. Absent from a job that format 1 queued. */
      spec: specSchema.optional(),
      /** In case the branch is gone. */
      reopening: reopeningSchema.optional(),
    }),
    output: z.discriminatedUnion('status', [
      z.object({ status: z.literal('not_allowed'), allow: z.array(z.string()) }),
      z.object({
        status: z.literal('done'),
        plan: planSchema,
        /** Null when there is no repository. */
        git: branchResultSchema.nullable(),
        handoffJson: z.string(),
        /** Absent unless a model was asked. If it failed, the plan is the rule-made one. */
        asked: modelResultSchema(z.literal(true)).optional(),
      }),
    ]),
  },
} as const;
