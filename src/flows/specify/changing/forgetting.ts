import type { Change, Remark } from '../../../../schemas/interview.js';
import type { Edit, Evidence, Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { oneSided } from '../../../specification/disagreements.js';
import { Draft } from '../../../specification/draft.js';
import { citedBy, statementById, statementsIn } from '../../../specification/statements.js';
import { revert } from '../../../specification/taking-back.js';
import { editsAfter, type Fate, specAfter, withoutEvidence } from '../../../specification/withdrawal.js';
import { dropEchoes } from './echoes.js';

export const changesBy = ({ changes }: SpecData, { id }: Remark): Change[] =>
  changes.filter(({ remark }) => remark === id);

export const editsBy = (data: SpecData, remark: Remark): Edit[] =>
  changesBy(data, remark).flatMap(({ edits }) => edits);

/** Changes the spec and its history alike, so that Undo can't bring back words that their author took out. */
export function rewrite(data: SpecData, fate: Fate): void {
  const old: string[] = [];
  const noting: Fate = (statement) => {
    const left = fate(statement);
    if (left?.text !== statement.text) old.push(statement.text);
    return left;
  };
  data.spec = specAfter(data.spec, noting).spec;
  for (const change of data.changes) change.edits = editsAfter(change.edits, noting);
  if (old.length > 0) dropEchoes(data, old);
}

export function forget(data: SpecData, isGone: (evidence: Evidence) => boolean): void {
  const history = data.changes.flatMap(({ edits }) => edits);
  rewrite(data, withoutEvidence(isGone, history, data.spec.sources));
}

/** The view that a record of dissent went against, as it read then. */
export function overruledIn({ changes }: SpecData, record: Statement): Statement | undefined {
  const isRecord = ({ after }: Edit): boolean => after?.id === record.id;
  const edits = changes.find((change) => change.edits.some(isRecord))?.edits ?? [];
  const earlier = edits.slice(0, edits.findIndex(isRecord)).flatMap(({ before }) => before ?? []);
  const objection = earlier.findLast(({ section }) => section === 'objection');
  // A statement that won was left as it stood.
  return (
    objection &&
    (earlier.slice(earlier.indexOf(objection)).find(({ id }) => id === objection.parent) ?? objection)
  );
}

/** The records of dissent that quote a message as a side, without it, where the view that lost is another's. */
function dissentWithout(data: SpecData, remark: Remark): Statement[] {
  const isOwn = ({ source }: Evidence): boolean => source === remark.id;
  const made = editsBy(data, remark).map(({ after }) => after?.id);
  return statementsIn(data.spec, 'dissent').flatMap((record) => {
    if (!record.evidence.some(isOwn) || made.includes(record.id)) return [];
    const overruled = overruledIn(data, record);
    return overruled && !overruled.evidence.some(isOwn) ? oneSided(data.spec, record, overruled) : [];
  });
}

/** A view that lost stays on record, unless it is back in the spec. */
function keepDissent(data: SpecData, records: Statement[]): void {
  const draft = new Draft(data.spec);
  const standing = data.spec.statements.flatMap(({ evidence }) => evidence);
  const isBack = (view: Evidence): boolean =>
    standing.some(({ source, text }) => source === view.source && text === view.text);
  for (const record of records) if (!record.evidence.every(isBack)) draft.put(record);
  data.spec = draft.result.spec;
}

/** As if the message had never been sent. A decision on a view that it gave lapses, and what it removed comes back. */
export function takeBack(data: SpecData, remark: Remark): void {
  const isOwn = ({ source }: Evidence): boolean => source === remark.id;
  const dissent = dissentWithout(data, remark);
  const isRulingOnIt = ({ kind, edits }: Change): boolean =>
    kind === 'ruling' &&
    edits.some(({ before }) => before?.section === 'objection' && before.evidence.every(isOwn));
  for (const ruling of data.changes.filter(isRulingOnIt).toReversed())
    data.spec = revert(data.spec, ruling.edits.splice(0)).spec;

  for (const { edits } of changesBy(data, remark).toReversed()) {
    const made = edits.flatMap(({ before, after }) => (after && !before ? [after.id] : []));
    const isSuperseded = made.length > 0 && !made.some((id) => statementById(data.spec, id));
    // A removal or a move leaves no evidence to go by.
    const traceless = edits.filter(({ after }) => !after?.evidence.some(isOwn));
    if (!isSuperseded) data.spec = revert(data.spec, traceless).spec;
  }
  forget(data, isOwn);
  keepDissent(data, dissent);
  for (const change of changesBy(data, remark)) change.edits = [];
}

/** Lists as unused the messages whose statements went along with another's, such as the criteria of a deleted story. */
export function listOrphans(data: SpecData, earlier: Spec, but: number | undefined): void {
  const [then, now] = [citedBy(earlier.statements), citedBy(data.spec.statements)];
  for (const remark of data.remarks) {
    const { id, state } = remark;
    if (id !== but && state === 'dealt_with' && then.has(id) && !now.has(id)) remark.state = 'unused';
  }
}
