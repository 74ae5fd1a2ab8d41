import type { Spec, Statement } from '../../schemas/spec.js';
import { shortHashOf } from '../text/hash.js';
import { dayOf, listed } from '../text/phrases.js';
import { isQuoted } from '../text/quotation.js';
import { isAuthor, type Speaker } from './operation.js';
import { authorsOf, partsOf, statementById, statementsIn, wordsOf } from './statements.js';

export const TAKE_OUT = 'Take it out';

export interface Disagreement {
  statement: Statement;
  objection: Statement;
}

/** Oldest first. */
export function disagreementsIn(spec: Spec): Disagreement[] {
  return statementsIn(spec, 'objection').flatMap((objection) => {
    const statement = statementById(spec, objection.parent);
    return statement ? [{ statement, objection }] : [];
  });
}

function labelOfView(side: Statement): string {
  if (side.section === 'objection' && !side.fields?.into && side.text !== TAKE_OUT)
    return `${side.fields?.moveTo ? 'Make it a non-goal' : 'Drop that line'}: `;
  const isExclusion = (side.fields?.into ?? side.section) === 'non_goal';
  return isExclusion ? 'Out of scope: ' : '';
}

/** One side, worded so that it can't be taken for its opposite. */
export const viewOf = (side: Statement): string => labelOfView(side) + wordsOf(side);

/** Whether someone typed or chose these very words. A model's or the bot's wording gets no quotation marks. */
const isVerbatim = (side: Statement): boolean =>
  partsOf(side).every((part) => side.evidence.some(({ text }) => text === part || isQuoted(part, text)));

const withoutStop = (words: string): string => words.replace(/(?<!\.)\.$/, '');

/** One side as people are shown it. `fit` cuts or trims its words. */
export function shownView(side: Statement, fit = withoutStop): string {
  if (side.text === TAKE_OUT) return 'Drop that line';
  const words = fit(wordsOf(side));
  return labelOfView(side) + (isVerbatim(side) ? `“${words}”` : words);
}

/** What one side comes to, for a place that doesn't show the other. */
export function aimOfView(spec: Spec, side: Statement): string {
  const subject = side.section === 'objection' && !side.fields?.into && statementById(spec, side.parent);
  return subject
    ? `${side.fields?.moveTo ? 'Make this a non-goal' : 'Take out'}: ${viewOf(subject)}`
    : viewOf(side);
}

export function bothSides(spec: Spec, { statement, objection }: Disagreement): string {
  return [statement, objection]
    .map((side) => `${shownView(side)} (${listed(authorsOf(spec, side))})`)
    .join(' or ');
}

/** To follow a verb. Anything but a bare quotation needs a word before it. */
function afterVerb(side: Statement): string {
  const view = shownView(side);
  return view.startsWith('“') ? view : `this: ${view}`;
}

function viewHeld(spec: Spec, side: Statement): string {
  const verb = side.section === 'objection' || !isVerbatim(side) ? 'held' : 'had said';
  return `${listed(authorsOf(spec, side))} ${verb} ${afterVerb(side)}.`;
}

/** What is left of a record of dissent when the view that won has been taken back. */
export function oneSided(spec: Spec, { id }: Statement, overruled: Statement): Statement {
  const text = `${viewHeld(spec, overruled)} The decision went to another view, which has since been taken back.`;
  return { id, section: 'dissent', text, evidence: overruled.evidence };
}

const whose = (holders: string, decider: string): string =>
  holders === decider ? 'their own' : `${holders}'s`;

/** A record's words once the view that won has been edited. They repeat none of that view. */
export function withWinnerEdited(
  spec: Spec,
  { fields }: Statement,
  overruled: Statement,
  editor: string,
): string {
  const [, decider, day] = /^(.*), (.*)$/s.exec(fields?.ruling ?? '') ?? [];
  const decision = decider
    ? `On ${day}, ${decider} went with ${whose(editor, decider)}`
    : `The decision went to ${editor}'s`;
  return `${viewHeld(spec, overruled)} ${decision} view, which has been edited since.`;
}

/** What the ADR says of a disagreement that is over. */
export function recordOf(
  spec: Spec,
  kept: Statement,
  overruled: Statement,
  speaker: Speaker,
  atMs: number,
): string {
  const held = (side: Statement): string => listed(authorsOf(spec, side));
  if (kept.section === 'objection' && !kept.fields?.into) {
    const outcome = kept.fields?.moveTo
      ? 'make that a non-goal'
      : `take that ${overruled.section === 'non_goal' ? 'off the non-goals' : 'out'}`;
    const why =
      kept.text === TAKE_OUT
        ? `, as ${held(kept)} wanted.`
        : `. ${held(kept)} had objected: ${isVerbatim(kept) ? `“${kept.text}”` : kept.text}`;
    return `${viewHeld(spec, overruled)} On ${dayOf(atMs)}, ${speaker.name} decided to ${outcome}${why}`;
  }
  const verb = isAuthor(spec, overruled, speaker) ? 'gave that up for' : 'decided for';
  const view = shownView(kept);
  const winner = view.startsWith('“')
    ? `${view}, held by ${held(kept)}`
    : `${whose(held(kept), speaker.name)} view: ${view}`;
  return `${viewHeld(spec, overruled)} On ${dayOf(atMs)}, ${speaker.name} ${verb} ${winner}.`;
}

/** For a record of dissent: what has become of the statement that was decided for, if anything has. */
export function sinceDecided(spec: Spec, { fields }: Statement): string {
  if (fields?.subject === undefined) return '';
  const subject = statementById(spec, fields.subject);
  if (!subject) return 'that line is no longer in the spec';
  return shortHashOf(wordsOf(subject)) === fields.decided
    ? ''
    : `it now reads “${withoutStop(viewOf(subject))}”`;
}

/** The spec as the documents state it. What is in dispute is left out, and an open question gives both views. */
export function agreed(spec: Spec): Spec {
  const open = disagreementsIn(spec);
  const disputed = new Set(open.map(({ statement }) => statement.id));
  const questions = open.map((disagreement): Statement => {
    const { statement, objection } = disagreement;
    const evidence = [...statement.evidence, ...objection.evidence];
    return {
      id: objection.id,
      section: 'question',
      text: `Not agreed: ${bothSides(spec, disagreement)}.`,
      evidence,
    };
  });
  const standing = spec.statements.filter(
    ({ id, parent = '' }) => !disputed.has(id) && !disputed.has(parent),
  );
  return { ...spec, statements: [...standing, ...questions] };
}
