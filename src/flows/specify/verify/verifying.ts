import type { FileRef, ReplyEvent } from '../../../../schemas/event.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { Report, Verified } from '../../../../schemas/verify.js';
import { bullets, join, md, note, text } from '../../../adapters/slack/markup.js';
import { withOpinions, withoutOpinion } from '../../../delivery/verify/opinion.js';
import {
  commentOf,
  markerOf,
  notesOf,
  OPINION_HEADING,
  opinionLines,
  rowsOf,
  summaryOf,
} from '../../../delivery/verify/table.js';
import { hasModel, takeResult } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { mayUse, turnAway } from '../../../runtime/thread/ownership.js';
import type { Actions, Context } from '../context.js';
import type { StatusEntry } from '../status/state.js';
import { awaitsAmendment } from '../amend/taken-back.js';

export const VERIFY: Offer = {
  id: 'verify',
  label: 'Verify',
  words: ['verify it', 'verify this'],
  anytime: true,
};
const WITH_BRANCH = /^verify:?\s+(?:(?:on|branch|the branch)\s+)?`?([^\s`]{1,200}?)`?\.?$/i;
const HINT = md`For results, drop a JUnit XML file here. To read another branch, type \`verify\` and its name.`;

const SLOT = 'verify';

const hasResults = ({ criteria }: Report): boolean =>
  criteria.some(({ evidence }) => evidence.some(({ kind }) => kind === 'result'));

const isXml = ({ name }: FileRef): boolean => /\.xml$/i.test(name);

function start(context: Context, by: Person, branch: string | undefined, files: FileRef[]): void {
  const { turn, data } = context;
  const { handedOff, sessionId } = data;
  if (!handedOff || sessionId === null || awaitsAmendment(context, by)) return;
  const { repo } = turn.thread;
  if (repo === null && files.length === 0)
    return turn.say('There is no repository here, so I can only read results. Drop a JUnit XML file here.');
  if (files.length === 0 && (turn.isRunning('verify') || turn.isRunning('verify_opinion')))
    return turn.whisper(by, "I'm already verifying. Ask again once the table is here.");
  turn.retire(SLOT);
  turn.audit.confirmed(by, ['Verify', branch, ...files.map(({ name }) => name)].filter(Boolean).join(' '));
  const { spec, amendments } = handedOff.edition;
  const input = { repo, sessionId, edition: { spec, amendments }, branch, files, sender: by.name };
  turn.run('verify', { ...input, wantsOpinion: hasModel(turn) }, 'verify the spec');
  turn.working('verifying');
}

export const VERIFY_ACTIONS: Actions = {
  verify: (context, { by, files = [] }) =>
    start(context, by, files.length > 0 ? context.data.verified?.branch : undefined, files),
};

/** `verify <branch>`, or a report dropped in the thread, which goes with the branch that was verified last. */
export function onTypedVerify(context: Context, { text: words, files, by }: ReplyEvent): boolean {
  const { turn, data } = context;
  const named = WITH_BRANCH.exec(words.trim())?.[1];
  if (data.phase.name !== 'done' || (!named && !files.some(isXml))) return false;
  if (mayUse(turn.thread, VERIFY, by))
    start(context, by, named ?? data.verified?.branch, files.filter(isXml));
  else turnAway(turn, VERIFY, by);
  return true;
}

function show({ turn, data }: Context, verified: Verified): void {
  const { report, read, caveat } = verified;
  const opinions = opinionLines(report);
  const standing = hasResults(report) ? undefined : data.verified?.source;
  const hint = standing ? md`This had no results, so the status keeps the count ${standing}. ${HINT}` : HINT;
  turn.post('verify_done', [
    text(md`*${summaryOf(report)}.* I read ${read}.`),
    ...(caveat ? [text(caveat)] : []),
    { kind: 'table', rows: rowsOf(report) },
    ...(opinions.length > 0 ? [text(join([OPINION_HEADING, bullets(opinions)]))] : []),
    ...[...notesOf(report), ...(hasResults(report) ? [] : [hint])].map(note),
  ]);
  const { repo } = turn.thread;
  if (standing || repo === null || data.pull?.state !== 'open') return;
  // Retry must not put an older table over this one.
  turn.forget('verify_comment');
  const comment = { number: data.pull.number, marker: markerOf(report), body: commentOf(verified) };
  turn.run('verify_comment', { repo, ...comment }, 'put the table on the pull request');
}

function offerBase({ turn }: Context, { branch = '', files }: JobInput<'verify'>): void {
  const again = files.length > 0 ? ' Then drop the report again.' : '';
  const words = md`I can't find a branch called \`${branch}\`. *Verify* reads the base branch. For another, type \`verify\` and its name.${again}`;
  turn.ask('notice', [text(words), buttons([VERIFY])], SLOT);
}

/** A count with no results doesn't replace one that has them, until the spec is amended. */
function remember(
  { data }: Context,
  { branch, edition, sender }: JobInput<'verify'>,
  { report, caveat }: Verified,
): void {
  const amendments = edition.amendments.length;
  const last = data.verified;
  if (hasResults(report)) {
    const place = branch ?? 'the base branch';
    const where = caveat ? `, with tests that aren't on ${place}` : branch ? `, on ${branch}` : '';
    data.verified = {
      summary: summaryOf(report),
      branch,
      amendments,
      source: `from ${sender}'s report${where}`,
    };
  } else if (last?.source && last.amendments === amendments) last.branch = branch;
  else data.verified = { summary: summaryOf(report), branch, amendments };
}

export function onVerified(context: Context, input: JobInput<'verify'>, output: JobOutput<'verify'>): void {
  const { turn, data } = context;
  if (output.status === 'refused') return turn.say(md`I couldn't verify that. ${output.reason}`);
  if (output.status === 'no_branch') return offerBase(context, input);
  const { report, read, caveat, change } = output;
  const { repo } = input;
  remember(context, input, output);
  if (!change || repo === null) return show(context, output);
  const { retries } = data.request.config;
  turn.run('verify_opinion', { repo, verified: { report, read, caveat }, change, retries }, 'read the diff');
}

export function onOpinion(
  context: Context,
  { verified: { report, read, caveat }, change }: JobInput<'verify_opinion'>,
  output: JobOutput<'verify_opinion'>,
): void {
  const opinions = output && takeResult(context.turn, output).value?.opinions;
  const reason = output?.ok === false ? output.reason : 'the model may no longer see the code';
  show(context, {
    read,
    caveat,
    report: opinions ? withOpinions(report, change, opinions) : withoutOpinion(report, reason),
  });
}

export const verifyStatus: StatusEntry = ({ data: { verified, handedOff, pull } }) => {
  const onBranch = verified?.branch ? md`, on \`${verified.branch}\`` : '';
  const where = verified?.source ? `, ${verified.source}` : onBranch;
  const when =
    verified?.amendments === handedOff?.edition.amendments.length ? '' : ', before the last amendment';
  const line = verified && md`*Tests:* ${verified.summary}${where}${when}`;
  return pull?.state === 'merged' ? { line, next: [VERIFY] } : { line, more: [VERIFY] };
};
