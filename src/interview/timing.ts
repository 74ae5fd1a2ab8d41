import type { Change, Interview, Question } from '../../schemas/interview.js';
import type { Person } from '../../schemas/person.js';
import type { ThreadInfo } from '../runtime/conversation/flow.js';
import { wasShown } from '../runtime/thread/match.js';
import { chosen } from '../runtime/thread/offers.js';
import { looksLikeAnswer } from './plain/fit.js';
import { belongsRather } from './plain/likeliest.js';
import { sectionFor } from './plain/reader.js';
import { questionById } from './record.js';
import { isAddition } from './typed-words.js';

const CROSSING_SECONDS = 5;

const screenAt = ({ screens }: Interview, info: ThreadInfo, ts: string) =>
  screens.findLast(({ key }) => wasShown(info, key, ts));

/** The question that was on screen when the message at `ts` was sent. */
export const questionShownAt = (interview: Interview, info: ThreadInfo, ts: string): Question | undefined =>
  questionById(interview, screenAt(interview, info, ts)?.question);

/**
 * The question that a reply answers: the one on screen when it was sent. It is the one before, if that answer's
 * author goes on with "also", or if someone else was still typing as the new message appeared, and
 * their words could answer it and don't surely belong under the new one.
 */
export function questionFor(
  interview: Interview,
  info: ThreadInfo,
  reply: { text: string; by: Person; ts: string },
): Question | undefined {
  const { screens, changes } = interview;
  const screen = screenAt(interview, info, reply.ts);
  if (!screen) return undefined;
  const onScreen = questionById(interview, screen.question);
  const remarks = new Map(interview.remarks.map((remark) => [remark.id, remark]));
  /** Who gave this answer, if it is one and came before the reply. */
  const authorOf = ({ question, remark }: Change): string | undefined => {
    const said = question && remark !== undefined ? remarks.get(remark) : undefined;
    return said && Number(said.ts) < Number(reply.ts) ? said.by.id : undefined;
  };
  const hasAnswered = (id: string | null): boolean =>
    changes.some((change) => change.question === id && authorOf(change) === reply.by.id);
  const previous = questionById(
    interview,
    changes.findLast((change) => change.question !== screen.question && authorOf(change))?.question,
  );
  if (!previous || hasAnswered(screen.question) || onScreen?.kind === 'again') return onScreen;
  if (hasAnswered(previous.id)) return isAddition(reply.text) ? previous : onScreen;

  const isFirstShowing = screens.at(screens.indexOf(screen) - 1)?.question === previous.id;
  const crossed = Number(reply.ts) - Number(info.postedTs(screen.key)) <= CROSSING_SECONDS;
  const fitsOnlyNew =
    onScreen &&
    (!looksLikeAnswer(previous, reply.text) ||
      belongsRather(reply.text, sectionFor(onScreen), sectionFor(previous)) ||
      (chosen(onScreen.options, reply.text) && !chosen(previous.options, reply.text)));
  return isFirstShowing && crossed && !fitsOnlyNew ? previous : onScreen;
}
