import type { Remark } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { Spec } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { bullets, md, mention, note, text } from '../../../adapters/slack/markup.js';
import { remarkById } from '../../../interview/record.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import {
  aimOfView,
  bothSides,
  type Disagreement,
  disagreementsIn,
  shownView,
} from '../../../specification/disagreements.js';
import { stampOf } from '../../../specification/gate.js';
import type { Operation, Outcome } from '../../../specification/operation.js';
import { labelOf, nounOf } from '../../../specification/sections.js';
import { authorsOf, statementById, statementsIn } from '../../../specification/statements.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { apply } from '../changing/apply.js';
import { type Actions, type Context, currentQuestion, tell } from '../context.js';
import { isWritten } from '../phases.js';
import { sideOf } from './raising.js';

const SLOT = 'conflict';
const MAX_NAME_CHARS = 40;
const OUTCOMES: Record<string, Outcome> = {
  0: 'statement',
  1: 'objection',
  both: 'both',
  neither: 'neither',
};
const BOTH_HOLD: Offer = { id: 'rule:both', label: 'Both hold', words: ['keep both'], who: 'owner' };
const DROP_BOTH: Offer = { id: 'rule:neither', label: 'Drop both', who: 'owner' };

/** They go by name and not by number, since a number answers the open question. */
function sideOffers(spec: Spec, { statement, objection }: Disagreement): Offer[] {
  const names = [statement, objection].map((side) => excerpt(authorsOf(spec, side)[0] ?? '', MAX_NAME_CHARS));
  return names.map((name, index) => {
    const place = `Keep the ${index === 0 ? 'first' : 'second'}`;
    const short = name.split(' ')[0] ?? name;
    const calls = names.every((other) => other.split(' ')[0] === short) ? [name] : [name, short];
    const words = calls.flatMap((call) => [
      `keep ${call}`,
      `keep ${call}'s`,
      `go with ${call}`,
      `go with ${call}'s`,
    ]);
    const offer = { id: `rule:${index}`, who: 'owner' } as const;
    return names[0] === names[1] || name === ''
      ? { ...offer, label: place }
      : { ...offer, label: `Keep ${name}'s`, words: [place, ...words] };
  });
}

const onScreen = ({ spec, conflict }: SpecData): Disagreement | undefined =>
  disagreementsIn(spec).find(({ objection }) => objection.id === conflict?.id);

/** How a message's author can end the disagreement on screen: the owner decides, and either side can give in. */
export function settlingOffers({ turn, data }: Context, { id, by }: Remark): Offer[] {
  const shown = onScreen(data);
  if (shown && by.id === turn.thread.owner.id)
    return sideOffers(data.spec, shown).map((offer) => ({
      ...offer,
      id: `${offer.id}:${shown.objection.id}:${id}`,
    }));
  return sideOf(data, by) ? [{ id: `give_in:${id}`, label: 'Withdraw my view', who: 'anyone' }] : [];
}

function retireConflict(turn: Turn, outcome: string): void {
  const before = turn.outcome;
  const prompt = turn.prompt(SLOT);
  // The note says who is yet to decide.
  if (prompt) prompt.parts = prompt.parts.filter(({ kind }) => kind !== 'note');
  turn.outcome = outcome;
  turn.retire(SLOT);
  turn.outcome = before;
}

export const showDisagreementAgain = ({ turn }: Context): void => retireConflict(turn, 'Shown again below');

/** What it does to the spec if the objection wins. */
function effectOf({ statement, objection }: Disagreement): string {
  const { into, moveTo } = objection.fields ?? {};
  if (!into) return moveTo ? 'the first becomes a non-goal' : 'the first is taken out';
  return into === statement.section
    ? 'it replaces the first'
    : `it goes under ${labelOf(into)} and the first is taken out`;
}

/** Keeps the oldest open disagreement on screen, in the words that it has now. */
export function showDisagreement({ turn, data }: Context): void {
  const { spec } = data;
  if (isWritten(data)) return retireConflict(turn, 'Left as an open question');
  const all = disagreementsIn(spec);
  const shown = onScreen(data);
  const next = shown ?? all[0];
  const stamp = next && stampOf(spec, [next.statement.id, next.objection.id]);
  if (shown && turn.prompt(SLOT) && data.conflict?.stamp === stamp) return;
  retireConflict(turn, shown ? 'Reworded below' : 'No longer in dispute');
  delete data.conflict;
  if (!next || !stamp) return;
  data.conflict = { id: next.objection.id, stamp };
  const details = [
    `Until then the ${nounOf(spec)} states neither.`,
    `If the second view is chosen, ${effectOf(next)}.`,
    ...(all.length > 1 ? [`${all.length - 1} more to decide after this.`] : []),
    ...(currentQuestion(data) ? ['My last question is still open.'] : []),
  ];
  const sides = [next.statement, next.objection].map(
    (side) =>
      md`${listed(authorsOf(spec, side)) || 'Assumed'}: ${shownView(side, (words) => excerpt(words, 1000))}`,
  );
  const subject = statementById(spec, next.statement.parent);
  const parts = [
    text(
      md`Two views on *${labelOf(next.statement.section)}*${subject ? ` for “${excerpt(subject.text, 80)}”` : ''}:\n${bullets(sides)}`,
    ),
    note(md`${mention(turn.thread.owner.id)} decides. ${details.join(' ')}`),
    // A line can't both stay and go.
    buttons([...sideOffers(spec, next), ...(next.objection.fields?.into ? [BOTH_HOLD] : [])], [DROP_BOTH]),
  ];
  turn.ask('conflict', parts, SLOT);
}

function outcomeOf({ name }: Person, keep: Outcome, winner: string | undefined): string {
  if (keep === 'both' || keep === 'neither') return `${name} ${keep === 'both' ? 'kept' : 'dropped'} both`;
  if (!winner) return `${name} kept the ${keep === 'statement' ? 'first' : 'second'}`;
  return `${name} went with ${winner === name ? 'their own' : `${winner}'s`} view`;
}

/** To drop a non-goal is not yet to want the thing. */
function leftOpenBy({ statement, objection }: Disagreement): Operation[] {
  if (statement.section !== 'non_goal' || objection.fields?.into) return [];
  const words = `“${excerpt(statement.text, 120)}” is no longer a non-goal. Is it to be built?`;
  return [{ op: 'add', section: 'question', text: words, evidence: [] }];
}

function decide(
  context: Context,
  by: Person,
  disagreement: Disagreement | undefined,
  keep: Outcome | undefined,
  remarkId?: string,
): void {
  const { turn, data } = context;
  if (!disagreement || !keep) return turn.whisper(by, 'That is no longer in dispute, so nothing changed.');
  const label = labelOf(disagreement.statement.section);
  const sides = bothSides(data.spec, disagreement);
  const [winner] = keep === 'both' || keep === 'neither' ? [] : authorsOf(data.spec, disagreement[keep]);
  const aim = keep === 'both' || keep === 'neither' ? '' : aimOfView(data.spec, disagreement[keep]);
  const leftOpen = keep === 'objection' ? leftOpenBy(disagreement) : [];
  if (
    !apply(context, { by }, [{ op: 'settle', id: disagreement.objection.id, keep }, ...leftOpen], {
      kind: 'ruling',
      isQuiet: true,
    })
  )
    return;
  const remark = remarkById(data, Number(remarkId));
  if (remark?.state === 'unused') remark.state = 'dealt_with';
  const decision = keep === 'both' ? 'Both hold' : keep === 'neither' ? 'Neither holds' : excerpt(aim, 180);
  turn.audit.confirmed(
    by,
    `${label}: ${keep === 'both' || keep === 'neither' ? decision.toLowerCase() : `keep “${decision}”`}, of ${sides}`,
  );
  if (disagreement.objection.id === data.conflict?.id) retireConflict(turn, outcomeOf(by, keep, winner));
  tell(context, note(md`${by.name} decided on *${label}*: ${decision}`));
  const open = leftOpen.length > 0 ? statementsIn(data.spec, 'question').at(-1) : undefined;
  if (open)
    tell(context, note(md`That leaves ${open.id} open: ${open.text} If so, reply \`${open.id}: story: …\`.`));
}

export const DECIDING_ACTIONS: Actions = {
  rule(context, { by, argument }) {
    const [side = '', id, remark] = argument.split(':');
    const shown = onScreen(context.data);
    decide(context, by, !id || id === shown?.objection.id ? shown : undefined, OUTCOMES[side], remark);
  },
  give_in(context, { by, argument }) {
    const side = sideOf(context.data, by);
    decide(context, by, side, side?.own === 'objection' ? 'statement' : 'objection', argument);
  },
};
