/** Talk never decides: a step that a message asks for is offered to its author, as a button. */
import type { Remark } from '../../../../schemas/interview.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import type { Step } from '../../../../schemas/steps.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { mayUse } from '../../../runtime/thread/ownership.js';
import { onAskTeam } from '../builders/actions.js';
import type { Actions, Context, Said } from '../context.js';
import { EXPORT } from '../export/offers.js';
import { withUnfiled } from '../hearing/unfiled.js';
import { PLAN } from '../planning.js';
import { OPEN_PULL } from '../pull-request/status.js';
import { nextSteps, postStatus, STATUS } from '../status/message.js';
import { linksTo } from '../tickets/messages.js';
import { JIRA, TICKETS } from '../tickets/offers.js';
import { VERIFY } from '../verify/verifying.js';
import { amendWithThis, quoteClosest } from './closest.js';
import { MEANT_SLOT, waitingAnswer } from './pending.js';

const MAX_BUTTONS = 4;
const PRINTED_ID = /\b[A-Z]+-\d{3,}\b/g;

type Message = Said | Remark;

function offerFor({ data }: Context, step: Step, { ts }: Message): Offer {
  const offers: Record<Step, Offer> = {
    pull_request: OPEN_PULL,
    tickets: TICKETS,
    jira: JIRA,
    plan: data.status?.isPlanned ? STATUS : PLAN,
    verify: VERIFY,
    export: EXPORT,
    status: STATUS,
    ask_team: { id: `ask_team_with:${ts}`, label: 'Send to the team' },
  };
  return offers[step];
}

/** The tickets of the tasks, stories and criteria that a message names by id. */
function ticketsNamed({ data: { tickets } }: Context, words: string): OfferPart[] {
  return [...new Set(words.toUpperCase().match(PRINTED_ID))].flatMap((id) => {
    const own = (tickets?.made ?? []).filter(({ task, state }) => {
      const { stories = [], criteria = [] } = tickets?.sent.findLast((draft) => draft.task === task) ?? {};
      return state === 'current' && (task === id || [...stories, ...criteria].some((line) => line.id === id));
    });
    return own.length > 0 ? [text(md`${id} is in ${linksTo(own)}.`)] : [];
  });
}

/** For a message that surely asks for this step. */
export function offerStep(context: Context, said: Message, step: Step): void {
  const { turn, data } = context;
  if (data.phase.name !== 'done')
    return turn.whisper(said.by, "I'm writing the spec right now. Send that again when I'm done.");
  const offer = offerFor(context, step, said);
  if (offer === STATUS) return postStatus(context, ticketsNamed(context, said.text));
  if (!mayUse(turn.thread, offer, said.by))
    return turn.whisper(said.by, md`Only members of this workspace can use *${offer.label}*.`);
  const others = [{ id: `look_with:${said.ts}`, label: 'Look in the spec' }, amendWithThis(said)];
  turn.askPrivately(
    said.by,
    [text(md`Did you mean *${offer.label}*?`), buttons([offer], others), ...waitingAnswer(turn, said.by)],
    MEANT_SLOT,
  );
}

/** For a message that is unclear: the steps that it may ask for, and then the thread's next ones. */
export function stepParts(context: Context, said: Message, steps: Step[]): OfferPart[] {
  const { turn, data } = context;
  if (data.phase.name !== 'done') return [];
  const offers = [...steps.map((step) => offerFor(context, step, said)), ...nextSteps(context)]
    .filter(({ id }, at, all) => all.findIndex((each) => each.id === id) === at)
    .filter((offer) => mayUse(turn.thread, offer, said.by))
    .slice(0, MAX_BUTTONS)
    .map(({ style: _style, ...offer }) => offer);
  return offers.length > 0 ? [note('Did you mean one of these steps?'), buttons(offers)] : [];
}

export function offerSteps({ turn }: Context, { by }: Message, parts: OfferPart[]): void {
  const all = [...parts, ...waitingAnswer(turn, by)];
  if (all.length > 0) turn.askPrivately(by, all, MEANT_SLOT);
}

export const STEP_ACTIONS: Actions = {
  ask_team_with: withUnfiled((context, remark, action) =>
    onAskTeam(context, { ...action, text: remark.text }),
  ),
  look_with: withUnfiled((context, remark) => quoteClosest(context, remark.text)),
};
