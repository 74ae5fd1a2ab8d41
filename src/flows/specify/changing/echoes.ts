import type { Ask } from '../../../../schemas/interview.js';
import type { Part } from '../../../../schemas/message.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { escapeText } from '../../../adapters/slack/markup.js';
import {
  askAgain,
  askForReason,
  askForTarget,
  challenge,
  stockQuestion,
} from '../../../interview/plain/agenda.js';
import { citable, remarkById } from '../../../interview/record.js';
import { statementById, wordsOf } from '../../../specification/statements.js';
import { editsAfter, type Fate, specAfter } from '../../../specification/withdrawal.js';
import { excerpt } from '../../../text/phrases.js';
import { referralsOf } from '../ask/referrals.js';
import { echoOf } from './leftovers.js';

/** The bot cuts what it quotes, so a quotation is known by its opening. */
const OPENING_CHARS = 40;
/** Fewer characters may turn up anywhere by chance. */
const TELLING_CHARS = 12;
const FOLLOW_UPS: Partial<Record<Ask['kind'], (subject: Statement) => Ask>> = {
  target: askForTarget,
  reason: askForReason,
  challenge,
};

function askedAfresh(data: SpecData, { kind, topic, about }: Ask): Ask {
  const subjects = about.flatMap((id) => statementById(data.spec, id) ?? []);
  const stories = subjects.filter(({ section }) => section === 'story');
  const followUp = subjects[0] && FOLLOW_UPS[kind]?.(subjects[0]);
  return followUp ?? (kind === 'again' ? askAgain : stockQuestion)(data, topic, stories);
}

/** Takes old words out of what the bot made of them, which Undo, a footnote or a prompt would show again. */
export function dropEchoes(data: SpecData, old: string[]): void {
  const openings = [...new Set(old.map((text) => excerpt(text, OPENING_CHARS).replace(/…$/, '')))];
  const marks = openings.map((opening) => (opening.length < TELLING_CHARS ? `“${opening}”` : opening));
  const echoes = (text: string): boolean => marks.some((mark) => text.includes(mark));
  // A stock question can be worded again at no loss, so any likeness will do.
  const isStale = ({ text, byModel }: Ask): boolean =>
    byModel ? echoes(text) : openings.some((opening) => text.includes(opening));

  for (const ask of [...data.questions, ...data.queue].filter(isStale)) {
    const { text, rewrite } = askedAfresh(data, ask);
    Object.assign(ask, { text, rewrite });
  }
  const sources = data.spec.sources.map((source) => {
    const remark = openings.some((opening) => source.asked?.includes(opening))
      ? remarkById(data, source.id)
      : undefined;
    return remark ? { ...source, asked: citable(data, remark).source.asked } : source;
  });
  const fate: Fate = (statement) => {
    const { text, evidence } = statement;
    return evidence.length === 0 && (statement.parent ?? !statement.fields?.awaits) && echoes(text)
      ? undefined
      : statement;
  };
  data.spec = { ...specAfter(data.spec, fate).spec, sources };
  for (const change of data.changes) change.edits = editsAfter(change.edits, fate);
  // The model's notes are in its own words, so one word that nobody says any more is enough.
  const view = data.looking?.view;
  const hasNotes = data.agenda.length > 0 || !!view?.notes.length;
  const hints = echoOf(hasNotes ? old : [], [
    ...data.remarks.map(({ text }) => text),
    ...data.spec.statements.map(wordsOf),
  ]);
  data.agenda = data.agenda.filter((line) => !echoes(line) && !hints(line));
  if (view) view.notes = view.notes.filter((line) => !echoes(line) && !hints(line));
  if (view) view.seen = view.seen.filter(({ asked }) => !echoes(asked));
  for (const file of data.modelFiles ?? []) if (echoes(file.why ?? '')) delete file.why;
  const isClean = (part: Part): boolean =>
    !(
      'text' in part &&
      openings.some((opening) => opening.length >= TELLING_CHARS && part.text.includes(escapeText(opening)))
    );
  data.lead = data.lead.filter(isClean);
  for (const { message } of referralsOf(data)) message.above &&= message.above.filter(isClean);
}
