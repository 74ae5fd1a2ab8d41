import type { Metric, Spec, Statement } from './model.js';
import { MODULES_LABEL, optionText } from './render.js';
import { drawingOf } from './screens.js';
import { shown } from './statements.js';

interface ReviewGroup {
  label?: string;
  lines: string[];
  code?: string;
}

export interface ReviewSection {
  id: 'problem' | 'goals' | 'stories' | 'decision' | 'architecture' | 'data' | 'wireframes';
  title: string;
  groups: ReviewGroup[];
}

const group = (label: string, statements: Statement[]): ReviewGroup => ({
  label,
  lines: statements.map(shown),
});

function metricLine({ metric, current, target, measured }: Metric): string {
  const notes = [current && `now: ${current}`, measured && `measured: ${measured}`]
    .filter(Boolean)
    .join('; ');
  return `${metric === target ? metric : `${metric}: ${target ?? 'no target yet'}`}${notes && ` (${notes})`}`;
}

/** The spec in plain text, in the order of the review. It holds no date or approval, so only an edit changes it. */
export function reviewSections(spec: Spec): ReviewSection[] {
  const { adr, design } = spec;
  const sections: ReviewSection[] = [
    {
      id: 'problem',
      title: 'Problem',
      groups: [
        { lines: [...(spec.summary ? [spec.summary] : []), ...spec.problem].map(shown) },
        group('Users', spec.users),
      ],
    },
    {
      id: 'goals',
      title: 'Goals and non-goals',
      groups: [
        group('Goals', spec.goals),
        { label: 'Success metrics', lines: spec.metrics.map(metricLine) },
        group('Non-goals', spec.nonGoals),
        group('Scope', spec.scope),
      ],
    },
    {
      id: 'stories',
      title: 'User stories',
      groups: spec.stories.map((story) => ({
        label: `${story.id}: ${story.title}`,
        lines: [shown(story), ...story.criteria.map(({ id, text }) => `${id}: ${text}`)],
      })),
    },
    {
      id: 'decision',
      title: 'Context and decision',
      groups: [
        group('Constraints', spec.constraints),
        { label: 'Options', lines: adr.options.map(optionText) },
        group('Decision', adr.decision),
      ],
    },
    {
      id: 'architecture',
      title: 'Architecture',
      groups: [
        { lines: design.architecture.map(shown) },
        group(MODULES_LABEL, design.modules),
        {
          label: 'Contracts',
          lines: design.contracts.map(({ signature, note }) => (note ? `${signature}: ${note}` : signature)),
        },
        group('Error handling', design.errors),
      ],
    },
    {
      id: 'data',
      title: 'Data models',
      groups: [
        { lines: design.dataNotes.map(shown) },
        ...design.models.map(({ name, fields }) => ({
          label: name ?? 'Fields',
          lines: fields.map((field) => (field.note ? `${field.name} (${field.note})` : field.name)),
        })),
      ],
    },
    {
      id: 'wireframes',
      title: 'Wireframes',
      groups: spec.screens.map((screen) => ({
        label: shown({ text: screen.name, basis: screen.basis }),
        lines: [],
        code: drawingOf(screen),
      })),
    },
  ];
  return sections
    .map((section) => ({
      ...section,
      groups: section.groups.filter(({ lines, code }) => lines.length > 0 || code),
    }))
    .filter(({ groups }) => groups.length > 0);
}
