import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { editionSchema, type Edition } from '../../../schemas/edition.js';
import { sessionIdSchema } from '../../../schemas/handoff.js';
import type { Section, Spec } from '../../../schemas/spec.js';
import type { Claim } from '../../../schemas/verify.js';
import { readJsonFile, readTextFile } from '../../adapters/files/read.js';
import { Refusal } from '../../refusal.js';
import { buildable } from '../../specification/fix.js';
import { sourcesOf, statementById, statementsIn } from '../../specification/statements.js';
import { dayOf } from '../../text/phrases.js';
import { Names } from './names.js';

export const SPEC_FILE = 'spec.json';
export const verifiableSchema = editionSchema
  .pick({ spec: true, amendments: true })
  .extend({ id: sessionIdSchema });

/** What is verified. */
export interface Subject {
  id: string;
  criteria: (Claim & { rewordedAtMs?: number | undefined })[];
  nonGoals: Claim[];
  /** Of all its statements. A test may be named after any of them. */
  statementIds: string[];
}

type Versioned = Pick<Edition, 'spec' | 'amendments'>;

export const claimsIn = (spec: Spec, section: Section): Claim[] =>
  statementsIn(buildable(spec), section).map(({ id, text }) => ({ id, text }));

/** An amendment records only its day. The message that it rests on has the time. */
function rewordedAtMs({ spec, amendments }: Versioned, id: string): number | undefined {
  const date = amendments.findLast(({ changed }) => changed.includes(id))?.date;
  if (!date) return undefined;
  const times = sourcesOf(spec, statementById(spec, id) ?? { evidence: [] }).map(({ atMs }) => atMs);
  return Math.max(Date.parse(date), ...times.filter((atMs) => dayOf(atMs) === date));
}

export function subjectOf(id: string, edition: Versioned): Subject {
  return {
    id,
    criteria: claimsIn(edition.spec, 'criterion').map((claim) => ({
      ...claim,
      rewordedAtMs: rewordedAtMs(edition, claim.id),
    })),
    nonGoals: claimsIn(edition.spec, 'non_goal'),
    statementIds: edition.spec.statements.map((statement) => statement.id),
  };
}

/** The documents' folder has no `spec.json`, nor has a spec from before there was one. Its name is the id. */
async function fromDocument(folder: string): Promise<Subject> {
  const id = sessionIdSchema.safeParse(basename(resolve(folder))).data;
  if (!id) throw new Refusal(`${folder} has no ${SPEC_FILE}, and its name isn't a spec's id.`);
  const { readDocument } = await import('../../specification/check-documents/reader.js');
  const prd = await readTextFile(join(folder, 'PRD.md'));
  const { criteria } = readDocument(prd);
  return {
    id,
    criteria: criteria.flatMap(({ id, text }) => (id ? [{ id, text }] : [])),
    nonGoals: [],
    statementIds: new Names(id).criteriaIn(prd),
  };
}

export async function readSubject(path: string): Promise<Subject> {
  const folder = [SPEC_FILE, 'PRD.md'].includes(basename(path)) ? dirname(path) : path;
  const names = await readdir(folder).catch((): string[] => []);
  if (!names.includes(SPEC_FILE)) {
    if (names.includes('PRD.md')) return fromDocument(folder);
    throw new Refusal(
      `${path} isn't a spec's folder. Give one with a ${SPEC_FILE}, such as docs/specs/<id>.`,
    );
  }
  const file = join(folder, SPEC_FILE);
  const { id, ...edition } = await readJsonFile(verifiableSchema, file);
  return subjectOf(id, edition);
}
