import type { OfferPart, Part } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, mention, note, text } from '../../../adapters/slack/markup.js';
import { AUDIT } from '../../../runtime/thread/audit.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { HAND_OVER } from '../../../runtime/thread/ownership.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { documentFiles } from '../../../specification/documents/files.js';
import { renderDocuments } from '../../../specification/documents/render.js';
import { versionLabel } from '../../../specification/documents/sign-off.js';
import { listed } from '../../../text/phrases.js';
import { dropNearMisses } from '../../near-miss.js';
import { type Context, tell, titleOf } from '../context.js';
import { editionOf } from '../edition.js';
import { stopOf } from '../offers.js';
import { enter, isWritten, show } from '../phases.js';
import { startWriting } from '../writing.js';
import { APPROVE, APPROVERS, REQUEST_CHANGES } from './offers.js';
import { isAmong, namesOf, pendingOf, signOffOf, versionOf } from './state.js';

const TOPIC = 'sign_off';

export const isAskingApprovers = (turn: Turn): boolean => turn.prompt()?.topic === TOPIC;

/** The approvers have the documents, and nobody has sent them back to the review. */
export function isOutForApproval({ turn, data: { signOff: state } }: Context): boolean {
  return isAskingApprovers(turn) || (state?.round?.key !== undefined && state.objectors.length === 0);
}

/** A check that failed counts too, or a fault in Slack would let the spec past the people just named. */
const isChecking = ({ thread }: Turn): boolean => thread.jobs.some(({ name }) => name === 'check_approvers');

/** The one way from the gate to the handoff. */
export function signOff(context: Context, replaceStateFile = false): void {
  const { turn, data } = context;
  const state = data.signOff;
  if (!state) return startWriting(context, replaceStateFile);
  const round = (state.round ??= { version: versionOf(data.spec) });
  if (isAskingApprovers(turn)) refreshRequest(context);
  if (isChecking(turn)) {
    enter(data, { name: 'sign_off', awaits: 'check' });
    if (!isAskingApprovers(turn)) turn.retire();
  } else if (pendingOf(state).length === 0) startWriting(context, replaceStateFile);
  else if (isAskingApprovers(turn)) enter(data, { name: 'sign_off', awaits: 'approvals' });
  else {
    if (!round.key) turn.upload(documentFiles(renderDocuments(editionOf(context))));
    round.key = show(
      context,
      { name: 'sign_off', awaits: 'approvals' },
      TOPIC,
      approvalRequest(data, round.version),
    );
  }
}

/** Ends the round if the spec is no longer its version, and says so if anyone had approved. */
export function lapseApprovals(context: Context): void {
  const { turn, data } = context;
  const { signOff: state } = data;
  if (!state?.round || isWritten(data) || state.round.version === versionOf(data.spec)) return;
  const { round, approvals } = state;
  const label = versionLabel(round.version);
  state.round = null;
  dropNearMisses(turn);
  state.approvals = [];
  if (isAskingApprovers(turn)) {
    turn.outcome = 'The documents changed';
    turn.retire();
  }
  const closed = md`The sign-off of version \`${label}\` is closed: the documents have changed.`;
  if (round.key) turn.update(round.key, { topic: TOPIC, parts: [note(closed)] });
  if (approvals.length === 0) return;
  const lapsed = `The documents changed, so the approval of version ${label} by ${listed(namesOf(approvals.map(({ by }) => by)))} has lapsed.`;
  turn.audit.note('WARNING', `${lapsed} Get the new version approved.`);
  tell(context, note(`${lapsed} I'll ask again.`));
}

/** Brings the request on screen up to date. */
export function refreshRequest({ turn, data }: Context): void {
  const prompt = turn.prompt();
  const { round } = signOffOf(data);
  if (!prompt || !round) return;
  const request = approvalRequest(data, round.version);
  prompt.parts = [...prompt.parts.slice(0, -request.length), ...request];
  turn.update(prompt.key, { topic: TOPIC, parts: prompt.parts });
}

function approvalRequest(data: SpecData, version: string): OfferPart[] {
  const state = signOffOf(data);
  const pending = pendingOf(state);
  const lines = state.approvers.map((person) => {
    if (!isAmong(pending, person)) return md`✓ ${person.name} approved`;
    const asked = state.objectors.includes(person.id) ? ', who asked for changes' : '';
    return md`○ Waiting for ${mention(person.id)}${asked}`;
  });
  const status: Part = lines.length > 0 ? text(join(lines)) : note('No approval is needed any more.');
  return [
    text(
      md`Sign-off for *${titleOf(data)}*, version \`${versionLabel(version)}\`. The documents are attached above.`,
    ),
    status,
    buttons([APPROVE, REQUEST_CHANGES], [APPROVERS, HAND_OVER, AUDIT, stopOf(data)]),
  ];
}
