import type { OldData } from '../../../../schemas/format-1/spec-thread.js';
import type { Fact } from '../../../../schemas/format-1/transcript.js';
import { topicSchema } from '../../../../schemas/interview.js';
import type { Section, Statement } from '../../../../schemas/spec.js';
import { TOPICS } from '../../../interview/topics.js';
import { isSameText } from '../../../specification/documents/footnotes.js';
import { lineKeyOf, type Moment } from './moment.js';
import { closest, type Sources } from './sources.js';

/** A statement before it has an id. `key` is the same at every moment, and `parent` is another line's key. */
export type Line = Omit<Statement, 'id'> & { key: string };

/** What every kind of line is read from. */
export interface Reading {
  old: OldData;
  sources: Sources;
  moment: Moment;
}

/** The story that format 1 assumed for criteria without one, and gave the feature's name. */
const ASSUMED_STORY = 'assumed';
/** The documents stated a "none" only for these. */
const STATES_NONE = ['constraints.integrations', 'constraints.quality'];

export function sectionOf(topic: string): Section {
  const known = topicSchema.safeParse(topic).data;
  return known ? TOPICS[known].section : 'summary';
}

export function wordingOf({ topic, text, detail = {} }: Fact): Pick<Statement, 'text' | 'fields'> {
  const { metric, current: now, target, measured, title, summary } = detail;
  if (topic === 'purpose.success' && metric && target && metric !== target)
    return { text: metric, fields: { ...(now && { now }), target, ...(measured && { measured }) } };
  if (topic === 'users.stories' && title && !isSameText(title, text)) return { text, fields: { title } };
  return { text: summary ?? text };
}

/** A criterion that came with no story goes where the documents had it, or else by its place or its words. */
function storyOf(criterion: Fact, stories: Fact[], { amend, transcript }: OldData): string | undefined {
  if (stories.some((story) => lineKeyOf(story) === criterion.about)) return criterion.about;
  const written =
    amend?.version.traceability.acceptance_criteria[amend.ids[lineKeyOf(criterion)] ?? '']?.story;
  const story =
    stories.find((each) => written !== undefined && amend?.ids[lineKeyOf(each)] === written) ??
    closest(criterion.text, stories, ({ text }) => text);
  if (story) return lineKeyOf(story);
  // While there are questions, the one about stories is still to come.
  return transcript.ended ? ASSUMED_STORY : undefined;
}

function isStated(fact: Fact, facts: Fact[]): boolean {
  const { topic, detail } = fact;
  const name = (): Fact | undefined => facts.findLast((each) => each.topic === 'name');
  if (topic === 'name') return fact === name();
  if (topic === 'idea')
    return !['', name()?.text ?? ''].some((each) => isSameText(each, wordingOf(fact).text));
  if (!detail?.none) return fact.text !== '';
  return STATES_NONE.includes(topic) && facts.every((each) => each.topic !== topic || each.detail?.none);
}

/** What people said, without the facts that an objection holds. A line that is `disputed` stands, even a "none". */
export function saidLines(
  { old, sources, moment }: Reading,
  objecting: Set<Fact>,
  disputed: Set<string | undefined>,
): Line[] {
  const facts = moment.facts.filter(
    (fact) => !objecting.has(fact) && (disputed.has(lineKeyOf(fact)) || isStated(fact, moment.facts)),
  );
  const stories = facts.filter(({ topic }) => topic === 'users.stories');
  const lines = facts.flatMap((fact): Line[] => {
    const { topic, detail: { decision, reason } = {} } = fact;
    const line = {
      key: lineKeyOf(fact),
      section: sectionOf(topic),
      evidence: sources.evidenceFor(fact, moment),
    };
    if (topic === 'criteria') return [{ ...line, text: fact.text, parent: storyOf(fact, stories, old) }];
    if (!decision || !reason) return [{ ...line, ...wordingOf(fact) }];
    return [
      { ...line, text: decision },
      { ...line, key: `${line.key} reason`, section: 'reason', text: reason, parent: line.key },
    ];
  });
  const { text = 'The whole feature', evidence = [] } = lines.find(({ section }) => section === 'name') ?? {};
  if (lines.some(({ parent }) => parent === ASSUMED_STORY))
    lines.push({ key: ASSUMED_STORY, section: 'story', text, evidence });
  return lines;
}
