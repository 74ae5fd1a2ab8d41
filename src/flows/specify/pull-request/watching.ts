import type { PullReview } from '../../../../schemas/forge.js';
import type { JobOutput } from '../../../../schemas/job.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { RETRY } from '../../../runtime/thread/jobs.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Context } from '../context.js';
import { CHECK_PULL, isBehind, publishingOf, pullLink } from './status.js';

const SLOT = 'pull_watch';
const MIN_DELAY_MS = 5000;
const MAX_DELAY_MS = 15 * 60_000;
const GIVE_UP_DAYS = 60;
const DAY_MS = 86_400_000;
/** A blip isn't worth a message. */
const FAILURES_TOLD_AT = 5;

const DID: Record<PullReview['verdict'], string> = {
  approved: 'approved',
  changes_requested: 'asked for changes to',
  commented: 'reviewed',
};

/** Schedules the next check, in place of any that waits. It is a job of the thread, so it outlasts a restart and is in a backup. */
export function watch({ turn, data }: Context, delayMs = MIN_DELAY_MS): void {
  const { repo } = turn.thread;
  turn.forget('watch_pull');
  if (repo && data.pull?.state === 'open')
    turn.run('watch_pull', { repo, number: data.pull.number, etag: data.publishing?.etag }, '', delayMs);
}

function nextStep(data: SpecData, fresh: PullReview[]): Rich | undefined {
  const { pull, status, tickets } = data;
  if (pull?.state === 'closed') return md`*Open pull request* opens a new one.`;
  if (pull?.state === 'open')
    return fresh.every(({ verdict }) => verdict === 'approved')
      ? md`Next: merge it there, once it has the reviews that it needs.`
      : md`Next: read the review. To change the spec, type \`amend:\` and the change, and I'll update the request.`;
  if (isBehind(data)) return undefined;
  if (tickets?.destination) return md`Next: build it. *Verify* then checks the code against the criteria.`;
  return status?.isPlanned ? md`Next: *Create tickets*.` : md`Next: *Plan tasks*, or *Create tickets*.`;
}

function tellNews(
  { turn, data }: Context,
  read: Extract<JobOutput<'watch_pull'>, { status: 'read' }>,
): boolean {
  const told = data.pull?.reviews ?? [];
  const fresh = read.reviews.filter(({ id }) => !told.some((review) => review.id === id));
  const { state, mergedBy } = read.pull;
  const name = md`pull request ${pullLink(read.pull)}`;
  data.pull = { ...read.pull, reviews: read.reviews };
  // On GitHub, each reply to a line's comment is a review.
  const isRepeat = ({ by, verdict }: PullReview) => verdict === 'commented' && told.some((r) => r.by === by);
  const lines: Rich[] = [
    ...new Set(fresh.filter((review) => !isRepeat(review)).map(({ by, verdict }) => `${by} ${DID[verdict]}`)),
  ].map((what) => md`${what} ${name}.`);
  if (state === 'merged') lines.push(md`${mergedBy ?? 'Someone'} merged ${name}.`);
  if (state === 'closed') lines.push(md`The ${name} was closed without being merged.`);
  if (state === 'merged' && isBehind(data))
    lines.push(md`It lacks the latest changes. *Open pull request* sends them in a new one.`);
  const next = nextStep(data, fresh);
  if (lines.length > 0) turn.post('pull_news', [text(join(lines)), ...(next ? [note(next)] : [])]);
  if (lines.length > 0 || fresh.length > 0) publishingOf(data).activeAtMs = turn.atMs;
  return lines.length > 0;
}

export function onWatched(context: Context, output: JobOutput<'watch_pull'>): void {
  const { turn, data } = context;
  const { pull } = data;
  if (!pull) return;
  const publishing = publishingOf(data);
  const { isAsked } = publishing;
  publishing.isAsked = false;
  if (output.status === 'failed') {
    publishing.failures += 1;
    if (isAsked || (publishing.failures === FAILURES_TOLD_AT && !turn.prompt(SLOT))) {
      const what = text(md`I couldn't check pull request ${pullLink(pull)}. ${output.error}`);
      const retry = { ...RETRY, id: CHECK_PULL.id };
      turn.ask('error', [what, note("I'll keep trying."), buttons([retry])], SLOT);
    }
  } else {
    publishing.failures = 0;
    turn.retire(SLOT);
    if (output.status === 'read') publishing.etag = output.etag;
    const isTold = output.status === 'read' && tellNews(context, output);
    if (isAsked && !isTold) turn.say(md`Pull request ${pullLink(pull)} is open, with nothing new.`);
  }

  const quietMs = turn.atMs - publishing.activeAtMs;
  if (quietMs > GIVE_UP_DAYS * DAY_MS)
    return turn.say(
      md`I've heard nothing of pull request ${pullLink(pull)} for ${GIVE_UP_DAYS} days, so I've stopped watching it. *Check pull request* starts again.`,
    );
  const backOffMs = Math.min(Math.max(quietMs / 10, MIN_DELAY_MS * 2 ** publishing.failures), MAX_DELAY_MS);
  const limitMs = (output.status === 'failed' && output.retryAfterMs) || 0;
  watch(context, Math.ceil(Math.max(backOffMs, limitMs)));
}
