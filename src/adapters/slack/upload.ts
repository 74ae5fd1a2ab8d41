import { setTimeout as sleep } from 'node:timers/promises';
import type { Attachment } from '../../../schemas/effect.js';
import type { SlackClient } from './client.js';
import { failureOfFileHost, SlackFailure } from './errors.js';
import type { Destination } from './messages.js';

const SHARE_POLLS_MS = [0, 150, 300, 600, 1000, 1500];

/** The first two of an upload's three calls. Nobody sees the file yet, so they are safe to repeat. */
export async function stageFile(
  slack: SlackClient,
  { name, content }: Attachment,
  timeoutMs: number,
): Promise<string> {
  // Slack takes no empty file.
  const body = content || '\n';
  const { upload_url: url, file_id: id } = await slack.call((web) =>
    web.files.getUploadURLExternal({ filename: name, length: Buffer.byteLength(body) }),
  );
  if (!url || !id) throw new SlackFailure('unclear', 'no_upload_url');
  await slack.postTo(url, body, 'application/octet-stream', timeoutMs).catch((error: unknown) => {
    throw failureOfFileHost(error);
  });
  return id;
}

/** Slack takes this once for a file, and shares the file a little later. */
export async function shareFiles(
  slack: SlackClient,
  { channel, thread }: Destination,
  files: { id: string; title?: string }[],
): Promise<void> {
  await slack.call((web) =>
    web.apiCall('files.completeUploadExternal', { files, channel_id: channel, thread_ts: thread }),
  );
}

export async function isShared(slack: SlackClient, fileId: string): Promise<boolean> {
  const { file } = await slack.call((web) => web.files.info({ file: fileId }));
  return Object.keys({ ...file?.shares?.public, ...file?.shares?.private }).length > 0;
}

/** Whether the file showed up within a few seconds. */
export async function awaitShare(slack: SlackClient, fileId: string): Promise<boolean> {
  for (const waitMs of SHARE_POLLS_MS) {
    await sleep(waitMs);
    if (await isShared(slack, fileId)) return true;
  }
  return false;
}
