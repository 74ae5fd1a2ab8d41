import { extname } from 'node:path';
import type { Attachment } from './api.js';
import type { Json, Message, SlackFile } from './model.js';
import type { Workspace } from './workspace.js';

/** Slack reports most text, JSON included, as `text/plain`. */
const MIME_TYPES: Record<string, string> = {
  csv: 'text/csv',
  gif: 'image/gif',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  pdf: 'application/pdf',
  png: 'image/png',
  zip: 'application/zip',
};

interface Stored {
  file: SlackFile;
  content: Buffer;
  stage: 'reserved' | 'uploaded' | 'complete';
  shares: Message[];
}

export class Files {
  onChange: ((stored: Stored) => void) | undefined;
  private readonly byId = new Map<string, Stored>();
  /** Uploads that are complete but don't show yet, by channel. */
  private readonly unshared = new Map<string, (() => void)[]>();

  constructor(private readonly workspace: Workspace) {}

  get(id: string): Stored | undefined {
    return this.byId.get(id);
  }

  reserve(name: string, size: number, user: string): Stored {
    const id = this.workspace.nextId('F');
    const extension = extname(name).slice(1).toLowerCase();
    const { url } = this.workspace;
    const slug = encodeURIComponent(Buffer.from(name).toString());
    const file = {
      id,
      name,
      title: name,
      mimetype: Object.hasOwn(MIME_TYPES, extension) ? String(MIME_TYPES[extension]) : 'text/plain',
      filetype: extension === 'md' ? 'markdown' : extension || 'text',
      size,
      user,
      url_private: `${url}/files-pri/${id}/${slug}`,
      url_private_download: `${url}/files-pri/${id}/download/${slug}`,
      permalink: `${url}/files/${user}/${id}/${slug}`,
    };
    const stored: Stored = { file, content: Buffer.alloc(0), stage: 'reserved', shares: [] };
    this.byId.set(id, stored);
    this.onChange?.(stored);
    return stored;
  }

  update(stored: Stored, change: Partial<Stored>): SlackFile {
    Object.assign(stored, change);
    this.onChange?.(stored);
    return stored.file;
  }

  restore(stored: Stored): void {
    this.byId.set(stored.file.id, stored);
  }

  attach({ name, content }: Attachment, user: string): SlackFile {
    const stored = this.reserve(name, Buffer.byteLength(content), user);
    return this.update(stored, { content: Buffer.from(content), stage: 'complete' });
  }

  noteShares(message: Message): void {
    for (const { id } of message.files ?? []) this.byId.get(id)?.shares.push(message);
  }

  shareLater(channel: string, share: () => void): void {
    this.unshared.set(channel, [...(this.unshared.get(channel) ?? []), share]);
  }

  shareNow(channel: string): void {
    const waiting = this.unshared.get(channel) ?? [];
    this.unshared.delete(channel);
    for (const share of waiting) share();
  }

  /** The file as `files.info` gives it. */
  describe({ file, shares }: Stored): Json {
    const places: Record<string, Record<string, Json[]>> = {};
    for (const { channel, ts, thread_ts } of shares) {
      const scope = this.workspace.channel(channel).kind === 'public' ? 'public' : 'private';
      ((places[scope] ??= {})[channel] ??= []).push({ ts, thread_ts });
    }
    return { ...file, file_access: 'visible', shares: places };
  }
}
