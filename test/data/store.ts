import { withStoredData, type StoredData } from '../../cli/store.js';
import type { World } from '../support/world.js';

/** As the operator's commands reach a world's Redis. */
export function operate<Result>(world: World, work: (data: StoredData) => Promise<Result>): Promise<Result> {
  return withStoredData({ redisUrl: world.redisUrl, dataDir: world.dataDir }, work);
}

export const discoveryOf = (company: string): string =>
  JSON.stringify({
    schema_version: 1,
    verdict: 'BUILD',
    company: { name: company },
    skill_targets: [0.9, 0.6].map((confidence, index) => ({
      id: `target-${index + 1}`,
      title: `${company} target ${index + 1}`,
      confidence,
      rationale: 'Clerks retype these records by hand every week.',
    })),
  });
