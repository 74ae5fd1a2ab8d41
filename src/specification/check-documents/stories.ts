import { threeDigits } from '../../text/phrases.js';
import type { Part } from './outline.js';
import { CRITERION_ID } from './steps.js';
import { StoryReader } from './story-reader.js';
import { type Criterion, storyKeyOf, STAND_INS, type StandIns, type Statement, type Story } from './story.js';
import { LOOSE } from './topics.js';

/** A document's stories and criteria, in order, and the rest of it. A criterion with no id is given a free one. */
export function readStories(document: Part[]): { stories: Story[]; criteria: Criterion[]; rest: Part[] } {
  const headings = document.filter(({ type }) => type === 'heading');
  const read = (standIns: StandIns) => {
    const reader = new StoryReader({
      titleLine: headings.length === 1 ? headings[0]?.line : undefined,
      standIns,
    });
    return { rest: reader.visit(document, { topic: LOOSE }), reader };
  };
  let { rest, reader } = read('none');
  for (const standIns of STAND_INS.slice(1))
    if (reader.stories.length === 0) ({ rest, reader } = read(standIns));
  const { stories, found, headed } = reader;

  const key = ({ id, title }: Story): string | undefined => id ?? storyKeyOf(title);
  const byKey = new Map(stories.map((story) => [key(story), story]));
  const statements = found.map(({ named, ...statement }) => {
    const story = statement.story ?? (named ? byKey.get(named) : undefined);
    if (story) story.hasCriteria = true;
    return { ...statement, story };
  });
  // Contents and summaries name again the stories that are told in full.
  const weight = (story: Story): number => (story.hasCriteria ? 2 : Number(headed.has(story)));
  const full = new Map(stories.toSorted((a, b) => weight(a) - weight(b)).map((story) => [key(story), story]));
  const kept = stories.filter((story) => {
    const told = key(story) ? full.get(key(story)) : undefined;
    if (!told || weight(told) === weight(story)) return true;
    // A bare number may start afresh in each epic.
    return (
      !/\D/.test(key(story) ?? '') &&
      !told.title.startsWith(story.title) &&
      !story.title.startsWith(told.title)
    );
  });
  // One list for the whole feature, tied to no story, serves them all.
  if (found.length > 0 && !stories.some(({ hasCriteria }) => hasCriteria))
    for (const story of stories) story.hasCriteria = true;
  return { stories: kept, criteria: withIds(statements), rest };
}

function withIds(statements: Statement[]): Criterion[] {
  const taken = new Set(statements.map(({ text }) => CRITERION_ID.exec(text)?.[1]));
  let count = 0;
  const freeId = (): string => {
    let id: string;
    do id = `AC-${threeDigits(++count)}`;
    while (taken.has(id));
    return id;
  };
  return statements.map(({ text, ...rest }) => ({
    id: CRITERION_ID.exec(text)?.[1] ?? freeId(),
    text: text.replace(CRITERION_ID, ''),
    ...rest,
  }));
}
