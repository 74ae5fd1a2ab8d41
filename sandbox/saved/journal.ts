import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseIfJson } from '../json.js';
import { type Entry, keyOf, type Line, lineSchema } from './entries.js';

const DURABLY = { flush: true, mode: 0o600 };

export class Damaged extends Error {}

export const journalIn = (folder: string): string => join(folder, 'threads.jsonl');

function replaceFile(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.new`, content, DURABLY);
  renameSync(`${path}.new`, path);
}

const textOf = (line: Line): string => `${JSON.stringify(line)}\n`;

/**
 * A sandbox on disk: a line for each change, and attachments beside them. Writes are synchronous, so that
 * neither the bot nor a person hears of something that a crash could take back.
 */
export class Journal {
  /** What was saved: each thing once, in the order in which they first appeared. */
  readonly entries: Entry[];
  readonly lastTs: string | undefined;
  private readonly path: string;

  /** Reads and checks what is in `folder`, and changes nothing. `onFailure` hears of a write that failed. */
  constructor(
    private readonly folder: string,
    private readonly onFailure: (error: unknown) => never,
  ) {
    this.path = journalIn(folder);
    const lines = existsSync(this.path) ? this.read() : [];
    const latest = new Map(lines.map(({ entry }) => [keyOf(entry), entry]));
    this.entries = [...latest.values()].filter((entry) => entry.kind !== 'message' || !entry.isDeleted);
    this.lastTs = lines.at(-1)?.at;
    for (const entry of this.entries) {
      if (entry.kind !== 'file') continue;
      const path = this.pathOf(entry.file.id);
      if (!existsSync(path)) throw new Damaged(`${path}, which holds an attachment, is missing.`);
    }
  }

  /** Starts the journal again with these lines, which drops whatever was deleted or replaced. */
  rewrite(lines: Line[]): void {
    this.writing(() => {
      mkdirSync(join(this.folder, 'files'), { recursive: true, mode: 0o700 });
      replaceFile(this.path, lines.map(textOf).join(''));
    });
  }

  append(line: Line): void {
    this.writing(() => appendFileSync(this.path, textOf(line), DURABLY));
  }

  readFile(id: string): Buffer {
    return readFileSync(this.pathOf(id));
  }

  writeFile(id: string, content: Buffer): void {
    this.writing(() => replaceFile(this.pathOf(id), content));
  }

  private pathOf(fileId: string): string {
    return join(this.folder, 'files', fileId);
  }

  private read(): Line[] {
    // A crash can cut the last line short. Nobody had heard of that change yet.
    const whole = readFileSync(this.path, 'utf8').split('\n').slice(0, -1);
    const lines = whole.map((text, index) => {
      const line = lineSchema.safeParse(parseIfJson(text)).data;
      if (!line) throw new Damaged(`Line ${index + 1} of ${this.path} is damaged, or from a newer version.`);
      return line;
    });
    if (lines[0]?.entry.kind !== 'sandbox') throw new Damaged(`${this.path} has lost its first line.`);
    return lines;
  }

  private writing(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.onFailure(error);
    }
  }
}
