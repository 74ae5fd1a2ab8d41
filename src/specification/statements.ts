import type { Section, Source, Spec, Statement } from '../../schemas/spec.js';
import { excerpt } from '../text/phrases.js';

const MAX_NAME_CHARS = 80;

export const emptySpec = (): Spec => ({ version: 0, statements: [], sources: [], lastNumbers: {} });

export function statementById(spec: Spec, id: string | undefined): Statement | undefined {
  return spec.statements.find((statement) => statement.id === id);
}

export function statementsIn(spec: Spec, ...sections: Section[]): Statement[] {
  return spec.statements.filter(({ section }) => sections.includes(section));
}

export function criteriaOf(spec: Spec, story: Statement): Statement[] {
  return statementsIn(spec, 'criterion').filter(({ parent }) => parent === story.id);
}

/** The messages behind a statement, oldest first. */
export function sourcesOf(spec: Spec, { evidence }: Pick<Statement, 'evidence'>): Source[] {
  return spec.sources.filter(({ id }) => evidence.some(({ source }) => source === id));
}

/** The names of those who said it, the first to do so first. */
export function authorsOf(spec: Spec, statement: Pick<Statement, 'evidence'>): string[] {
  return [...new Set(sourcesOf(spec, statement).map(({ by }) => by.name))];
}

const STANDINGS = { guest: 'a guest', external: 'from another organisation' };

/** A name, which says so if its bearer is no member. */
export const introduced = ({ name, access }: Source['by']): string =>
  access ? `${name} (${STANDINGS[access]})` : name;

/** Those behind a statement who are no members. */
export function outsidersOf(spec: Spec, statement: Pick<Statement, 'evidence'>): string[] {
  return [...new Set(sourcesOf(spec, statement).flatMap(({ by }) => (by.access ? introduced(by) : [])))];
}

export const isAssumption = ({ section, evidence }: Statement): boolean =>
  evidence.length === 0 && section !== 'question';

/** A goal's line that is only an adjective, or a "don't know". */
export const lacksValue = (fields: Statement['fields']): boolean =>
  fields?.grade === 'vague' || fields?.grade === 'unknown';

/** It answers an open question that named no section. It is kept under Quality, but may be no requirement. */
export const isLooseAnswer = ({ section, fields }: Statement): boolean =>
  section === 'quality' && fields?.askedBy !== undefined;

/** The question without which a statement says little, as a note to go beside it. */
export const askedNote = ({ fields }: Statement): string =>
  fields?.asked ? `in answer to “${fields.asked}”` : '';

/** For a reader who has only the statement. */
export const wordsInContext = (statement: Statement): string =>
  isLooseAnswer(statement) ? `${wordsOf(statement)} (${askedNote(statement)})` : wordsOf(statement);

export function nameOf(spec: Spec): string {
  const named = statementsIn(spec, 'name').at(-1)?.text;
  const [opening] = statementsIn(spec, 'summary', 'goal', 'story', 'actual');
  return named ?? (opening ? excerpt(opening.text, MAX_NAME_CHARS) : 'Untitled');
}

/** A statement on one line, with its fields, for messages and prompts. */
export function wordsOf({ text, fields }: Pick<Statement, 'text' | 'fields'>): string {
  if (!fields) return text;
  const { who, why, now, target, measured } = fields;
  const details = Object.entries({ who, why, now, target, measured }).flatMap(([label, value]) =>
    value ? [`${label}: ${value}`] : [],
  );
  return details.length > 0 ? `${text} (${details.join('; ')})` : text;
}

/** The fields that hold people's words. */
export const WORDED_FIELDS = ['title', 'who', 'why', 'now', 'target', 'measured'] as const;

export function partsOf({ text, fields = {} }: Pick<Statement, 'text' | 'fields'>): string[] {
  return [text, ...WORDED_FIELDS.flatMap((name) => fields[name] || [])];
}

/** The ids of the sources that these statements rest on. */
export const citedBy = (statements: Statement[]): Set<number> =>
  new Set(statements.flatMap(({ evidence }) => evidence.map(({ source }) => source)));
