import type { ClickEvent, ReplyEvent } from '../../../schemas/event.js';
import type { Offer } from '../../../schemas/message.js';
import type { Prompt, Thread } from '../../../schemas/thread.js';
import type { ThreadInfo } from '../conversation/flow.js';
import { standInKey } from '../../adapters/slack/keys.js';
import { chosen, namedBy, offersIn, textAfter } from './offers.js';
import type { Action } from './script.js';

/** The `button` of a click that stands for a reply to a direct message. */
export const DIRECT_REPLY = 'direct_reply';

export interface Match {
  offer: Offer;
  /** Nothing for a standing offer. */
  prompt: Prompt | undefined;
  action: Action;
}

function named(offer: Offer): Pick<Action, 'name' | 'argument'> {
  const [name = '', ...rest] = offer.id.split(':');
  return { name, argument: rest.join(':') };
}

/** Nothing for a stale click. */
export function matchClick(thread: Thread, click: ClickEvent, ts?: string): Match | undefined {
  const prompt = thread.prompts.find(
    ({ key, formerKeys }) => key === click.key || formerKeys?.includes(click.key),
  );
  const isReply = prompt?.directTo !== undefined && click.button === DIRECT_REPLY;
  const offer = prompt && offersIn(prompt.parts).find(({ id }) => isReply || id === click.button);
  const { by, values, people, files } = click;
  const text = offer?.carries ?? '';
  return offer && { offer, prompt, action: { ...named(offer), by, values, people, files, text, ts } };
}

/** The offer that a message names. The newest prompt comes first, and a choice wins over any label. */
export function matchTyped(thread: Thread, standing: Offer[], reply: ReplyEvent): Match | undefined {
  const prompts = thread.prompts
    .filter(({ onlyFor, directTo }) => !directTo && (!onlyFor || onlyFor === reply.by.id))
    .toReversed();
  const all = [
    ...prompts.flatMap((prompt) => offersIn(prompt.parts).map((offer) => ({ offer, prompt }))),
    ...standing.map((offer) => ({ offer, prompt: undefined })),
  ].filter(({ offer }) => !offer.url);
  const choices = all.filter(({ offer }) => offer.choice);
  const newest = choices.filter(({ prompt }) => prompt === choices[0]?.prompt).map(({ offer }) => offer);
  const choice = chosen(newest, reply.text);

  const isNamed = namedBy(reply.text);
  const whole = all.find(({ offer }) => (choice ? offer === choice : isNamed(offer)));
  const found = whole ?? all.find(({ offer }) => textAfter(offer, reply.text));
  if (!found) return undefined;
  // A label that stands beside each of several things doesn't say which is meant.
  const twins = found.prompt
    ? offersIn(found.prompt.parts).filter(({ label }) => label === found.offer.label)
    : [];
  if (!choice && twins.length > 1) return undefined;
  const text = whole ? '' : (textAfter(found.offer, reply.text) ?? '');
  const { by, ts, mentions: people, files } = reply;
  return { ...found, action: { ...named(found.offer), by, people, files, text, ts, isTyped: true } };
}

/** The label that was typed, if it was on offer once and no longer is. */
export function lapsedLabel(thread: Thread, typed: string): string | undefined {
  const isNamed = namedBy(typed);
  const label = thread.labels.find((each) => isNamed({ label: each }));
  return label && !thread.prompts.some(({ parts }) => offersIn(parts).some(isNamed)) ? label : undefined;
}

/** Whether a message of the bot's was in the thread when the message at `ts` was sent. */
export function wasShown(info: ThreadInfo, key: string, ts: string): boolean {
  const postedTs = info.postedTs(key);
  return postedTs !== undefined && Number(postedTs) < Number(ts) && !wasRefused(info, key);
}

/** Whether Slack refused a message, so that an error stands in its place. */
export function wasRefused(info: ThreadInfo, key: string): boolean {
  const postedTs = info.postedTs(key);
  return postedTs !== undefined && info.postedTs(standInKey(key, postedTs)) !== undefined;
}
