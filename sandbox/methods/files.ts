import { z } from 'zod';
import { checkBlocks } from '../block-kit/surfaces.js';
import { publish } from '../events.js';
import { BrokenRule, Refused } from '../refused.js';
import { APP } from '../workspace.js';
import type { World } from '../world.js';
import { FROM_BOT, notePings, threadOf } from './chat.js';
import { idArg, method, tsArg, type Method } from './method.js';

const LATE_SHARE_MS = 500;

/** The second of an upload's three calls. */
export function receiveUpload(world: World, id: string, content: Buffer): void {
  const stored = world.files.get(id);
  if (!stored || stored.stage === 'complete')
    throw new BrokenRule('file_not_found', 'upload_url: is not open');
  if (content.length !== stored.file.size)
    throw new BrokenRule(
      'invalid_arguments',
      `length: was ${stored.file.size}, but ${content.length} bytes came`,
    );
  world.files.update(stored, { content, stage: 'uploaded' });
}

export const fileMethods: Record<string, Method> = {
  'files.getUploadURLExternal': method(
    'files:write',
    { filename: idArg, length: z.coerce.number().int().min(1) },
    ({ faults, files, workspace }, { filename, length }) => {
      if (faults.uploadsOff) throw new Refused('file_uploads_disabled');
      const { id } = files.reserve(filename, length, APP.userId).file;
      return { file_id: id, upload_url: `${workspace.url}/upload/v1/${id}` };
    },
  ),

  'files.completeUploadExternal': method(
    'files:write',
    {
      files: z.array(z.object({ id: idArg, title: z.string().optional() })).min(1),
      channel_id: idArg.optional(),
      thread_ts: tsArg.optional(),
      initial_comment: z.string().optional(),
      blocks: z.unknown().optional(),
    },
    (world, args) => {
      const uploads = args.files.map(({ id, title }, index) => {
        const stored = world.files.get(id);
        // An app that lost the first answer can't know better, so completing twice breaks no rule.
        if (stored?.stage === 'complete') throw new Refused('file_not_found');
        if (stored?.stage !== 'uploaded')
          throw new BrokenRule('file_not_found', `files[${index}].id: was not uploaded`);
        return { stored, title };
      });
      const blocks = args.blocks === undefined || args.initial_comment ? undefined : checkBlocks(args.blocks);
      const channel = args.channel_id && world.workspace.writableChannel(args.channel_id).id;
      const thread = channel ? threadOf(world, channel, args.thread_ts) : {};
      const files = uploads.map(({ stored, title = stored.file.title }) =>
        world.files.update(stored, { stage: 'complete', file: { ...stored.file, title } }),
      );
      if (channel) {
        const draft = { ...FROM_BOT, ...thread, channel, text: args.initial_comment ?? '', blocks, files };
        world.files.shareLater(channel, () =>
          notePings(world, publish(world, { ...draft, subtype: 'file_share' }).message),
        );
        if (world.faults.lateShares) world.courier.later(LATE_SHARE_MS, () => world.files.shareNow(channel));
        else world.files.shareNow(channel);
      }
      return { files };
    },
  ),

  'files.delete': method('files:write', { file: idArg }, ({ files, messages }, { file }) => {
    const stored = files.get(file);
    if (stored?.stage !== 'complete') throw new Refused('file_not_found');
    if (stored.file.user !== APP.userId) throw new Refused('cant_delete_file');
    for (const { channel, ts } of stored.shares) {
      const message = messages.get(channel, ts);
      if (message) messages.replace({ ...message, files: message.files?.filter(({ id }) => id !== file) });
    }
    files.update(stored, { stage: 'reserved', content: Buffer.alloc(0), shares: [] });
    return {};
  }),

  'files.info': method('files:read', { file: idArg }, ({ files }, { file }) => {
    const stored = files.get(file);
    if (stored?.stage !== 'complete') throw new Refused('file_not_found');
    return { file: files.describe(stored) };
  }),
};
