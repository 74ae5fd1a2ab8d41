import { flatten, type Part } from './outline.js';
import { isPlaceholder, isStoryTitle, sectionKind, tellsStory } from './sections.js';
import { holdsCriteria, holdsScenario, isParallel, namesGroup } from './shapes.js';
import { CRITERION_ID, headsScenario, isScenario } from './steps.js';
import { ID, type Place, type StandIns } from './story.js';
import { LOOSE, STORIES, topicOf, UNREAD } from './topics.js';

/** A sentence about a story: "Story 4.3 needs a review". */
const MENTION = /^\D{1,20}[\d.]{0,10}\d (?!as )\p{Ll}/u;

/** One reading of a document. */
export interface Pass {
  titleLine: number | undefined;
  standIns: StandIns;
}

export const isAside = ({ section }: Place): boolean => section === 'questions' || section === 'non_goals';

export function startsStory(part: Part, place: Place, pass: Pass): boolean {
  if (part.isStory || part.shape === 'story') return true;
  if (part.type !== 'heading')
    return (
      isStoryTitle(part.text) &&
      !isMention(part, place, pass) &&
      (!place.section ||
        place.topic === STORIES ||
        place.topic === LOOSE ||
        (tellsStory(part.text) && !isAside(place) && place.topic !== UNREAD))
    );
  // A document may be named in a story's words, and still hold stories of its own.
  if (part.line === pass.titleLine && tellsStory(part.text))
    return !flatten(part.children).some(({ type, text }) => type === 'heading' && isStoryTitle(text));
  if (isStoryTitle(part.text)) return true;
  if (part.line === pass.titleLine || topicOf(part) || part.kind || /^epic\b/i.test(part.text)) return false;
  // A heading over several stories is an epic.
  const inside = flatten(part.children).filter(({ text, cells = [] }) =>
    [{ text }, ...cells].some((each) => isStoryTitle(each.text)),
  );
  if (inside.length > 1 || inside.some(({ type }) => type === 'heading' || type === 'row')) return false;
  const isGroup = part.children.some(
    (child) => child.type === 'heading' && !child.kind && holdsCriteria(child),
  );
  if (isGroup || isAside(place)) return false;
  return (
    (place.section === 'stories' &&
      ((pass.standIns !== 'none' && !isParallel(part)) ||
        inside.length > 0 ||
        holdsScenario(part) ||
        ID.test(part.text))) ||
    part.children.some(
      (child) => child.kind === 'criteria' || (place.topic === STORIES && headsScenario(child)),
    )
  );
}

/** Beside stories that are told in full, a bare title elsewhere only refers to one. */
function isMention({ text, children }: Part, place: Place, pass: Pass): boolean {
  const isBare = children.length === 0 && !tellsStory(text) && place.section !== 'stories';
  return MENTION.test(text) || (isBare && pass.standIns === 'none');
}

export function isRequirement(
  { text }: Part,
  place: Place,
  { standIns }: Pass,
  besideStory: boolean,
): boolean {
  if (place.story || place.topic !== STORIES || isPlaceholder(text)) return false;
  return (
    besideStory ||
    standIns === 'any' ||
    (standIns === 'stories' && place.section === 'stories') ||
    (standIns === 'requirements' && place.inRequirements === true)
  );
}

export function isCriterion(part: Part, place: Place, besideList: boolean): boolean {
  if (place.section === 'criteria') {
    if (part.type === 'item') return isScenario(part) || !namesGroup(part);
    return !besideList || isScenario(part) || CRITERION_ID.test(part.text);
  }
  if (isAside(place)) return false;
  if (/^AC[-_ ]?\d/.test(part.text)) return true;
  if (!place.story) return place.topic === LOOSE && part.checkbox !== undefined;
  if (isScenario(part)) return place.topic === STORIES;
  if (part.checkbox) return place.counts !== undefined;
  const isField = sectionKind(/^([^:]{1,30}): /.exec(part.text)?.[1] ?? '', 'exact') !== undefined;
  return place.counts === 'bullets' && part.type === 'item' && !isField && !part.field;
}
