import type { FileRef, ReplyEvent, StartEvent } from '../../../../schemas/event.js';
import type { Importing, Post } from '../../../../schemas/import.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import { link, md, note } from '../../../adapters/slack/markup.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { bar } from '../../../runtime/thread/jobs.js';
import { failedResult, hasModel } from '../../../runtime/thread/model.js';
import type { JobResult } from '../../../runtime/thread/script.js';
import { limitPassed, sizeOfTexts } from '../../../runtime/thread/size.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { listed } from '../../../text/phrases.js';
import { record } from '../changing/apply.js';
import type { MessageChange } from '../changing/revising.js';
import { type Context, currentQuestion } from '../context.js';
import { askWhatItWas } from '../hearing/guessing.js';
import { isWritten } from '../phases.js';
import { SPEC_SIZE } from '../size.js';
import { isBrief } from './brief.js';
import { awaitsModel, onBatchRead, takePosts } from './discussion.js';
import { askAboutGaps, fileBrief } from './filing.js';
import { MAX_MESSAGES, showSummary } from './summary.js';

const MAX_BRIEFS = 5;
const JOBS = ['read_thread', 'read_brief', 'read_discussion'] as const;
type ImportJob = (typeof JOBS)[number];

const nothingYet = (): Importing => ({ posts: [], fetched: 0, automatic: 0, beyond: 0, briefs: [] });

function readBriefs(turn: Turn, files: FileRef[], { by, ts }: Pick<StartEvent, 'by' | 'ts'>): void {
  const started = turn.thread.jobs.filter(({ name }) => name === 'read_brief').length;
  const room = Math.max(0, MAX_BRIEFS - started);
  for (const file of files.slice(0, room)) turn.run('read_brief', { file, by, ts }, `read ${file.name}`);
  const rest = files.slice(room).map(({ name }) => name);
  if (rest.length > 0) turn.say(md`I read ${MAX_BRIEFS} files at a time, so I left out ${listed(rest)}.`);
}

/** Starts on the briefs among a message's files, and tells its author about the others. */
function takeFiles(turn: Turn, message: Pick<StartEvent, 'by' | 'ts' | 'files'>): void {
  readBriefs(turn, message.files.filter(isBrief), message);
  const others = message.files.filter((file) => !isBrief(file)).map(({ name }) => name);
  if (others.length > 0)
    turn.whisper(
      message.by,
      md`I didn't read ${listed(others)}. Attach a brief as Markdown (.md), Gherkin (.feature) or text (.txt), or paste the part that matters as a reply.`,
    );
}

const fetchPage = (turn: Turn, input: JobInput<'read_thread'>, delayMs?: number): string =>
  turn.run('read_thread', input, '', delayMs);

/** Starts to read the discussion and the files that a spec was started from, if there are any. */
export function startImport({ turn, data }: Context, event: StartEvent): void {
  const { discussion } = data.request;
  if (discussion) fetchPage(turn, { thread: discussion, room: MAX_MESSAGES });
  takeFiles(turn, event);
  if (discussion || event.files.some(isBrief)) data.importing = { ...nothingYet(), askedIn: event.ts };
}

function showProgress(turn: Turn, importing: Importing, words: string): void {
  const parts = [note(words)];
  if (importing.progressKey) turn.update(importing.progressKey, { topic: 'notice', parts });
  else importing.progressKey = turn.post('notice', parts);
}

function progressOf({ fetched, total }: Importing): string {
  const goal = Math.min(total ?? 0, MAX_MESSAGES);
  return `Reading this thread…${goal > fetched ? ` ${bar(fetched / goal)} ${fetched} of ${goal}` : ''}`;
}

function addPost(turn: Turn, importing: Importing, post: Post): void {
  if (post.ts === importing.askedIn || importing.posts.some(({ ts }) => ts === post.ts)) return;
  importing.posts.push(post);
  readBriefs(turn, post.files.filter(isBrief), post);
}

function onPage(
  { turn, data }: Context,
  importing: Importing,
  input: JobInput<'read_thread'>,
  page: JobOutput<'read_thread'>,
): void {
  if (page.status === 'limited') {
    fetchPage(turn, input, page.waitMs);
    const wait = `Slack lets me go on in ${Math.ceil(page.waitMs / 1000)} s.`;
    return showProgress(turn, importing, `${progressOf(importing)} ${wait}`);
  }
  // The thread's length counts what the bot has posted in it.
  if (page.total) importing.total ??= page.total - (importing.progressKey ? 2 : 1);
  importing.fetched += page.posts.length + page.automatic;
  importing.automatic += page.automatic;
  for (const post of page.posts) {
    const limit = limitPassed(SPEC_SIZE.kept(data), sizeOfTexts([post]));
    if (limit)
      return turn.say(
        md`I stopped reading this thread at ${link(turn.info.link(post.ts), `${post.by.name}'s message`)}, because a conversation holds ${limit}. What came before it is kept. Repeat briefly what matters from the rest.`,
      );
    addPost(turn, importing, post);
  }
  const room = MAX_MESSAGES - importing.fetched;
  if (page.cursor && room > 0) {
    fetchPage(turn, { thread: input.thread, cursor: page.cursor, after: page.last, room });
    showProgress(turn, importing, progressOf(importing));
  } else if (page.more) {
    importing.beyond = Math.max(0, (importing.total ?? 0) - importing.fetched - (importing.askedIn ? 1 : 0));
  }
}

/** Once nothing more is on its way: files the briefs, has the messages read, says what came of it, and goes on. */
function conclude(context: Context, importing: Importing): void {
  const { turn, data } = context;
  if (JOBS.some((name) => turn.isRunning(name))) return;
  if (isWritten(data)) {
    delete data.importing;
    for (const { by, name } of importing.briefs)
      turn.whisper(by, md`The spec was handed off before I had read ${name}, so it isn't in it.`);
    return;
  }

  const from = data.changes.length;
  const taken = (importing.taken ??= { remarks: [], files: [], unread: [] });
  for (const brief of importing.briefs.splice(0)) {
    taken.remarks.push(...fileBrief(context, brief).map(({ id }) => id));
    taken.files.push(brief.name);
    taken.unread.push(...brief.brief.unread);
  }
  taken.remarks.push(...takePosts(context, importing.posts.splice(0)).map(({ id }) => id));
  const opens = data.phase.name === 'opening';
  if (opens && awaitsModel(context, taken.remarks)) return;

  delete data.importing;
  if (importing.progressKey) showProgress(turn, importing, 'Done: read this thread.');
  const hasRead = taken.remarks.length > 0;
  if (hasRead) showSummary(context, importing, taken);
  if (opens || hasRead) askAboutGaps(context, from);
}

/** True if the reply is dealt with. */
export function onImportReply(context: Context, reply: ReplyEvent): boolean {
  const { turn, data } = context;
  const { ts, by, text, files, mentions, quoted = [] } = reply;
  if (data.importing && data.phase.name === 'opening') {
    addPost(turn, data.importing, {
      ts,
      by,
      text,
      files,
      mentions: [...mentions.map(({ name }) => name), ...quoted],
    });
    return true;
  }
  if (files.length === 0 || isWritten(data)) return false;
  takeFiles(turn, reply);
  if (!files.some(isBrief)) return text === '';
  data.importing ??= nothingYet();
  if (isChatter(text)) return true;
  if (hasModel(turn)) return false;
  // The words above a file may be an answer, or only "here's our PRD". Their author knows which.
  const remark = record(context, reply, { question: currentQuestion(data)?.id });
  askWhatItWas(context, remark, { kind: 'chatter', isSure: false });
  return true;
}

export function onImportResult(context: Context, result: Extract<JobResult, { name: ImportJob }>): void {
  const { importing } = context.data;
  if (!importing) return;
  if (result.name === 'read_thread') onPage(context, importing, result.input, result.output);
  else if (result.name === 'read_discussion') onBatchRead(context, result.output, result.input);
  else {
    const { file, by, ts } = result.input;
    const limit = limitPassed(SPEC_SIZE.kept(context.data), sizeOfTexts(result.output.passages));
    if (limit)
      context.turn.say(
        md`I didn't take ${file.name}: a conversation holds ${limit}, and it wouldn't fit. Everything else is kept. Reply with the part that matters, or start a new thread with the file.`,
      );
    else importing.briefs.push({ name: file.name, by, ts, brief: result.output });
  }
  conclude(context, importing);
}

export function onImportFailed(context: Context, name: ImportJob, error: string): void {
  const { importing } = context.data;
  if (!importing) return;
  const rest = importing.fetched > 0 ? 'the rest of this thread' : 'this thread';
  if (name === 'read_discussion') onBatchRead(context, failedResult(error));
  else
    context.turn.say(
      md`I couldn't read ${name === 'read_brief' ? 'that file' : rest}, so I'll go on without it. ${error}`,
    );
  conclude(context, importing);
}

/** True if the message is one that was fetched, and isn't a remark yet. */
export function onPostChanged({ data: { importing } }: Context, change: MessageChange): boolean {
  const post = importing?.posts.find(({ ts }) => ts === change.ts);
  if (post) post.text = change.type === 'edited' ? change.text : '';
  if (importing && change.type === 'deleted')
    importing.briefs = importing.briefs.filter(({ ts }) => ts !== change.ts);
  return post !== undefined;
}
