import { isDeepStrictEqual } from 'node:util';
import type { Edit, Evidence, Spec, Statement } from '../../schemas/spec.js';
import { threeDigits } from '../text/phrases.js';
import { prefixOf } from './sections.js';

export interface Changed {
  spec: Spec;
  edits: Edit[];
}

export function joined(...lists: Evidence[][]): Evidence[] {
  return lists
    .flat()
    .filter((one, at, all) => all.findIndex((other) => isDeepStrictEqual(one, other)) === at);
}

/** A copy of a spec that records each edit made to it. The spec that it was made from stays as it is. */
export class Draft {
  readonly spec: Spec;
  private readonly edits: Edit[] = [];

  constructor(spec: Spec) {
    const { statements, sources, lastNumbers } = spec;
    this.spec = {
      ...spec,
      statements: [...statements],
      sources: [...sources],
      lastNumbers: { ...lastNumbers },
    };
  }

  get result(): Changed {
    const { spec, edits } = this;
    return { spec: { ...spec, version: spec.version + Math.min(1, edits.length) }, edits };
  }

  /** Gives it the next id of its section. */
  create(statement: Omit<Statement, 'id'>, at?: number): Statement {
    const prefix = prefixOf(statement.section);
    const number = (this.spec.lastNumbers[prefix] ?? 0) + 1;
    this.spec.lastNumbers[prefix] = number;
    return this.put({ ...statement, id: `${prefix}-${threeDigits(number)}` }, at);
  }

  /** In place of the statement with its id, or else at `at`. */
  put(
    { id, section, text, parent, fields, evidence }: Statement,
    at = this.spec.statements.length,
  ): Statement {
    const hasFields = fields !== undefined && Object.keys(fields).length > 0;
    const after = { id, section, text, ...(parent && { parent }), ...(hasFields && { fields }), evidence };
    const index = this.spec.statements.findIndex((each) => each.id === id);
    const before = this.spec.statements[index];
    if (isDeepStrictEqual(before, after)) return after;
    this.spec.statements.splice(before ? index : at, before ? 1 : 0, after);
    this.edits.push(before ? { before, after, at: index } : { after, at });
    return after;
  }

  /** With all that hangs on it. Gives where it stood. */
  drop(id: string): number {
    for (const child of this.spec.statements.filter(({ parent }) => parent === id)) this.drop(child.id);
    const at = this.spec.statements.findIndex((each) => each.id === id);
    if (at >= 0) this.edits.push({ before: this.spec.statements.splice(at, 1)[0], at });
    return at;
  }
}
