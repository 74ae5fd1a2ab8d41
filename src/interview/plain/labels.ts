/** What the classifiers tell apart, in the order of their stored weights. */

import { STEPS } from '../../../schemas/steps.js';

export const TALK = [
  'answer',
  'question',
  'steer',
  'agree',
  'hold',
  'chatter',
  'correct',
  'refer',
  'undecided',
] as const;

/** What a reply to a goal's question is: a real value, only an adjective, "no constraint", or no answer. */
export const VALUES = ['value', 'vague', 'waived', 'talk'] as const;

/** The sections that have examples. */
export const SECTIONS = [
  'problem',
  'metric',
  'user',
  'story',
  'criterion',
  'non_goal',
  'integration',
  'quality',
  'edge_case',
  'decision',
  'alternative',
  'drawback',
] as const;

/** A `bare` line, such as "PDF export", means whatever the question before it makes it mean. */
export const LINES = [...SECTIONS, 'bare'] as const;

/** What an idea is about: something that is broken, or any other change. */
export const IDEAS = ['bug', 'change'] as const;

/** What a message in a finished thread asks for. A `question` is about the spec. */
export const REQUESTS = [...STEPS, 'question', 'change', 'talk'] as const;

/** Whether a message asks the bot to erase what its author said: all of it, or something private. */
export const ERASURE = ['erase', 'other'] as const;
