import type { Ask, Change, Interview, Question, Remark } from '../../../schemas/interview.js';
import type { Form, Offer, OfferPart, Part } from '../../../schemas/message.js';
import type { Person } from '../../../schemas/person.js';
import type { Reading, Situation } from '../../../schemas/reading.js';
import type { Section, Spec } from '../../../schemas/spec.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { answersTo, questionById } from '../../interview/record.js';
import type { Action } from '../../runtime/thread/script.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { nameOf, statementsIn } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';

const MAX_TITLE_CHARS = 80;

/** One step's own copy of the state, and the effects that it has gathered. */
export interface Context {
  turn: Turn;
  data: SpecData;
  kind: Kind;
}

/** Returns true if the thread has to wait there. */
type Stop = (context: Context) => boolean;

/**
 * What is particular to a spec's interview, or to a goal's. Hearing, doubt, Undo, Move, edits, disagreements, asking
 * someone and the model's turn are the same for both.
 */
export interface Kind {
  /** Ends the questions early. */
  finish: Offer;
  /** Where a message that answers no question is likeliest to belong. */
  places: Section[];
  /** Examples of typed edits. */
  edits: string[];
  /** Nothing can be asked yet. */
  isPreparing: Stop;
  /** What comes after the questions, in order. */
  after: Stop[];
  /** The model chooses the next question even when there is nothing to read. */
  modelLeads: boolean;
  /** The next question, given what the model has just answered, if it has. Nothing when there is no more to ask. */
  plan(context: Context, read?: { reading: Reading; people: string[] }): Ask | undefined;
  /** What the model is told of where the thread stands. */
  briefing(context: Context): Pick<Situation, 'stage' | 'needs' | 'closed' | 'project'>;
  /** Whether the model's reply may be posted. */
  maySay?(context: Context, reply: string): boolean;
  /** What stands above a question, or above the turn warning. */
  above(context: Context, question?: Question): OfferPart[];
  /** A question's topic in the metadata, what stands below its options, and the menu's own entries. */
  frame(context: Context, question: Question): { topic: string; below: OfferPart[]; menu: Offer[] };
  /** The form that answers a question, and how it is typed. */
  form(context: Pick<Context, 'data'>, question: Question): { form: Form; typed: string } | undefined;
  /** Offers to change the values that an unfiled message seems to be about. */
  corrections?(remark: Remark): { section: Section; offer: Offer }[];
  /** The plain reader has filed an answer. */
  onFiled?(context: Context, change: Change, question: Question): void;
  onEnded?(context: Context, reason: NonNullable<Interview['ended']>): void;
}

/** What to do for an offer, by its id up to the first colon. */
export type Actions = Record<string, (context: Context, action: Action) => void>;

/** Words from a message, a click or a form. */
export interface Said {
  text: string;
  by: Person;
  ts?: string | undefined;
}

/** These open the step's next message. If it has none, they are posted by themselves. */
export function tell({ data }: Context, ...parts: Part[]): void {
  data.lead.push(...parts);
}

export const takeLead = ({ data }: Context): Part[] => data.lead.splice(0);

export function currentQuestion(data: SpecData): Question | undefined {
  return data.phase.name === 'asking' ? questionById(data, data.phase.question) : undefined;
}

/** The question on screen, unless it has been answered or skipped. */
export function pendingQuestion(data: SpecData): Question | undefined {
  const question = currentQuestion(data);
  return question && answersTo(data, question).length === 0 ? question : undefined;
}

/** How many have been written. One that is open isn't among them. */
export const amendmentCount = ({ handedOff }: SpecData): number => handedOff?.edition.amendments.length ?? 0;

function goalTitleOf(spec: Spec): string {
  return excerpt(statementsIn(spec, 'purpose')[0]?.text ?? 'Hardware goal', MAX_TITLE_CHARS);
}

/** Until it has been read, the idea stands in for the name. */
export function titleOf({ spec, request }: SpecData): string {
  return (
    (spec.statements.length === 0 && excerpt(request.prompt, MAX_TITLE_CHARS)) ||
    (spec.kind ? goalTitleOf(spec) : nameOf(spec))
  );
}
