import type { JobOutput } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import { md } from '../../adapters/slack/markup.js';
import { listed } from '../../text/phrases.js';
import type { Actions, Context } from './context.js';
import { sessionIdOf } from './edition.js';
import { type StatusEntry, statusOf } from './status/state.js';

const MAX_FILES_NAMED = 5;
const CLEAN_UP: Offer = {
  id: 'clean_up',
  label: 'Clean up',
  who: 'owner',
  words: ['cleanup'],
  anytime: true,
};

export const worktreeStatus: StatusEntry = ({ data }) => ({
  more: data.status?.hasWorktree ? [CLEAN_UP] : [],
});

export function onCleanUp({ turn, data }: Context, { removed, changedFiles }: JobOutput<'clean_up'>): void {
  if (!removed) {
    const files = listed([
      ...changedFiles.slice(0, MAX_FILES_NAMED),
      ...(changedFiles.length > MAX_FILES_NAMED ? ['more'] : []),
    ]);
    return turn.say(
      md`I left the worktree, because it has changes: ${files}. Commit or remove them, then try again.`,
    );
  }
  statusOf(data).hasWorktree = false;
  turn.say('I removed the worktree. The branch and the documents stay.');
}

export const CLEAN_UP_ACTIONS: Actions = {
  clean_up(context) {
    const { turn } = context;
    const { repo } = turn.thread;
    if (repo && !turn.isRunning('clean_up'))
      turn.run('clean_up', { repo, sessionId: sessionIdOf(context) }, 'remove the worktree');
  },
};
