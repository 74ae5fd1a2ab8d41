import type { Edit, Section } from '../../../../schemas/spec.js';
import type { HandedOff, SpecData } from '../../../../schemas/spec-thread.js';
import { labelOf } from '../../../specification/sections.js';
import { wordsOf } from '../../../specification/statements.js';
import { differences } from '../../../specification/taking-back.js';
import { shortHashOf } from '../../../text/hash.js';
import { notIn } from '../../../text/prints.js';

export interface Difference {
  kind: 'added' | 'changed' | 'removed';
  /** The id of a story, a criterion or a non-goal, and else the section. */
  label: string;
  hasId: boolean;
  text: string;
  was?: string;
}

const WITH_IDS: Section[] = ['story', 'criterion', 'expected', 'unchanged', 'non_goal'];

/** Words can be in a footnote alone, or be marked as deleted on both sides. */
const QUOTATIONS: Difference = {
  kind: 'removed',
  label: 'Quotations',
  hasId: false,
  text: 'Words that their author took back',
};

/** Whether the version that developers have holds words that were taken back. */
export const needsAmending = ({ handedOff, takenBack }: SpecData): boolean =>
  handedOff !== undefined && handedOff.edition.amendments.length <= (takenBack?.upTo ?? -1);

/** The prints of what was taken back, but for what someone has since said again. */
export function wordsToRemove(
  { takenBack }: SpecData,
  { documents }: Pick<HandedOff, 'documents'>,
): number[] | undefined {
  return (
    takenBack && [
      ...notIn(
        takenBack.prints,
        Object.values(documents).flatMap((text) => text ?? []),
      ),
    ]
  );
}

function rankOf({ before, after }: Edit): number {
  const at = WITH_IDS.findIndex((section) => section === (after ?? before)?.section);
  return at < 0 ? WITH_IDS.length : at;
}

/** How the spec differs from the version that developers have: stories, criteria, non-goals, and then the rest. */
export function differencesOf(data: SpecData): Difference[] {
  const { spec, handedOff } = data;
  if (!handedOff) return [];
  const edits = differences(handedOff.edition.spec, spec).toSorted((a, b) => rankOf(a) - rankOf(b));
  if (edits.length === 0 && needsAmending(data)) return [QUOTATIONS];
  return edits.flatMap(({ before, after }): Difference[] => {
    const statement = after ?? before;
    if (!statement) return [];
    const hasId = WITH_IDS.includes(statement.section);
    const line = {
      label: hasId ? statement.id : labelOf(statement.section),
      hasId,
      text: wordsOf(statement),
    };
    return [
      before && after
        ? { ...line, kind: 'changed', was: wordsOf(before) }
        : { ...line, kind: after ? 'added' : 'removed' },
    ];
  });
}

export const digestOf = (all: Difference[]): string => shortHashOf(JSON.stringify(all));
