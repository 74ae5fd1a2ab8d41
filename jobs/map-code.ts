import type { Repositories } from '../src/adapters/git/repositories.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { mapCode } from '../src/interview/code/map.js';
import { Refusal } from '../src/refusal.js';
import { placeNow } from './place.js';
import type { Processor } from './processor.js';

export function mapCodeProcessor(
  repositories: Pick<Repositories, 'code'>,
  directory: Pick<Directory, 'channel'>,
): Processor<'map_code'> {
  return async (input, place) => {
    const code = await repositories.code(input.repo, await placeNow(directory, place), input.commit);
    if (!code) throw new Refusal(`${input.repo} has no commits.`);
    return mapCode(code, input);
  };
}
