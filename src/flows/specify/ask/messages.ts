import { isDeepStrictEqual } from 'node:util';
import type { Referral } from '../../../../schemas/asking.js';
import type { Question } from '../../../../schemas/interview.js';
import type { Form, Offer, OfferPart, Part } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import type { Prompt } from '../../../../schemas/thread.js';
import { join, link, md, mention, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { NO_LONGER_ASKED, type Turn } from '../../../runtime/thread/turn.js';
import { titleOf } from '../context.js';
import { ASK_SOMEONE } from '../offers.js';
import { answerersOf, questionLabel, questionOf } from './referrals.js';
import { nounOf } from '../../../specification/sections.js';

const REMARK_CHARS = 300;

export const RESPOND = 'respond';
export const ASK_FORM: Form = {
  title: 'Ask someone',
  submit: 'Ask',
  fields: [
    {
      id: 'who',
      label: 'Who would know?',
      kind: 'people',
      hint: 'One person. I message them, and we move on.',
    },
  ],
};

function withOptions({ text: words, options }: Question): Rich {
  const [only] = options;
  if (only && options.length === 1) return md`${words} Or say “${only.label}”.`;
  return join([words, ...options.map(({ label }, index) => `${index + 1}. ${label}`)]);
}

export function referralForm(question: Question): Form {
  return {
    title: questionLabel(question),
    submit: 'Send',
    intro: withOptions(question).markup,
    fields: [{ id: 'answer', label: 'Your answer', kind: 'lines', hint: "I quote it in the team's thread." }],
  };
}

/** The direct message, and its reminder. */
export function requestParts(turn: Turn, data: SpecData, referral: Referral): Part[] {
  const { by, remark, directs, message } = referral;
  const spec = link(turn.info.link(turn.info.postedTs(message.key)), excerpt(titleOf(data), 80));
  return [
    text(
      directs.length > 0
        ? md`My one reminder: ${by.name}'s question about ${spec} is still open.`
        : md`${by.name} has a question for you about ${spec}.${remark && `\n${by.name} wrote: “${excerpt(remark, REMARK_CHARS)}”`}`,
    ),
    text(withOptions(questionOf(data, referral))),
  ];
}

function respondOffer({ number }: Referral, isAnswered: boolean): Offer {
  const offer = { id: `${RESPOND}:${number}`, who: 'anyone', anytime: true } as const;
  return isAnswered
    ? { ...offer, label: 'Add to the answer' }
    : { ...offer, label: 'Answer', style: 'primary' };
}

/** What stands under a direct message. It tells nothing new of the channel. */
export function requestEnding(data: SpecData, referral: Referral): OfferPart[] {
  if (referral.ended === 'withdrawn') return [note(NO_LONGER_ASKED)];
  const isAnswered = answerersOf(data, referral).length > 0;
  const how = `Reply here, and I'll quote you in the ${nounOf(data.spec)}'s thread. “I don't know” hands it back.`;
  return [
    note(isAnswered ? 'This has been answered.' : referral.ended ? NO_LONGER_ASKED : how),
    buttons([respondOffer(referral, isAnswered)]),
  ];
}

function threadEnding(data: SpecData, referral: Referral): OfferPart[] {
  const { by, to, ended, number, unreached } = referral;
  const asked = md`${by.name} asked ${mention(to.id)}`;
  if (ended === 'withdrawn') return [note(md`${asked}. That was taken back.`)];
  const answerers = answerersOf(data, referral);
  if (answerers.length > 0)
    return [note(md`${asked}. ${listed(answerers)} answered.`), buttons([respondOffer(referral, true)])];
  const state = ended ? ", who doesn't know" : unreached ? ", whom I couldn't message" : '';
  const another: Offer = { id: `${ASK_SOMEONE.id}:${number}`, label: 'Ask someone else', anytime: true };
  return [
    note(md`${asked}${state}. Anyone can answer, here or by typing \`answer: …\`.`),
    buttons([respondOffer(referral, false), another]),
  ];
}

function draw(turn: Turn, prompt: Prompt, isWithdrawn: boolean): void {
  const { thread } = turn;
  if (isDeepStrictEqual(turn.prompt(prompt.slot)?.parts, prompt.parts)) return;
  // First in the list, so that a typed label means the newest message that has it.
  thread.prompts = [
    ...(isWithdrawn ? [] : [prompt]),
    ...thread.prompts.filter(({ slot }) => slot !== prompt.slot),
  ];
  turn.update(prompt.key, { topic: prompt.topic, parts: prompt.parts });
}

/** Brings the direct messages, and the question's own message in the thread, in line with where it stands. */
export function redrawReferral(turn: Turn, data: SpecData, referral: Referral, inThread: boolean): void {
  const { message, directs, ended, to } = referral;
  const isWithdrawn = ended === 'withdrawn';
  if (inThread) {
    const { above = [], ...posted } = message;
    const parts = [...above, text(withOptions(questionOf(data, referral))), ...threadEnding(data, referral)];
    draw(turn, { ...posted, slot: message.key, parts }, isWithdrawn);
  }
  for (const { key, parts } of directs) {
    const all = [...parts, ...requestEnding(data, referral)];
    draw(turn, { key, slot: key, topic: 'ask', parts: all, directTo: to.id }, isWithdrawn);
  }
}
