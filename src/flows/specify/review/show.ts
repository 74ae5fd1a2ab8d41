import type { Part } from '../../../../schemas/message.js';
import type { Spec } from '../../../../schemas/spec.js';
import { join, md, note, text } from '../../../adapters/slack/markup.js';
import { CANCEL } from '../../../runtime/thread/define-flow.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { HAND_OVER } from '../../../runtime/thread/ownership.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { agreed } from '../../../specification/disagreements.js';
import { labelOf } from '../../../specification/sections.js';
import { statementsIn, wordsOf } from '../../../specification/statements.js';
import { capped, counted, excerpt } from '../../../text/phrases.js';
import { stillAsked } from '../ask/referrals.js';
import type { Context } from '../context.js';
import { BACK, CONFIRM, CONFIRM_ALL, DISAGREE, DROP, EDIT, EDIT_FILES, REVISIT, UNDO } from '../offers.js';
import { show } from '../phases.js';
import { APPROVERS } from '../sign-off/offers.js';
import { skipsReview } from '../sign-off/state.js';
import { unusedNote } from '../unused.js';
import { homeOf, linesOn, pagesOf, PARTS, sectionOnScreen, unconfirmedPages } from './pages.js';
import { ERASE_WORDS } from '../../../runtime/thread/erasing.js';

const MAX_EDIT_LINES = 14;
const MAX_OPEN_QUESTIONS = 4;

function stillOpen(spec: Spec): Part[] {
  const asked = statementsIn(spec, 'question');
  const disputes = statementsIn(agreed(spec), 'question').filter((each) => !asked.includes(each));
  const lines = [
    ...disputes.map(({ text: words }) => md`${excerpt(words, 300)}`),
    ...asked.map(({ id, text: words }) => md`${id}: ${excerpt(words, 100)}`),
  ];
  if (lines.length === 0) return [];
  return [
    note(
      join([
        `The PRD lists ${counted(lines.length, 'open question')}:`,
        ...capped(lines, MAX_OPEN_QUESTIONS),
        ...asked.slice(0, 1).map(({ id }) => md`To answer one, reply \`${id}: …\`.`),
      ]),
    ),
  ];
}

/** Folds the page on screen, if it has this title, before it is shown again. What led up to it stays. */
export function foldPage(turn: Turn, title: string): void {
  const prompt = turn.prompt();
  const at = prompt?.parts.findIndex((part) => part.kind === 'header' && part.text === title) ?? -1;
  if (prompt && at >= 0)
    prompt.parts = [...prompt.parts.slice(0, at), note(md`*${title}* is shown again below.`)];
}

/** Shows the next page that awaits confirmation, staying in the section on screen. False if there is none. */
export function showReview(context: Context): boolean {
  const { turn, data } = context;
  if (data.handedOff || skipsReview(data)) return false;
  const pages = pagesOf(data.spec);
  const waiting = unconfirmedPages(data, pages);
  const page = waiting.find(({ section }) => section === sectionOnScreen(data)) ?? waiting[0];
  if (!page) return false;
  const { section, digest, title } = page;
  const shown = data.phase.name === 'review' ? data.phase.digest : undefined;
  if (!data.confirmed.some((each) => each.digest === shown)) foldPage(turn, title);
  const isAssumed = section === 'assumptions';
  // Confirm all is on the first page, so these can't wait for the last.
  const isEnd = waiting.length === pages.length || waiting.length === 1;
  show(context, { name: 'review', section, digest, editing: false }, 'review', [
    { kind: 'header', text: title },
    ...page.parts,
    ...(isEnd ? [...stillOpen(data.spec), ...unusedNote(data)] : []),
    ...stillAsked(data),
    text(
      isAssumed
        ? md`Nobody said these, so the documents mark them as assumptions. Keep them? Reply \`remove 2, 5\` or \`remove all\` to take some out.`
        : `Does this capture what you mean?${hasModel(turn) ? ' If not, just say what should change.' : ''}`,
    ),
    note(
      `Review ${pages.indexOf(page) + 1} of ${pages.length} · ${pages.length - waiting.length} confirmed · ${turn.thread.owner.name} confirms`,
    ),
    buttons(
      [
        CONFIRM,
        ...(isAssumed ? [] : [EDIT, REVISIT]),
        CONFIRM_ALL,
        ...(isEnd && data.code?.files.length ? [EDIT_FILES] : []),
      ],
      [UNDO, DISAGREE, APPROVERS, HAND_OVER, CANCEL, ERASE_WORDS],
    ),
  ]);
  return true;
}

/** Asks for a typed edit, and numbers the lines that it can name. */
export function askForEdit(context: Context, section: string): void {
  const { phase, spec } = context.data;
  const lines = linesOn(spec, section).map(
    (line, index) => md`${index + 1}. _${labelOf(line.section)}_: ${excerpt(wordsOf(line), 80)}`,
  );
  const other = labelOf(PARTS[section]?.sections[1] ?? homeOf(section)).toLowerCase();
  const isReview = phase.name === 'review';
  show(context, isReview ? { ...phase, editing: true } : { name: 'amending', section }, 'review', [
    text(join(['What should change?', ...capped(lines, MAX_EDIT_LINES)])),
    note(
      md`Reply \`2: new wording\`, \`remove 2\`, \`change this to that\` or \`add ${other}: …\`. Anything else goes under *${labelOf(homeOf(section))}*.`,
    ),
    buttons([BACK], isReview ? [CONFIRM, CONFIRM_ALL, REVISIT, CANCEL] : [DROP]),
  ]);
}
