import type { Doubt } from '../../../../schemas/spec-thread.js';
import { quoting, verbatim } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Operation } from '../../../specification/operation.js';
import { sourcesOf, statementById } from '../../../specification/statements.js';
import { apply, lastChange } from '../changing/apply.js';
import { move } from '../changing/move.js';
import type { Actions, Context } from '../context.js';
import { writtenBy } from './last-answer.js';
import { MISFILED_SLOT, misfiledIn, wholeOf } from './misfiled.js';

/** Each part still rests on its author's message. */
function split(context: Context, { id, from, stretches }: Doubt, { by }: Action): void {
  const { turn, data } = context;
  const [source] = sourcesOf(data.spec, statementById(data.spec, id) ?? { evidence: [] });
  const remark = data.remarks.find((each) => each.id === source?.id);
  if (!remark) return turn.whisper(by, 'That message is gone, so nothing changed.');
  const message = citable(data, remark);
  const staying = stretches.flatMap((each) => (each.to === from ? [each.text] : []));
  const operations: Operation[] = [
    { op: 'reword', id, text: staying.join(' '), evidence: quoting(message, ...staying) },
    ...stretches.flatMap(({ text: words, to }): Operation[] =>
      to && to !== from ? [{ op: 'add', section: to, ...verbatim(message, words) }] : [],
    ),
  ];
  apply(context, remark, operations, { kind: 'edit' });
}

export const MISFILED_ACTIONS: Actions = {
  refile(context, action) {
    const { by, argument: id } = action;
    const doubt = misfiledIn(context.data).find((each) => each.id === id);
    const to = doubt && wholeOf(doubt);
    const last = lastChange(context.data);
    const [only, other] = last ? writtenBy(context.data, last) : [];
    // If that was the whole of the last answer, its question is open again.
    if (to && only?.id === id && !other) move(context, to, by);
    else if (to) apply(context, { by }, [{ op: 'move', id, section: to }], { kind: 'move' });
    else if (doubt) split(context, doubt, action);
  },
  leave_filed({ turn, data }, { argument }) {
    turn.retire(`${MISFILED_SLOT}:${argument}`);
    data.misfiled = data.misfiled?.filter(({ id }) => id !== argument);
  },
};
