import type { Traceability } from '../../../schemas/spec-documents.js';
import type { Section, Spec } from '../../../schemas/spec.js';
import { buildable } from '../../specification/fix.js';
import { emptySpec, statementsIn, wordsInContext, wordsOf } from '../../specification/statements.js';
import { FIX } from './cues.js';

/** What the spec says that bears on the tasks, beyond its stories' titles and its criteria. */
export interface Brief {
  /** Each story in full, by its id. */
  wishes: Map<string, string>;
  decisions: string[];
  data: string[];
  interfaces: string[];
  screens: string[];
  integrations: string[];
  qualities: string[];
  failures: string[];
  isFix: boolean;
}

/** Without a spec, all that is known is the decision's title. */
export function briefOf({ adr_decisions }: Traceability, stored: Spec | undefined): Brief {
  const spec = buildable(stored ?? emptySpec());
  const said = (...sections: Section[]): string[] => statementsIn(spec, ...sections).map(wordsInContext);
  return {
    wishes: new Map(statementsIn(spec, 'story').map((story) => [story.id, wordsOf(story)])),
    decisions: stored
      ? said('decision', 'architecture')
      : Object.values(adr_decisions).map(({ title }) => title),
    data: said('data'),
    interfaces: said('interface'),
    screens: said('screen'),
    integrations: said('integration'),
    qualities: said('quality'),
    failures: said('failure', 'edge_case'),
    isFix: said('kind').some((kind) => FIX.test(kind)),
  };
}
