import type { ZodType } from 'zod';
import type { AgentEvent, ClickEvent, Event, ReplyEvent, StartEvent } from '../../../schemas/event.js';
import type { JobInput, JobName, JobOutput } from '../../../schemas/job.js';
import type { Form, Offer } from '../../../schemas/message.js';
import type { Summary } from '../../../schemas/summary.js';
import type { Measure } from './size.js';
import type { Turn } from './turn.js';
import type { Prints } from '../../text/prints.js';

/** An offer that someone took, by click or by typing. They were allowed to. */
export interface Action extends Pick<ClickEvent, 'by' | 'values' | 'people' | 'files'> {
  /** The offer's id up to its first colon, and what follows that. */
  name: string;
  argument: string;
  /** The words after a typed label, or nothing. */
  text: string;
  /** The message that was typed, or the one whose button was clicked. */
  ts: string | undefined;
  isTyped?: boolean;
}

/** Words in a flow's data, with who wrote them and in which message. The bot's own have neither. */
export interface Saying {
  text: string;
  user?: string | undefined;
  ts?: string | undefined;
  /** An earlier wording, which stands for nobody now. */
  isPast?: boolean;
  /** Those of wordings that are no longer kept. */
  formerPrints?: number[] | undefined;
  /** What the bot had said before, which stays. The sayings of one message share this function. */
  earlier?: (() => string[]) | undefined;
}

export type JobResult = {
  [Name in JobName]: { name: Name; input: JobInput<Name>; output: JobOutput<Name> };
}[JobName];

/**
 * What is particular to one kind of conversation. `defineFlow` adds what all of them share: typed labels, stale
 * clicks, rights, ownership, Cancel and Resume, progress and Retry. Methods change `data` in place.
 */
export interface Script<Data> {
  name: string;
  schema: ZodType<Data>;
  /** Puts a whole state of an earlier format into today's shape, and gives any other back as it is. */
  upgrade?: (stored: unknown) => unknown;
  /** Puts the conversation under the size limit, and has its heavy steps run off the event loop. */
  size?: Measure<Data>;
  begin(turn: Turn, event: StartEvent): Data;
  /** A message that isn't the label of an offer. */
  reply(turn: Turn, data: Data, event: ReplyEvent): void;
  /** Whether a message that reads as this action is only talk. It then goes to `reply`. */
  isTalk?(data: Data, action: Action, message: string): boolean;
  act(turn: Turn, data: Data, action: Action): void;
  agent?(turn: Turn, data: Data, event: AgentEvent): void;
  jobDone(turn: Turn, data: Data, result: JobResult): void;
  /** Returns true if the flow goes on without the job. Otherwise the error is shown with Retry. */
  jobFailed?(turn: Turn, data: Data, failure: { name: string; error: string }): boolean;
  messageChanged?(turn: Turn, data: Data, event: Extract<Event, { type: 'edited' | 'deleted' }>): void;
  /** What to look for when words are taken back, and what must stay. */
  sayings?(data: Data): Saying[];
  eraseWords?(turn: Turn, data: Data, user: string): void;
  /** Whether messages are yet to be read, so that the data may still rest on their old words. */
  isReading?(data: Data): boolean;
  /** Called while the data still has its quotations of the words. */
  takenBack?(turn: Turn, data: Data, prints: Prints): void;
  /** The places outside the bot's reach to which words have been written. */
  copies?(data: Data): string[];
  /** What goes on without the repository, if that can still be done. */
  leaveRepo?(turn: Turn, data: Data): (() => void) | undefined;
  /** Shows again whatever is awaited, after Resume. */
  resume(turn: Turn, data: Data): void;
  /** Offers that can be typed although no message shows them. */
  standing?(data: Data): Offer[];
  /** Why it can't be cancelled now, if it can't. */
  uncancellable?(turn: Turn, data: Data): string | undefined;
  form?(data: Data, action: Action): Form | undefined;
  /** Without `waitingOn`, it waits on the owner. */
  summarize(
    data: Data,
    owner: string,
  ): Pick<Summary, 'title' | 'status' | 'stage'> &
    Partial<Pick<Summary, 'waitingOn' | 'table' | 'asks' | 'isOpenToAgents'>>;
}
