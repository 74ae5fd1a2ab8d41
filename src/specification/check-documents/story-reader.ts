import { isQuoted } from '../../text/quotation.js';
import { flatten, leaf, type Part, STEP } from './outline.js';
import { isPlaceholder, isStoryTitle, sectionKind, tellsStory } from './sections.js';
import { holdsCriteria, holdsScenario, isParallel, leadOf, withStoryJoined } from './shapes.js';
import {
  CRITERION_ID,
  headsScenario,
  holdsMany,
  isReference,
  isScenario,
  joinSteps,
  cellLines,
  rowCriteria,
  wholeText,
} from './steps.js';
import { isAside, isCriterion, isRequirement, type Pass, startsStory } from './story-signs.js';
import { storyWords } from './story-words.js';
import { storyKeyOf, type Place, type Statement, type Story, storyId } from './story.js';
import { LOOSE, STORIES, topicOf, UNREAD } from './topics.js';

/** Each `visit` takes the stories and criteria out of some parts, and gives back what is left. */
export class StoryReader {
  readonly stories: Story[] = [];
  readonly headed = new Set<Story>();
  readonly found: (Statement & { named?: string })[] = [];

  constructor(private readonly pass: Pass) {}

  visit(siblings: Part[], place: Place): Part[] {
    const parts = joinSteps(siblings);
    const beside = {
      list: parts.some((part) => part.type === 'item' || part.type === 'row' || isScenario(part)),
      story: parts.some(
        (part) =>
          part.cells?.some(({ text }) => tellsStory(text)) ??
          (part.type === 'item' && startsStory(part, place, this.pass)),
      ),
      title: parts.some(({ type }) => type === 'heading' || type === 'label'),
    };
    let last: Story | undefined;
    return parts.flatMap((part) => {
      // Scenarios may follow their story at its own level.
      const servesOnlyStory = part.kind === 'criteria' && this.stories.length === 1 && !last?.isImplied;
      const follows =
        last && part.type !== 'row' && (isScenario(part) || headsScenario(part) || servesOnlyStory);
      const count = this.stories.length;
      const rest = this.visitPart(part, follows ? { ...place, story: last } : place, beside);
      if (!follows) last = this.stories.length === count + 1 ? this.stories.at(-1) : undefined;
      return rest;
    });
  }

  private visitPart(part: Part, place: Place, beside: Record<'list' | 'story' | 'title', boolean>): Part[] {
    const inside = (changes: Partial<Place>): Part[] => {
      const children = this.visit(part.children, { ...place, ...changes });
      const isSpent =
        children.length === 0 && part.children.length > 0 && (part.kind || part.type !== 'item');
      return isSpent ? [] : [{ ...part, children }];
    };
    const listed = place.section === 'criteria';
    const isTitle = part.type === 'heading' || part.type === 'label';
    const topic = topicOf(part);
    const counts = place.counts && 'checkboxes';

    if (part.type === 'row') return this.visitRow(part, place, beside.story);
    if (part.shape === 'later' || /^(?:REMOVED|RENAMED) Requirements$/i.test(part.text)) return [part];
    if (
      headsScenario(part) &&
      !isAside(place) &&
      (place.story || listed || part.children.some(({ text }) => STEP.test(text)))
    )
      return this.add(part.children.map(wholeText).join(' '), part.line, place);
    if (listed && (isTitle || part.type === 'item') && isStoryTitle(part.text) && !place.story)
      return flatten([part]).some(({ text }) => tellsStory(text))
        ? this.visitStory(part, false)
        : this.visit(part.children, { ...place, named: storyKeyOf(part.text) });
    if (place.hasSection && !listed && part.type === 'heading' && !topic && !holdsScenario(part))
      return [part];
    // A title such as "Metrics dashboard" names the product, and no section.
    const isName =
      part.line === this.pass.titleLine && part.kind !== 'criteria' && !sectionKind(part.text, 'exact');
    const namesStories = part.kind === 'stories' && this.pass.standIns !== 'none';
    if (isName && part.kind && !namesStories && part.children.some(({ type }) => type === 'heading'))
      return inside({});
    if (!place.story && !listed && startsStory(part, place, this.pass)) return this.visitStory(part, false);
    const isOne = (listed || part.kind === 'criteria') && CRITERION_ID.test(part.text) && !holdsMany(part);
    const isExact = part.kind !== undefined && (part.topic ?? sectionKind(part.text, 'exact')) !== undefined;
    const isRequirements =
      part.topic === STORIES || (isExact && part.kind === 'other' && /requirements/i.test(part.text));
    // Titles within a list of criteria or of functional requirements only group its entries.
    const isGroup = listed
      ? part.type === 'item' || !isExact || isRequirements
      : place.inRequirements && !isExact && !/\b(?:requirements|future)\b/i.test(part.text);
    if (part.kind && !isOne && (!isGroup || part.kind === 'criteria'))
      return inside({
        section: part.kind,
        topic: topic ?? UNREAD,
        named: storyKeyOf(part.text) ?? place.named,
        counts: undefined,
        inRequirements: isRequirements && topic === STORIES,
      });
    if (isTitle && !isOne) {
      const lead = leadOf(part);
      const isTold =
        lead && ![part, lead].some(({ text }) => text.endsWith(':')) && !holdsMany(part) && !isParallel(part);
      if ((!topic || isGroup) && isTold && isRequirement(part, place, this.pass, false))
        return this.visitStory(part, true);
      if (isGroup && !listed && !/\bnon.?functional\b/i.test(part.text)) return inside({ counts });
      const isUnknown = part.type === 'heading' && part.line !== this.pass.titleLine && place.topic === LOOSE;
      return inside({
        topic: (part.line !== this.pass.titleLine && topic) || (isUnknown ? UNREAD : place.topic),
        counts,
      });
    }
    if (isOne || isCriterion(part, place, beside.list)) return this.add(wholeText(part), part.line, place);
    const isIntroduction =
      part.type === 'text' && (beside.list || beside.title) && !CRITERION_ID.test(part.text);
    const isHolder = part.children.some(({ text }) => CRITERION_ID.test(text) && !text.startsWith('AC'));
    if (!isIntroduction && !isHolder && isRequirement(part, place, this.pass, beside.story)) {
      // Plain bullets under a requirement are its details.
      const hasOwn =
        holdsCriteria(part) || holdsScenario(part) || part.children.some(({ checkbox }) => checkbox);
      return this.visitStory(hasOwn ? part : leaf('item', wholeText(part), part.line), true);
    }
    return inside({ counts });
  }

  private visitStory(part: Part, isImplied: boolean): Part[] {
    const words = storyWords(part, isImplied);
    if (!words) return [];
    const { rest, ...told } = words;
    const story = this.addStory({
      title: part.text,
      ...told,
      line: part.line,
      isImplied,
    });
    if (part.type === 'heading') this.headed.add(story);

    const hasOwn = flatten(part.children).some((child) => child.checkbox || headsScenario(child));
    const counts = holdsCriteria(part) ? undefined : hasOwn ? 'checkboxes' : 'bullets';
    const children = this.visit(rest, {
      topic: STORIES,
      section: 'stories',
      story,
      counts,
      hasSection: part.children.some(({ kind }) => kind === 'criteria'),
    });
    return [{ ...part, isStory: true, children }];
  }

  private visitRow(row: Part, place: Place, besideStory: boolean): Part[] {
    const cells = withStoryJoined(row.cells ?? []);
    const listed = place.section === 'criteria';
    const column = (name: RegExp) => cells.find((cell) => !isReference(cell.text) && name.test(cell.column));
    const criteria = rowCriteria(cells, listed);
    const label = cells.find(({ text }) => isStoryTitle(text));
    // Elsewhere, a table that names stories is a plan or a trace of them.
    const isEntry =
      besideStory ||
      cells !== row.cells ||
      place.section === 'stories' ||
      criteria.length > 0 ||
      this.pass.standIns !== 'none';
    const described =
      column(/requirement|description/i) ?? column(/^(?!(?:id|#|no\.?|priority|status|owner)$)/i);
    const titled =
      cells.find(({ text }) => tellsStory(text)) ??
      (isEntry
        ? (column(/^(?:user )?story$/i) ?? (label && (isReference(label.text) ? described : label)))
        : undefined);
    const plain = isRequirement(row, place, this.pass, criteria.length > 0) && described;
    const mayHoldStories = !place.section || place.section === 'other' || place.topic === STORIES;
    const cell = !listed && !place.story && mayHoldStories && (titled ?? plain);
    const [first, ...lines] = cell ? cellLines(cell.text) : [];
    let { story } = place;
    let rest: Part[] = [];
    if (first) {
      const children = lines.map((line) => ({ ...line, line: row.line }));
      rest = this.visitStory({ ...leaf('item', first.text, row.line), children }, !titled);
      story = this.stories.at(-1);
      if (story) story.id ??= cells.map(({ text }) => storyId(text)).find(Boolean);
    }
    const named = (listed && label && storyKeyOf(label.text)) || place.named;
    const found = this.found.length;
    for (const text of criteria) this.add(text, row.line, { ...place, story, named });
    const isCriteria = ({ text }: { text: string }): boolean =>
      cellLines(text).every((line) => criteria.some((each) => isQuoted(line.text, each)));
    const beside = cells.filter((each) => each !== cell && !(listed && each === label) && !isCriteria(each));
    const holder = first ? story : this.found[found];
    if (holder && beside.length > 0) holder.beside = beside;
    return first || criteria.length > 0 ? rest : [row];
  }

  private addStory(told: Omit<Story, 'id' | 'hasCriteria'>): Story {
    const story = { ...told, id: storyId(told.title), hasCriteria: false };
    this.stories.push(story);
    return story;
  }

  private add(words: string, line: number, { story, named }: Place): [] {
    const text = words.replace(/^(?:\[[ xX]?\] ?|\d{1,2}: )/, '');
    if (!isPlaceholder(text)) this.found.push({ text, line, story, named });
    return [];
  }
}
