import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import { join, md } from '../../../adapters/slack/markup.js';
import { readSorted } from '../../../interview/plain/labelled.js';
import { citable } from '../../../interview/record.js';
import { labelOf, sectionNamed, sectionsOf } from '../../../specification/sections.js';
import { capped, counted, excerpt } from '../../../text/phrases.js';
import { type Actions, type Context, currentQuestion } from '../context.js';
import { isWritten } from '../phases.js';
import { askAboutMetrics } from '../sorted-metric.js';
import { HOW_TO_USE, unusedIn, unusedLines } from '../unused.js';
import { edit } from './editing.js';

const USE = /^use (\d{1,3}) (?:as|under) (?:an? |the )?([\w -]{1,30}?)\.?$/i;
const DISMISS = /^dismiss (all|\d{1,3}(?:(?:, ?|,? and | )\d{1,3}){0,50})\.?$/i;
const MAX_NAMED = 5;

/** "dismiss 2" takes a message off the list. That is for its author or the owner to do, and the message is still kept. */
function onDismiss({ turn, data }: Context, { text, by }: ReplyEvent): boolean {
  const named = DISMISS.exec(text.trim())?.[1];
  if (!named) return false;
  const listed = unusedIn(data);
  const isTheirs = (remark: Remark): boolean => [remark.by.id, turn.thread.owner.id].includes(by.id);
  const numbers = named.match(/\d+/g)?.map(Number);
  const chosen = numbers ? listed.filter((_, at) => numbers.includes(at + 1)) : listed.filter(isTheirs);
  const missing = numbers?.find((number) => !listed[number - 1]);
  if (missing !== undefined)
    turn.whisper(by, md`There is no message ${missing} on the list. Type \`unused\` to see it.`);
  else if (!chosen.every(isTheirs))
    turn.whisper(
      by,
      md`Only its author or ${turn.thread.owner.name} can dismiss a message, so nothing changed.`,
    );
  else if (chosen.length === 0) turn.whisper(by, 'There is nothing for you to dismiss.');
  else {
    for (const remark of chosen) remark.state = 'chatter';
    turn.audit.confirmed(by, `Dismiss ${counted(chosen.length, 'unused message')}`);
    const which = chosen.map((remark) => md`${remark.by.name}'s “${excerpt(remark.text, 60)}”`);
    const left = unusedLines(data);
    turn.say(
      join([
        md`${by.name} dismissed ${join(capped(which, MAX_NAMED), ', ')}.`,
        ...(left.length > 0 ? ['Still unused:', ...capped(left, MAX_NAMED)] : []),
      ]),
    );
  }
  return true;
}

/** "use 2 as non-goal" files a message of the list, in its author's name. */
export function onUseListed(context: Context, reply: ReplyEvent): boolean {
  if (onDismiss(context, reply)) return true;
  const { turn, data } = context;
  const { text, by } = reply;
  const [, number, name] = USE.exec(text.trim()) ?? [];
  if (!name || by.access !== 'member') return false;
  const section = sectionNamed(name, data.spec);
  const remark = unusedIn(data)[Number(number) - 1];
  // While a question is open, "use 2 as the default" answers it.
  if (!section && (currentQuestion(data) ?? !remark)) return false;
  if (!remark)
    turn.whisper(by, md`There is no message ${Number(number)} on the list. Type \`unused\` to see it.`);
  else if (!section)
    turn.whisper(
      by,
      `I can use it as one of: ${sectionsOf(data.spec).map(labelOf).join(', ').toLowerCase()}.`,
    );
  else {
    turn.audit.confirmed(by, `Use a message of ${remark.by.name}'s under ${labelOf(section)}`);
    const from = data.changes.length;
    edit(context, remark, readSorted(data.spec, citable(data, remark), section));
    askAboutMetrics(data, from);
  }
  return true;
}

export const UNUSED_ACTIONS: Actions = {
  unused({ turn, data }, { by }) {
    const lines = unusedLines(data);
    turn.whisper(
      by,
      lines.length > 0
        ? join([...lines, ...(isWritten(data) ? [] : [HOW_TO_USE])])
        : 'The documents use every answer.',
    );
  },
};
