import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { Form, Offer } from '../../../schemas/message.js';
import type { Person } from '../../../schemas/person.js';
import type { Unfit } from '../../../schemas/privacy.js';
import type { Thread } from '../../../schemas/thread.js';
import { type Inline, md, mention, text } from '../../adapters/slack/markup.js';
import { buttons } from './offers.js';
import type { Action } from './script.js';
import type { Turn } from './turn.js';

const OWNER_SILENCE_MS = 2 * 24 * 60 * 60 * 1000;

export const TAKE_OVER: Offer = { id: 'take_over', label: 'Take over', words: ['takeover'], anytime: true };
export const HAND_OVER: Offer = {
  id: 'hand_over',
  label: 'Hand over',
  words: ['hand over to', 'handover', 'handover to', 'hand to', 'hand it to'],
  who: 'owner',
  takesText: true,
  anytime: true,
};
export const HAND_OVER_FORM: Form = {
  title: 'Hand over',
  submit: 'Hand over',
  fields: [
    { id: 'owner', label: 'New owner', kind: 'people', hint: 'The owner confirms, proceeds and cancels.' },
  ],
};

export const WHY_UNFIT: Record<Unfit, string> = {
  guest: 'is a guest',
  external: 'is from another organisation',
  bot: 'is a bot',
  deactivated: 'has been deactivated',
  unseen: "can't see this channel",
};

export function mayUse(thread: Thread, offer: Offer, by: Person): boolean {
  if (offer.who === 'anyone') return true;
  return by.access === 'member' && (offer.who !== 'owner' || by.id === thread.owner.id);
}

function mayTakeOver({ thread, atMs }: Turn, by: Person): boolean {
  return by.admin || atMs - thread.ownerSeenAtMs >= OWNER_SILENCE_MS;
}

/** Says why something is for members, unless they may be one whom Slack failed to vouch for. */
export function turnAwayGuest(turn: Turn, by: Person, why: Inline): void {
  turn.whisper(
    by,
    by.unverified ? "Slack didn't tell me who you are just now, so I did nothing. Try again." : why,
  );
}

/** Tells someone, privately, why an offer isn't theirs to take. */
export function turnAway(turn: Turn, offer: Offer, by: Person): void {
  if (by.access !== 'member') {
    turnAwayGuest(
      turn,
      by,
      md`Guests and people from other organisations can answer here, but can't use *${offer.label}*.`,
    );
    return;
  }
  const why = md`*${offer.label}* is for the owner, ${mention(turn.thread.owner.id)}. Nothing changed.`;
  if (mayTakeOver(turn, by)) return offerTakeOver(turn, by, why);
  turn.whisper(by, why);
  const { owner } = turn.thread;
  turn.run('check_owner', { by, person: owner, owner: owner.id, isOffer: true }, 'check on the owner');
}

function offerTakeOver(turn: Turn, to: Person, why: Inline): void {
  turn.askPrivately(to, [text(why), buttons([TAKE_OVER])], 'take_over');
}

export function takeOver(turn: Turn, { by }: Action): void {
  const { owner } = turn.thread;
  if (by.id === owner.id) turn.whisper(by, 'You already own this.');
  else if (mayTakeOver(turn, by)) passTo(turn, by, '');
  else turn.run('check_owner', { by, person: owner, owner: owner.id }, 'check on the owner');
}

function passTo(turn: Turn, by: Person, why: string): void {
  const { owner } = turn.thread;
  turn.audit.confirmed(by, `Take over from ${owner.name}${why}`);
  setOwner(turn, by);
  turn.say(md`${mention(by.id)} took this over from ${mention(owner.id)}${why}.`);
}

export function handOver(turn: Turn, { by, people = [] }: Action): void {
  const [heir] = people;
  if (!heir || people.length > 1) turn.whisper(by, 'Name one person: `hand over @name`.');
  else if (heir.id === by.id) turn.whisper(by, 'You already own this.');
  else turn.run('check_owner', { by, person: heir, owner: by.id }, 'check the new owner');
}

/** Slack has said whether an heir can own this, or whether the owner still can. */
export function onOwnerChecked(
  turn: Turn,
  { by, owner, isOffer }: JobInput<'check_owner'>,
  { person, unfit }: JobOutput<'check_owner'>,
): void {
  const now = turn.thread.owner;
  if (isOffer) {
    if (unfit && now.id === owner)
      offerTakeOver(turn, by, md`${now.name} ${WHY_UNFIT[unfit]}, so you can take this over.`);
  } else if (now.id !== owner) turn.whisper(by, md`${now.name} owns this now, so that changed nothing.`);
  else if (person.id === owner && unfit) passTo(turn, by, `, who ${WHY_UNFIT[unfit]}`);
  else if (person.id === owner) {
    turn.whisper(
      by,
      md`${mention(owner)} was here in the last two days, so only an admin can take over. They can also type \`hand over @${by.name}\`.`,
    );
  } else if (unfit)
    turn.whisper(by, md`${person.name} ${WHY_UNFIT[unfit]}, so they can't own this. You still do.`);
  else {
    turn.audit.confirmed(by, `Hand over to ${person.name}`);
    setOwner(turn, person);
    turn.say(md`${by.name} handed this over to ${mention(person.id)}.`);
  }
}

function setOwner({ thread, atMs }: Turn, owner: Person): void {
  thread.owner = owner;
  thread.ownerSeenAtMs = atMs;
}
