import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { CodeLine } from '../../../schemas/code.js';
import { redactSecrets } from '../../text/secrets/redact.js';
import { Git } from './git.js';
import { isSecretFile } from './secret-files.js';

const MAX_FILE_BYTES = 512 * 1024;
const MAX_LINE_CHARS = 200;
/** Few enough that screening them doesn't hold up the event loop. */
const LINES_AT_ONCE = 100;
const MAX_LISTED_PATHS = 200_000;
const MAX_FILES_OPENED = 12;
const MAX_HITS_PER_FILE = 3;
/** Mode, type, object, size and path. Links and submodules have other modes. */
const PLAIN_FILE = /^100\d{3} blob (\w+) +(\d+)\t(.+)$/s;
const DEPENDENCIES = /(?:^|\/)(?:node_modules|vendor)\//;

/** Up to this much text, ranking it takes less time than starting a thread. */
const SMALL_BYTES = 300_000;

export interface CodeAddress {
  dir: string;
  commit: string;
  isSmall: boolean;
}

interface Listing {
  paths: Set<string>;
  /** Each file's object id. Asking by path is slow in a large tree. */
  objects: Map<string, string>;
  bytes: number;
}

const listings = new LRUCache<string, Listing>({
  maxSize: MAX_LISTED_PATHS,
  sizeCalculation: ({ paths }) => paths.size + 1,
});

/** Blanks secrets and keeps every line at its number. */
async function redactedLines(text: string): Promise<string[]> {
  const blanked = text.replace(
    /(?<=BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)[^]*?(?=-----END|$)/g,
    (key) => key.replace(/[^\n]/g, ''),
  );
  const lines: string[] = [];
  for (const line of blanked.replace(/\r?\n$/, '').split(/\r?\n/)) {
    lines.push(redactSecrets(line.slice(0, MAX_LINE_CHARS * 5)).slice(0, MAX_LINE_CHARS));
    if (lines.length % LINES_AT_ONCE === 0) await setImmediate();
  }
  return lines;
}

/**
 * The files of one commit, to list, search and read. It asks only git's objects, so it needs no lock, follows no link,
 * and sees nothing uncommitted. Secret files, dependencies and files over 512 KB aren't there.
 */
export class Code {
  constructor(
    private readonly git: Git,
    readonly commit: string,
  ) {}

  async files(): Promise<ReadonlySet<string>> {
    return (await this.listing()).paths;
  }

  /** Plain data, from which a worker thread opens the same files. */
  async address(): Promise<CodeAddress> {
    return { dir: this.git.dir, commit: this.commit, isSmall: (await this.listing()).bytes <= SMALL_BYTES };
  }

  static at({ dir, commit }: CodeAddress): Code {
    return new Code(new Git(dir), commit);
  }

  private async listing(): Promise<Listing> {
    const known = listings.get(this.commit);
    if (known) return known;
    const entries = (await this.git.run(['ls-tree', '-r', '-l', '-z', '--full-tree', this.commit])).split(
      '\0',
    );
    const objects = new Map<string, string>();
    let total = 0;
    for (const entry of entries) {
      const [, object = '', bytes, path] = PLAIN_FILE.exec(entry) ?? [];
      if (path && Number(bytes) <= MAX_FILE_BYTES && !DEPENDENCIES.test(path) && !isSecretFile(path)) {
        objects.set(path, object);
        total += Number(bytes);
      }
    }
    const listing = { paths: new Set(objects.keys()), objects, bytes: total };
    listings.set(this.commit, listing);
    return listing;
  }

  /** Whether git has anything at this path, even what `files` leaves out. */
  async has(path: string): Promise<boolean> {
    return Boolean(
      await this.git.ask(['--literal-pathspecs', 'ls-tree', '--full-tree', this.commit, '--', path]),
    );
  }

  /** A file's lines, each cut to 200 characters. Nothing if it isn't there, or isn't text. */
  async lines(path: string): Promise<CodeLine[] | undefined> {
    if (!(await this.files()).has(path)) return undefined;
    const content = await this.git.run(['cat-file', 'blob', `${this.commit}:${path}`], { whole: true });
    if (content.includes('\0')) return undefined;
    return (await redactedLines(content)).map((text, index) => ({ path, line: index + 1, text }));
  }

  /** The whole text of several files, to rank them by. Secrets aren't blanked, so none of it may be shown or sent. */
  async rawTexts(paths: string[]): Promise<Map<string, string>> {
    const objects = (await this.listing()).objects;
    const wanted = paths.filter((path) => objects.has(path));
    const input = wanted.map((path) => `${objects.get(path)}\n`).join('');
    const batch = await this.git.run(['cat-file', '--batch'], { input, encoding: 'latin1', whole: true });
    const texts = new Map<string, string>();
    let at = 0;
    for (const path of wanted) {
      const start = batch.indexOf('\n', at) + 1;
      const bytes = Number(batch.slice(at, start).split(' ')[2] ?? -1);
      const content = batch.slice(start, start + bytes);
      if (!content.includes('\0')) texts.set(path, Buffer.from(content, 'latin1').toString());
      at = start + bytes + 1;
    }
    return texts;
  }

  /** How many lines of each text file hold any of these words, in any case. */
  async countsOf(words: string[]): Promise<Map<string, number>> {
    if (words.length === 0) return new Map();
    const patterns = words.flatMap((word) => ['-e', word]);
    const found = await this.git.ask(['grep', '-c', '-z', '-I', '-i', '-F', ...patterns, this.commit, '--']);
    const counts = [...(found ?? '').matchAll(/^\w+:(.+)\0(\d+)$/gm)];
    return new Map(counts.map(([, path = '', count]) => [path, Number(count)]));
  }

  /** Each match of an extended regular expression, which must be the bot's own. */
  async matches(pattern: string): Promise<CodeLine[]> {
    const found = await this.git.ask([
      'grep',
      '-n',
      '-o',
      '-z',
      '-I',
      '-E',
      '-e',
      pattern,
      this.commit,
      '--',
    ]);
    const files = await this.files();
    return [...(found ?? '').matchAll(/^\w+:(.+)\0(\d+)\0(.*)$/gm)]
      .map(([, path = '', line, text = '']) => ({ path, line: Number(line), text }))
      .filter(({ path }) => files.has(path));
  }

  /** The files whose paths are wanted, each with an id that changes when its content does. */
  async objects(isWanted: (path: string) => boolean): Promise<[path: string, object: string][]> {
    return [...(await this.listing()).objects].filter(([path]) => isWanted(path));
  }

  /** The bytes of one of `objects`. Secrets in it are the caller's to redact. */
  bytes(object: string): Promise<Buffer> {
    return this.git.bytesOf(object);
  }

  /** The text files that hold these exact words, in any case. */
  async filesWith(words: string): Promise<string[]> {
    if (!words.trim() || /[\0\n]/.test(words)) return [];
    const found = await this.git.ask(['grep', '-l', '-z', '-I', '-i', '-F', '-e', words, this.commit, '--']);
    const files = await this.files();
    return (found ?? '')
      .split('\0')
      .map((name) => name.slice(this.commit.length + 1))
      .filter((path) => files.has(path));
  }

  /** The first few lines that hold these words, in each of the first few of `paths`. */
  async linesWith(words: string, paths: string[]): Promise<CodeLine[]> {
    const wanted = words.toLowerCase();
    const opened = await Promise.all(paths.slice(0, MAX_FILES_OPENED).map((path) => this.lines(path)));
    return opened.flatMap((lines = []) =>
      lines.filter(({ text }) => text.toLowerCase().includes(wanted)).slice(0, MAX_HITS_PER_FILE),
    );
  }
}
