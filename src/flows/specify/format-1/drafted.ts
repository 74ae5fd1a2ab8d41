import type { DraftedLine } from '../../../../schemas/format-1/spec-thread.js';
import type { Evidence, Section } from '../../../../schemas/spec.js';
import { joined } from '../../../specification/draft.js';
import type { Line, Reading } from './lines.js';
import { writtenScreens } from './written.js';

/** Format 1 stored a removed line under a key that starts with its `label`. */
const KINDS: Record<DraftedLine['kind'], { section: Section; label: string; ofDecision?: true }> = {
  option: { section: 'alternative', label: 'Other options', ofDecision: true },
  // As a reason, it would answer for the team at the last check.
  benefit: { section: 'architecture', label: 'Benefits', ofDecision: true },
  drawback: { section: 'drawback', label: 'Drawbacks', ofDecision: true },
  architecture: { section: 'architecture', label: 'Architecture', ofDecision: true },
  contract: { section: 'interface', label: 'Contracts' },
  error: { section: 'failure', label: 'Error handling' },
  field: { section: 'data', label: 'Data' },
  element: { section: 'screen', label: 'Wireframes' },
};

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function textOf({ kind, parent, name, text }: DraftedLine): string {
  if (kind === 'element') return `${parent}\n- ${text}`;
  const subject = kind === 'benefit' ? 'Benefit' : [parent, name].filter(Boolean).join(', ');
  return subject ? `${subject}: ${text}` : text;
}

/** The model's lines whose facts still stand and that nobody removed, as assumptions. */
export function draftedIn({ old, moment }: Reading): Line[] {
  const { draft, removed = [] } = old.drafting ?? {};
  const live = new Set(moment.facts.map(({ id }) => id));
  const decisions = moment.facts.filter(({ topic, detail }) => topic === 'design.decision' && !detail?.none);
  const isSameDecision = decisions.map(({ id }) => id).join() === draft?.decisions.join();
  const gone = removed.flatMap(({ key, answer }) => (moment.has(answer) ? [letters(key)] : []));
  const stands = ({ kind, name, text, cites }: DraftedLine): boolean =>
    cites.every((id) => live.has(id)) &&
    (isSameDecision || !KINDS[kind].ofDecision) &&
    !gone.some((key) => key.startsWith(letters(KINDS[kind].label)) && key.endsWith(letters(name + text)));
  const lines: Line[] = [];
  for (const line of (draft?.lines ?? []).filter(stands)) {
    const key = `drafted ${line.kind === 'element' ? line.parent : textOf(line)}`;
    const known = lines.find((each) => each.key === key);
    if (!known) lines.push({ key, section: KINDS[line.kind].section, text: textOf(line), evidence: [] });
    else if (line.kind === 'element') known.text += `\n- ${line.text}`;
  }
  return lines;
}

/** Those of the wireframes that were handed off, for as long as the messages that named them count. */
export function screensIn({ old, sources, moment }: Reading): Line[] {
  const screens = old.amend ? writtenScreens(old.amend.version.documents) : [];
  return screens.flatMap(({ name, elements, sources: cited }): Line[] => {
    const evidence: Evidence[] = joined(
      ...moment.facts.map((fact) => sources.evidenceFor(fact, moment)),
    ).filter(({ source }) => cited.includes(source));
    if (cited.length > 0 && evidence.length === 0) return [];
    const text = [name, ...elements.map((element) => `- ${element}`)].join('\n');
    return [{ key: `screen ${name}`, section: 'screen', text, evidence }];
  });
}
