/** A request to be erased, in someone's own words. */
import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { LIKELY, oddsOfErasure, POSSIBLE } from '../../../interview/plain/erasure.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { askToErase } from '../../../runtime/thread/erasing.js';
import { sharedStems, stemsOf } from '../../../text/words.js';
import { record } from '../changing/apply.js';
import { type Context, currentQuestion } from '../context.js';
import { isWritten } from '../phases.js';
import { isForBot } from '../../../runtime/thread/chatter.js';
import { isIdea } from './words.js';

const MAX_ERASABLE = 3;

/** The earlier messages that its author may regret: those that share its words, and then the latest. */
export function erasableBefore(data: SpecData, { id, by, text }: Remark): Remark[] {
  const words = stemsOf(text);
  const relayed = data.asking?.relayed.map(({ ts }) => ts) ?? [];
  return data.remarks
    .filter((each) => each.id < id && each.by.id === by.id && each.text !== '' && !isIdea(data, each))
    .filter(({ ts, clicked, file }) => ts && !clicked && !file && !relayed.includes(ts))
    .map((remark) => ({ remark, shared: sharedStems(words, stemsOf(remark.text)) }))
    .toSorted((a, b) => b.shared - a.shared || b.remark.id - a.remark.id)
    .slice(0, MAX_ERASABLE)
    .map(({ remark }) => remark);
}

/** As chatter it reaches no document. It can still be filed, in case the guess is wrong. */
export function offerErasure({ turn, data }: Context, remark: Remark): void {
  remark.state = 'chatter';
  const isOpen = !isWritten(data) && remark.question !== undefined;
  const use: Offer = { id: `use_here:${remark.ts}`, label: 'Use as answer', who: 'anyone' };
  askToErase(turn, remark.by, isOpen ? [use] : [], erasableBefore(data, remark));
}

/** A doubtful one is left to be filed, or to the model. Returns true if the reply was taken for one. */
export function onErasureRequest(context: Context, reply: ReplyEvent): boolean {
  const odds = isForBot(reply) ? oddsOfErasure(reply.text) : 0;
  if (odds < POSSIBLE) return false;
  const question = currentQuestion(context.data);
  if (question && chosenOptions(question, reply.text).length > 0) return false;
  if (odds < LIKELY && sortMessage(reply.text, question, true).kind === 'answer') return false;
  offerErasure(context, record(context, reply, { question: question?.id }));
  return true;
}
