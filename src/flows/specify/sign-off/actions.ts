import type { ReplyEvent } from '../../../../schemas/event.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Form, Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import { join, md, mention, text } from '../../../adapters/slack/markup.js';
import { buttons, plainWords, textAfter } from '../../../runtime/thread/offers.js';
import { mayUse, turnAway } from '../../../runtime/thread/ownership.js';
import type { Action } from '../../../runtime/thread/script.js';
import { versionLabel } from '../../../specification/documents/sign-off.js';
import { listed } from '../../../text/phrases.js';
import { didYouMean, misspelt } from '../../near-miss.js';
import { advance } from '../advance.js';
import { record } from '../changing/apply.js';
import type { Actions, Context } from '../context.js';
import { pauseOf } from '../offers.js';
import { explainApprovers, nameApprovers, onChecked } from './approvers.js';
import { APPROVE, APPROVERS, REQUEST_CHANGES } from './offers.js';
import { isAskingApprovers, refreshRequest } from './sign-off.js';
import { isAmong, namesOf, pendingOf, signOffOf } from './state.js';

/** "Approvers get an email" is an answer. */
const COMMAND = /^approvers?(?::\s*|\s+)(?:(none|nobody)$|@)/;
const WITHOUT: Offer = { id: 'proceed_without', label: 'Proceed', who: 'owner' };

export const changesForm = (initial: string): Form => ({
  title: 'Request changes',
  submit: 'Send',
  fields: [
    {
      id: 'changes',
      label: 'What should change?',
      kind: 'lines',
      hint: 'I post this in the thread.',
      ...(initial && { initial }),
    },
  ],
});

function carryOn(context: Context): void {
  if (context.data.phase.name === 'sign_off') advance(context);
}

function choose(context: Context, by: Person, people: Person[]): void {
  nameApprovers(context.turn, context.data, by, people);
  if (people.length === 0) carryOn(context);
}

function approve(context: Context, { by }: Action): void {
  const { turn, data } = context;
  const state = signOffOf(data);
  const { approvers, round } = state;
  if (!round || !isAskingApprovers(turn)) {
    const owner =
      by.id === turn.thread.owner.id && data.phase.name === 'review'
        ? ' To accept this page, type *Confirm*.'
        : '';
    return turn.whisper(by, `Nothing is up for approval now. I ask the approvers after the review.${owner}`);
  }
  const label = versionLabel(round.version);
  if (!isAmong(approvers, by))
    return turn.whisper(by, md`Only ${listed(namesOf(approvers))} can approve this. Nothing changed.`);
  if (!isAmong(pendingOf(state), by)) return turn.whisper(by, md`You already approved version \`${label}\`.`);
  state.approvals.push({ by, version: round.version, atMs: turn.atMs });
  state.objectors = state.objectors.filter((id) => id !== by.id);
  turn.audit.confirmed(by, `Approve version ${label}`);
  refreshRequest(context);
  const waiting = listed(namesOf(pendingOf(state)));
  if (waiting) return turn.whisper(by, md`You approved version \`${label}\`. Still waiting for ${waiting}.`);
  turn.outcome = 'Everyone has approved';
  carryOn(context);
}

/** "Request changes if you see anything odd" is said to the approvers. The command has a colon or a new line. */
export function isSignOffTalk({ name, text: words }: Action, message: string): boolean {
  return name === REQUEST_CHANGES.id && words !== '' && !/^\s*\S+ \S+? *[:\n]/.test(message);
}

/** What this person may do to the sign-off on screen. `words` start their request for changes. */
export function verdictsFor({ turn, data }: Context, by: Person, words = ''): Offer[] {
  if (!isAskingApprovers(turn)) return [];
  const request = { ...REQUEST_CHANGES, carries: textAfter(REQUEST_CHANGES, words) ?? words };
  if (isAmong(signOffOf(data).approvers, by)) return [APPROVE, request];
  return by.id === turn.thread.owner.id ? [request] : [];
}

/** "aprove" holds nothing for the spec. */
export function onMisspeltVerdict(context: Context, { text: typed, by }: ReplyEvent): boolean {
  const { turn, data } = context;
  if (!isAskingApprovers(turn) || misspelt([APPROVE, REQUEST_CHANGES], typed).length === 0) return false;
  const verdicts = verdictsFor(context, by);
  const meant = verdicts.map(({ label }) => label.toLowerCase()).join(', or to ');
  const next = meant
    ? `Did you mean to ${meant}?`
    : `Only ${listed(namesOf(signOffOf(data).approvers))} can approve this.`;
  didYouMean(turn, by, `The sign-off is unchanged. ${next}`, verdicts);
  return true;
}

/** The owner may ask too, as that is the way back to the review. */
function requestChanges(context: Context, { by, ts, values, text: typed }: Action): void {
  const { turn, data } = context;
  const { owner } = turn.thread;
  const state = signOffOf(data);
  const words = (values?.changes ?? typed).trim();
  if (!isAmong([...state.approvers, owner], by)) {
    const kept = words && values ? `\nYou entered:\n${words}` : '';
    return turn.whisper(
      by,
      md`Only the approvers and the owner can request changes. Nothing changed.${kept}`,
    );
  }
  if (!words || !state.round) return turn.whisper(by, 'Say what should change: `request changes: …`');
  const label = versionLabel(state.round.version);
  state.approvals = state.approvals.filter((approval) => approval.by.id !== by.id);
  state.objectors = [...new Set([...state.objectors, by.id])];
  turn.audit.confirmed(by, `Request changes to version ${label}: ${words}`);
  // The model then knows what "make that change" refers to.
  record(context, { by, ts, text: words }, { state: 'dealt_with', clicked: true });
  refreshRequest(context);
  turn.retire();
  const quoted = join(words.split('\n').map((line) => md`> ${line}`));
  turn.say(md`${mention(owner.id)}, ${by.name} asks for changes to version \`${label}\`:\n${quoted}`);
  if (data.amendment) data.amendment = {};
  else data.confirmed = [];
  advance(context);
}

/** Where there are approvers, "approve" is their word, and no longer confirms a page of the review. */
export function reserveApprove({ turn, data }: Context): void {
  const prompt = turn.prompt();
  if (!prompt || !data.signOff?.approvers.length) return;
  const without = (offer: Offer): Offer =>
    offer.words ? { ...offer, words: offer.words.filter((word) => word !== APPROVE.id) } : offer;
  prompt.parts = prompt.parts.map((part) =>
    part.kind === 'buttons' ? buttons(part.buttons.map(without), part.menu?.map(without)) : part,
  );
}

export function onTypedApprovers(context: Context, { text: typed, by, mentions }: ReplyEvent): boolean {
  const { turn, data } = context;
  const command = COMMAND.exec(plainWords(typed));
  if (!command) return false;
  if (!mayUse(turn.thread, APPROVERS, by)) turnAway(turn, APPROVERS, by);
  else if (!command[1] && mentions.length === 0) explainApprovers(turn, data, by);
  else choose(context, by, mentions);
  return true;
}

export function onApproversChecked(
  context: Context,
  input: JobInput<'check_approvers'>,
  output: JobOutput<'check_approvers'>,
): void {
  const { turn, data } = context;
  const isTaken = onChecked(turn, data, input, output);
  if (isTaken || data.phase.name !== 'sign_off' || pendingOf(signOffOf(data)).length > 0)
    return carryOn(context);
  // The owner wanted someone's approval, so the spec doesn't leave without it unasked.
  turn.ask('notice', [
    text("I couldn't add those approvers. Name others, or proceed without them?"),
    buttons([WITHOUT, APPROVERS], [pauseOf(data)]),
  ]);
}

export const SIGN_OFF_ACTIONS: Actions = {
  approve,
  request_changes: requestChanges,
  proceed_without: carryOn,
  approvers(context, { by, values, people = [] }) {
    if (values) choose(context, by, people);
    else explainApprovers(context.turn, context.data, by);
  },
};
