import type { Edit, Spec, Statement } from '../../schemas/spec.js';
import { type Changed, Draft } from './draft.js';
import { statementById, wordsOf } from './statements.js';

const isAsLeft = (now: Statement, then: Statement): boolean =>
  now.section === then.section && wordsOf(now) === wordsOf(then);

/** Open questions are listed by number, wherever the lines around them have gone since. */
function placeFor({ statements }: Spec, { id, section }: Statement, at: number): number {
  if (section !== 'question') return at;
  const later = statements.findIndex((each) => each.section === section && each.id > id);
  const earlier = statements.findLastIndex((each) => each.section === section && each.id < id);
  return Math.max(earlier + 1, later < 0 ? at : Math.min(at, later));
}

/** Takes edits back. A statement that someone has changed since stays as they left it. */
export function revert(spec: Spec, edits: Edit[]): Changed {
  const draft = new Draft(spec);
  for (const { before, after, at } of edits.toReversed()) {
    const now = statementById(draft.spec, (after ?? before)?.id);
    const isUntouched = after ? now !== undefined && isAsLeft(now, after) : now === undefined;
    if (!isUntouched) continue;
    if (before && (!before.parent || statementById(draft.spec, before.parent)))
      draft.put(before, placeFor(draft.spec, before, at));
    else if (!before && after) draft.drop(after.id);
  }
  return draft.result;
}

/** Frees the ids of statements that were added and taken straight back, so that a first draft has no gaps. */
export function withIdsFreed(spec: Spec, undone: Edit[]): Spec {
  const lastNumbers = { ...spec.lastNumbers };
  for (const { before, after } of undone.toReversed()) {
    const [prefix = '', number] = after?.id.split('-') ?? [];
    if (!before && !statementById(spec, after?.id) && lastNumbers[prefix] === Number(number))
      lastNumbers[prefix] = Number(number) - 1;
  }
  return { ...spec, lastNumbers };
}

/** What some edits come to, with each statement once. */
export function netOf(edits: Edit[]): Edit[] {
  const byId = new Map<string, Edit>();
  for (const edit of edits) {
    const id = (edit.after ?? edit.before)?.id ?? '';
    const first = byId.get(id) ?? edit;
    byId.set(id, { before: first.before, after: edit.after, at: first.at });
  }
  return [...byId.values()].filter(({ before, after }) => before ?? after);
}

/** How a later version differs in what it says. */
export function differences(earlier: Spec, later: Spec): Edit[] {
  return netOf([
    ...earlier.statements.map((before, at) => ({ before, at })),
    ...later.statements.map((after, at) => ({ after, at })),
  ]).filter(
    ({ before, after }) => !before || !after || !isAsLeft(before, after) || before.parent !== after.parent,
  );
}
