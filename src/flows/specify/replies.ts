import type { ReplyEvent } from '../../../schemas/event.js';
import { isForBot } from '../../runtime/thread/chatter.js';
import { mayAmend, onTypedAmend } from './amend/actions.js';
import { onTypedAsk } from './ask/asking.js';
import { onReferralReply } from './ask/placing.js';
import { onNumberedAnswer, onPlainAnswer } from './builders/answering.js';
import { record } from './changing/apply.js';
import { onTypedMove } from './changing/move.js';
import { onUseListed } from './changing/use-listed.js';
import type { Context } from './context.js';
import { typedView } from './disagreements/raising.js';
import { onUnknownFormat } from './export/exporting.js';
import { onTypedFiles } from './files/actions.js';
import { onOldNumber } from './format-1/actions.js';
import { hear, read } from './hearing/hear.js';
import { onImportReply } from './import/importing.js';
import { afterHandoff } from './memory/answering.js';
import { isWritten } from './phases.js';
import { onEnough } from './questions/actions.js';
import { onMisspeltVerdict, onTypedApprovers } from './sign-off/actions.js';
import { onTypedVerify } from './verify/verifying.js';
import { onErasureRequest } from './hearing/erasure.js';

/** Returns true if the reply was its command. */
type Command = (context: Context, reply: ReplyEvent) => boolean;

export const onTypedView: Command = (context, reply) => {
  if (!typedView(reply.text)) return false;
  read(context, record(context, reply));
  return true;
};

const AT_ANY_TIME: Command[] = [
  onNumberedAnswer,
  onTypedAmend,
  onTypedAsk,
  onTypedApprovers,
  onTypedFiles,
  onUnknownFormat,
  onTypedVerify,
];
const UNTIL_WRITTEN: Command[] = [
  onOldNumber,
  onTypedView,
  onUseListed,
  onTypedMove,
  onEnough,
  onMisspeltVerdict,
];

export function onReply(context: Context, reply: ReplyEvent): void {
  const { data } = context;
  if (data.status) data.status.below += 1;
  if (reply.text.trimStart().startsWith('//') || onImportReply(context, reply)) return;
  const commands = [...AT_ANY_TIME, ...(isWritten(data) ? [] : UNTIL_WRITTEN)];
  if (
    [...commands, onErasureRequest, onReferralReply, onPlainAnswer].some((command) => command(context, reply))
  )
    return;
  if (isWritten(data)) afterHandoff(context, reply);
  else if (!data.amendment || data.phase.name === 'asking' || !isForBot(reply) || mayAmend(context, reply.by))
    hear(context, reply);
}
