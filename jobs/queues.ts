import type { Redis } from 'ioredis';
import type { Logger } from 'pino';

export declare class JobQueues {
  constructor(options: { redis: Redis; logger: Logger });
  start(job: never): Promise<void>;
  close(): Promise<void>;
}
