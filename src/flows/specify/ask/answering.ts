import type { Referral, ReferralAnswer } from '../../../../schemas/asking.js';
import type { Question } from '../../../../schemas/interview.js';
import type { Part } from '../../../../schemas/message.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { type Inline, join, link, md, mention, note, text } from '../../../adapters/slack/markup.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { TOPICS } from '../../../interview/topics.js';
import { isDontKnow, isPuzzled } from '../../../interview/typed-words.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { record } from '../changing/apply.js';
import type { MessageChange } from '../changing/revising.js';
import { type Context, currentQuestion, type Said, takeLead } from '../context.js';
import { read } from '../hearing/hear.js';
import { fileAnswer } from '../questions/answers.js';
import { askingOf, awaited, isSameQuestion, questionLabel, questionOf } from './referrals.js';
import { nounOf } from '../../../specification/sections.js';

const MARKED = /^answer\s*:\s*(.+)$/is;

/** The words after `answer:`. */
export const markedAnswer = (words: string): string | undefined => MARKED.exec(words)?.[1];

function quotation(data: SpecData, response: ReferralAnswer): Part {
  const question = questionOf(data, response);
  const chosen = chosenOptions(question, response.text).map(({ label }) => label);
  const lines = chosen.length > 0 ? chosen : response.text.split('\n');
  const opening = md`${response.by.name} answered the question on *${questionLabel(question)}*`;
  return text(
    response.text
      ? join([md`${opening}:`, ...lines.map((line) => md`> ${line}`)])
      : md`${opening}, then deleted that.`,
  );
}

/** What to say to a direct message that is no answer, and so isn't for the channel to read. */
function replyToTalk(question: Question, words: string): Inline | undefined {
  const { kind, isSure } = sortMessage(words, question);
  const anyway = 'If that was your answer, send it again after `answer:`.';
  if (kind === 'hold') return md`No rush: the question stays open. ${anyway}`;
  if (kind === 'question')
    return md`That reads as a question, so I haven't passed it on. The team can answer it in their thread. ${anyway}`;
  const isEmpty = isSure && ['chatter', 'agree', 'steer', 'refer'].includes(kind);
  return isEmpty ? md`I found no answer in that, so I haven't passed it on. ${anyway}` : undefined;
}

/** Takes someone's words for a referral. Without a `ts` they came from a form or a direct message. */
export function respond(context: Context, referral: Referral, said: Said, directTs?: string): void {
  const { turn, data } = context;
  const question = questionOf(data, referral);
  const { by, ts } = said;
  const words = markedAnswer(said.text) ?? said.text;
  const reply = (what: Inline): void =>
    directTs ? void turn.direct(by, 'notice', [text(what)]) : turn.whisper(by, what);
  if (chosenOptions(question, words).length === 0) {
    const { why, example } = TOPICS[question.topic];
    if (words.trim() === '')
      return reply("I found no words in that, and I don't read files here. Paste the part that matters.");
    if (isPuzzled(words) && !question.byModel) return reply(md`${why}\nFor example: \`${example}\``);
    if (isDontKnow(words)) {
      if (by.id !== referral.to.id || !awaited(data).includes(referral))
        return reply('No problem. Nothing changed.');
      if (directTs) reply(md`No problem. I handed it back to ${referral.by.name}.`);
      return handBack(context, referral);
    }
    if (directTs && words === said.text) {
      if (isChatter(words)) return;
      const talk = replyToTalk(question, words);
      if (talk) return reply(talk);
    }
  }
  const response: ReferralAnswer = { question: question.id, text: words, by, ts, directTs };
  askingOf(data).arriving.push(response);
  if (ts) return;
  // Footnotes need a message that the whole channel can open, so the answer is filed once its quotation has a `ts`.
  response.key = turn.post('ask_answered', [quotation(data, response)]);
  turn.run('timer', { dueAtMs: turn.atMs });
  if (directTs)
    reply(
      md`Thanks. I quoted you in ${link(turn.info.link(), `the ${nounOf(data.spec)}'s thread`)}, under *${questionLabel(question)}*. To add to it, start with “also”.`,
    );
}

function handBack({ turn, data }: Context, referral: Referral): void {
  const { by, to, message } = referral;
  referral.ended = 'handed_back';
  const question = link(
    turn.info.link(turn.info.postedTs(message.key)),
    questionLabel(questionOf(data, referral)),
  );
  turn.say(
    md`${mention(by.id)}, ${to.name} doesn't know about ${question}. It stays an open question: type \`answer: …\`, or ask someone else.`,
  );
}

/** Files what has arrived. A handoff under way is written first, so that the answer amends it. */
export function fileArrivals(context: Context): void {
  const { turn, data } = context;
  const asking = askingOf(data);
  for (const response of asking.arriving) {
    if (response.key) response.ts = turn.info.postedTs(response.key);
    if (!response.ts || data.phase.name === 'writing') return;
    asking.arriving = asking.arriving.filter((other) => other !== response);
    if (response.directTs) asking.relayed.push(response);
    fileResponse(context, response);
  }
}

function fileResponse(context: Context, response: ReferralAnswer): void {
  const { turn, data } = context;
  const [asked, current] = [questionOf(data, response), currentQuestion(data)];
  // The gate may have put the same question again meanwhile.
  const question = current && isSameQuestion(asked, current) ? current : asked;
  const remark = record(context, response, { question: question.id });
  if (hasModel(turn)) return read(context, remark);
  fileAnswer(context, remark, question);

  // Where no other message follows, this one says where the answer went.
  if (data.lead.length === 0 || !['asking', 'warning'].includes(data.phase.name)) return;
  const filed = takeLead(context);
  const open = note('My last question is still open. If this was for that one, type *Move*.');
  if (response.key)
    turn.update(response.key, { topic: 'ask_answered', parts: [quotation(data, response), ...filed] });
  else turn.post('ask_answered', currentQuestion(data) ? [...filed, open] : filed);
}

/**
 * Follows a change to words that are yet to be filed. A change to an answer in a direct message is a change to its
 * quotation. Any other is given back as it is.
 */
export function asQuoted({ turn, data }: Context, change: MessageChange): MessageChange {
  const { asking } = data;
  if (!asking) return change;
  const words = change.type === 'edited' ? (markedAnswer(change.text) ?? change.text) : '';
  const response = [...asking.relayed, ...asking.arriving].find(({ directTs }) => directTs === change.ts);
  for (const said of [...asking.unplaced, ...asking.arriving, ...asking.relayed])
    if (said === response || said.ts === change.ts) said.text = words;
  asking.unplaced = asking.unplaced.filter((said) => said.text !== '');
  asking.arriving = asking.arriving.filter((said) => said.text !== '');
  if (!response?.key) return change;
  turn.update(response.key, { topic: 'ask_answered', parts: [quotation(data, response)] });
  return { ...change, ts: response.ts ?? change.ts };
}
