import { z } from 'zod';
import type { Spec } from '../../schemas/spec.js';
import type { Model } from '../../src/adapters/model/model.js';
import { coldReadTask } from '../../src/interview/model/cold-read.js';
import { Draft } from '../../src/specification/draft.js';
import { emptySpec, statementsIn } from '../../src/specification/statements.js';
import { inGroups } from '../../src/text/groups.js';
import { hashOf } from '../../src/text/hash.js';
import { answerOf } from './models.js';

const CRITERIA_IN_A_DRAFT = 10;

export const criterionSchema = z.object({ story: z.string(), text: z.string(), testable: z.boolean() });
type Criterion = z.infer<typeof criterionSchema>;

function draftOf(criteria: Criterion[]): Spec {
  const draft = new Draft({ ...emptySpec(), sources: [{ id: 1, by: { id: 'U1', name: 'Ana' }, atMs: 0 }] });
  const said = (text: string) => ({ text, evidence: [{ kind: 'quote' as const, source: 1, text }] });
  for (const { story, text } of criteria)
    draft.create({
      section: 'criterion',
      parent: draft.create({ section: 'story', ...said(story) }).id,
      ...said(text),
    });
  return draft.spec;
}

/** The criteria that the cold read calls untestable, when they are shuffled into drafts of ten. */
export async function flagged(criteria: Criterion[], model: Model): Promise<Criterion[]> {
  const shuffled = criteria.toSorted((a, b) => hashOf(a.text).localeCompare(hashOf(b.text)));
  const found = inGroups(shuffled, CRITERIA_IN_A_DRAFT).map(async (own) => {
    const spec = draftOf(own);
    const { findings } = await answerOf(model, coldReadTask({ spec, repo: null, agenda: [] }));
    const ids = findings.flatMap((finding) => (finding.kind === 'untestable' ? finding.ids : []));
    return own.filter((_, index) => ids.includes(statementsIn(spec, 'criterion')[index]?.id ?? ''));
  });
  return (await Promise.all(found)).flat();
}
