import type { Edition } from '../../../schemas/edition.js';
import type { Card, Line } from '../../../schemas/memory.js';
import type { Section, Spec } from '../../../schemas/spec.js';
import { agreed } from '../../specification/disagreements.js';
import { linkOf } from '../../specification/documents/footnotes.js';
import { labelOf } from '../../specification/sections.js';
import { nameOf, sourcesOf, statementById, wordsOf } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';

export const MAX_LINE_CHARS = 600;
/** One-word answers to the bot's own questions, which mean nothing by themselves. */
const UNSEARCHED = new Set<Section>(['name', 'kind', 'size', 'experience', 'frequency']);
/** Alone, these lines could be taken for what was agreed. */
const LABELS: Partial<Record<Section, string>> = {
  non_goal: 'Out of scope',
  alternative: 'Rejected alternative',
  question: 'Open question',
  decision: 'Decision',
  criterion: 'Criterion',
  story: 'Story',
};

/** What a spec states, with who said it. What is in dispute appears as an open question. */
export function cardLines(whole: Spec): Line[] {
  const spec = agreed(whole);
  return spec.statements
    .filter(({ section }) => !UNSEARCHED.has(section))
    .map((statement) => {
      const parent = statementById(spec, statement.parent);
      const sources = sourcesOf(spec, statement);
      return {
        id: statement.id,
        label: LABELS[statement.section] ?? labelOf(statement.section),
        text: excerpt(wordsOf(statement), MAX_LINE_CHARS),
        ...(parent && { under: excerpt(parent.fields?.title ?? parent.text, MAX_LINE_CHARS) }),
        said: sources
          .filter((source) => source === sources.findLast(({ by }) => by.id === source.by.id))
          .map((source) => ({ name: source.by.name, link: linkOf(spec, source) })),
      };
    });
}

export function cardOf(
  { spec, date }: Pick<Edition, 'spec' | 'date'>,
  place: Pick<Card, 'team' | 'id' | 'repo' | 'channel' | 'path'>,
): Card {
  return { ...place, name: nameOf(spec), date, link: spec.link, lines: cardLines(spec) };
}
