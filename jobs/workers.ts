import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Conversations } from '../src/conversation/conversations.js';
import type { Processors } from './processor.js';

/** Takes jobs from `queues` (both by default), and runs recovery. Makes its own connections from `redis`. */
export declare function startWorkers(options: {
  redis: Redis;
  conversations: Conversations;
  processors: Processors;
  logger: Logger;
  queues?: ('repo' | 'work')[];
}): Promise<{ close(): Promise<void> }>;
