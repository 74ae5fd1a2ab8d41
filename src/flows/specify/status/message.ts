import { isDeepStrictEqual } from 'node:util';
import type { Effect } from '../../../../schemas/effect.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import type { Prompt } from '../../../../schemas/thread.js';
import { bullets, join, md, note, text } from '../../../adapters/slack/markup.js';
import { buttons, offersIn, withoutOffers } from '../../../runtime/thread/offers.js';
import type { Actions, Context } from '../context.js';
import { STATUS_ENTRIES } from './entries.js';
import { RESULT_SLOT, statusOf } from './state.js';

type Post = Extract<Effect, { type: 'post' }>;

const TOPIC = 'spec_status';
const MAX_BUTTONS = 2;
const MAX_MENU = 5;
/** About a phone's screen. */
const MAX_BELOW = 5;
const FORMER_KEYS_KEPT = 10;

const MORE: Offer = { id: 'status_more', label: 'More actions', anytime: true };
export const STATUS: Offer = { id: 'status', label: 'Status', anytime: true };

/** By id, for the actions that the menu may have no room for. */
const WHAT_IT_DOES: Record<string, string> = {
  amend: 'change the spec',
  export: 'write it out as OpenSpec, Spec Kit or plain documents',
  tickets: 'turn the tasks into tickets',
  tickets_csv: "the tickets as a file for Jira's importer",
  verify: 'check the code and its tests against the spec',
  ask_team: 'put a question to the people behind the spec',
  'agents:allow': 'let coding agents read this spec',
  'agents:disallow': 'close it to coding agents again',
  clean_up: 'remove the worktree from my host',
  audit: 'a file of who decided what',
  erase_words: 'take back all that you said here',
};

export const nextSteps = (context: Context): Offer[] =>
  STATUS_ENTRIES.flatMap((entry) => entry(context).next ?? []).slice(0, MAX_BUTTONS);

/** Brings the status to the end of the thread, under these parts. */
export const postStatus = ({ turn }: Context, parts: OfferPart[] = []): void => void turn.post(TOPIC, parts);

function render(context: Context): { parts: OfferPart[]; rest: Offer[] } {
  const entries = STATUS_ENTRIES.map((entry) => entry(context));
  const next = entries.flatMap((entry) => entry.next ?? []);
  const shown = next
    .slice(0, MAX_BUTTONS)
    .map(({ style, ...offer }, index): Offer => (index === 0 && style ? { ...offer, style } : offer));
  const menu = [...next.slice(MAX_BUTTONS), ...entries.flatMap((entry) => entry.more ?? [])];
  const rest = menu.length > MAX_MENU ? menu.splice(MAX_MENU - 1, Infinity, MORE) : [];
  return { parts: [text(join(entries.flatMap(({ line }) => line ?? []))), buttons(shown, menu)], rest };
}

/** A thread that was handed off before it had a status shows what is done by the buttons that it has left. */
export function adoptStatus({ turn, data }: Context): void {
  if (!data.handedOff || data.status) return;
  const status = statusOf(data);
  const prompt = data.phase.name === 'done' ? turn.prompt() : turn.prompt(RESULT_SLOT);
  if (!prompt) return;
  const offered = offersIn(prompt.parts).map(({ id }) => id);
  status.isPlanned = !offered.includes('plan');
  status.hasWorktree = offered.includes('clean_up');
  status.isUnpushed = offered.includes('retry_push');
  const own = prompt.parts.length - (prompt.parts.at(-1)?.kind === 'buttons' ? 1 : 0);
  status.message = { key: prompt.key, own };
}

/** The message that should take the status over, if this event posted one or buried the old one. */
function carrierAmong({ turn, data }: Context, posts: Post[], old: Prompt | undefined): Post | undefined {
  if (data.phase.name !== 'done') return undefined;
  const slotOf = (post: Post) => turn.thread.prompts.find(({ key }) => key === post.key)?.slot;
  const news = posts.findLast((post) =>
    slotOf(post)
      ? post.key === turn.prompt()?.key
      : post.message.topic.endsWith('_done') || post.message.topic === TOPIC,
  );
  if (news) return news;
  // It follows only the bot's own words, and never pushes a question up.
  const isBuried = !old || statusOf(data).below >= MAX_BELOW;
  if (!isBuried || posts.length === 0 || posts.some(slotOf)) return undefined;
  turn.post(TOPIC, []);
  return turn.effects.findLast((effect) => effect.type === 'post');
}

/**
 * Keeps one status in a handed-off thread, given the effects of an event. It stands at the foot of the newest result,
 * which is any message whose topic ends in `_done`, and is edited there. Once buried, it moves to a message of its own.
 */
export function showStatus(context: Context, effects: Effect[]): void {
  const { turn, data } = context;
  if (!data.handedOff) return;
  const { thread } = turn;
  const status = statusOf(data);
  const { parts, rest } = render(context);
  const posts = effects.filter((effect) => effect.type === 'post');
  const old = thread.prompts.find(({ key }) => key === status.message?.key);
  const news = old?.parts.slice(0, status.message?.own) ?? [];
  status.rest = rest;
  status.below += posts.length;
  thread.labels = [
    ...new Set([...thread.labels, ...[...offersIn(parts), ...rest].map(({ label }) => label)]),
  ];

  const carrier = carrierAmong(context, posts, old);
  if (!carrier) {
    if (!old || isDeepStrictEqual(old.parts, [...news, ...parts])) return;
    old.parts = [...news, ...parts];
    return turn.update(old.key, { topic: old.topic, parts: old.parts });
  }
  if (old && news.length > 0) turn.update(old.key, { topic: old.topic, parts: withoutOffers(news) });
  else if (old) turn.effects.push({ type: 'remove', key: old.key });
  const { key, message } = carrier;
  status.message = { key, own: message.parts.length };
  status.below = 0;
  message.parts = [...message.parts, ...parts];
  const formerKeys = old ? [...(old.formerKeys ?? []), old.key].slice(-FORMER_KEYS_KEPT) : [];
  thread.prompts = [
    ...thread.prompts.filter((prompt) => prompt !== old && prompt.key !== key),
    { key, slot: 'main', ...message, formerKeys },
  ];
}

export const statusOffers = ({ phase, status }: SpecData): Offer[] =>
  status ? [...status.rest, ...(phase.name === 'done' ? [STATUS] : [])] : [];

export const STATUS_ACTIONS: Actions = {
  status: (context) => postStatus(context),
  status_more({ turn, data }, { by }) {
    const { rest } = statusOf(data);
    const lines = rest.map(
      ({ id, label }) => md`*${label}*${WHAT_IT_DOES[id] ? `: ${WHAT_IT_DOES[id]}` : ''}`,
    );
    const parts = [text(bullets(lines)), note('You can type any of these too.'), buttons(rest)];
    turn.askPrivately(by, parts, MORE.id);
  },
};
