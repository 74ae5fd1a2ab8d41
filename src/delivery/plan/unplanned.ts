import { z } from 'zod';
import type { TaskList } from '../../../schemas/export.js';
import type { Traceability } from '../../../schemas/spec-documents.js';

interface Planned {
  acceptance_criteria?: { id: string }[];
  traces_to?: unknown;
}

export const SPEC_ID = /^(?:AC|US)-\d+$/;

const tracesSchema = z.object({ user_stories: z.array(z.string()) }).catch({ user_stories: [] });
const storyIdsOf = ({ traces_to }: Planned): string[] => tracesSchema.parse(traces_to).user_stories;
export const criterionIdsOf = ({ acceptance_criteria = [] }: Planned): string[] =>
  acceptance_criteria.map(({ id }) => id);

/** All its criteria have left the spec or, if it had none, all its stories. */
export function isDropped(task: Planned, { user_stories, acceptance_criteria }: Traceability): boolean {
  const [criteria, stories] = [criterionIdsOf(task), storyIdsOf(task)];
  if (criteria.length > 0) return criteria.every((id) => SPEC_ID.test(id) && !acceptance_criteria[id]);
  return stories.length > 0 && stories.every((id) => !user_stories[id]);
}

/**
 * A task for each story that the plan lacks, as after an amendment, and for each other criterion that it lacks.
 * Tickets and coding agents share its id.
 */
export function unplannedTasks(planned: Planned[], traceability: Traceability): TaskList['tasks'] {
  const covered = new Set(planned.flatMap(criterionIdsOf));
  const criteria = Object.entries(traceability.acceptance_criteria);
  const served = new Set([
    ...planned.flatMap(storyIdsOf),
    ...criteria.flatMap(([id, { story }]) => (covered.has(id) ? [story] : [])),
  ]);
  const stories = new Map(Object.entries(traceability.user_stories).filter(([id]) => !served.has(id)));
  const task = (id: string, title: string, kind: string, story: string, own: typeof criteria) => ({
    id,
    title,
    objective: `No task of the plan covers this ${kind}.${own.length > 0 ? '' : ' It has no acceptance criteria: agree on them first.'}`,
    status: 'pending',
    depends_on: [],
    acceptance_criteria: own.map(([each, { description }]) => ({ id: each, criterion: description })),
    traces_to: { user_stories: [story] },
  });
  return [
    ...[...stories].map(([id, { title }]) => {
      const own = criteria.filter(([, { story }]) => story === id);
      return task(id, `Deliver ${id}: ${title}`, 'story', id, own);
    }),
    ...criteria
      .filter(([id, { story }]) => !covered.has(id) && !stories.has(story))
      .map(([id, entry]) =>
        task(id, `Meet ${id}: ${entry.description}`, 'criterion', entry.story, [[id, entry]]),
      ),
  ];
}
