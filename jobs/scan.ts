import type { Repositories } from '../src/repo/repositories.js';
import { scanRepository } from '../src/repo/scan.js';
import type { Processor } from './processor.js';

export function scanProcessor(repositories: Repositories): Processor<'scan'> {
  return ({ repo }, place) => repositories.use(repo, place, scanRepository);
}
