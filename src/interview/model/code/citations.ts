import { posix } from 'node:path';
import type { CodeLine } from '../../../../schemas/code.js';
import type { CodeView } from '../../../../schemas/looking.js';
import { endsIn } from '../../code/paths.js';

const URLS = /\b[a-z]{2,10}:\/\/\S+|(?<![\w./-])[\w.-]+:\d+\/[a-z]\S*/gi;
/** A word that starts with a slash, or with a host. */
const ADDRESSES = /(?<=^|[\s`"'“‘(*])(?:[a-z\d-]+(?:\.[a-z\d-]+)+)?\/[^\s`]+/g;
/** A name with an ending, and then perhaps `:12`, `:12-15`, `#L12` or `, line 12`. */
const CITATION =
  /(?<![\p{L}\p{N}_./@$+-])(`?)((?:(?:[\p{L}\p{N}_.@$+-]|\([\w.-]+\)|\[+[\w.-]+\]+)*\/)*(?:[\p{L}\p{N}_.@$+-]|\[+[\w.-]+\]+)+\.[a-z][a-z\d]{0,9})(?![\w/])(?:(?::|#L|`?,? \(?lines? )(\d+)(?:[-–]L?(\d+))?)?/gu;
const MAX_TEXT_CHARS = 4000;

interface Citation {
  written: string;
  path: string;
  /** The first and last line, if it gives any. */
  range: [number, number] | undefined;
  isQuoted: boolean;
  /** It is written as a route or a URL is. */
  isAddress: boolean;
}

function citationsIn(text: string): Citation[] {
  const words = text.slice(0, MAX_TEXT_CHARS).replace(URLS, ' ');
  const addresses = [...words.matchAll(ADDRESSES)];
  const isInAddress = (at: number): boolean =>
    addresses.some(({ 0: address, index }) => at >= index && at < index + address.length);
  return [...words.matchAll(CITATION)].map(
    ({ 0: written, 1: tick = '', 2: path = '', 3: first, 4: last = first, index }) => ({
      written: written.replaceAll('`', ''),
      path: path.replace(/^\.?\//, ''),
      range: first ? [Number(first), Number(last)] : undefined,
      isQuoted: tick !== '',
      isAddress: isInAddress(index + tick.length),
    }),
  );
}

/** Checks what a model says about code against what it was shown. */
export class Citations {
  readonly lines: CodeLine[];
  private readonly paths: string[];

  /** `said` has words that may be repeated as they stand: people's own, and what has passed this check before. */
  constructor(
    { map, seen, notes }: CodeView,
    private readonly said: string[] = [],
  ) {
    const sights = [...map, ...seen];
    this.lines = sights.flatMap(({ lines }) => lines);
    this.paths = [
      ...new Set([...sights.flatMap(({ paths }) => paths), ...this.lines.map(({ path }) => path)]),
    ];
    this.said = [...said, ...notes];
  }

  /** The first citation of a path that it never saw, or of a line that it never read. */
  falseIn(...texts: string[]): string | undefined {
    return texts.flatMap(citationsIn).find((citation) => !this.holds(citation))?.written;
  }

  /** The lines that a text cites: of a range, the first. */
  citedIn(text: string): CodeLine[] {
    return [...new Set(citationsIn(text).flatMap((citation) => this.linesOf(citation).slice(0, 1)))];
  }

  private linesOf({ path, range }: Citation): CodeLine[] {
    if (!range) return [];
    const named = this.paths.includes(path) ? [path] : this.paths.filter((whole) => endsIn(whole, path));
    const ends = named.map((whole) =>
      range.flatMap((number) => this.lines.find((each) => each.path === whole && each.line === number) ?? []),
    );
    const read = ends.filter(({ length }) => length === range.length);
    // With two files that fit, nobody could tell which is meant.
    return read.length === 1 ? read.flat() : [];
  }

  private holds(citation: Citation): boolean {
    const { written, path, range, isQuoted, isAddress } = citation;
    const alike = this.paths.filter((other) => posix.extname(other) === posix.extname(path));
    const isKnownEnding = alike.length > 0;
    // A route is no file, unless it gives a line or starts in a folder that has such files.
    if (isAddress && !range && !alike.some((other) => other.startsWith(`${path.split('/')[0]}/`)))
      return true;
    // Neither "Node.js" nor `user.name` is a file.
    if (!path.includes('/') && !range && !(isQuoted && isKnownEnding)) return true;
    if (this.said.some((text) => citationsIn(text).some((other) => repeats(citation, other)))) return true;
    if (range && this.linesOf(citation).length > 0) return true;
    if (!range && this.paths.some((whole) => endsIn(whole, path))) return true;
    // Code has such words too: a route, a host and port, `res.json`.
    return !(range && isKnownEnding) && this.lines.some(({ text }) => text.includes(written));
  }
}

const repeats = ({ path, range }: Citation, other: Citation): boolean =>
  endsIn(other.path, path) && (!range || range.join() === other.range?.join());

/** Why a citation was refused, in words for the model. */
export const unseen = (citation: string): string =>
  `you haven't been shown ${citation}. Cite only paths and lines that are in "code", with the whole path`;
