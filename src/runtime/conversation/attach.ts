import type { Attachment, Effect } from '../../../schemas/effect.js';
import { FileHostDown, isRefused, isTokenRefused } from '../../adapters/slack/errors.js';
import { awaitShare, isShared, shareFiles, stageFile } from '../../adapters/slack/upload.js';
import type { LeasedConversation, Work } from './leased.js';
import { filesAsMessage } from './notices.js';
import { Posting } from './post.js';
import type { Runtime } from './runtime.js';

/** The thread's messages and replies wait behind an upload, so the file host gets this long before a job takes over. */
const PATIENCE_MS = 4000;
/** A failure that comes at once is tried again, which keeps the files in their place. */
const MAX_TRIES = 3;

const falseIfRefused = (error: unknown): false => {
  if (isRefused(error) && !isTokenRefused(error)) return false;
  throw error;
};

async function share(
  { slack }: Runtime,
  leased: LeasedConversation,
  files: Attachment[],
  fileIds: string[],
): Promise<true> {
  await leased.mark({ fileIds });
  await shareFiles(
    slack,
    leased.record,
    fileIds.map((id, index) => ({ id, title: files[index]?.name })),
  );
  // The wait only keeps the next message from overtaking the files, so its failure is no failure of the upload.
  await awaitShare(slack, fileIds.at(-1) ?? '').catch(() => false);
  return true;
}

/** Whether the files of an earlier try are, or could now be, shared. */
async function resume(
  runtime: Runtime,
  leased: LeasedConversation,
  files: Attachment[],
  fileIds: string[],
): Promise<boolean> {
  const probe = fileIds.at(-1) ?? '';
  return (
    (await isShared(runtime.slack, probe).catch(falseIfRefused)) ||
    (await share(runtime, leased, files, fileIds).catch(falseIfRefused)) ||
    // Refused a second time: the first try got through, and its share may still be on the way.
    (await awaitShare(runtime.slack, probe).catch(falseIfRefused))
  );
}

/** Shares files in the thread once, or posts their text where uploads are refused. */
export async function attach(
  runtime: Runtime,
  leased: LeasedConversation,
  { key, files, staged }: Extract<Effect, { type: 'upload' }>,
): Promise<Work> {
  const { fileIds: earlier, asText } = leased.task.progress;
  if (!asText) {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    try {
      if (earlier && (await resume(runtime, leased, files, earlier))) return await leased.delivered();
      const fileIds =
        (earlier ? undefined : staged) ??
        (await Promise.all(files.map((file) => stageFile(runtime.slack, file, PATIENCE_MS))));
      await share(runtime, leased, files, fileIds);
      return await leased.delivered();
    } catch (error) {
      if (error instanceof FileHostDown && (patience.aborted || leased.task.tries >= MAX_TRIES)) {
        // It checks the lease: a process that stood still may find that another has shared the files.
        await leased.mark();
        const stalled = { type: 'upload_stalled', files, atMs: runtime.now() } as const;
        await runtime.store.append(leased.id, stalled, `stalled:${key}`);
        return leased.delivered();
      }
      if (!isRefused(error) || isTokenRefused(error)) throw error;
      if (['is_archived', 'not_in_channel', 'channel_not_found'].includes(error.code)) {
        await leased.mark({});
        throw error;
      }
      runtime.logger.warn(
        { conversation: leased.id, key, code: error.code },
        'Upload refused, posting the text',
      );
      await leased.mark({ asText: true });
    }
  }
  return new Posting(runtime, leased, { leaseFresh: true }).deliver(key, filesAsMessage(files));
}
