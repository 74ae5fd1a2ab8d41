import type { Place } from '../src/adapters/git/repositories.js';
import type { Directory } from '../src/adapters/slack/directory.js';

/** A job's own `shared` is as old as its thread. A channel that Slack won't describe counts as shared. */
export async function placeNow(
  directory: Pick<Directory, 'channel'>,
  { channel, shared }: Place,
): Promise<Place> {
  return { channel, shared: shared || (await directory.channel(channel))?.shared !== false };
}
