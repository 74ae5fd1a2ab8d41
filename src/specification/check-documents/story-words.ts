import { withoutStop } from '../../text/lists.js';
import { flatten, type Part } from './outline.js';
import { RANKED_TITLE, REST_OF_STORY, tellsStory, withoutStoryLabel } from './sections.js';
import { leadOf } from './shapes.js';
import { CRITERION_ID } from './steps.js';
import type { Story } from './story.js';

const FORM_FIELD = /^(Who|Purpose): (.+)$/;
/** A story's form, with nothing filled in. */
const BLANK_FORM = /^as an? [[<{].*\bi (?:want|need|can)(?: to)? [[<{]/i;

const bareTitle = (title: string): string =>
  RANKED_TITLE.exec(title)?.[1] ?? withoutStoryLabel(title).replace(/ \(Priority: P\d\).*/, '');

/** A story's words and fields, and what else stands under it. Nothing for a form that wasn't filled in. */
export function storyWords(
  part: Part,
  isImplied: boolean,
): (Pick<Story, 'text' | 'fields'> & { rest: Part[] }) | undefined {
  const isTitle = part.type === 'heading' || part.type === 'label';
  const below = flatten(part.children);
  const field = (name: string): string | undefined =>
    part.children.map(({ text }) => FORM_FIELD.exec(text)).find((match) => match?.[1] === name)?.[2];
  const fields = field('Who') ? { who: field('Who'), why: field('Purpose') } : {};
  const inCriteria = new Set(
    flatten(below.filter(({ text, checkbox }) => checkbox && CRITERION_ID.test(text))),
  );
  const opening = below.find(
    (each) =>
      !inCriteria.has(each) &&
      (tellsStory(each.text) || /^(?:as (?:an?|the)|user story:) ./i.test(each.text)),
  );
  const told =
    tellsStory(part.text) || fields.who
      ? undefined
      : (opening ?? (isTitle && !part.isStory ? leadOf(part) : undefined));
  // "As a…", "I want…" and "So that…" may each have a line or a bullet.
  const sentence = [told ?? part];
  for (const next of below.slice(told ? below.indexOf(told) + 1 : 0)) {
    if (
      !REST_OF_STORY.test(next.text) ||
      next.checkbox ||
      (tellsStory(sentence[0]?.text ?? '') && /^i /i.test(next.text))
    )
      break;
    sentence.push(next);
  }
  const words = bareTitle(sentence.map((each) => each.text).join(' '));
  if (BLANK_FORM.test(words)) return undefined;
  // A paragraph that isn't "As a…" may make no sense without its title.
  const name = told && !opening && !isImplied ? bareTitle(part.text) : '';
  const text = name && !words.startsWith(name) ? `${withoutStop(name)}: ${words}` : words;
  const untold = (parts: Part[]): Part[] =>
    parts.flatMap((child) => {
      const children = untold(child.children);
      const isUsed = sentence.includes(child) || (fields.who && FORM_FIELD.test(child.text));
      return isUsed || (children.length === 0 && child.children.length > 0)
        ? children
        : [{ ...child, children }];
    });
  return { text: text || part.text, fields, rest: untold(part.children) };
}
