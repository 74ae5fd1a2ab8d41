import type { Section, Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { agreed } from '../../../specification/disagreements.js';
import { drawingOf } from '../../../specification/documents/wireframes.js';
import { labelOf } from '../../../specification/sections.js';
import {
  criteriaOf,
  isAssumption,
  nameOf,
  outsidersOf,
  statementsIn,
  wordsInContext,
} from '../../../specification/statements.js';
import { excerpt, listed } from '../../../text/phrases.js';
import { type Page, paginate, type Row } from './paginate.js';
import { isFix } from '../../../specification/fix.js';

/** The parts of the review, in order. Words that name no section go to the first of a part's. */
export const PARTS: Record<string, { title: string; sections: Section[] }> = {
  fix: { title: 'The fix', sections: ['expected', 'steps', 'actual', 'unchanged'] },
  problem: { title: 'Problem', sections: ['problem', 'summary', 'user', 'experience', 'frequency', 'name'] },
  goals: { title: 'Goals and non-goals', sections: ['metric', 'non_goal', 'goal', 'kind', 'size'] },
  stories: { title: 'User stories', sections: ['story', 'criterion'] },
  decision: {
    title: 'Context and decision',
    sections: ['decision', 'reason', 'alternative', 'drawback', 'integration', 'quality'],
  },
  architecture: { title: 'Architecture', sections: ['architecture', 'interface', 'failure', 'edge_case'] },
  data: { title: 'Data models', sections: ['data'] },
  wireframes: { title: 'Wireframes', sections: ['screen'] },
  assumptions: { title: 'Assumptions', sections: [] },
};

/** A fix is reviewed on one page, which also has its name and what the idea said. */
const ON_A_FIX: Section[] = ['summary', 'problem', 'steps', 'actual', 'expected', 'unchanged', 'name'];

export function sectionsOn(spec: Spec, part: string): Section[] {
  if (isFix(spec) && part === 'fix') return ON_A_FIX;
  return (PARTS[part]?.sections ?? []).filter((section) => !isFix(spec) || !ON_A_FIX.includes(section));
}

/** On the page of assumptions, they are a requirement. */
export const homeOf = (part: string): Section => PARTS[part]?.sections[0] ?? 'quality';

export const sectionOnScreen = ({ phase }: SpecData): string | undefined =>
  phase.name === 'review' || phase.name === 'amending' ? phase.section : undefined;

/** A part's lines, in the order in which a typed edit numbers them. What the bot assumed is read once, on its own page. */
export function linesOn(whole: Spec, part: string): Statement[] {
  const spec = agreed(whole);
  if (part === 'assumptions') return spec.statements.filter(isAssumption);
  return sectionsOn(spec, part)
    .flatMap((section) => statementsIn(spec, section))
    .filter((each) => !isAssumption(each));
}

function rowsOf(spec: Spec, part: string): Row[] {
  const lines = linesOn(spec, part);
  const shown = (statement: Statement): string => {
    const outsiders = outsidersOf(spec, statement);
    return `${wordsInContext(statement)}${outsiders.length > 0 ? ` · said by ${listed(outsiders)}` : ''}`;
  };
  const bullet = (statement: Statement): Row => ({
    kind: 'bullet',
    text: `${statement.id.startsWith('ST') ? '' : `${statement.id}: `}${shown(statement)}`,
  });
  if (part === 'assumptions')
    return lines.map(({ text }, index) => ({ kind: 'line', text: `${index + 1}. ${text}` }));
  if (part === 'wireframes')
    return lines.flatMap((screen): Row[] => [
      { kind: 'label', text: excerpt(screen.text.split('\n')[0] ?? '', 80) },
      { kind: 'code', text: drawingOf(screen) },
    ]);
  if (part === 'stories')
    return lines
      .filter(({ section }) => section === 'story')
      .flatMap((story): Row[] => [
        { kind: 'label', text: story.fields?.title ? `${story.id}: ${story.fields.title}` : story.id },
        { kind: 'line', text: shown(story) },
        ...criteriaOf(agreed(spec), story).map(bullet),
      ]);
  const sections = [...new Set(lines.map(({ section }) => section))].filter((section) => section !== 'name');
  const rows = sections.flatMap((section): Row[] => [
    { kind: 'label', text: labelOf(section) },
    ...lines.filter((each) => each.section === section).map(bullet),
  ]);
  if (isFix(spec)) return part === 'fix' ? [{ kind: 'line', text: `Name: ${nameOf(spec)}` }, ...rows] : rows;
  if (part !== 'problem') return rows;
  // Even a bare idea is shown once, so that a person agrees to it.
  const nothing: Row[] =
    sections.includes('problem') || statementsIn(spec, 'actual').length > 0
      ? []
      : [{ kind: 'line', text: 'Nobody has described the problem yet.' }];
  return [{ kind: 'line', text: `Name: ${nameOf(spec)}` }, ...nothing, ...rows];
}

/** A page holds no date or approval, so only an edit changes its digest. */
export function pagesOf(spec: Spec): Page[] {
  return Object.entries(PARTS).flatMap(([part, { title }]) => paginate(part, title, rowsOf(spec, part)));
}

export function unconfirmedPages(
  { spec, confirmed }: Pick<SpecData, 'spec' | 'confirmed'>,
  pages = pagesOf(spec),
): Page[] {
  return pages.filter(({ digest }) => !confirmed.some((page) => page.digest === digest));
}
