import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import { text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { turnAwayGuest } from '../../../runtime/thread/ownership.js';
import { advance } from '../advance.js';
import { record } from '../changing/apply.js';
import { obey } from '../changing/editing.js';
import { dropNotesOn, staleSinceHandoff } from '../changing/leftovers.js';
import { type Actions, amendmentCount, type Context, type Said } from '../context.js';
import { retireExportOffers } from '../export/exporting.js';
import { read } from '../hearing/hear.js';
import { unfiledNamed } from '../hearing/unfiled.js';
import { enter, isWritten } from '../phases.js';
import { leaveQuestion } from '../questions/next.js';
import { editPart } from '../review/actions.js';
import { linesOn, PARTS, unconfirmedPages } from '../review/pages.js';
import { RESULT_SLOT } from '../status/state.js';
import { differencesOf, digestOf } from './differences.js';
import { OFFER_SLOT } from './offer.js';
import { BACK_TO_CHANGES, drop } from './result.js';
import { isFix } from '../../../specification/fix.js';

const WITH_CHANGE = /^\s*[*_`]*amend[*_`]* ?:\s*(.*?)`?\s*$/is;

export function mayAmend({ turn }: Context, by: Person): boolean {
  if (by.access !== 'member') turnAwayGuest(turn, by, 'Only members of this workspace can amend a spec.');
  return by.access === 'member';
}

/** Back to the list of changes, which the owner must confirm again. */
function showChanges(context: Context): void {
  context.data.amendment = {};
  context.data.queue = [];
  leaveQuestion(context);
  advance(context);
}

export function amend(context: Context, said: Said | Remark, by = said.by): void {
  const { turn, data } = context;
  if (data.phase.name === 'writing')
    return turn.whisper(said.by, "I'm writing the spec right now. Send that again when I'm done.");
  const opens = data.phase.name === 'done';
  if (opens) {
    const result = turn.prompt();
    if (result) result.slot = RESULT_SLOT;
    turn.retire(OFFER_SLOT);
    retireExportOffers(context);
    turn.audit.confirmed(by, 'Open an amendment');
    data.changes.push({ kind: 'amendment', by: by.name, edits: [] });
    enter(data, { name: 'amending' });
  }
  const remark = 'id' in said ? said : said.text ? record(context, said) : undefined;
  if (remark && !obey(context, remark)) read(context, remark);
  if (opens || !remark) showChanges(context);
}

export function onTypedAmend(context: Context, reply: ReplyEvent): boolean {
  const words = context.data.handedOff && WITH_CHANGE.exec(reply.text)?.[1];
  if (words !== undefined && mayAmend(context, reply.by)) amend(context, { ...reply, text: words });
  return words !== undefined;
}

export const AMEND_ACTIONS: Actions = {
  amend,
  amend_with: (context, action) =>
    amend(context, unfiledNamed(context.data, action.argument) ?? action, action.by),
  amend_back: showChanges,
  amend_drop: (context, { by }) => drop(context, by),
  amend_section(context, action) {
    // A private button may outlast its amendment.
    if (isWritten(context.data)) amend(context, action);
    else editPart(context, action.argument, action);
  },
  amend_edit({ turn, data }) {
    const isUsual = (id: string): boolean =>
      isFix(data.spec) ? id === 'fix' || id === 'decision' : id !== 'fix' && id !== 'wireframes';
    const parts = Object.entries(PARTS)
      .filter(([id]) => id !== 'assumptions' && (isUsual(id) || linesOn(data.spec, id).length > 0))
      .map(([id, { title }]): Offer => ({ id: `amend_section:${id}`, label: title, choice: true }));
    turn.ask('amendment', [text('Which section?'), buttons(parts), buttons([BACK_TO_CHANGES])]);
  },
  amend_confirm(context, { by }) {
    const { turn, data } = context;
    const differences = differencesOf(data);
    if (!data.handedOff || differences.length === 0) return showChanges(context);
    data.amendment = { confirmed: digestOf(differences) };
    data.changes.push({ kind: 'amendment', by: by.name, edits: [] });
    dropNotesOn(data, staleSinceHandoff(data).files);
    data.confirmed.push(...unconfirmedPages(data).map(({ digest }) => ({ digest, by: by.name, person: by })));
    turn.audit.confirmed(by, `Confirm amendment ${amendmentCount(data) + 1}`);
    advance(context);
  },
  amend_write(context, { by, argument }) {
    const { turn, data } = context;
    if (argument === 'amendment' || argument === 'hand') {
      data.amendment = { ...data.amendment, prefer: argument };
      turn.audit.confirmed(
        by,
        `Where they clash, keep the ${argument === 'hand' ? 'hand edits' : 'amendment'}`,
      );
    }
    // An answer may have been edited while the last attempt ran, and the owner has yet to see that.
    advance(context);
  },
};
