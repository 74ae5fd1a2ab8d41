import { MAX_TASK_CRITERIA, type Plan, type Task } from '../../../schemas/plan.js';
import type { Traceability } from '../../../schemas/spec-documents.js';
import type { Section, Spec } from '../../../schemas/spec.js';
import { agreed } from '../../specification/disagreements.js';
import { detailsOf } from '../../specification/documents/details.js';
import { nameOf, statementsIn } from '../../specification/statements.js';
import { inGroups } from '../../text/groups.js';
import { withoutStop } from '../../text/lists.js';
import { excerpt, threeDigits } from '../../text/phrases.js';

const MAX_NAME_CHARS = 60;

function wordsBesideCode(text: string): string {
  const details = detailsOf(text);
  const words = details.flatMap((each) => (each.kind === 'line' ? withoutStop(each.text) : [])).join('; ');
  if (details.every(({ kind }) => kind === 'line')) return words;
  return words ? `${words} (see the code in the PRD)` : 'see the code in the PRD';
}

/** The failing test, and then the fix. Criteria that these two have no room for get further tests. */
export function planFix(
  { user_stories, acceptance_criteria, adr_decisions }: Traceability,
  whole: Spec,
): Plan {
  const spec = agreed(whole);
  const name = excerpt(withoutStop(nameOf(spec)), MAX_NAME_CHARS);
  const told = (label: string, ...sections: Section[]): string => {
    const lines = statementsIn(spec, ...sections).map(({ text }) => wordsBesideCode(text));
    return lines.length > 0 ? ` ${label}: ${lines.map(withoutStop).join('; ')}.` : '';
  };
  const all = Object.entries(acceptance_criteria).map(([id, { description }]) => ({
    id,
    criterion: description,
  }));
  const expected = statementsIn(spec, 'expected').map(({ id }) => id);
  const reproduced = all.filter(({ id }) => expected.includes(id)).slice(0, MAX_TASK_CRITERIA);
  const others = all.filter((each) => !reproduced.includes(each));
  // With room to spare, the fix is also held to what its test shows.
  const [fixed = [], ...further] = inGroups(
    all.length <= MAX_TASK_CRITERIA || others.length === 0 ? [...reproduced, ...others] : others,
    MAX_TASK_CRITERIA,
  );
  const drafts: Pick<Task, 'title' | 'objective' | 'task_type' | 'acceptance_criteria'>[] = [
    {
      title: `Write a failing test: ${name}`,
      objective: `Write a test that reproduces the bug, and see it fail.${told('Steps', 'steps')}${told('Now', 'actual')}${told('Expected', 'expected')}`,
      task_type: 'add_test',
      acceptance_criteria: reproduced,
    },
    {
      title: `Fix: ${name}`,
      objective: `Make the test of task 001 pass.${told('Decision', 'decision')}${told('Must not change', 'unchanged')}${told('Also meet', 'quality', 'integration', 'failure', 'edge_case', 'data', 'interface')}`,
      task_type: 'bug_fix',
      acceptance_criteria: fixed,
    },
    ...further.map((criteria) => ({
      title: `Test ${criteria.map(({ id }) => id).join(', ')}`,
      objective: 'Show with tests that these hold after the fix.',
      task_type: 'add_test' as const,
      acceptance_criteria: criteria,
    })),
  ];
  return {
    tasks: drafts.map((draft, index) => ({
      id: threeDigits(index + 1),
      ...draft,
      status: 'pending',
      depends_on: index === 0 ? [] : [index === 1 ? '001' : '002'],
      traces_to: {
        user_stories: Object.keys(user_stories),
        acceptance_criteria: draft.acceptance_criteria.map(({ id }) => id),
        adr_decisions: index === 1 ? Object.keys(adr_decisions) : [],
      },
    })),
  };
}
