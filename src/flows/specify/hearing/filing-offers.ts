import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Section } from '../../../../schemas/spec.js';
import { type Inline, md, text } from '../../../adapters/slack/markup.js';
import { canAnswer, isClosed } from '../../../interview/plain/fit.js';
import { likeliestSection } from '../../../interview/plain/likeliest.js';
import { sectionFor } from '../../../interview/plain/reader.js';
import { citable, questionById } from '../../../interview/record.js';
import { questionShownAt } from '../../../interview/timing.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { mayUse } from '../../../runtime/thread/ownership.js';
import { labelOf } from '../../../specification/sections.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { type Context, currentQuestion } from '../context.js';
import { UNFILED_NOTES } from '../offers.js';
import { homeOf, sectionOnScreen } from '../review/pages.js';

const MAX_NOTES = 12;
const MAX_PLACES = 5;

/** The ways to file a message after all, and a line that says where a button without a section's name puts it. */
interface Filing {
  offers: Offer[];
  where: Inline;
}

export const offerOn = ({ ts }: Remark, id: string, label: string): Offer => ({
  id: `${id}:${ts}`,
  label,
  who: 'anyone',
});

export function askPrivately({ turn }: Context, remark: Remark, words: Inline, ...rows: Offer[][]): void {
  const notes = turn.thread.prompts.filter(({ slot }) => slot.startsWith(UNFILED_NOTES.slot));
  for (const { slot } of notes.slice(0, -MAX_NOTES)) turn.retire(slot);
  const usable = rows.map((row) => row.filter((offer) => mayUse(turn.thread, offer, remark.by)));
  const parts = usable.flatMap((row) => (row.length > 0 ? [buttons(row)] : []));
  turn.askPrivately(remark.by, [text(words), ...parts], `${UNFILED_NOTES.slot}${remark.id}`);
}

const addTo = (remark: Remark, section: Section, label = labelOf(section)): Offer =>
  offerOn(remark, `amend_file:${section}`, label);

/** The usual sections, with the likeliest first. */
export function placeOffers({ data, kind }: Context, remark: Remark): Offer[] {
  const guess = data.spec.kind ? undefined : likeliestSection(remark.text);
  const places = new Set([
    ...(guess && guess !== 'talk' && guess !== 'criterion' ? [guess] : []),
    ...kind.places,
  ]);
  return [...places].slice(0, MAX_PLACES).map((section) => addTo(remark, section));
}

/**
 * The question that was on screen as it was sent, and then the one before if it may have crossed with that. Each button
 * names its question, because the thread may have moved on by the click.
 */
export function answerOffers(context: Context, remark: Remark, action = 'use_here'): Filing | undefined {
  const { turn, data } = context;
  const taken = questionById(data, remark.question) ?? currentQuestion(data);
  if (!taken) return undefined;
  const shown = remark.clicked || !remark.ts ? undefined : questionShownAt(data, turn.info, remark.ts);
  const { text: words } = citable(data, remark);
  const [first, second] = [...new Set([shown ?? taken, taken])].filter((each) => canAnswer(each, words));
  if (!first)
    return {
      offers: placeOffers(context, remark),
      where: '\nTo add it as it is, choose a section in the last row.',
    };
  const placeOf = (question: Question): string => labelOf(sectionFor(question));
  return {
    offers: [
      offerOn(remark, `${action}:${first.id}`, 'Use as answer'),
      ...(second ? [offerOn(remark, `${action}:${second.id}`, `Use for ${placeOf(second)}`)] : []),
    ],
    where: md`\n*Use as answer* files it under *${placeOf(first)}*.`,
  };
}

export function filingOffers(context: Context, remark: Remark): Filing {
  const asAnswer = answerOffers(context, remark);
  if (asAnswer) return asAnswer;
  const page = sectionOnScreen(context.data);
  if (!page) return { offers: context.kind.places.map((section) => addTo(remark, section)), where: '' };
  const guess = likeliestSection(remark.text);
  const home = homeOf(page);
  const others = [...new Set([guess && guess !== 'talk' ? guess : 'story', 'non_goal'] as const)].filter(
    (section) => section !== home && section !== 'criterion',
  );
  return {
    offers: [
      { ...addTo(remark, home, `Add to ${labelOf(home)}`), words: ['add to this section'] },
      ...others.map((section) => addTo(remark, section, `Add to ${labelOf(section)}`)),
    ],
    where: '',
  };
}

/** The question can't take these words, so it stays as it was and their author says where they go. */
export function askWhereInstead(context: Context, remark: Remark, question: Question): void {
  remark.state = 'unused';
  const takes = isClosed(question)
    ? `only one of ${listed(question.options.map(({ label }) => label))}`
    : question.kind === 'target'
      ? 'a number here'
      : 'only a few words';
  const open = question === currentQuestion(context.data) ? ', so my question is still open' : '';
  askPrivately(
    context,
    remark,
    md`I haven't filed “${excerpt(remark.text, 80)}”. *${labelOf(sectionFor(question))}* takes ${takes}${open}. To add your words elsewhere, choose where they go.`,
    placeOffers(context, remark),
  );
}
