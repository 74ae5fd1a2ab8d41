import type { Answer, Ask, Question, Transcript } from '../../schemas/interview.js';
import type { Offer, Part } from '../../schemas/message.js';
import { counted, md, note, text } from '../slack/markup.js';
import { AUDIT } from '../thread/audit.js';
import { CANCEL } from '../thread/define-flow.js';
import { buttons } from '../thread/offers.js';
import { HAND_OVER } from '../thread/ownership.js';
import type { Turn } from '../thread/turn.js';
import { lastAnswer } from './filing.js';
import type { Interview, Wording } from './interview.js';
import { answeredQuestions, answersTo, factsFrom, liveAnswers, questionById } from './transcript.js';

export const UNDO: Offer = { id: 'undo', label: 'Undo', anytime: true };
export const MOVE: Offer = { id: 'move', label: 'Move', anytime: true };
const SKIP: Offer = { id: 'skip', label: 'Skip' };
const KEEP: Offer = {
  id: 'keep',
  label: 'Keep it',
  words: ['keep', 'keep wording', 'keep my wording', 'keep as is', 'keep it as it is'],
};
const CONTINUE: Offer = { id: 'continue', label: 'Continue', style: 'primary', words: ['go on', 'carry on'] };

/** The bot's side of an interview: which question comes next, and when the questions end. */
export class Dialogue {
  constructor(
    readonly turn: Turn,
    readonly transcript: Transcript,
    readonly interview: Interview,
  ) {}

  get current(): Question | undefined {
    return questionById(this.transcript, this.transcript.current);
  }

  /** Asks whatever comes next, or hands over to the flow. `lead` opens that message. */
  proceed(lead: Part[] = []): void {
    const { transcript, interview, current } = this;
    if (current && answersTo(transcript, current).length === 0) return this.show(current, lead);
    transcript.current = null;

    const turns = answeredQuestions(transcript).length;
    if (transcript.ended) {
      const ask = this.takeUp() ?? transcript.queue.shift();
      return ask ? this.ask(ask, lead) : this.finish(lead);
    }
    const ask = this.takeUp() ?? interview.next();
    if (!ask) return this.end('complete', lead);
    if (turns >= interview.maxTurns) {
      this.turn.audit.assumed(
        `the limit of ${turns} questions was reached`,
        'Stop asking, and write what there is',
      );
      return this.end('limit', [
        ...lead,
        text(`That's the limit of ${counted(turns, 'question')}, so I'll write up what we have.`),
      ]);
    }
    if (turns >= interview.warnAtTurn && !transcript.warned)
      return this.warn(interview.maxTurns - turns, lead);
    this.ask(ask, lead);
  }

  end(reason: NonNullable<Transcript['ended']>, lead: Part[] = []): void {
    this.transcript.ended ??= reason;
    this.transcript.current = null;
    this.transcript.queue = [];
    this.finish(lead);
  }

  /** Goes back to the dialogue for these questions only. */
  reopen(asks: Ask[], lead: Part[]): void {
    const [first, ...rest] = asks;
    if (!first) return this.finish(lead);
    this.transcript.queue = rest;
    this.ask(first, lead);
  }

  /** Adds a question to the transcript, without showing it. */
  add(ask: Ask, { text: words, choices = [] }: Wording = this.interview.word(ask)): Question {
    const question = { ...ask, id: `q${this.transcript.questions.length + 1}`, text: words, choices };
    this.transcript.questions.push(question);
    return question;
  }

  private ask(ask: Ask & { text?: string }, lead: Part[]): void {
    this.show(this.add(ask, ask.text ? { text: ask.text } : undefined), lead);
  }

  private show(question: Question, lead: Part[]): void {
    const { transcript, interview } = this;
    const { above, below } = interview.frame(question);
    const choices = question.choices.map((choice, index): Offer => ({
      ...choice,
      id: `answer:${index}`,
      who: 'anyone',
      choice: true,
    }));
    const canKeep = question.kind === 'challenge' || (question.kind === 'again' && question.about.length > 0);
    const offers = [
      ...(canKeep ? [KEEP] : []),
      ...(interview.offers?.(question) ?? []),
      SKIP,
      UNDO,
      this.finishOffer(),
    ];
    const key = this.turn.ask(interview.messageTopic?.(question) ?? question.topic, [
      ...lead,
      ...above,
      text(question.text),
      ...(choices.length > 0 ? [buttons(choices)] : []),
      ...below,
      buttons(offers, [...(lastAnswer(transcript) ? [MOVE] : []), HAND_OVER, AUDIT, CANCEL]),
    ]);
    transcript.current = question.id;
    transcript.screens.push({ key, question: question.id });
  }

  /** An unclear answer gets one follow-up, and only straight away. */
  private takeUp(): (Ask & { text?: string }) | undefined {
    const { transcript, interview } = this;
    const question = questionById(transcript, liveAnswers(transcript).at(-1)?.question);
    const answers: Answer[] =
      question && question === answeredQuestions(transcript).at(-1) ? answersTo(transcript, question) : [];
    const [unclear] = answers;
    if (!question || !unclear?.followUp || answers.some(({ followUp }) => !followUp))
      return interview.pressing?.();
    const about = factsFrom(transcript, unclear).map(({ id }) => id);
    return { topic: question.topic, kind: 'follow_up', about, text: unclear.followUp };
  }

  private warn(turnsLeft: number, lead: Part[]): void {
    const { transcript, interview } = this;
    transcript.warned = true;
    const key = this.turn.ask('turn_warning', [
      ...lead,
      ...interview.frame(undefined).above,
      text(
        md`We're ${answeredQuestions(transcript).length} questions in, with ${counted(turnsLeft, 'turn')} left. Go on, or stop here?`,
      ),
      note(md`With *${interview.finishLabel}*, what is missing becomes an open question.`),
      buttons([CONTINUE, this.finishOffer()], [UNDO, CANCEL]),
    ]);
    transcript.screens.push({ key, question: null });
  }

  private finish(lead: Part[]): void {
    const key = this.interview.finish(lead);
    if (key && this.transcript.screens.at(-1)?.question)
      this.transcript.screens.push({ key, question: null });
  }

  private finishOffer(): Offer {
    return { id: 'finish', label: this.interview.finishLabel, anytime: true };
  }
}
