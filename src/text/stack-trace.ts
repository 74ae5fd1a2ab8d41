/** A frame as JavaScript, Java, .NET, Python, Go, Ruby and Rust print it. */
const FRAME =
  /^\s*(?:at .{0,400}[\p{L}>]:(?:line )?\d+(?::\d+)?\)?\s*$|at \S.{0,400}(?:\.\w+:\d+(?::\d+)?\)|\((?:<anonymous>|Native Method|Unknown Source)\))(?: [{~[].{0,200})?\s*$|File ".{1,400}", line \d|\S{1,400}\.go:\d+(?: \+0x\w+)?\s*$|(?:from )?\S{1,400}:\d+:in [`'])/u;
/** What stands between frames, or just around them, and belongs to the trace. */
const JOINT =
  /^(?:\s+\S|Traceback |During handling |The above exception |Caused by: |goroutine \d|created by |panic: |thread '|stack backtrace:|\S{1,400}\(.{0,400}\)$|(?:Uncaught |Exception in thread ".{0,100}" )?[\w.$]{0,200}(?:Error|Exception)(?::| \[|$))/;
const FENCED = /(```[^]*?```)/;

const hasFrame = (text: string): boolean => text.split('\n').some((line) => FRAME.test(line));
const fence = (trace: string): string => `\`\`\`\n${trace.replace(/^\n+|\s+$/g, '')}\n\`\`\``;

function fenceBare(text: string): string {
  const lines = text.split('\n');
  const belongs = (line: string | undefined): boolean => !!line && (FRAME.test(line) || JOINT.test(line));
  const runs: { lines: string[]; isCode: boolean }[] = [];
  for (const [at, line] of lines.entries()) {
    const last = runs.at(-1);
    // Python ends with the exception, whatever its name, under the last line of source.
    const endsPython =
      /^[\w.]{1,200}(?::|$)/.test(line) &&
      last?.lines[0]?.startsWith('Traceback ') &&
      /^\s/.test(lines[at - 1] ?? '');
    // Rust puts its message on a line of its own.
    const isPanic = lines[at - 1]?.startsWith("thread '") === true;
    const isCode =
      belongs(line) || isPanic || !!endsPython || (line === '' && !!last?.isCode && belongs(lines[at + 1]));
    if (last?.isCode === isCode) last.lines.push(line);
    else runs.push({ lines: [line], isCode });
  }
  return runs
    .map(({ lines: own, isCode }) => {
      const words = own.join('\n');
      return isCode && own.length > 1 && hasFrame(words) ? fence(words) : words;
    })
    .join('\n');
}

/** Makes each pasted stack trace a code block on lines of its own, so that it is filed and shown whole. */
export function withTracesFenced(message: string): string {
  if (!hasFrame(message.replaceAll('```', '\n'))) return message;
  const parts = message.split(FENCED);
  return parts
    .map((part, at) => {
      if (at % 2 === 0) return fenceBare(part);
      const inside = part.slice(3, -3);
      if (!hasFrame(inside)) return part;
      const before = /[^\n]$/.test(parts[at - 1] ?? '') ? '\n' : '';
      return `${before}${fence(inside)}${/^[^\n]/.test(parts[at + 1] ?? '') ? '\n' : ''}`;
    })
    .join('');
}

/** The code blocks of a message that hold a stack trace. */
export const tracesIn = (message: string): string[] =>
  message.split(FENCED).filter((part, at) => at % 2 === 1 && hasFrame(part));

/** Frames make up much of these lines, as they don't of a log with a trace in it. */
export const isTrace = (lines: string[]): boolean =>
  lines.filter((line) => FRAME.test(line)).length * 3 >= lines.length;
