import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Offer } from '../../../../schemas/message.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { descriptionOf } from '../../../delivery/publish/description.js';
import { forgetFailed } from '../../../runtime/thread/jobs.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Actions, Context } from '../context.js';
import { isBehind, publishingOf, pullLink } from './status.js';
import { watch } from './watching.js';

const SLOT = 'pull_confirm';
const PUBLISH: Offer = { id: 'publish_spec', label: 'Publish it', who: 'owner', style: 'primary' };
const KEEP: Offer = { id: 'keep_private', label: 'Keep it private', who: 'owner' };

function open(context: Context, { by }: Action, isConfirmed: boolean): void {
  const { turn, data } = context;
  const { repo } = turn.thread;
  const { sessionId, handedOff } = data;
  if (!repo || !sessionId || !handedOff)
    return turn.say('This spec has no repository, so there is no branch to open a pull request from.');
  if (data.pull?.state === 'open') return check(context);
  if (turn.isRunning('open_pull')) return turn.whisper(by, "I'm already opening the pull request.");
  turn.retire(SLOT);
  forgetFailed(turn, 'open_pull');
  turn.audit.confirmed(by, isConfirmed ? 'Publish the spec beyond this channel' : 'Open a pull request');
  const { edition, documents } = handedOff;
  const publishing = publishingOf(data);
  if (data.pull?.state === 'merged') {
    const { number, url } = data.pull;
    publishing.amends = { number, url, amendments: publishing.described[0]?.amendments ?? 0 };
  }
  const { changes, amends } = publishing;
  const input = { repo, sessionId, changes, atMs: turn.atMs, edition, documents, isConfirmed, amends };
  turn.run('open_pull', input, 'open the pull request');
}

function check(context: Context): void {
  const { turn, data } = context;
  if (!data.pull) return turn.say(md`This spec has no pull request yet. *Open pull request* makes one.`);
  if (data.pull.state !== 'open')
    return turn.say(md`Pull request ${pullLink(data.pull)} is ${data.pull.state}.`);
  Object.assign(publishingOf(data), { isAsked: true, activeAtMs: turn.atMs });
  watch(context, 0);
  catchUp(context);
}

/** Sends an open request what it lacks. */
function catchUp({ turn, data }: Context): void {
  const { repo } = turn.thread;
  const { pull, sessionId } = data;
  if (!repo || !sessionId || pull?.state !== 'open' || !isBehind(data) || turn.isRunning('update_pull'))
    return;
  if (data.takenBack) return;
  forgetFailed(turn, 'update_pull');
  const { changes, described, amends } = publishingOf(data);
  // From here on the request may hold these words, whatever becomes of the job.
  if (data.handedOff) described.push(descriptionOf(data.handedOff.edition, amends));
  const input = {
    repo,
    sessionId,
    changes,
    described,
    atMs: turn.atMs,
    number: pull.number,
  };
  turn.run('update_pull', input, 'update the pull request');
}

/** A plan or an amendment is on the spec's branch. */
export function onSpecCommitted(context: Context): void {
  publishingOf(context.data).changes += 1;
  catchUp(context);
}

export function onOpened(
  context: Context,
  { changes, edition, amends }: JobInput<'open_pull'>,
  output: JobOutput<'open_pull'>,
): void {
  const { turn, data } = context;
  const publishing = publishingOf(data);
  publishing.isAllowed = output.status !== 'off';
  if (output.status === 'off') return turn.say(md`I opened no pull request. ${output.reason}`);
  if (output.status === 'confirm') {
    const warning = md`This channel is private. Once pushed, the spec can be read by ${output.readers}. It holds people's names and quotes what they said here.`;
    const who = note(md`Later amendments go there too. ${turn.thread.owner.name} decides.`);
    return void turn.ask('pull_confirm', [text(warning), who, buttons([PUBLISH, KEEP])], SLOT);
  }
  publishing.sent = changes;
  if (output.status === 'merged')
    return turn.say(md`The spec is already merged into ${output.base}, so there is nothing to open.`);
  if (output.status === 'pushed')
    return void turn.post('pull_done', [
      text(md`I pushed \`${output.branch}\`. Open the pull request from it yourself.`),
      note(
        'I can open them on GitHub, Gitea and Forgejo, once whoever runs the bot sets a forge and its token.',
      ),
    ]);
  const reviews = data.pull?.number === output.pull.number ? data.pull.reviews : [];
  data.pull = { ...output.pull, reviews };
  publishing.described = [descriptionOf(edition, amends)];
  Object.assign(publishing, { activeAtMs: turn.atMs, etag: undefined, failures: 0 });
  if (output.pull.state !== 'open')
    return turn.say(
      md`I opened pull request ${pullLink(output.pull)}, and it has since been ${output.pull.state}.`,
    );
  turn.post('pull_done', [
    text(
      md`I opened pull request ${pullLink(output.pull)}. I'll say here when it is reviewed, merged or closed.`,
    ),
  ]);
  watch(context);
  catchUp(context);
}

export function onUpdated(
  context: Context,
  { changes, number, described = [] }: JobInput<'update_pull'>,
  { isPushed }: JobOutput<'update_pull'>,
): void {
  const { turn, data } = context;
  if (data.pull?.number !== number) return catchUp(context);
  if (!isPushed) return watch(context, 0);
  Object.assign(publishingOf(data), { sent: changes, described: described.slice(-1), activeAtMs: turn.atMs });
  turn.post('pull_updated', [note(md`Pull request ${pullLink(data.pull)} has the changes too.`)]);
  watch(context);
  catchUp(context);
}

export const PULL_ACTIONS: Actions = {
  open_pull: (context, action) => open(context, action, false),
  publish_spec: (context, action) => open(context, action, true),
  check_pull: check,
  keep_private({ turn }) {
    turn.retire(SLOT);
    turn.say("I didn't push the spec's branch.");
  },
};
