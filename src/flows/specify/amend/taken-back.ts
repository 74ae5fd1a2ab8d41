/** Words that are taken back after the handoff leave the documents, then the history. Until then nothing goes out. */
import type { JobName, JobOutput } from '../../../../schemas/job.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { HandedOff } from '../../../../schemas/spec-thread.js';
import { join, md, note, text } from '../../../adapters/slack/markup.js';
import { forgetFailed } from '../../../runtime/thread/jobs.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { listed } from '../../../text/phrases.js';
import { dropQuotations, type Prints } from '../../../text/prints.js';
import type { Actions, Context } from '../context.js';
import { AMEND } from '../offers.js';
import { onSpecCommitted } from '../pull-request/opening.js';
import { statusOf } from '../status/state.js';
import { needsAmending, wordsToRemove } from './differences.js';
import { OFFER_SLOT, offerAmendment } from './offer.js';

const SLOT = 'history';
const PUBLISH: Offer = { id: 'history_publish', label: 'Allow pushing', who: 'owner', style: 'danger' };
const CHECK: Offer = { id: 'history_check', label: 'Check the history' };

/** The actions that may push a branch, and those that only send the spec's words somewhere. */
const PUSHING = [
  'open_pull',
  'publish_spec',
  'retry_push',
  'plan',
  'export',
  'export_replace',
  'export_keep',
];
const SENDING = ['tickets', 'tickets_csv', 'tickets_agree'];
/** The shared Retry would run these again, past the hold. */
const RETRIED: JobName[] = ['open_pull', 'update_pull', 'push', 'verify', 'verify_comment'];

/** Before the words leave the state, notes whether they were written out. */
export function noteTakenBack(context: Context, prints: Prints): void {
  const { turn, data } = context;
  const { handedOff, phase, takenBack } = data;
  const versions = [handedOff, phase.name === 'writing' ? phase.version : undefined];
  const isQuoting = ({ edition, documents }: HandedOff): boolean =>
    dropQuotations(structuredClone([edition, documents]), prints);
  const quoting = versions.findLast((version) => version && isQuoting(version));
  // An earlier version may have had them, and git keeps that.
  const hasPast = turn.thread.repo !== null && versions.some((version) => version?.edition.amendments.length);
  if (!quoting && !hasPast) return;
  data.takenBack = {
    prints: [...new Set([...(takenBack?.prints ?? []), ...prints])],
    upTo: quoting?.edition.amendments.length ?? takenBack?.upTo,
  };
  turn.retire(SLOT);
  turn.forget('clean_history');
  if (!quoting) return;
  turn.forget('draft_tickets');
  delete data.tickets?.afterPlan;
  if (phase.name === 'done') offerAmendment(context, true);
}

function decision({ turn, data }: Context): OfferPart[] {
  const branches = listed((data.takenBack?.builtOn ?? []).map((name) => `\`${name}\``));
  return [
    text(
      md`The history of ${branches} still holds words that were taken back. Someone has committed on top, and I never rewrite their commits. A push would publish those words, so I'm pushing nothing.`,
    ),
    note(md`${turn.thread.owner.name} decides. Or have a developer take them out of the history first.`),
    buttons([PUBLISH, CHECK]),
  ];
}

/** Says so, if the spec can't go anywhere yet. */
export function awaitsAmendment({ turn, data }: Context, by: Person): boolean {
  if (!needsAmending(data)) return false;
  turn.outcome = undefined;
  const why = 'The documents still hold words that were taken back, so I sent nothing.';
  if (data.phase.name === 'done')
    turn.ask(
      'notice',
      [text(md`${why} Amend the spec first, then ask again.`), buttons([AMEND])],
      OFFER_SLOT,
    );
  else turn.whisper(by, `${why} Ask again once the amendment is written.`);
  return true;
}

/** Says why, if this action has to wait. */
export function isHeldBack(context: Context, name: string, by: Person): boolean {
  const { turn, data } = context;
  if (!data.takenBack || ![...PUSHING, ...SENDING].includes(name)) return false;
  if (awaitsAmendment(context, by)) return true;
  if (!PUSHING.includes(name)) return false;
  if (data.takenBack.builtOn) turn.ask('notice', decision(context), SLOT);
  else
    turn.whisper(by, "I have yet to take deleted words out of the branch's history. Ask again after that.");
  return true;
}

/** True if the job's failure gets no Retry, as it would send the words. */
export function failsForGood({ turn, data }: Context, { name, error }: { name: string; error: string }) {
  const isHeld = data.takenBack !== undefined && RETRIED.some((each) => each === name);
  if (isHeld) turn.say(md`${error} Words were taken back meanwhile, so ask again after the amendment.`);
  return isHeld;
}

/** Once the documents are without the words, the history is next. */
export function settleTakenBack({ turn, data }: Context): void {
  const { takenBack, handedOff, sessionId, phase } = data;
  if (!takenBack) return;
  for (const name of RETRIED) forgetFailed(turn, name);
  if (needsAmending(data) || takenBack.builtOn || phase.name !== 'done' || !handedOff || !sessionId) return;
  const { repo, jobs } = turn.thread;
  if (!repo) delete data.takenBack;
  else if (!jobs.some(({ name }) => name === 'clean_history'))
    turn.run(
      'clean_history',
      { repo, sessionId, prints: wordsToRemove(data, handedOff) ?? [], atMs: turn.atMs },
      "take deleted words out of the branch's history",
    );
}

function release(context: Context): void {
  delete context.data.takenBack;
  if (context.data.status?.specBranch) onSpecCommitted(context);
}

const CLEANED =
  "The words that were taken back are out of the branches' history, so a push won't carry them. The commits that I replaced stay in the repository's `.git` folder until git prunes them, which I leave to its developers.";

export function onHistoryCleaned(context: Context, output: JobOutput<'clean_history'>): void {
  const { turn, data } = context;
  const { builtOn, out, pushError, pushed } = output;
  if (!data.takenBack) return;
  const published = md`The history of ${listed(out.map((name) => `\`${name}\``))} on origin still holds the words that were taken back, as I never force a push. Whether to delete or rewrite it there is for ${turn.thread.owner.name} to decide.`;
  if (builtOn.length > 0) {
    data.takenBack.builtOn = builtOn;
    return void turn.ask(
      'notice',
      [...(out.length > 0 ? [text(published)] : []), ...decision(context)],
      SLOT,
    );
  }
  statusOf(data).isUnpushed = pushError !== null;
  turn.say(
    join([
      out.length > 0 ? published : CLEANED,
      ...(pushed ? ['I pushed the amendment.'] : []),
      ...(pushError ? [md`The push failed. ${pushError} Once that is mended, reply \`retry push\`.`] : []),
    ]),
  );
  release(context);
}

export const HISTORY_ACTIONS: Actions = {
  history_check({ turn, data }) {
    turn.retire(SLOT);
    delete data.takenBack?.builtOn;
  },
  history_publish(context, { by }) {
    const { turn } = context;
    turn.retire(SLOT);
    turn.audit.confirmed(by, 'Allow pushing a history that holds words that were taken back');
    turn.say(md`${by.name} allowed pushing the history as it is. Ask again for the step that you wanted.`);
    release(context);
  },
};
