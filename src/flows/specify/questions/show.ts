import type { Ask, Question } from '../../../../schemas/interview.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import { join, md, note, text } from '../../../adapters/slack/markup.js';
import { ALL_OPTIONS } from '../../../interview/plain/options.js';
import { CANCEL } from '../../../runtime/thread/define-flow.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { HAND_OVER } from '../../../runtime/thread/ownership.js';
import { counted } from '../../../text/phrases.js';
import { lastChange } from '../changing/apply.js';
import type { Context } from '../context.js';
import { ASK_SOMEONE, CONTINUE, DISAGREE, FILL_IN, KEEP, MOVE, pauseOf, SKIP, UNDO } from '../offers.js';
import { show } from '../phases.js';
import { ERASE_WORDS } from '../../../runtime/thread/erasing.js';

/** A phone cuts off a longer label. */
const MAX_BUTTON_CHARS = 30;

/** The model's long options are listed above buttons that hold only their numbers. */
const isListed = ({ byModel, options }: Question): boolean =>
  byModel === true && options.some(({ label }) => label.length > MAX_BUTTON_CHARS);

export function optionOffers(question: Question): Offer[] {
  const { options, several } = question;
  const offers = options.map(({ label, words = [] }, index): Offer => {
    const named = isListed(question) ? { label: String(index + 1), words: [label] } : { label, words };
    return { id: `answer:${index}`, ...named, who: 'anyone', choice: true };
  });
  const all: Offer = { id: 'answer:all', label: ALL_OPTIONS, who: 'anyone' };
  return several && options.length > 1 ? [...offers, all] : offers;
}

function optionParts(question: Question): OfferPart[] {
  const offers = optionOffers(question);
  if (offers.length === 0) return [];
  const list = text(join(question.options.map(({ label }, index) => `${index + 1}. ${label}`)));
  return [...(isListed(question) ? [list] : []), buttons(offers)];
}

export function showQuestion(context: Context, question: Question): void {
  const { data, kind } = context;
  const canKeep = question.kind === 'challenge' || (question.kind === 'again' && question.about.length > 0);
  const offers = [
    ...(kind.form(context, question) ? [FILL_IN] : []),
    ...(canKeep ? [KEEP] : []),
    ...(data.ended && !data.spec.kind ? [pauseOf(data)] : []),
    SKIP,
    UNDO,
    kind.finish,
  ];
  const { topic, below, menu } = kind.frame(context, question);
  show(context, { name: 'asking', question: question.id }, topic, [
    ...kind.above(context, question),
    text(question.text),
    ...optionParts(question),
    ...below,
    buttons(offers, [
      ...(lastChange(data) ? [MOVE] : []),
      ASK_SOMEONE,
      DISAGREE,
      HAND_OVER,
      ...menu,
      CANCEL,
      ERASE_WORDS,
    ]),
  ]);
}

export function ask(context: Context, wording: Ask): void {
  const { questions } = context.data;
  const question = { ...wording, id: `q${questions.length + 1}` };
  questions.push(question);
  showQuestion(context, question);
}

export function warnOfLimit(context: Context, turns: number): void {
  const { data, kind } = context;
  const left = counted(data.request.config.max_dialogue_turns - turns, 'turn');
  data.warned = true;
  show(context, { name: 'warning' }, 'turn_warning', [
    ...kind.above(context),
    text(`We're ${turns} questions in, with ${left} left. Go on, or stop here?`),
    note(md`With *${kind.finish.label}*, what is missing becomes an open question.`),
    buttons([CONTINUE, kind.finish], [UNDO, CANCEL]),
  ]);
}
