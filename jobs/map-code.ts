import type { Repositories } from '../src/adapters/git/repositories.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { mapCode } from '../src/interview/code/map.js';
import { Refusal } from '../src/refusal.js';
import type { Processor } from './processor.js';

export function mapCodeProcessor(
  repositories: Pick<Repositories, 'code'>,
  directory: Pick<Directory, 'channel'>,
): Processor<'map_code'> {
  return async (input, { channel, shared: wasShared }) => {
    // The channel may have been shared since the thread began.
    const shared = wasShared || (await directory.channel(channel))?.shared !== false;
    const code = await repositories.code(input.repo, { channel, shared }, input.commit);
    if (!code) throw new Refusal(`${input.repo} has no commits.`);
    return mapCode(code, input);
  };
}
