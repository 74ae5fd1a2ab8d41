import type { SlackClient } from '../src/adapters/slack/client.js';
import { stageFile } from '../src/adapters/slack/upload.js';
import type { Processor } from './processor.js';

const TIMEOUT_MS = 20_000;

export function stageFilesProcessor(slack: SlackClient): Processor<'stage_files'> {
  return async ({ files }) => ({
    fileIds: await Promise.all(files.map((file) => stageFile(slack, file, TIMEOUT_MS))),
  });
}
