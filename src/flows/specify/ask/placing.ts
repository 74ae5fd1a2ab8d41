import type { Referral } from '../../../../schemas/asking.js';
import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Question } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { citable, questionById } from '../../../interview/record.js';
import { questionFor } from '../../../interview/timing.js';
import { isDontKnow, isPuzzled } from '../../../interview/typed-words.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { buttons, namedBy } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import { excerpt } from '../../../text/phrases.js';
import { scopeOf } from '../changing/editing.js';
import { readInstruction } from '../changing/instructions.js';
import type { Context } from '../context.js';
import { withoutAddressee } from '../hearing/words.js';
import { isWritten } from '../phases.js';
import { markedAnswer, respond } from './answering.js';
import { askingOf, awaited, isSameQuestion, questionLabel, questionOf, unanswered } from './referrals.js';

const PLACE = 'place';

/** A typed edit of the draft, or the reply to "what should change?". */
function isEdit(data: SpecData, { by, atMs, text: words }: ReplyEvent): boolean {
  const { phase } = data;
  if (phase.name !== 'review' && phase.name !== 'amending') return false;
  if (phase.name === 'review' ? phase.editing : phase.section) return true;
  const message = citable(data, { id: 0, by, atMs, text: words, state: 'unused' });
  return readInstruction(scopeOf(data), message) !== undefined;
}

/** Sees whether a reply in the thread is for a referral. Where that is unclear, its author is asked. */
export function onReferralReply(context: Context, reply: ReplyEvent): boolean {
  const { turn, data } = context;
  const own = awaited(data).filter(({ to }) => to.id === reply.by.id);
  const marked = markedAnswer(reply.text);
  if (marked) {
    const candidates = own.length > 0 ? own : unanswered(data);
    const [only] = candidates;
    if (!only) return false;
    if (candidates.length === 1) respond(context, only, { ...reply, text: marked });
    else askWhichReferral(context, { ...reply, text: marked }, candidates);
    return true;
  }

  const [first] = own;
  const said = { ...reply, text: withoutAddressee(reply) };
  const isToAsker = own.some(({ by }) => by.id === reply.mentions[0]?.id);
  if (!first || isChatter(said.text) || (reply.toColleague && !isToAsker) || isEdit(data, reply))
    return false;
  const onScreen = isWritten(data) ? undefined : questionFor(data, turn.info, reply);
  const isNamed = namedBy(said.text);
  const fitting = own.filter((referral) => {
    const question = questionOf(data, referral);
    return (
      isSameQuestion(question, onScreen) ||
      (question.options.some(isNamed) && !onScreen?.options.some(isNamed))
    );
  });
  const { kind, isSure } = sortMessage(said.text, questionOf(data, first));
  const answers = kind === 'answer' || isDontKnow(said.text);
  const isAlone = own.length === 1 && !onScreen && !first.joinedIn;
  const meant = fitting.length === 1 ? fitting[0] : isAlone ? first : undefined;
  const isTalk = !answers && isSure && ['chatter', 'agree', 'steer', 'hold'].includes(kind);
  const isForScreen =
    onScreen &&
    (isPuzzled(said.text) || onScreen.options.some(isNamed) || own.every(({ joinedIn }) => joinedIn));
  if (meant && (answers || questionOf(data, meant).options.some(isNamed))) respond(context, meant, said);
  else if (isTalk || isForScreen || (meant && onScreen)) return false;
  else askWhichReferral(context, said, own, onScreen);
  return true;
}

function askWhichReferral(
  { turn, data }: Context,
  { by, ts, text: words }: ReplyEvent,
  candidates: Referral[],
  onScreen?: Question,
): void {
  const { unplaced } = askingOf(data);
  unplaced.push({ by, ts, text: words });
  const quoted = unplaced.filter((said) => said.by.id === by.id).map((said) => `“${excerpt(said.text, 80)}”`);
  const questions = [
    ...candidates.map((referral) => questionOf(data, referral)),
    ...(onScreen ? [onScreen] : []),
  ];
  const offers = questions.map((question, index): Offer => {
    const label = questionLabel(question);
    const isTwin = questions.some((other) => other !== question && questionLabel(other) === label);
    return {
      id: `${PLACE}:${question.id}`,
      label: `For ${label}${isTwin ? ` (${index + 1})` : ''}`,
      who: 'anyone',
    };
  });
  turn.askPrivately(
    by,
    [
      text(md`Which question is ${quoted.join(', ')} for? I haven't filed it yet.`),
      ...questions.map((question) => note(md`*${questionLabel(question)}*: ${excerpt(question.text, 120)}`)),
      buttons([...offers, { id: PLACE, label: 'Leave it out', who: 'anyone' }]),
    ],
    PLACE,
  );
}

export function place(context: Context, { by, argument }: Action): void {
  const { turn, data } = context;
  const asking = askingOf(data);
  const own = asking.unplaced.filter((said) => said.by.id === by.id);
  asking.unplaced = asking.unplaced.filter((said) => !own.includes(said));
  const question = questionById(data, argument);
  if (!question) return;
  if (own.length === 0) return turn.whisper(by, 'That message is gone, so nothing changed.');
  const referral = asking.parked.findLast(
    (each) => each.question === question.id && each.ended !== 'withdrawn',
  );
  turn.outcome = undefined;
  if (!referral) for (const other of awaited(data)) if (other.to.id === by.id) other.joinedIn = true;
  for (const said of own) {
    if (referral) respond(context, referral, said);
    else if (isDontKnow(said.text)) turn.whisper(by, 'No problem. Someone else can take that one.');
    else asking.arriving.push({ ...said, question: question.id });
  }
}
