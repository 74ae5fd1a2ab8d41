import type { CodeLine } from '../../../schemas/code.js';
import type { Code } from '../../adapters/git/code.js';
import { tracesIn, withTracesFenced } from '../../text/stack-trace.js';
import { isSource } from './kinds.js';
import { filesEnding } from './paths.js';
import { declaredIn } from './terms.js';

const MAX_FRAMES = 200;
const MAX_ROW_CHARS = 500;
const PYTHON = /File ["“](?<path>[^"”]+)["”], line (?<line>\d+)(?:, in (?<name>\w+))?/;
const JVM =
  /\bat (?:\S*\/)?(?<pack>(?:[a-z]\w*\.)*)[\w$]+\.(?<name>[\w$<>]+)\((?<path>\w+\.\w+):(?<line>\d+)\)/;
const JAVASCRIPT =
  /\bat (?:async |new )?(?:\S*\.)?(?<name>[\w$<>]+) (?:\[as \w+\] )?\((?<path>.+?\.\w+)(?:\?\S*?)?:(?<line>\d+):\d+\)/;
/** Go, Ruby, Rust, and JavaScript with no function's name or from a browser. */
const PATH_AND_LINE =
  /(?<=^|[\s`'"(])(?:(?<name>[\w$]+)@)?(?<path>[^\s`'"(][^\s`'"]*?\.[a-z]{1,6})(?:\?\S*?)?:(?<line>\d+)\b(?::in [`'](?:[^']*[ #.])?(?<method>\w+))?/;
const LIBRARY =
  /^node:|(?:^|\/)(?:node_modules|(?:site|dist)-packages|gems|vendor|\.cargo|rustc|pkg\/mod|lib\/python[\d.]+|lib\/ruby|(?:local|lib)\/go[\d.-]*\/src)\//;
const BUILT = /^(?:.*\/)?(?:dist|build|out|lib|\.next\/server)\/(?=.*\.[cm]?js$)/;

interface Frame {
  path: string;
  line: number;
  name: string | undefined;
  /** What the trace prints below it, which in Python is the line itself. */
  below: string | undefined;
}

/** A text's frames, innermost first, and the rest of it. */
export function splitTrace(text: string): { frames: Frame[]; prose: string } {
  // A log may have the frames on one line.
  const rows = text.split(/\n|(?<=[\d)]) {1,8}(?=at )/);
  const frames: Frame[] = [];
  const prose: string[] = [];
  for (const [at, whole] of rows.entries()) {
    const row = whole.slice(0, MAX_ROW_CHARS);
    const python = PYTHON.exec(row);
    const match = python ?? JVM.exec(row) ?? JAVASCRIPT.exec(row) ?? PATH_AND_LINE.exec(row);
    prose.push(match ? whole.replace(match[0], '') : whole);
    if (!match?.groups) continue;
    const { pack = '', path = '', line, name, method } = match.groups;
    const frame = {
      path: pack.replaceAll('.', '/') + path.replaceAll('\\', '/'),
      line: Number(line),
      name: name ?? method,
      below: rows[at + 1]?.trim(),
    };
    if (!LIBRARY.test(frame.path)) frames[python ? 'unshift' : 'push'](frame);
  }
  return { frames: frames.slice(0, MAX_FRAMES), prose: prose.join('\n') };
}

/** What people wrote around their traces. The code and the messages that a trace prints name nothing. */
export function ownWords(text: string): string {
  const rows = text.split('\n');
  const printed = new Set(
    [
      ...tracesIn(withTracesFenced(text)).flatMap((trace) => trace.split('\n')),
      ...rows.filter(
        (_, at) => PYTHON.test(rows[at - 1]?.slice(0, MAX_ROW_CHARS) ?? '') && /^\s/.test(rows[at] ?? ''),
      ),
    ].map((row) => row.trim()),
  );
  return splitTrace(rows.filter((row) => !printed.has(row.trim())).join('\n')).prose;
}

/** A built file's numbers aren't its source's, and the code may have moved since it ran. */
function sourceLineOf(frame: Frame, lines: CodeLine[], isBuilt: boolean): CodeLine | undefined {
  const { name = '', below, line } = frame;
  const printed = lines.filter(({ text }) => below && text.trim() === below);
  if (printed.length === 1) return printed[0];
  const declared = lines.find(({ text }) => declaredIn(text).includes(name));
  const numbered = lines[line - 1];
  return isBuilt || !numbered?.text.trim() || (declared && declared.line > line) ? declared : numbered;
}

/** The repository's files in a trace, in its order. A frame that could be in either of two files is left out. */
export async function resolveFrames(code: Code, frames: Frame[]): Promise<Map<string, CodeLine[]>> {
  const files = await code.files();
  const scripts = [...files].filter((path) => isSource(path) && /\.[cm]?[jt]sx?$/.test(path));
  const found = new Map<string, CodeLine[]>();
  for (const frame of frames) {
    const exact = filesEnding(files, frame.path).filter((path) => !/(?:^|\/)dist\//.test(path));
    const isBuilt = exact.length === 0 && BUILT.test(frame.path);
    const [path, other] = isBuilt
      ? filesEnding(scripts, frame.path.replace(BUILT, ''), (file) => file.replace(/\.\w+$/, ''))
      : exact;
    if (!path || other) continue;
    const line = sourceLineOf(frame, (await code.lines(path)) ?? [], isBuilt);
    found.set(path, [...(found.get(path) ?? []), ...(line ? [line] : [])]);
  }
  return found;
}
