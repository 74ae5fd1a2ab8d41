import type { Referral } from '../../../../schemas/asking.js';
import type { Form } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import type { Action } from '../../../runtime/thread/script.js';
import { type Actions, currentQuestion } from '../context.js';
import { unfiledNamed } from '../hearing/unfiled.js';
import { ASK_SOMEONE } from '../offers.js';
import { respond } from './answering.js';
import { refer } from './asking.js';
import { ASK_FORM, referralForm, RESPOND } from './messages.js';
import { questionOf, referralsOf, wasReferred } from './referrals.js';
import { place } from './placing.js';

function referralOf(data: SpecData, { argument }: Action): Referral | undefined {
  return referralsOf(data).find(({ number }) => number === Number(argument));
}

export const ASK_ACTIONS: Actions = {
  ask: (context, action) => refer(context, action, referralOf(context.data, action)?.number),
  ask_named(context, { by, argument }) {
    const { turn, data } = context;
    const remark = data.remarks.findLast(({ ts, pointsTo }) => ts === argument && pointsTo);
    if (!remark?.pointsTo || remark.question !== currentQuestion(data)?.id)
      return turn.whisper(by, 'The thread has moved on, so I asked nobody.');
    remark.state = 'dealt_with';
    refer(context, { by, people: [remark.pointsTo] });
  },
  place,
  respond(context, action) {
    const { by, values } = action;
    const referral = referralOf(context.data, action);
    if (referral && values) respond(context, referral, { by, text: values.answer ?? '' }, values.directTs);
    else context.turn.whisper(by, 'Type `answer:` and then your answer, in one message.');
  },
};

/** *Use as answer* on an answer that the model couldn't read. It works after the handoff too. */
export function isLateAnswer(data: SpecData, { name, argument }: Action): boolean {
  if (name !== 'use_here' || data.phase.name !== 'done') return false;
  const remark = unfiledNamed(data, argument);
  return wasReferred(data, remark?.question);
}

export function askForm(data: SpecData, action: Action): Form | undefined {
  if (action.name === ASK_SOMEONE.id) return ASK_FORM;
  const referral = action.name === RESPOND ? referralOf(data, action) : undefined;
  return referral && referralForm(questionOf(data, referral));
}
