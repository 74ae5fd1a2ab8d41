import type { Remark } from '../../../../schemas/interview.js';
import type { Form } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { INPUT_CHARS } from '../../../adapters/slack/form.js';
import { md, text } from '../../../adapters/slack/markup.js';
import { quoting, verbatim } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import { type Disagreement, disagreementsIn } from '../../../specification/disagreements.js';
import type { Citable, Operation } from '../../../specification/operation.js';
import { isAspect, labelOf, OPEN_SECTIONS } from '../../../specification/sections.js';
import {
  authorsOf,
  sourcesOf,
  statementById,
  statementsIn,
  wordsOf,
} from '../../../specification/statements.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { replaceWords } from '../../../text/quotation.js';
import { escapeRegExp, sharedStems, stemsOf } from '../../../text/words.js';
import { apply, record } from '../changing/apply.js';
import type { Actions, Context } from '../context.js';
import { DISAGREE } from '../offers.js';
import { gradeFor } from '../../../interview/goal/values.js';
import { piecesOf } from '../../../interview/plain/pieces.js';

const MAX_FORM_CHOICES = 100;
const MAX_CHOICE_CHARS = 75;
const MIN_STEM_CHARS = 3;
const TYPED = /^\s*(?:i )?disagree\s*[:,–—-]\s*(?=\S)/i;
const QUANTITY = /^\d[\d.,]{0,15}\s?(\S{0,12}?)\.?$/;
const NOTHING_SAID = 'Nobody else has said anything yet. To change your own answer, edit your message.';

/** The view in "disagree: …", or nothing for any other message. */
export const typedView = (message: string): string | undefined =>
  TYPED.test(message) ? message.replace(TYPED, '') : undefined;

const saidBy = ({ spec }: SpecData, statement: Statement, { id }: Person): boolean =>
  sourcesOf(spec, statement).some(({ by }) => by.id === id);

/** What others have said, the latest first. */
export function latestOfOthers(data: SpecData, by: Person): Statement[] {
  const latest = ({ evidence }: Statement): number => Math.max(...evidence.map(({ source }) => source));
  return statementsIn(
    data.spec,
    ...OPEN_SECTIONS.filter((section) => !['name', 'question'].includes(section)),
  )
    .filter((statement) => statement.evidence.length > 0 && !saidBy(data, statement, by))
    .toSorted((a, b) => latest(b) - latest(a));
}

/** The oldest open disagreement that this person has a view in, and which view is theirs. */
export function sideOf(data: SpecData, by: Person): (Disagreement & { own: keyof Disagreement }) | undefined {
  for (const disagreement of disagreementsIn(data.spec)) {
    const own = (['objection', 'statement'] as const).find((side) => saidBy(data, disagreement[side], by));
    if (own) return { ...disagreement, own };
  }
  return undefined;
}

/** A view that is only a quantity, such as "25 MB", stands in the statement's sentence, if that has just one like it. */
function withQuantity(
  { text: words, fields }: Statement,
  view: string,
): Pick<Statement, 'text' | 'fields'> | undefined {
  const unit = QUANTITY.exec(view)?.[1];
  const holder = fields?.target ?? words;
  const found =
    unit === undefined
      ? []
      : (holder.match(new RegExp(`\\d(?:[\\d.,]{0,15}\\d)?${unit && `\\s?${escapeRegExp(unit)}`}`, 'gi')) ??
        []);
  if (found.length !== 1) return undefined;
  const changed = replaceWords(holder, found[0], view.replace(/\.$/, ''));
  return fields?.target ? { text: words, fields: { ...fields, target: changed } } : { text: changed, fields };
}

/** The statement that a view shares most words with, or else the latest. The thread sees both, and Undo takes it back. */
function likeliestTarget(data: SpecData, by: Person, view: string): Statement | undefined {
  const stems = new Set([...stemsOf(view)].filter((stem) => stem.length >= MIN_STEM_CHARS));
  const score = (statement: Statement): number =>
    (withQuantity(statement, view) ? 100 : 0) + sharedStems(stems, stemsOf(wordsOf(statement)));
  return latestOfOthers(data, by).toSorted((a, b) => score(b) - score(a))[0];
}

/** What an objection wants done with the statement. */
const AIMS = { instead: 'Say this instead', out: 'Take it out', non_goal: 'Make it a non-goal' };
type Aim = keyof typeof AIMS;

export const aimOf = ({ fields }: Statement): Aim =>
  fields?.into ? 'instead' : fields?.moveTo ? 'non_goal' : 'out';

export function disputeOf(
  message: Citable,
  target: Statement,
  view: string,
  aim: Aim = 'instead',
): Operation {
  const reason = { op: 'dispute', id: target.id, ...verbatim(message, view) } as const;
  const moveTo = isAspect(target.section) ? 'out_of_scope' : 'non_goal';
  if (aim !== 'instead') return aim === 'out' ? reason : { ...reason, fields: { moveTo } };
  const wording = withQuantity(target, view) ?? { text: view };
  // To win against a non-goal is to want the thing.
  const into = target.section === 'non_goal' ? 'story' : target.section;
  const fields = gradeFor(into, wording.text) ?? wording.fields;
  return { op: 'dispute', id: target.id, into, text: wording.text, fields, evidence: quoting(message, view) };
}

function raise(
  context: Context,
  remark: Remark,
  target: Statement | undefined,
  view: string,
  aim?: Aim,
): void {
  const { turn, data } = context;
  if (!target) return turn.whisper(remark.by, NOTHING_SAID);
  if (aim === 'non_goal' && target.section === 'non_goal')
    return turn.whisper(remark.by, `${target.id} is a non-goal already, so nothing changed.`);
  const isQueued = disagreementsIn(data.spec).length > 0;
  const operation = disputeOf(citable(data, remark), target, view, aim);
  if (!apply(context, remark, [operation], { kind: 'answer', isQuiet: true })) return;
  turn.outcome = `${remark.by.name} gave a view`;
  if (isQueued)
    turn.whisper(
      remark.by,
      md`Noted against “${excerpt(target.text, 100)}”. I'll show it once the open disagreement is decided.`,
    );
}

export function raiseTyped(context: Context, remark: Remark): void {
  const { data } = context;
  const { text: words } = citable(data, remark);
  const view = typedView(words) ?? words;
  // In a goal, a label says which field is meant.
  const [piece] = data.spec.kind ? piecesOf(view, false, data.spec) : [];
  const named = latestOfOthers(data, remark.by).find(({ section }) => section === piece?.section);
  if (piece && named) raise(context, remark, named, piece.text);
  else raise(context, remark, likeliestTarget(data, remark.by, view), view);
}

const remarkAt = ({ remarks }: SpecData, ts: string): Remark | undefined =>
  remarks.findLast((remark) => remark.ts === ts && remark.state !== 'dealt_with');

/** Nothing if nobody else has said anything. From the note on a message, it is filled in with that. */
export function disagreeForm(
  data: SpecData,
  { by, argument }: Pick<Action, 'by' | 'argument'>,
): Form | undefined {
  const statements = latestOfOthers(data, by).slice(0, MAX_FORM_CHOICES);
  const choices = statements.map((statement) => ({
    value: statement.id,
    label: excerpt(
      `${labelOf(statement.section)}: ${statement.text} (${listed(authorsOf(data.spec, statement))})`,
      MAX_CHOICE_CHARS,
    ),
  }));
  if (choices.length === 0) return undefined;
  const view = remarkAt(data, argument)?.text.slice(0, INPUT_CHARS);
  // A retort is most likely to what was said last.
  const target = view && statements[0];
  const hint = 'Or why it should go. The thread sees both views, and the owner decides.';
  return {
    title: 'Disagree',
    submit: 'Raise it',
    fields: [
      {
        id: 'statement',
        label: 'Statement',
        kind: 'choice',
        choices,
        ...(target && { initial: target.id }),
      },
      {
        id: 'aim',
        label: 'What should happen to it?',
        kind: 'choice',
        choices: Object.entries(AIMS).map(([value, label]) => ({ value, label })),
        initial: 'instead',
      },
      {
        id: 'view',
        label: 'What should it say instead?',
        kind: 'lines',
        hint,
        ...(view && { initial: view }),
      },
    ],
  };
}

export const DISAGREE_ACTIONS: Actions = {
  disagree(context, action) {
    const { turn, data } = context;
    const { by, ts, values, argument } = action;
    const earlier = remarkAt(data, argument);
    const view = values?.view?.trim();
    const target = statementById(data.spec, values?.statement);
    if (view && target) {
      if (earlier) earlier.state = 'dealt_with';
      const remark =
        earlier?.text === view
          ? earlier
          : record(context, { by, ts: earlier?.ts ?? ts, text: view }, { clicked: true });
      raise(
        context,
        remark,
        target,
        view,
        (['out', 'non_goal'] as const).find((aim) => aim === values?.aim),
      );
    } else if (view) turn.whisper(by, md`That statement is gone, so nothing changed.\nYou entered:\n${view}`);
    else if (earlier) raiseTyped(context, earlier);
    else if (!disagreeForm(data, action)) turn.whisper(by, NOTHING_SAID);
    else {
      const how = text(md`Type \`disagree:\` and what it should say instead, or pick the statement here.`);
      turn.askPrivately(by, [how, buttons([DISAGREE])], 'disagree');
    }
  },
};
