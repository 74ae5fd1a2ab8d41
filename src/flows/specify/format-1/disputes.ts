import type { Fact } from '../../../../schemas/format-1/transcript.js';
import type { Evidence } from '../../../../schemas/spec.js';
import { isSameText } from '../../../specification/documents/footnotes.js';
import { joined } from '../../../specification/draft.js';
import { dayOf, listed } from '../../../text/phrases.js';
import { type Line, type Reading, sectionOf, wordingOf } from './lines.js';
import { lineKeyOf } from './moment.js';

export interface Dispute {
  objection: Line;
  /** The facts that the objection holds, which are no statements while it stands. */
  views: Fact[];
}

export const objectionKey = (conflict: string): string => `objection ${conflict}`;

function disputeOf({ old, sources, moment }: Reading, conflict: string): Dispute[] {
  const raised = old.conflicts?.objections.find(({ answer }) => answer === conflict);
  const [earlier, later] = conflict.split('-');
  const answer = moment.answers.get(conflict);
  const target = moment.facts.find((fact) =>
    raised ? lineKeyOf(fact) === raised.line : fact.id === earlier,
  );
  const views = moment.facts.filter(({ id, answer: from }) =>
    raised ? from === conflict || moment.answers.get(from)?.revises === conflict : id === later,
  );
  if (!target) return [];
  const line = { key: objectionKey(conflict), section: 'objection', parent: lineKeyOf(target) } as const;
  const [view] = views;
  if (view) {
    if (isSameText(view.text, target.text)) return [];
    const wording = views.length > 1 ? { text: views.map(({ text }) => text).join('\n') } : wordingOf(view);
    const fields = { ...wording.fields, ...(!view.detail?.none && { into: sectionOf(view.topic) }) };
    const evidence = joined(...views.map((fact) => sources.evidenceFor(fact, moment)));
    return [{ objection: { ...line, text: wording.text, fields, evidence }, views }];
  }
  // An objection that offers nothing instead. One whose view has been removed since is over.
  const text = answer && moment.wordsOf(answer);
  if (!text || old.transcript.facts.some((fact) => fact.answer === conflict)) return [];
  const evidence: Evidence[] = [{ kind: 'quote', source: sources.numberOf(answer), text }];
  return [{ objection: { ...line, text, evidence }, views }];
}

/**
 * Format 1 also guessed at conflicts from the wording. Of those, only the ones that people were shown are known.
 * It always showed one that was open, so if the last one shown is over, so is every objection.
 */
export function disputesIn(reading: Reading, last: Reading): Dispute[] {
  const { objections = [], rulings = [], shown = null } = reading.old.conflicts ?? {};
  const isOpen = (at: Reading, key: string): boolean =>
    !rulings.some(({ conflict, answer }) => conflict === key && at.moment.has(answer));
  const isShown = shown !== null && isOpen(last, shown) && disputeOf(last, shown).length > 0;
  const keys = new Set([
    ...(isShown ? [shown, ...objections.map(({ answer }) => answer)] : []),
    ...rulings.flatMap(({ conflict, answer }) => (last.moment.has(answer) ? [conflict] : [])),
  ]);
  return [...keys].filter((key) => isOpen(reading, key)).flatMap((key) => disputeOf(reading, key));
}

export function dissentIn({ old, sources, moment }: Reading): Line[] {
  return (old.conflicts?.rulings ?? []).flatMap(({ answer: id, conflict, sides, kept }): Line[] => {
    const [ruling, objection] = [moment.answers.get(id), moment.answers.get(conflict)];
    const [winner, loser] = kept === 0 ? sides : sides.toReversed();
    if (!ruling || kept === null || !winner || !loser) return [];
    const evidence = [loser, winner].flatMap(({ facts, text }): Evidence[] =>
      facts.length === 0 && objection
        ? [{ kind: 'quote', source: sources.numberOf(objection), text }]
        : old.transcript.facts.flatMap((fact) =>
            facts.includes(fact.id) ? sources.evidenceFor(fact, moment) : [],
          ),
    );
    const text = `${listed(loser.names)} held “${loser.text}”. On ${dayOf(ruling.atMs)}, ${ruling.by.name} decided for “${winner.text}”, held by ${listed(winner.names)}.`;
    return [{ key: `dissent ${id}`, section: 'dissent', text, evidence: joined(evidence) }];
  });
}
