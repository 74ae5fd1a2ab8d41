/** With no model, a figure in a sentence stays where the sentence was filed. Its unit is a reason to offer it elsewhere. */
import type { GoalData } from '../../../schemas/goal.js';
import type { Remark } from '../../../schemas/interview.js';
import type { Offer, OfferPart } from '../../../schemas/message.js';
import { aspectSchema, type Section, type Statement } from '../../../schemas/spec.js';
import { note } from '../../adapters/slack/markup.js';
import {
  correctedFigures,
  type Figure,
  heldIn,
  isRuledOut,
  leavingOldFields,
  newFigures,
} from '../../interview/goal/figures.js';
import { areRivals } from '../../interview/goal/units.js';
import { piecesOf } from '../../interview/plain/pieces.js';
import { readOver } from '../../interview/plain/reader.js';
import { citable } from '../../interview/record.js';
import { hasModel } from '../../runtime/thread/model.js';
import { buttons, offersIn } from '../../runtime/thread/offers.js';
import type { Action } from '../../runtime/thread/script.js';
import { agreed, disagreementsIn } from '../../specification/disagreements.js';
import { isAspect, labelOf } from '../../specification/sections.js';
import { isQuoted } from '../../text/quotation.js';
import { advance } from '../specify/advance.js';
import { attempt, commit, lastChange, record } from '../specify/changing/apply.js';
import type { Actions, Context } from '../specify/context.js';
import { writtenBy } from '../specify/hearing/last-answer.js';
import { withUnfiled } from '../specify/hearing/unfiled.js';
import { isWritten } from '../specify/phases.js';
import { leaveQuestion } from '../specify/questions/next.js';
import { isAnsweredElsewhere, isSettled, unknownIn } from './questions.js';
import { factsOf } from './score.js';

const MAX_OFFERS = 9;
const SLOT = 'figures';
const ALL: Offer = { id: 'figure', label: 'Use all of them', who: 'anyone' };
const INTRO = note('Said in passing, and not yet filed. Choose any that is right:');

const typedOf = ({ aspect, text }: Figure): string => `${labelOf(aspect)}: ${text}`;

function offerOf(figure: Figure, id = `${ALL.id}:${typedOf(figure)}`): Offer {
  return { id, label: `${figure.text} as ${labelOf(figure.aspect)}`, who: 'anyone' };
}

/** What a new value took the place of may have held figures for other fields. */
function replacedIn({ changes }: GoalData): Statement[] {
  return changes
    .filter(({ kind }) => kind === 'answer' || kind === 'edit' || kind === 'move')
    .flatMap(({ edits }) =>
      edits.flatMap(({ before, after }) =>
        before && !after && edits.some((each) => each.after?.section === before.section) ? before : [],
      ),
    );
}

/** Whether the figure's field still lacks a value in its unit. */
function hasRoom(data: GoalData, { aspect, text }: Figure): boolean {
  const held = heldIn(data.spec, aspect);
  return !isSettled(data, aspect) || (held.length > 0 && !held.some((each) => areRivals(aspect, each, text)));
}

function figuresOf(data: GoalData, statements: Statement[]): Figure[] {
  const disputed = disagreementsIn(data.spec).map(({ statement }) => statement.section);
  const facts = factsOf(data.spec);
  return statements
    .filter(({ section }) => isAspect(section))
    .flatMap((statement) =>
      newFigures(data.spec, statement.text).filter((figure) => !isRuledOut(data.spec, statement, figure)),
    )
    .filter(({ aspect }) => !disputed.includes(aspect))
    .filter(({ aspect, text }) => !facts.some((fact) => fact.topic === aspect && isQuoted(text, fact.text)));
}

/** The last answer's figures, which are offered for a filled field too. */
function freshFigures(data: GoalData): Figure[] {
  const change = lastChange(data);
  return change ? figuresOf(data, writtenBy(data, change)) : [];
}

/** The last answer holds a figure that the goal would be written without. */
export const hasUnfiledFigure = (data: GoalData): boolean =>
  freshFigures(data).some(({ aspect }) => !isSettled(data, aspect));

function offered(data: GoalData): Figure[] {
  const unknown = unknownIn(data);
  const older = figuresOf(data, [...agreed(data.spec).statements, ...replacedIn(data)]).filter(
    (figure) => hasRoom(data, figure) && !unknown.includes(figure.aspect),
  );
  const distinct = new Map(
    [...freshFigures(data), ...older].map((each) => [typedOf(each).toLowerCase(), each]),
  );
  const order = ({ aspect }: Figure): number => aspectSchema.options.indexOf(aspect);
  return [...distinct.values()].slice(0, MAX_OFFERS).toSorted((a, b) => order(a) - order(b));
}

export function figureOffers({ turn }: Context, data: GoalData): OfferPart[] {
  const figures = hasModel(turn) ? [] : offered(data);
  if (figures.length === 0) return [];
  // A block has several clocks, and of two figures in one unit only a person knows which is meant.
  const isDoubtful = (figure: Figure): boolean =>
    figure.aspect === 'clock' ||
    !hasRoom(data, figure) ||
    figures.some(
      (other) =>
        other !== figure &&
        other.aspect === figure.aspect &&
        areRivals(other.aspect, other.text, figure.text),
    );
  const canTakeAll = figures.length > 1 && !figures.some(isDoubtful);
  return [INTRO, buttons([...figures.map((figure) => offerOf(figure)), ...(canTakeAll ? [ALL] : [])])];
}

/** After a change. One that left the question on screen, as a late answer does, has its figures offered by themselves. */
export function offerFreshFigures({ turn }: Context, data: GoalData): void {
  turn.retire(SLOT);
  if (hasModel(turn) || isWritten(data)) return;
  const shown = offersIn(turn.prompt()?.parts ?? []);
  const offers = freshFigures(data)
    .slice(0, MAX_OFFERS)
    .map((figure) => offerOf(figure))
    .filter(
      ({ id }, at, all) =>
        ![...shown, ...all.slice(0, at)].some((each) => each.id.toLowerCase() === id.toLowerCase()),
    );
  if (offers.length > 0) turn.ask('notice', [INTRO, buttons(offers)], SLOT);
}

export function corrections(data: GoalData, { text, ts }: Remark): { section: Section; offer: Offer }[] {
  const distinct = new Map(correctedFigures(data.spec, text).map((each) => [typedOf(each), each]));
  return [...distinct].slice(0, MAX_OFFERS).map(([typed, figure]) => ({
    section: figure.aspect,
    offer: offerOf(figure, `correct_figure:${typed}:${ts}`),
  }));
}

/** Files figures as if whoever chose them had typed their labels. Their sentences leave in the same change, so one Undo takes back both. */
function file(context: Context, { by, ts }: Action, text: string): boolean {
  const { data } = context;
  const remark = record(context, { by, ts, text }, { clicked: true });
  const filed = attempt(context, remark, readOver(data.spec, citable(data, remark), 'purpose'), 'answer');
  if (!filed) return false;
  const chosen = piecesOf(text, false, data.spec).flatMap(({ section, text: words }) =>
    isAspect(section) ? { aspect: section, text: words } : [],
  );
  const leaving = leavingOldFields(data.spec, chosen);
  data.spec = filed.spec;
  // As with Move, any member may do this to a colleague's words.
  const { spec, edits } = attempt(context, { by }, leaving, 'move') ?? { ...filed, edits: [] };
  commit(context, remark, { spec, edits: [...filed.edits, ...edits] }, { kind: 'answer' });
  return true;
}

export const FIGURE_ACTIONS: Actions = {
  figure(context, action) {
    const shown = offersIn(context.turn.prompt()?.parts ?? []).flatMap(({ id }) =>
      id.startsWith(`${ALL.id}:`) ? id.slice(ALL.id.length + 1) : [],
    );
    if (!file(context, action, action.argument || shown.join('\n'))) return;
    // Someone may be typing an answer to the open question, so it stays unless this was its answer.
    if (isAnsweredElsewhere(context.data)) leaveQuestion(context);
    advance(context);
  },
  correct_figure: withUnfiled((context, remark, action) => {
    const { argument } = action;
    if (file(context, action, argument.slice(0, argument.lastIndexOf(':')))) remark.state = 'dealt_with';
  }),
};
