/** What becomes of a decision when the view that won is edited. */
import type { Remark } from '../../../../schemas/interview.js';
import type { Evidence, Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, mention, note } from '../../../adapters/slack/markup.js';
import { sinceDecided, withWinnerEdited } from '../../../specification/disagreements.js';
import { joined } from '../../../specification/draft.js';
import type { Wording } from '../../../specification/operation.js';
import { statementById, statementsIn, wordsOf } from '../../../specification/statements.js';
import { restsOn, reworded } from '../../../specification/withdrawal.js';
import { type Context, tell } from '../context.js';
import { editsBy, overruledIn, rewrite } from './forgetting.js';

interface Win {
  /** The objection, as the line that it became. */
  view: Wording;
  subject: Statement;
  overruled: Statement;
}

/** Nothing unless all that the message did was to object, and its words now stand by a decision. */
export function winOf(data: SpecData, remark: Remark): Win | undefined {
  const [first, ...more] = editsBy(data, remark);
  const objection = first?.after;
  if (objection?.section !== 'objection') return undefined;
  const { into, ...fields } = objection.fields ?? {};
  const view = { text: objection.text, evidence: objection.evidence, fields };
  for (const record of into ? statementsIn(data.spec, 'dissent') : []) {
    const subject = statementById(data.spec, record.fields?.subject);
    const overruled = overruledIn(data, record);
    const isAll = more.every(({ after }) => after?.id === subject?.id);
    if (subject && overruled && isAll && restsOn(subject, view)) return { view, subject, overruled };
  }
  return undefined;
}

/** As if the objection had been in its new words when it won. */
export const followWin = (data: SpecData, { view }: Win, now: Wording): void =>
  rewrite(data, reworded(view, now));

/** Keeps the records of decisions for this message's view, without the words that it no longer has. */
export function keepRulings(data: SpecData, remark: Remark, isGone: (each: Evidence) => boolean): void {
  for (const record of statementsIn(data.spec, 'dissent')) {
    const overruled = overruledIn(data, record);
    if (!record.evidence.some(isGone) || !overruled || overruled.evidence.some(isGone)) continue;
    const now = statementById(data.spec, record.fields?.subject)?.evidence ?? [];
    const own = now.filter(({ source }) => source === remark.id);
    const isSame = sinceDecided(data.spec, record) === '' && own.length > 0 && !own.some(isGone);
    const hasDecided = editsBy(data, remark).some(({ after }) => after?.id === record.id);
    const text =
      isSame || hasDecided ? record.text : withWinnerEdited(data.spec, record, overruled, remark.by.name);
    const evidence = joined(record.evidence, own).filter((each) => !isGone(each));
    rewrite(data, (each) => (each.id === record.id ? { ...each, text, evidence } : each));
  }
}

/** Tells the owner if someone's edit has changed a line that was decided for. */
export function tellOfChangedRulings(context: Context, { by }: Remark, earlier: Spec): void {
  const { turn, data } = context;
  const { owner } = turn.thread;
  const hasChanged = ({ fields }: Statement): boolean => {
    const [then, now] = [earlier, data.spec].map((spec) => statementById(spec, fields?.subject));
    return then !== undefined && (!now || wordsOf(now) !== wordsOf(then));
  };
  if (by.id === owner.id || !statementsIn(data.spec, 'dissent').some(hasChanged)) return;
  tell(
    context,
    note(
      md`${mention(owner.id)}, that edit changes the view that was chosen in a disagreement. The decision stands, so say if you no longer agree.`,
    ),
  );
}
