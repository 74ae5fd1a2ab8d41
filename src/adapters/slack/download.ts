import type { FilesInfoResponse } from '@slack/web-api';
import type { FileRef } from '../../../schemas/event.js';
import { Refusal } from '../../refusal.js';
import { failureOfFileHost, failureOfStatus, isRefused, SlackFailure } from './errors.js';

const MAX_BYTES = 10 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;
const FILE_ORIGINS = new Set([
  'https://files.slack.com',
  'https://files-origin.slack.com',
  'https://files.slack-gov.com',
]);

export interface Download {
  name: string;
  bytes: Buffer;
}

interface Source {
  describe(): Promise<FilesInfoResponse>;
  token: string;
  apiUrl: string;
  fetch: typeof fetch;
}

const tooLarge = (name: string): Refusal =>
  new Refusal(`${name} is over the limit of 10 MB. Send a smaller file.`);
const gone = (name: string): Refusal => new Refusal(`Slack no longer lets me see ${name}. Attach it again.`);
const elsewhere = (name: string): Refusal =>
  new Refusal(`${name} is stored outside Slack, so I won't fetch it. Upload the file itself.`);
const noScope = (name: string): Refusal =>
  new Refusal(
    `Slack wouldn't let me download ${name}. Ask an admin to add the files:read scope and reinstall the app.`,
  );

/** Always asks `files.info` for the address, since an event from Slack Connect holds only a stub. */
export async function downloadFile(ref: FileRef, source: Source): Promise<Download> {
  const { file } = await source.describe().catch((error: unknown) => {
    if (isRefused(error, 'missing_scope')) throw noScope(ref.name);
    throw isRefused(error) ? gone(ref.name) : error;
  });
  const name = file?.name ?? ref.name;
  const address = file?.url_private_download ?? file?.url_private;
  if (!file || !address) throw gone(name);
  if ((file.size ?? 0) > MAX_BYTES) throw tooLarge(name);

  try {
    const response = await follow(new URL(address), name, source);
    const isPage = response.headers.get('content-type')?.startsWith('text/html') ?? false;
    const bytes = await readCapped(response, name);
    // Without the scope Slack answers 200 with its sign-in page. Someone's own HTML file has the stated size.
    if (isPage && bytes.length !== file.size) throw noScope(name);
    return { name, bytes };
  } catch (error) {
    throw error instanceof Refusal ? error : failureOfFileHost(error);
  }
}

/** Follows redirects by hand, so that every hop is checked before it gets a request. */
async function follow(start: URL, name: string, source: Source): Promise<Response> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    if (!FILE_ORIGINS.has(url.origin) && url.origin !== new URL(source.apiUrl).origin) {
      const isSignIn = hop > 0 && url.hostname.endsWith('.slack.com');
      throw isSignIn ? noScope(name) : elsewhere(name);
    }
    const response = await source.fetch(url, {
      headers: { authorization: `Bearer ${source.token}` },
      redirect: 'manual',
      signal,
    });
    if (response.ok) return response;
    await response.body?.cancel();
    if (response.status === 401 || response.status === 403) throw noScope(name);
    if (response.status === 404 || response.status === 410) throw gone(name);
    const location = response.headers.get('location');
    if (!location) throw failureOfStatus(response.status, Number(response.headers.get('retry-after')));
    url = new URL(location, url);
  }
  throw new SlackFailure('unclear', 'too_many_redirects');
}

async function readCapped(response: Response, name: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge(name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
