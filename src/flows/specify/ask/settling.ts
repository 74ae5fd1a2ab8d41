import type { SpecData } from '../../../../schemas/spec-thread.js';
import { Draft } from '../../../specification/draft.js';
import { statementById } from '../../../specification/statements.js';
import { listed } from '../../../text/phrases.js';
import type { Context } from '../context.js';
import { fileArrivals } from './answering.js';
import { redrawReferral } from './messages.js';
import { awaited, isWithdrawn, openQuestionOf, referralsOf, unanswered } from './referrals.js';

/** Each open question names those whom it waits for now. One whose answer was moved elsewhere is open again. */
function updateOpenQuestions(data: SpecData): void {
  const draft = new Draft(data.spec);
  const [open, waiting] = [unanswered(data), awaited(data)];
  for (const referral of referralsOf(data)) {
    const first = openQuestionOf(data, referral);
    const standing = statementById(draft.spec, first?.id);
    const question = standing ?? (open.includes(referral) ? first : undefined);
    if (!question) continue;
    const names = waiting.flatMap((each) =>
      openQuestionOf(data, each)?.id === question.id ? each.to.name : [],
    );
    const { askedOf = '', ...fields } = question.fields ?? {};
    const now = names.length > 0 ? listed([...new Set(names)]) : '';
    if (!standing || askedOf !== now)
      draft.put({ ...question, fields: { ...fields, ...(now && { askedOf: now }) } });
  }
  const { spec, edits } = draft.result;
  if (edits.length > 0) data.spec = spec;
}

/** Files what has arrived, and brings the spec and the messages in line with where each referral stands. */
export function settleAsks(context: Context): void {
  const { turn, data } = context;
  if (!data.asking) return;
  fileArrivals(context);
  for (const referral of data.asking.parked) {
    if (referral.ended === 'withdrawn') continue;
    const isShown = referral.ended !== 'passed_on';
    if (isWithdrawn(data, referral)) referral.ended = 'withdrawn';
    redrawReferral(turn, data, referral, isShown);
  }
  updateOpenQuestions(data);
}
