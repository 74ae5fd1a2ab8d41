/** Replies that read as answers, though perhaps not to the question that their timing points to. */
import type { Question, Remark } from '../../../../schemas/interview.js';
import { md } from '../../../adapters/slack/markup.js';
import { readForm } from '../../../interview/plain/forms.js';
import { fitUnder, oddsUnder } from '../../../interview/plain/likeliest.js';
import { isFollowUpOpen, sectionFor } from '../../../interview/plain/reader.js';
import { answersTo, citable } from '../../../interview/record.js';
import { questionShownAt } from '../../../interview/timing.js';
import { isAddition } from '../../../interview/typed-words.js';
import { labelOf } from '../../../specification/sections.js';
import { excerpt } from '../../../text/phrases.js';
import { wasReferred } from '../ask/referrals.js';
import { type Context, currentQuestion } from '../context.js';
import { answerOffers, askPrivately, placeOffers } from './filing-offers.js';

/** Below this, a further answer to a question that has one is more likely about something else. */
const FITS = 0.3;
/** By this much the question on screen must fit better, for a crossed reply to be in doubt. */
const LEAD = 0.15;
/** Success is followed by Users, and a line taken for a metric is asked for its target. */
const SURELY_USERS = 0.9;

function isDoubtful({ turn, data }: Context, remark: Remark, question: Question): boolean {
  const { text } = citable(data, remark);
  if (remark.clicked || !remark.ts || isAddition(text) || readForm(text) || wasReferred(data, question.id))
    return false;
  const section = sectionFor(question);
  if (section === 'metric' && question.kind !== 'measure' && (oddsUnder(text, 'user') ?? 0) >= SURELY_USERS)
    return true;
  const isAnswered = answersTo(data, question).some(({ kind }) => kind === 'answer');
  if (question === currentQuestion(data) || !isAnswered) return false;
  if (question.kind === 'target' || question.kind === 'measure') return !isFollowUpOpen(data.spec, question);
  const shown = questionShownAt(data, turn.info, remark.ts) ?? question;
  const lead = (oddsUnder(text, sectionFor(shown)) ?? 0) - (oddsUnder(text, section) ?? 0);
  return lead >= LEAD || (fitUnder(text, section) ?? 1) < FITS;
}

/** Asks its author where a reply goes. False if there is no doubt. */
export function askIfDoubtful(context: Context, remark: Remark, question: Question): boolean {
  if (!isDoubtful(context, remark, question)) return false;
  const filing = answerOffers(context, remark);
  const answers = filing?.offers ?? [];
  askPrivately(
    context,
    remark,
    md`I haven't filed “${excerpt(remark.text, 80)}”. I wasn't sure that it is about *${labelOf(sectionFor(question))}*.${filing?.where ?? ''}`,
    answers,
    placeOffers(context, remark).filter(({ id }) => !answers.some((offer) => offer.id === id)),
  );
  return true;
}
