import type { ZodType } from 'zod';
import type { Effect } from '../../../schemas/effect.js';
import type { ClickEvent, Event, StartEvent } from '../../../schemas/event.js';
import type { Form } from '../../../schemas/message.js';
import type { Summary } from '../../../schemas/summary.js';

/** What a flow may know of the world outside its state. */
export interface ThreadInfo {
  /** The conversation's id: 16 hex digits, fixed from its first event on. */
  id: string;
  /** A language model is set. */
  model?: boolean | undefined;
  /** The channel may not see the conversation's repository. Nothing if Slack didn't say. */
  withheld?: boolean | undefined;
  /** The `ts` of a message that the bot has posted, or nothing while it is still in the outbox. */
  postedTs(key: string): string | undefined;
  /** A link to a message in the thread, or to the thread itself. Nothing until the thread exists. */
  link(ts?: string): string | undefined;
}

export interface Step<State> {
  state: State;
  effects: Effect[];
}

/** A kind of conversation. No method does I/O or reads a clock, so the same input gives the same result. */
export interface Flow<State = unknown> {
  name: string;
  schema: ZodType<State>;
  /** Does what `schema` does to a stepped state as it is stored, but only to the parts that differ from `before`. */
  parseChanged?(state: State, before: State): State;
  begin(event: StartEvent, info: ThreadInfo): Step<State>;
  /**
   * Returns a new state, and leaves the given one as it is. Also gets a `start` event when someone asks for a new flow
   * inside this conversation's thread.
   */
  step(state: State, event: Event, info: ThreadInfo): Step<State>;
  /** Whether this step may take too long for the event loop. There is no state before the first event. */
  isHeavy?(state: State | undefined, event: Event): boolean;
  summarize(state: State): Summary;
  /** The form that this click opens, if any. Such a click is stored only when the form is sent. */
  form(state: State, click: ClickEvent): Form | undefined;
}
