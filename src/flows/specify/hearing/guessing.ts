import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import { type Inline, join, md } from '../../../adapters/slack/markup.js';
import type { Talk } from '../../../interview/plain/classifier.js';
import { maySayMore, type Sorted } from '../../../interview/plain/sorting.js';
import { questionById } from '../../../interview/record.js';
import { TOPICS } from '../../../interview/topics.js';
import { HOW_TO_TAKE_BACK } from '../../../runtime/thread/erasing.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons, offersIn } from '../../../runtime/thread/offers.js';
import { mayUse } from '../../../runtime/thread/ownership.js';
import { nounOf } from '../../../specification/sections.js';
import { isFix } from '../../../specification/fix.js';
import { wordsOf } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { figuresIn } from '../../../text/quotation.js';
import { type Context, currentQuestion } from '../context.js';
import { settlingOffers } from '../disagreements/deciding.js';
import { latestOfOthers } from '../disagreements/raising.js';
import { ASK_SOMEONE, DISAGREE, EDIT, FILL_IN, KEEP, MOVE, MOVE_MINE, SKIP, UNDO } from '../offers.js';
import { optionOffers } from '../questions/show.js';
import { linesOn, PARTS, sectionOnScreen } from '../review/pages.js';
import { verdictsFor } from '../sign-off/actions.js';
import { erasableBefore } from './erasure.js';
import { answerOffers, askPrivately, filingOffers, offerOn } from './filing-offers.js';
import { answerBefore, ownAnswer } from './last-answer.js';
import { openQuestionLike } from './open-question.js';

const MAX_FIGURED = 5;
/** Talk of these kinds holds nothing for the spec, so when the guess is sure it isn't listed as unused. */
const EMPTY: Talk[] = ['steer', 'agree', 'hold', 'chatter', 'refer'];

interface Guess {
  why: Inline;
  offers: Offer[];
}

const UNSURE: Guess = { why: "I wasn't sure that it is meant to be filed.", offers: [] };

function asInstruction(offers: Offer[]): Guess {
  const labels = offers.map(({ label }) => md`*${label}*`);
  return { why: md`Did you mean ${join(labels.slice(0, -1), ', ')} or ${labels.at(-1) ?? ''}?`, offers };
}

/** Passes the open question to the colleague whom a message names. */
export function askOffers({ data }: Context, { ts, pointsTo, question }: Remark): Offer[] {
  const isOpen = question !== undefined && question === currentQuestion(data)?.id;
  return pointsTo && isOpen ? [{ id: `ask_named:${ts}`, label: `Ask ${pointsTo.name}` }] : [];
}

/** Moves the last answer of a message's author, whatever others have filed since. */
const moveOffers = ({ data }: Context, remark: Remark): Offer[] =>
  ownAnswer(data, remark.by) ? [{ ...MOVE_MINE, id: `${MOVE_MINE.id}:${remark.ts}` }] : [];

/** The buttons of the message that the thread waits on. */
function awaitedOffers({ turn }: Context): Offer[] {
  const row = turn.prompt()?.parts.findLast((part) => part.kind === 'buttons');
  return row?.kind === 'buttons' ? offersIn([buttons(row.buttons)]) : [];
}

/** In an amendment, a figure says more of which line is meant than its author's last answer does. */
function linesWithFigures({ data: { spec } }: Context, remark: Remark): Guess | undefined {
  const figures = figuresIn(remark.text);
  const found = Object.entries(PARTS)
    .filter(([id]) => id !== 'assumptions' && (id !== 'fix' || isFix(spec)))
    .flatMap(([id, { title }]) => linesOn(spec, id).map((line) => ({ line, id, title })))
    .filter(({ line }, at, all) => all.findIndex((each) => each.line.id === line.id) === at)
    .filter(({ line }) => figuresIn(wordsOf(line)).some((figure) => figures.includes(figure)))
    .slice(0, MAX_FIGURED);
  if (found.length === 0) return undefined;
  return {
    why: join([
      'Did you mean a line with that figure?',
      ...found.map(({ line }) => md`• ${excerpt(wordsOf(line), 160)}`),
    ]),
    offers: [
      ...new Map(
        found.map(({ id, title }) => [id, { id: `amend_section:${id}`, label: `Edit ${title}` }]),
      ).values(),
    ],
  };
}

function correction(context: Context, remark: Remark): Guess {
  const { data } = context;
  const examples = context.kind.edits.map((typed) => md`\`${typed}\``);
  const how = md`${join(examples.slice(0, -1), ', ')} or ${examples.at(-1) ?? ''}`;
  if (data.phase.name === 'review')
    return { why: md`To correct the page, use *Edit*, or type ${how}.`, offers: [EDIT] };
  const figured = data.phase.name === 'amending' ? linesWithFigures(context, remark) : undefined;
  if (figured) return figured;
  const fitting = context.kind.corrections?.(remark) ?? [];
  const [last] = answerBefore(data, remark);
  const own =
    fitting.length === 0 || fitting.some(({ section }) => section === last?.section) ? last : undefined;
  if (own) remark.namedAnswer = true;
  else if (fitting.length > 0) return { why: 'It reads as a correction. Did you mean this?', offers: [] };
  const moves = moveOffers(context, remark);
  const canDisagree = latestOfOthers(data, remark.by).length > 0;
  return {
    why: md`It reads as a correction.${own ? ` Your last answer was “${excerpt(own.text, 80)}”.` : ''} You can also type ${how}.${moves.length > 0 ? ` ${HOW_TO_TAKE_BACK}` : ''}`,
    offers: [
      ...(own ? [offerOn(remark, 'instead', 'Replace my last answer')] : []),
      ...moves,
      ...(canDisagree ? [offerOn(remark, DISAGREE.id, DISAGREE.label)] : []),
    ],
  };
}

function underQuestion(context: Context, kind: Talk, question: Question): Guess {
  const options = optionOffers({ ...question, several: question.several ?? kind === 'refer' });
  switch (kind) {
    case 'hold':
      return { why: 'No rush: the question stays open.', offers: [ASK_SOMEONE, SKIP] };
    case 'agree':
    case 'refer':
      if (question.rewrite) return { why: 'The blanks still need your values.', offers: [FILL_IN, KEEP] };
      return options.length > 0
        ? { why: 'Which do you mean?', offers: options }
        : { why: 'I only write down what is spelt out, so please put the answer in words.', offers: [] };
    default:
      return UNSURE;
  }
}

function guessAt(context: Context, remark: Remark, kind: Talk): Guess {
  const { turn, data } = context;
  const question = questionById(data, remark.question);
  const keepOpen = offerOn(remark, 'keep_open', 'Keep as open question');
  if (kind === 'correct') return correction(context, remark);
  if (kind === 'undecided') return { why: 'It sounds undecided.', offers: [keepOpen] };
  if (kind === 'question') {
    const why = hasModel(turn)
      ? "I can't answer that."
      : "With no language model I can't answer questions, but a colleague may.";
    const topic = question && !question.byModel ? TOPICS[question.topic] : undefined;
    const mine = topic ? md`\nAs for mine: ${topic.why} For example: \`${topic.example}\`` : '';
    return { why: md`${why} Any answer can be changed later.${mine}`, offers: [keepOpen] };
  }
  if (kind === 'steer' && currentQuestion(data)) {
    const [move = MOVE] = moveOffers(context, remark);
    return asInstruction([SKIP, UNDO, move, context.kind.finish]);
  }
  if (question) return question === currentQuestion(data) ? underQuestion(context, kind, question) : UNSURE;
  const offers = awaitedOffers(context).filter((offer) => mayUse(turn.thread, offer, remark.by));
  if (kind === 'steer' && offers.length > 0) return asInstruction([...offers.slice(0, 4), UNDO]);
  if (kind === 'answer') {
    const how = sectionOnScreen(data)
      ? md`To reword a line, use *Edit*. To move one, type \`move US-001 to non-goals\`.`
      : data.spec.kind
        ? md`To add it, choose where it goes, or label it, as in \`${context.kind.edits[0] ?? ''}\`.`
        : 'To add it, choose where it goes.';
    return {
      why: how,
      offers:
        latestOfOthers(data, remark.by).length > 0 ? [offerOn(remark, DISAGREE.id, DISAGREE.label)] : [],
    };
  }
  return UNSURE;
}

/** A yes at the review, the gate or the sign-off counts only once its author has pressed the button. */
function confirmAssent(context: Context, remark: Remark): boolean {
  const { turn, data } = context;
  const isApprover = data.signOff?.approvers.some(({ id }) => id === remark.by.id);
  const yes = awaitedOffers(context).filter(({ id }) =>
    ['confirm', 'confirm_all', 'amend_confirm', 'proceed', 'continue', 'approve'].includes(id),
  );
  const [first] = yes;
  if (!first) return false;
  if (first.id === 'approve' ? isApprover : mayUse(turn.thread, first, remark.by))
    askPrivately(context, remark, md`To be sure: press or type *${first.label}*, and I'll go on.`, yes);
  else
    turn.whisper(
      remark.by,
      `Thanks. It is for ${first.id === 'approve' ? 'the approvers' : turn.thread.owner.name} to ${first.label.toLowerCase()}.`,
    );
  return true;
}

/** Tells its author, privately, that a message wasn't filed, with buttons that fit the guess at what it was. */
export function askWhatItWas(
  context: Context,
  remark: Remark,
  { kind, isSure }: Omit<Sorted, 'strays'>,
): void {
  const open = kind === 'question' ? undefined : openQuestionLike(context.data, remark);
  const isEmpty = isSure && EMPTY.includes(kind) && !open && !maySayMore(remark.text, { kind, isSure });
  remark.state = isEmpty ? 'chatter' : 'unused';
  const settling = settlingOffers(context, remark);
  const asking = askOffers(context, remark);
  if (kind === 'chatter' && isSure && asking.length === 0 && !open) return;
  const isFree = settling.length === 0 && !open && !remark.question;
  const verdicts = isFree ? verdictsFor(context, remark.by, remark.text) : [];
  // "Not approved" is too like a yes for Approve to be the only button.
  if (kind === 'agree' && isFree && (isSure || verdicts.length === 0) && confirmAssent(context, remark))
    return;
  const question = currentQuestion(context.data);
  // "minimal, like I said" may be a choice in a sentence.
  const choices = question && kind === 'correct' ? optionOffers(question) : [];
  const isSettling = settling.length > 0 && kind !== 'question' && kind !== 'steer' && kind !== 'hold';
  const { why, offers } = isSettling
    ? { why: 'Does it settle the disagreement?', offers: settling }
    : guessAt(context, remark, kind);
  const meant = verdicts.map(({ label }) => label.toLowerCase()).join(', or to ');
  const filing = filingOffers(context, remark);
  const mayAnswer = open
    ? md`It may answer ${open.id}, “${excerpt(open.text, 120)}”${kind === 'answer' ? '' : '\n'}`
    : '';
  // A request to be forgotten is easily taken for a correction.
  const mayRegret = kind === 'correct' && erasableBefore(context.data, remark).length > 0;
  askPrivately(
    context,
    remark,
    md`I haven't filed “${excerpt(remark.text, 80)}”. ${mayAnswer}${open && kind === 'answer' ? '' : why}${meant && `\nThe sign-off is unchanged. Did you mean to ${meant}?`}${filing.where}`,
    open ? [{ id: `answer_open:${open.id}:${remark.ts}`, label: `Answer ${open.id}` }] : [],
    verdicts.filter(({ id }) => !offers.some((offer) => offer.id === id)),
    [
      ...asking,
      ...(kind === 'question' ? [] : (context.kind.corrections?.(remark) ?? [])).map(({ offer }) => offer),
    ],
    [...offers, ...(mayRegret ? [offerOn(remark, 'take_back', 'Take back what I said')] : [])],
    choices,
    filing.offers,
  );
}

export function askAboutAside(context: Context, remark: Remark): void {
  const why = 'That looked like a message to a colleague, so I left it out.';
  const filing = remark.question && answerOffers(context, remark, 'use');
  if (filing)
    askPrivately(context, remark, md`${why}${filing.where}`, [
      ...filing.offers,
      ...askOffers(context, remark),
    ]);
}

/** The model's reading of it failed the check twice. */
export function askAboutRefused(context: Context, remark: Remark): void {
  remark.state = 'unused';
  const why = md`I couldn't put “${excerpt(remark.text, 80)}” in the ${nounOf(context.data.spec)} with confidence, so I haven't filed it. I can file it word for word.`;
  const { offers, where } = filingOffers(context, remark);
  askPrivately(context, remark, md`${why}${where}`, offers);
}
