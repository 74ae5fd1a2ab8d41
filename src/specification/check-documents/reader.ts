import { withoutStop } from '../../text/lists.js';
import { gherkinOutline } from './gherkin.js';
import { byLayout } from './layout.js';
import { flatten, outline, type Part } from './outline.js';
import { isPlaceholder, isStoryTitle, withoutStoryLabel } from './sections.js';
import { wholeText } from './steps.js';
import { readStories } from './stories.js';
import type { Criterion, Story } from './story.js';
import { isNumericTarget } from './target.js';
import { GOALS, LOOSE, QUESTIONS, SKIP, STORIES, topicOf, UNPLACED, UNREAD } from './topics.js';
import { readFix } from './fix.js';

/** A statement that is neither a story nor a criterion. */
export type Passage = Pick<Part, 'text' | 'line' | 'cells'> & { topic: string };

/** What a spec says, in whichever tool's layout. `check` and import both start from it. */
export interface Reading {
  parts: Part[];
  name: string | undefined;
  /** It says that it is a fix. */
  isFix: boolean;
  stories: Story[];
  criteria: Criterion[];
  passages: Passage[];
  /** The names of the sections and fields that fit no topic, and the options that nobody ticked. */
  unread: { text: string; line: number }[];
}

const BYLINE =
  /^(?:authors?|owners?|date|(?:last )?(?:updated|edited)(?: time| by)?|created(?: time| by)?|version|team|tags|reviewers?|approvers?|pm|feature branch):/i;
/** Spec Kit's mark for an open question, which may stand in any sentence. */
const UNCLEAR = /\[NEEDS CLARIFICATION: ([^\]]{1,500})\]/g;
const TITLE_LABEL =
  /^(?:PRD|RFC|brief|spec|feature(?: specification)?|requirements(?: document)?|product (?:brief|requirements(?: document)?))[- \d]*(?:[:–—-] |$)|(?: [-–—:]| ?\()? ?\b(?:(?:product requirements document \()?PRD\)?|specification)$/gi;

/** "Non-goal: PDF" labels its own line and a list under it, and not the paragraphs that follow. */
function withInlineLabelEnded(part: Part): Part[] {
  const { type, line, children } = part;
  if (type !== 'label' || children[0]?.line !== line) return [part];
  const at = children.findIndex((child) => child.type === 'text' && child.line > line + 1);
  return at < 0 ? [part] : [{ ...part, children: children.slice(0, at) }, ...children.slice(at)];
}

/** A list of things to do or review. Its labels, such as "Success metrics", name what is reviewed. */
const isChecklist = ({ text }: Part): boolean => /\bchecklist\b/i.test(text);

/** Sections in which each statement stands for one thing, so that an introduction would count as one more. */
const LISTS = [QUESTIONS, GOALS, 'scope.out', 'purpose.success'];

function introduces(part: Part, next: Part | undefined, topic: string): boolean {
  if (part.type !== 'text' || (next?.type !== 'item' && next?.type !== 'row')) return false;
  if (topic === QUESTIONS) return !/[?？]/.test(part.text);
  return LISTS.includes(topic) && part.text.endsWith(':') && !isNumericTarget(part.text);
}

/** A label whose value still asks what to write there: "Audience: Who is it for?" */
function isPrompt({ text, field, kind, line, children: [value, ...below] }: Part): boolean {
  const words = field ? text.slice(field.length + 2) : kind && value?.line === line ? value.text : '';
  return kind !== 'questions' && (field ? !value : below.length === 0) && /^[^.!]+\?$/.test(words);
}

/** The fields under a title that give its branch, date or state. They are known by a date or a name in code among them. */
function propertiesOf(parts: Part[]): Part[] {
  const end = parts.findIndex(({ field, kind, type }) => !field && !(kind && type === 'label'));
  const fields = parts.slice(0, end < 0 ? undefined : end).filter(({ field }) => field);
  const brief = fields.filter(
    ({ text }) => /^[^:：]+[:：] ?\S{1,60}(?: \d+)?$/.test(text) && !/[。，、]/.test(text),
  );
  return brief.some(({ text }) => /[:：] ?(?:`.+`|\d{4}-\d\d-\d\d)$/.test(text)) ? brief : [];
}

class PassageReader {
  readonly passages: Passage[] = [];
  readonly unread: Reading['unread'] = [];

  constructor(private readonly titleLine: number | undefined) {}

  read(parts: Part[], topic: string): void {
    // Ticks choose among options, but beside aims they only track progress.
    const isChoice =
      ![QUESTIONS, GOALS, STORIES, 'purpose.success'].includes(topic) &&
      parts.some(({ checkbox }) => checkbox === 'ticked');
    const all = parts.flatMap(withInlineLabelEnded);
    for (const [index, part] of all.entries()) {
      const own = topicOf(part);
      const isStated = ![SKIP, UNREAD, UNPLACED, QUESTIONS].includes(topic);
      if (part.isStory) this.story(part);
      else if (isStated && isPrompt(part))
        this.leave(part, `${part.field ?? part.text.replace(/:$/, '')} (not filled in)`);
      else if (introduces(part, all[index + 1], topic)) this.leave(part, part.text);
      // What is left of a broken table is listed once.
      else if (topic === LOOSE && part.cells?.length === 1 && all[index - 1]?.cells) continue;
      else if (own) {
        // A story's own background or design isn't the whole spec's.
        const isStorys =
          topic === UNPLACED &&
          ![SKIP, QUESTIONS, 'scope.out', 'purpose.success', 'edge_cases.boundaries'].includes(own);
        this.section(part, isStorys ? UNREAD : own);
      } else if (topic === SKIP || topic === UNREAD) this.read(part.children, topic);
      else if (part.type === 'heading' || part.type === 'label') this.group(part, topic);
      else if (isChoice && part.checkbox === 'empty') this.leave(part, `${part.text} (not ticked)`);
      else if (topic === QUESTIONS && isAnswered(part)) this.leave(part, `${part.text} (answered)`);
      else this.statement(part, topic);
    }
  }

  /** In a file that is one story, the story's summary is the spec's. */
  private story({ line, children }: Part): void {
    const isSummary = (child: Part): boolean => line === this.titleLine && topicOf(child) === LOOSE;
    this.read(children.filter(isSummary), LOOSE);
    this.read(
      children.filter((child) => !isSummary(child)),
      UNPLACED,
    );
  }

  private leave({ line }: Part, name: string): void {
    this.unread.push({ text: withoutStop(name.replace(/:$/, '')), line });
  }

  private section(part: Part, topic: string): void {
    if (part.shape === 'later') return this.leave(part, part.text);
    const holdsWords = flatten(part.children).some(({ isStory }) => !isStory);
    const isEpic = part.children.some(({ isStory }) => isStory);
    if (topic === UNREAD && isEpic) return this.read(part.children, UNPLACED);
    if (topic === UNREAD && holdsWords) this.leave(part, part.text);
    if (topic !== UNREAD || !isChecklist(part)) this.read(part.children, topic);
  }

  /** A heading that names no topic: a persona or an option, or else a section that isn't read. */
  private group(part: Part, topic: string): void {
    const lead = part.children.find(({ type }) => type === 'text');
    const isLeadIn = part.type === 'label' && part.text.endsWith(':');
    if (part.children.length === 0 && part.type === 'label' && !isLeadIn) this.statement(part, topic);
    else if (topic === QUESTIONS && part.text.endsWith('?')) this.add(topic, part, wholeText(part));
    else if (topic === 'design.options' && lead)
      this.add(topic, part, `${part.text.replace(/^option \w+[:.] /i, '')}: ${lead.text}`);
    else if (topic === 'users.who' && lead && !isLeadIn) this.add(topic, part);
    else if (topic === UNPLACED || (topic === LOOSE && part.type === 'heading')) this.section(part, UNREAD);
    else this.read(part.children, topic);
  }

  private statement(part: Part, topic: string): void {
    if (topic === LOOSE && BYLINE.test(part.text)) return;
    if (topic === UNPLACED && part.field) return this.leave(part, part.field);
    if (topic === LOOSE && part.cells) return this.leave(part, part.cells[0]?.text || part.text);
    // A bullet that is only a name belongs to the measures under it.
    if (topic === 'purpose.success' && part.text.endsWith(':') && part.children.length > 0)
      return this.read(
        part.children.map((child) => ({ ...child, text: `${part.text} ${child.text}` })),
        topic,
      );
    // What is left among the stories is a requirement of the whole, or prose that introduces them.
    const isRequirement =
      topic === STORIES &&
      (part.type !== 'text' || /^(?:N?FR|RN?F)[- ]?\d|\b(?:shall|must)\b/i.test(part.text));
    if (isRequirement) return this.add('constraints.quality', part, wholeText(part));
    this.add(topic === STORIES || topic === 'criteria' ? UNPLACED : topic, part);
    this.read(part.children, topic);
  }

  private add(topic: string, { line, cells, text: own }: Part, text = own): void {
    if (!isPlaceholder(text)) this.passages.push({ topic, text, line, cells });
  }
}

function isAnswered({ checkbox, cells = [] }: Part): boolean {
  return (
    checkbox === 'ticked' ||
    cells.some(
      ({ column, text }) =>
        /^(?:answer|outcome|decision|resolution)$/i.test(column) &&
        !isPlaceholder(text) &&
        !/^open\b/i.test(text),
    )
  );
}

/** Reads Markdown, or Gherkin. Throws a `Refusal` for a `.feature` file that isn't valid. */
export function readDocument(text: string, fileName = ''): Reading {
  const gherkin = gherkinOutline(text, fileName);
  const whole = gherkin ?? outline(text);
  const fix = readFix(whole, text);
  const parts = gherkin ?? byLayout(fix?.rest ?? whole);
  const { stories, criteria, rest } = readStories(parts);
  const [first] = parts;
  const isTitle =
    first?.type === 'heading' &&
    (!topicOf(first) ||
      ((isChecklist(first) || first.children.some(({ type }) => type === 'heading')) && parts.length === 1));
  const title = isTitle && (parts.length === 1 || !isStoryTitle(first.text)) ? first : undefined;
  const reader = new PassageReader(title?.line);
  const body = rest.flatMap((part) => (part.line === title?.line && !part.isStory ? part.children : part));
  const properties = propertiesOf(body).filter(({ text }) => !BYLINE.test(text));
  reader.read(
    body.filter((part) => !properties.includes(part)),
    LOOSE,
  );
  reader.unread.push(...properties.map(({ field = '', line }) => ({ text: field, line })));

  const { passages, unread } = reader;
  for (const { text: words, line } of flatten(parts).filter(({ checkbox }) => !checkbox))
    for (const [, question = ''] of words.matchAll(UNCLEAR))
      passages.push({ topic: QUESTIONS, text: question, line });
  const name = title && withoutStoryLabel(title.text).replace(TITLE_LABEL, '').trim();
  passages.push(...(fix?.passages ?? []));
  return { parts, name, isFix: fix !== undefined, stories, criteria, passages, unread };
}
