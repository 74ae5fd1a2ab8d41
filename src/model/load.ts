import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Settings } from '../../schemas/settings.js';
import type { Model } from './model.js';

export interface ModelParts {
  redis: Redis;
  fetch: typeof fetch;
  logger: Logger;
  /** Ends every request and wait. */
  stopping: AbortSignal;
}

/** The only way to the AI SDK, which a service with no model never loads. */
export async function loadModel(settings: Settings, parts: ModelParts): Promise<Model | undefined> {
  if (!settings.model) return undefined;
  const { RetryingModel } = await import('./retrying.js');
  return new RetryingModel(settings.model, parts);
}
