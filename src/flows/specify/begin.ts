import type { StartEvent } from '../../../schemas/event.js';
import { specRequestSchema } from '../../../schemas/spec-request.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { join, md, mention, note, type Rich, text } from '../../adapters/slack/markup.js';
import { readInto } from '../../interview/plain/reader.js';
import { citable, newInterview } from '../../interview/record.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { detailsOf } from '../../specification/documents/details.js';
import { withTracesFenced } from '../../text/stack-trace.js';
import { excerpt } from '../../text/phrases.js';
import { advance } from './advance.js';
import { apply, record } from './changing/apply.js';
import { type Context, titleOf } from './context.js';
import { read } from './hearing/hear.js';
import { startImport } from './import/importing.js';
import { contextOf } from './fix/kind.js';
import { onShortPath } from '../../specification/fix.js';
import { seekNeighbours } from './memory/neighbours.js';

const MAX_QUOTED_CHARS = 600;
const MAX_TRACE_LINES = 6;
const MAX_TRACE_LINE_CHARS = 200;

/** The idea's words, and below them the top of its trace or code, line by line. */
function quoted(idea: string): Rich {
  const details = detailsOf(withTracesFenced(idea));
  const code = details.filter(({ kind }) => kind === 'code').flatMap((each) => each.text.split('\n'));
  if (code.length === 0) return md`> ${excerpt(idea, MAX_QUOTED_CHARS)}`;
  const words = details.flatMap((each) => (each.kind === 'line' ? each.text : [])).join(' ');
  const top = code.slice(0, MAX_TRACE_LINES).map((line) => excerpt(line, MAX_TRACE_LINE_CHARS));
  return join([
    ...(words ? [md`> ${excerpt(words, MAX_QUOTED_CHARS)}`] : []),
    '```',
    ...top,
    ...(code.length > top.length ? ['…'] : []),
    '```',
  ]);
}

/** A target that was picked comes with its title and its rationale, which need no reading. */
function takeIdea(context: Context, { by, ts }: StartEvent): void {
  const { data } = context;
  const { prompt, problem } = data.request;
  if (problem === undefined) return read(context, record(context, { by, ts, text: prompt }));
  const remark = record(context, { by, ts, text: `${prompt}\n${problem}` });
  const message = citable(data, remark);
  const operations = [
    ...readInto(data.spec, message, 'name', [], prompt),
    ...readInto(data.spec, message, 'problem', [], problem),
  ];
  apply(context, remark, operations, { kind: 'idea' });
}

export function newThreadData(request: SpecData['request'], startedAtMs: number): SpecData {
  const nothingYet = {
    lead: [],
    confirmed: [],
    passed: [],
    sessionId: null,
    planners: [],
    planAskedBy: null,
  };
  return { ...newInterview(), ...nothingYet, request, startedAtMs, repo: null, phase: { name: 'opening' } };
}

export function begin(turn: Turn, event: StartEvent): SpecData {
  const { by, ts, atMs, repo } = event;
  const request = specRequestSchema.parse(event.request);
  const data = newThreadData(request, atMs);
  if (request.fix) data.spec = onShortPath(data.spec, true);
  const context = contextOf(turn, data);
  if (request.prompt) takeIdea(context, event);
  // If the idea gave only a name, the first message says all that the acknowledgement would.
  if (data.spec.statements.length < 2) data.lead = [];

  const details = [
    repo ? `Repository: ${repo}` : 'No repository',
    ...(request.fix ? ['A fix: the short path'] : []),
    ...(request.config.auto_mode ? ['Auto mode: no review'] : []),
  ];
  const isWhole = ts !== undefined || titleOf(data) === request.prompt;
  turn.post('notice', [
    text(
      request.prompt
        ? md`${mention(by.id)} started a spec: *${titleOf(data)}*${isWhole ? '' : md`\n${quoted(request.prompt)}`}`
        : md`${mention(by.id)} started a spec${request.discussion ? ' from this thread' : ''}.`,
    ),
    note(
      `${details.join(' · ')} · I ask one question at a time in this thread. Anyone can answer. Start a message with // to talk past me.`,
    ),
  ]);
  startImport(context, event);
  if (repo) turn.run('scan', { repo }, 'read the repository');
  advance(context);
  seekNeighbours(context);
  return data;
}
