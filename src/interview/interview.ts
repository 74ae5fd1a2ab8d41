import type { Reading } from '../../schemas/fact.js';
import type { Ask, Choice, Question } from '../../schemas/interview.js';
import type { Offer, Part } from '../../schemas/message.js';

export interface Topic {
  /** Where an answer is said to be filed, and what `move` takes. */
  label: string;
  /** For someone who asks what is meant. */
  why: string;
  example: string;
  /** It has one answer, so a new one replaces the old when the topic is reopened. */
  single?: boolean;
}

export interface Wording {
  text: string;
  choices?: Choice[];
}

/** What sets one interview apart from another. It is made afresh for each turn, over the flow's own state. */
export interface Interview {
  topics: Record<string, Topic>;
  warnAtTurn: number;
  maxTurns: number;
  /** The label of the offer that ends the questions early. */
  finishLabel: string;
  /** The next planned question, or nothing when there is no more to ask. */
  next(): Ask | undefined;
  /** Something just said that must be taken up at once, even after the planned questions have ended. */
  pressing?(): Ask | undefined;
  word(ask: Ask): Wording;
  read(question: Ask, text: string): Reading;
  /** The topic that its message carries, where that isn't the question's own. */
  messageTopic?(question: Question): string;
  /** What stands above and below a question, or the warning: a summary, a scoreboard, progress. */
  frame(question: Question | undefined): { above: Part[]; below: Part[] };
  offers?(question: Question): Offer[];
  /** Takes over when the questions end. `lead` acknowledges the last answer. Returns its message's key, if any. */
  finish(lead: Part[]): string | undefined;
}
