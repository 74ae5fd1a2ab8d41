/** Replies that read as answers, though perhaps not to the question that their timing points to. */
import type { Question, Remark } from '../../../../schemas/interview.js';
import { md } from '../../../adapters/slack/markup.js';
import { readForm } from '../../../interview/plain/forms.js';
import { fitUnder, FITS, LEAD, oddsUnder } from '../../../interview/plain/likeliest.js';
import { isFollowUpOpen, sectionFor } from '../../../interview/plain/reader.js';
import { answersTo, citable } from '../../../interview/record.js';
import { questionShownAt } from '../../../interview/timing.js';
import { isAddition } from '../../../interview/typed-words.js';
import { labelOf } from '../../../specification/sections.js';
import { excerpt } from '../../../text/phrases.js';
import { figuresIn } from '../../../text/quotation.js';
import { wasReferred } from '../ask/referrals.js';
import { type Context, currentQuestion } from '../context.js';
import { latestOfOthers } from '../disagreements/raising.js';
import { DISAGREE } from '../offers.js';
import { answerOffers, askPrivately, offerOn, placeOffers } from './filing-offers.js';

/** Success comes between Problem and Users, and a line taken for a metric is asked for its target. */
const SURELY_NO_METRIC = 0.9;

function isDoubtful({ turn, data }: Context, remark: Remark, question: Question): boolean {
  const { text } = citable(data, remark);
  if (remark.clicked || !remark.ts || isAddition(text) || readForm(text) || wasReferred(data, question.id))
    return false;
  const section = sectionFor(question);
  if (
    section === 'metric' &&
    question.kind !== 'measure' &&
    (oddsUnder(text, 'user') ?? 0) >= SURELY_NO_METRIC
  )
    return true;
  const mayBeProblem = section === 'metric' && question.kind === 'plain' && figuresIn(text).length === 0;
  if (mayBeProblem && (oddsUnder(text, 'problem') ?? 0) >= SURELY_NO_METRIC) return true;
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
  const open = currentQuestion(context.data);
  const label = labelOf(sectionFor(question));
  const openLabel = labelOf(sectionFor(open ?? question));
  const doubt =
    label === openLabel
      ? md`that it is about *${label}*`
      : md`whether it is for the open question, on *${openLabel}*, or the earlier one, on *${label}*`;
  const canDisagree = latestOfOthers(context.data, remark.by).length > 0;
  askPrivately(
    context,
    remark,
    md`I haven't filed “${excerpt(remark.text, 80)}”. I wasn't sure ${doubt}.${filing?.where ?? ''}`,
    [...answers, ...(canDisagree ? [offerOn(remark, DISAGREE.id, DISAGREE.label)] : [])],
    placeOffers(context, remark).filter(({ id }) => !answers.some((offer) => offer.id === id)),
  );
  return true;
}
