import type { Change } from '../../../../schemas/interview.js';
import type { Section } from '../../../../schemas/spec.js';
import type { Doubt, SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, text } from '../../../adapters/slack/markup.js';
import { stretchesOf } from '../../../interview/plain/mixed.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { labelOf } from '../../../specification/sections.js';
import { statementById } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import type { Context } from '../context.js';
import { isWritten } from '../phases.js';
import { writtenBy } from './last-answer.js';

export const MISFILED_SLOT = 'misfiled';
const MAX_FROM_A_MESSAGE = 2;

/** The doubted lines that still stand as they were filed. */
export function misfiledIn({ spec, misfiled = [] }: SpecData): Doubt[] {
  return misfiled.filter(({ id, from, text: words }) => {
    const statement = statementById(spec, id);
    return statement?.section === from && statement.text === words;
  });
}

/** The section that the whole line sounds like, unless it sounds like several. */
export const wholeOf = ({ stretches: [only, other] }: Doubt): Section | undefined =>
  other ? undefined : (only?.to ?? undefined);

export function misfiledWarning(doubt: Doubt): string {
  const to = wholeOf(doubt);
  const but = to ? `sounds like ${labelOf(to)}` : 'part of it sounds like something else';
  return `“${excerpt(doubt.text, 80)}” is under ${labelOf(doubt.from)}, but ${but}.`;
}

export function askWhereItGoes({ turn }: Context, doubt: Doubt): void {
  const { id, from, stretches } = doubt;
  const to = wholeOf(doubt);
  const lines = stretches.map(
    (each) => md`• *${each.to ? labelOf(each.to) : 'Left out'}*: ${excerpt(each.text, 140)}`,
  );
  const words = to
    ? md`I filed “${excerpt(doubt.text, 100)}” under *${labelOf(from)}*, but it sounds like *${labelOf(to)}*.`
    : join([
        md`I filed that line whole under *${labelOf(from)}*, but it may be more than one thing:`,
        ...lines,
      ]);
  const offers = buttons([
    { id: `refile:${id}`, label: to ? `Move to ${labelOf(to)}` : 'Split it this way', style: 'primary' },
    { id: `leave_filed:${id}`, label: 'Leave it there' },
  ]);
  turn.ask('notice', [text(words), offers], `${MISFILED_SLOT}:${id}`);
}

/** Asks about the lines of an answer that went under its question and sound, in whole or in part, like something else. */
export function doubtSections(context: Context, change: Change, asked: Section): void {
  const { data } = context;
  const doubts = writtenBy(data, change).flatMap(({ id, section, text: words, evidence }): Doubt[] => {
    const isTyped =
      section === asked && section !== 'name' && evidence.length === 1 && evidence[0]?.kind === 'quote';
    const stretches = isTyped && stretchesOf(words, asked);
    return stretches ? [{ id, text: words, from: asked, stretches }] : [];
  });
  for (const doubt of doubts.slice(0, MAX_FROM_A_MESSAGE)) {
    (data.misfiled ??= []).push(doubt);
    askWhereItGoes(context, doubt);
  }
}

/** Drops the doubts whose line has changed or gone, with their buttons. */
export function dropOldDoubts({ turn, data }: Context): void {
  if (!data.misfiled) return;
  const standing = isWritten(data) ? [] : misfiledIn(data);
  for (const doubt of data.misfiled)
    if (!standing.includes(doubt)) turn.retire(`${MISFILED_SLOT}:${doubt.id}`);
  data.misfiled = standing;
}
