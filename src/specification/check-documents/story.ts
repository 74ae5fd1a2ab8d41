import type { Part } from './outline.js';
import type { SectionKind } from './sections.js';

export interface Story {
  id?: string;
  title: string;
  /** "As a…" if it has such a sentence, else its first paragraph, else its title. */
  text: string;
  /** What our own PRD has under a story that came from a form. */
  fields: { who?: string; why?: string };
  line: number;
  /** A plain requirement, which stands in for a story. */
  isImplied: boolean;
  hasCriteria: boolean;
  /** The other cells of its row in a table. */
  beside?: Part['cells'];
}

export interface Statement {
  text: string;
  line: number;
  story?: Story;
  /** The other cells of its row in a table. */
  beside?: Part['cells'];
}

export type Criterion = Statement & { id: string };

export interface Place {
  topic: string;
  section?: SectionKind;
  story?: Story;
  /** The story that a separate section of criteria names, as in "Acceptance criteria for US-2". */
  named?: string;
  /** What counts as a criterion in a story that has no section for them. */
  counts?: 'checkboxes' | 'bullets';
  /** The story has its section of criteria, so its tasks and test reports only refer to them. */
  hasSection?: boolean;
  inRequirements?: boolean;
}

/**
 * What stands in for stories, from the best to the worst: nothing, the entries of a section of stories, those of a
 * section of requirements, and those of any list of features. The first that yields a story is used.
 */
export const STAND_INS = ['none', 'stories', 'requirements', 'any'] as const;
export type StandIns = (typeof STAND_INS)[number];

/** A team's own id, such as "PAY-12". "P1" may be a priority, which stories share. */
export const ID = /^\P{L}{0,12}([A-Z]{1,8}(?:-[A-Z]{1,8})?(?:[-_]|(?=\d\d))\d+(?:\.\d+)*)\b/u;

export function storyId(title: string): string | undefined {
  return /\bUS[-_ ]?\d+(?:\.\d+)*/i.exec(title)?.[0].toUpperCase() ?? ID.exec(title)?.[1];
}

/** What a story is referred to by: "US-2" or "Story 1.2". */
export function storyKeyOf(title: string): string | undefined {
  return storyId(title) ?? /\b(?:story|requirement) ?#?(\d+(?:\.\d+)*)/i.exec(title)?.[1];
}
