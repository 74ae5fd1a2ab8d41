import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Question, Remark } from '../../../../schemas/interview.js';
import { md } from '../../../adapters/slack/markup.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { questionFor } from '../../../interview/timing.js';
import { TOPICS } from '../../../interview/topics.js';
import { isDontKnow, isPuzzled } from '../../../interview/typed-words.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { advance } from '../advance.js';
import { record } from '../changing/apply.js';
import { obey } from '../changing/editing.js';
import { namesId } from '../changing/instructions.js';
import { type Context, currentQuestion } from '../context.js';
import { fileAnswer, pass } from '../questions/answers.js';
import { confirmsPage } from '../review/actions.js';
import { askAboutAside, askWhatItWas } from './guessing.js';
import { readPlainly } from './plain.js';
import { withoutAddressee } from './words.js';
import { HOW_TO_ERASE } from '../../../runtime/thread/erasing.js';

/** Hands a message to the model, or reads it at once where there is none. */
export function read(context: Context, remark: Remark): void {
  if (hasModel(context.turn)) remark.state = 'unread';
  else readPlainly(context, remark);
}

/** "ok" and a thumbs-up are chatter, unless the thread is waiting for just that from this person. */
function mayBeAssent(
  { turn, data }: Context,
  { text, by }: ReplyEvent,
  question: Question | undefined,
): boolean {
  const isAwaited = question
    ? question.byModel && hasModel(turn)
    : by.id === turn.thread.owner.id || data.phase.name === 'sign_off';
  return isAwaited === true && sortMessage(text).kind === 'agree';
}

function onDontKnow(context: Context, question: Question, { by }: ReplyEvent): void {
  if (question !== currentQuestion(context.data) || by.access !== 'member')
    return context.turn.whisper(by, 'No problem. Someone else can take that one.');
  pass(context, question, by, 'skip');
  context.turn.outcome = `${by.name} skipped this`;
  advance(context);
}

/** A reply that is no command. */
export function hear(context: Context, reply: ReplyEvent): void {
  const { turn, data } = context;
  const { text, by, files, mentions, toColleague } = reply;
  const question = questionFor(data, turn.info, reply);
  const keep = (): Remark => {
    const named = [...mentions.map(({ name }) => name), ...(reply.quoted ?? [])];
    const names = named.length > 0 && { mentions: named };
    const [only, other] = mentions.filter(({ id, bot }) => !bot && id !== by.id);
    const more = { question: question?.id, ...names, ...(only && !other && { pointsTo: only }) };
    return record(context, { ...reply, text: withoutAddressee(reply) }, more);
  };

  if (question && chosenOptions(question, text).length > 0)
    return question.byModel ? read(context, keep()) : fileAnswer(context, keep(), question);
  if (text.trim() === '' && files.length > 0)
    return turn.whisper(by, "I didn't read that file. Paste the part that matters as a reply.");
  if (isChatter(withoutAddressee(reply)) && (toColleague || !mayBeAssent(context, reply, question))) return;
  if (toColleague) return askAboutAside(context, keep());
  if (question && isDontKnow(text)) return onDontKnow(context, question, reply);
  if (question && isPuzzled(text) && !hasModel(turn)) {
    const { why, example } = TOPICS[(currentQuestion(data) ?? question).topic];
    return turn.say(md`${why}\nFor example: \`${example}\`\n${HOW_TO_ERASE}`);
  }
  if (!question && confirmsPage(context, reply)) return;

  const remark = keep();
  const takesEdits = !question && data.ended !== null;
  if ((takesEdits || namesId(text)) && obey(context, remark)) return;
  if (!question && isChatter(text)) askWhatItWas(context, remark, { kind: 'agree', isSure: true });
  else read(context, remark);
}
