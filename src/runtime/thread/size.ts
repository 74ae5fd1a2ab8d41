import type { Event } from '../../../schemas/event.js';
import { md } from '../../adapters/slack/markup.js';
import { isForBot } from './chatter.js';
import type { Turn } from './turn.js';

/** How much of people's text a conversation keeps, or something would add to it. */
export interface Size {
  chars: number;
  messages: number;
}

const LIMIT: Size = { chars: 500_000, messages: 2000 };
/** A full conversation still takes some short replies, which is enough to finish it. */
const SHORT_CHARS = 1000;
const SHORT_REPLIES = 200;
/** Past either of these, one step can take a good part of a second. */
export const HEAVY = { chars: 25_000, lines: 500 };

/** For a flow that keeps what people write. */
export interface Measure<Data> {
  kept(data: Data): Size;
  /** How many characters are kept of one message. */
  keptOf(data: Data, ts: string): number;
  /** What was made of the messages. A step's time grows with its lines. */
  filed(data: Data): { text: string }[];
  /** Whether something besides their size makes its steps slow. */
  isSlow?(data: Data, event: Event): boolean;
  /** The jobs whose results bring more of people's text. */
  readingJobs: string[];
}

const figure = (count: number): string => count.toLocaleString('en');

export const sizeOfTexts = (texts: { text: string }[]): Size => ({
  chars: texts.reduce((sum, { text }) => sum + text.length, 0),
  messages: texts.length,
});

/** The limit that `kept` and `more` would pass together, in words. */
export function limitPassed(kept: Size, more: Size): string | undefined {
  if (kept.chars + more.chars > LIMIT.chars) return `${figure(LIMIT.chars)} characters`;
  return kept.messages + more.messages > LIMIT.messages ? `${figure(LIMIT.messages)} messages` : undefined;
}

function textIn(event: Event, readingJobs: string[]): string {
  if (event.type === 'reply' || event.type === 'edited') return event.text;
  if (event.type === 'click') return Object.values(event.values ?? {}).join('\n');
  const isReading = event.type === 'job_done' && readingJobs.includes(event.name);
  const carried = event.type === 'start' ? event.request : isReading ? event.result : undefined;
  return JSON.stringify(carried ?? '').replaceAll('\\n', '\n');
}

const linesIn = (text: string): number => (text.includes('\n') ? text.split('\n').length : 1);

export function isHeavy<Data>(measure: Measure<Data>, data: Data | undefined, event: Event): boolean {
  const brought = textIn(event, measure.readingJobs);
  if (brought.length + (data ? measure.kept(data).chars : 0) > HEAVY.chars) return true;
  if (data && measure.isSlow?.(data, event)) return true;
  const filed = data ? measure.filed(data) : [];
  return filed.reduce((lines, { text }) => lines + linesIn(text), linesIn(brought)) > HEAVY.lines;
}

/** Turns away a long message or edit for which there is no room, and tells whether it did. */
export function refuseLong<Data>(measure: Measure<Data>, turn: Turn, data: Data, event: Event): boolean {
  if ((event.type !== 'reply' && event.type !== 'edited') || event.text.length <= SHORT_CHARS) return false;
  const isEdit = event.type === 'edited';
  const chars = event.text.length - (isEdit ? measure.keptOf(data, event.ts) : 0);
  const limit = chars > 0 && limitPassed(measure.kept(data), { chars, messages: isEdit ? 0 : 1 });
  if (!limit) return false;
  const what = `${event.by.name}'s ${isEdit ? 'edit' : 'message'} of ${figure(event.text.length)} characters`;
  turn.audit.note('WARNING', `Didn't take ${what}: a conversation holds ${limit}.`);
  turn.say(
    md`I didn't take ${what}: a conversation holds ${limit}, and it wouldn't fit. Everything before it is kept. Send the part that matters in up to ${figure(SHORT_CHARS)} characters, or start a new thread for the rest. Buttons and commands still work.`,
  );
  return true;
}

/** Counts a short reply to a full conversation. Turns it away once there have been too many, and tells whether it did. */
export function refuseShort<Data>(
  measure: Measure<Data>,
  turn: Turn,
  data: Data,
  event: Extract<Event, { type: 'reply' }>,
): boolean {
  const { thread } = turn;
  const limit = limitPassed(measure.kept(data), { chars: event.text.length, messages: 1 });
  if (!limit) return false;
  thread.repliesPastLimit = (thread.repliesPastLimit ?? 0) + 1;
  if (thread.repliesPastLimit <= SHORT_REPLIES) return false;
  if (isForBot(event))
    turn.whisper(
      event.by,
      md`I didn't take that: this conversation is past its limit of ${limit}. Everything before it is kept. Finish with the buttons, or by typing their names, and start a new thread for the rest.`,
    );
  return true;
}
