/** A request to be erased, in someone's own words. */
import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Evidence } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { LIKELY, oddsOfErasure, POSSIBLE } from '../../../interview/plain/erasure.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { askToErase, HOW_TO_ERASE } from '../../../runtime/thread/erasing.js';
import type { Changed } from '../../../specification/draft.js';
import { nounOf } from '../../../specification/sections.js';
import { wordsOf } from '../../../specification/statements.js';
import { isQuoted } from '../../../text/quotation.js';
import { wordsGone } from '../../../text/removal.js';
import { sharedStems, stemsOf } from '../../../text/words.js';
import { commit, record } from '../changing/apply.js';
import { placesOf } from '../changing/describe.js';
import { type Context, currentQuestion, tell } from '../context.js';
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

/** Takes part of what someone said out of the spec. Neither the thread nor a changed line's footnote repeats it. */
export function takeOutOnRequest(context: Context, remark: Remark, result: Changed): void {
  for (const { before, after } of result.edits) {
    if (!before || !after) continue;
    const gone = wordsGone(wordsOf(before), wordsOf(after));
    after.evidence = after.evidence.filter(
      ({ since, text }) => !since || !gone.some((word) => isQuoted(word, text)),
    );
  }
  // The record of a decision quotes the whole message that decided.
  const taken = result.edits.flatMap(
    ({ before, after }) =>
      before?.evidence.filter(({ text }) => !after?.evidence.some((each) => each.text === text)) ?? [],
  );
  const holdsTaken = (whole: Evidence): boolean =>
    taken.some(
      ({ source, text }) => source === whole.source && text !== whole.text && isQuoted(text, whole.text),
    );
  result.spec.statements = result.spec.statements.map((each) =>
    each.section === 'dissent'
      ? { ...each, evidence: each.evidence.filter((quote) => !holdsTaken(quote)) }
      : each,
  );
  commit(context, remark, result, { kind: 'answer', isQuiet: true });
  const removed = result.edits.flatMap(({ before, after }) => (before && !after ? before : []));
  const changed = result.edits.flatMap(({ after }) => after ?? []);
  const done = [
    ...(removed.length > 0 ? [`took out ${placesOf(removed)}`] : []),
    ...(changed.length > 0 ? [`changed ${placesOf(changed)}`] : []),
  ];
  tell(context, note(md`As ${remark.by.name} asked, I ${done.join(' and ')}.`));
  context.turn.whisper(
    remark.by,
    md`What you asked me to take out has left the ${nounOf(result.spec)}, but is still in your message and in my earlier replies. To erase it there too, edit or delete the message that had it, and your request too if it repeats it. ${HOW_TO_ERASE}`,
  );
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
