import { MAX_TASK_CRITERIA, type Plan, type Task } from '../../../schemas/plan.js';
import { DOCUMENT_FILES, type Traceability } from '../../../schemas/spec-documents.js';
import type { Spec } from '../../../schemas/spec.js';
import { inGroups } from '../../text/groups.js';
import { withoutStop } from '../../text/lists.js';
import { excerpt, listed, threeDigits } from '../../text/phrases.js';
import { sharedStems, stemsOf } from '../../text/words.js';
import { briefOf, type Brief } from './brief.js';
import { ACCESS, CREATES, ENDPOINT, MEASURABLE, READS, STORY_TYPES } from './cues.js';
import { planFix } from './fix.js';
import { isFix } from '../../specification/fix.js';
import { NO_CODEBASE, type Codebase } from './existing.js';
import { withFiles } from './files.js';

const MAX_TITLE_CHARS = 90;
/** How many one-line rules or notes share a task. */
const LINES_A_TASK = 3;

interface Story {
  id: string;
  title: string;
  criteria: Task['acceptance_criteria'];
  /** Of its title and criteria. */
  stems: Set<string>;
}

interface Draft {
  title: string;
  /** Sentences. Empty ones are dropped. */
  objective: string[];
  type: Task['task_type'];
  after?: (Task | undefined)[];
  stories?: Story[];
  criteria?: Task['acceptance_criteria'];
  decisions?: string[];
}

const headOf = (text: string): string => withoutStop(text.split('\n')[0] ?? '');
const endpointsIn = (lines: string[]): number => lines.join('\n').match(ENDPOINT)?.length ?? 0;
const labelled = (label: string, items: string[]): string =>
  items.length > 0 ? `${label}: ${items.map(withoutStop).join('; ')}.` : '';

/** Stories that create something come first, and otherwise the team's order holds. */
function storiesOf({ user_stories, acceptance_criteria }: Traceability): Story[] {
  const all = Object.entries(acceptance_criteria);
  return Object.entries(user_stories)
    .map(([id, { title }]) => {
      const criteria = all
        .filter(([, { story }]) => story === id)
        .map(([own, { description }]) => ({ id: own, criterion: description }));
      const stems = stemsOf([title, ...criteria.map(({ criterion }) => criterion)].join(' '));
      return { id, title, criteria, stems };
    })
    .toSorted((a, b) => Number(CREATES.test(b.title)) - Number(CREATES.test(a.title)));
}

/** Tasks are added after all that they need, so every dependency has a lower id. */
class Planner {
  readonly tasks: Task[] = [];
  private readonly stories: Story[];
  private readonly decisions: string[];
  /** The story that an interface or a screen shares most words with, if any. */
  private readonly homes: Map<string, Story | undefined>;
  /** The last task of each story. */
  private readonly storyTasks = new Map<Story, Task>();

  constructor(
    private readonly traceability: Traceability,
    private readonly brief: Brief,
    private readonly codebase: Codebase,
  ) {
    this.stories = storiesOf(traceability);
    this.decisions = Object.keys(traceability.adr_decisions);
    this.homes = new Map([...brief.interfaces, ...brief.screens].map((text) => [text, this.homeOf(text)]));
    const data = this.addData();
    const groundwork = this.addGroundwork();
    for (const story of this.stories) this.addStory(story, data, groundwork);
    this.addLooseCriteria();
    this.addRest();
  }

  private add({
    title,
    objective,
    type,
    after = [],
    stories = [],
    criteria = [],
    decisions = [],
  }: Draft): Task {
    const needed = after.filter((task) => task !== undefined);
    const implied = new Set(needed.flatMap(({ depends_on }) => depends_on));
    for (const id of implied)
      for (const earlier of this.tasks[Number(id) - 1]?.depends_on ?? []) implied.add(earlier);
    const task: Task = {
      id: threeDigits(this.tasks.length + 1),
      title: excerpt(withoutStop(title) || title, MAX_TITLE_CHARS),
      objective: objective.filter(Boolean).join(' '),
      task_type: type,
      acceptance_criteria: criteria,
      status: 'pending',
      depends_on: [...new Set(needed.map(({ id }) => id))].filter((id) => !implied.has(id)).toSorted(),
      traces_to: {
        user_stories: stories.map(({ id }) => id).toSorted(),
        acceptance_criteria: criteria.map(({ id }) => id),
        adr_decisions: decisions,
      },
    };
    this.tasks.push(task);
    return task;
  }

  private homeOf(text: string): Story | undefined {
    const stems = stemsOf(text);
    const scores = this.stories.map((story) => sharedStems(stems, story.stems));
    const best = Math.max(0, ...scores);
    return best > 0 ? this.stories[scores.indexOf(best)] : undefined;
  }

  private at(story: Story | undefined, texts: string[]): string[] {
    return texts.filter((text) => this.homes.get(text) === story);
  }

  /** Says which of the things in these statements the repository has. Empty if it has none. */
  private alreadyThere(texts: string[]): string {
    const found = texts.flatMap((text) => this.codebase.existing.get(text) ?? []);
    const places = [...new Set(found.map(({ name, path }) => `${name} in ${path}`))];
    return places.length > 0 ? `The code already has ${listed(places)}: build on that.` : '';
  }

  /** A statement with lines under it is a record, and has a task to itself. Notes of one line share theirs. */
  private addData(): Task[] {
    const { data } = this.brief;
    const isRecord = (text: string): boolean => text.includes('\n');
    const notes = data.filter((text) => !isRecord(text));
    const noteGroups = [true, false].flatMap((exists) =>
      inGroups(
        notes.filter((text) => this.codebase.existing.has(text) === exists),
        LINES_A_TASK,
      ),
    );
    const groups = [...data.filter(isRecord).map((text) => [text]), ...noteGroups].map((lines) => ({
      lines,
      name: stemsOf(lines.map(headOf).join(' ')),
    }));
    const added = new Map<Task, Set<string>>();
    for (const { lines, name } of groups) {
      const stems = stemsOf(lines.join(' '));
      const naming = this.stories.filter((story) => sharedStems(name, story.stems) > 0);
      // Data that no story names serves all of them, and a story that names no data may need any.
      const needs = (story: Story): boolean =>
        naming.length === 0 ||
        naming.includes(story) ||
        groups.every((group) => sharedStems(group.name, story.stems) === 0);
      const there = this.alreadyThere(lines);
      const task = this.add({
        title: `${there ? 'Extend' : 'Store'} the data: ${lines.map(headOf).join('; ')}`,
        objective: [labelled(there ? 'Add what is missing of' : 'Define and store', lines), there],
        type: there ? 'add_field' : 'create_model',
        after: [...added].flatMap(([earlier, its]) => (sharedStems(its, stems) > 0 ? [earlier] : [])),
        stories: this.stories.filter(needs),
      });
      added.set(task, name);
    }
    return [...added.keys()];
  }

  private get approach(): string[] {
    const { decisions, integrations, interfaces } = this.brief;
    return [
      labelled('Decision', decisions),
      labelled('Works with', integrations),
      labelled(
        'Interface',
        this.at(undefined, interfaces).filter((text) => endpointsIn([text]) === 0),
      ),
    ];
  }

  /** A task of its own only where several stories share it. One story simply follows the decision. */
  private addGroundwork(): Task | undefined {
    const title = Object.values(this.traceability.adr_decisions)[0]?.title;
    if (!title || this.stories.length === 1 || (this.brief.isFix && this.stories.length > 0))
      return undefined;
    return this.add({
      title: `Lay the groundwork: ${title}`,
      objective: ['Set up what the stories share.', ...this.approach],
      type: 'architectural',
      stories: this.stories,
      decisions: this.decisions,
    });
  }

  private typeOf(story: Story, endpoints: number, extendsAnother: boolean): Task['task_type'] {
    if (this.brief.isFix) return 'bug_fix';
    if (endpoints > 0) return endpoints > 1 ? 'add_endpoint_complex' : 'add_endpoint';
    const cued = STORY_TYPES.find(([cue]) => cue.test(story.title))?.[1];
    const files = this.codebase.files.filter(
      ({ stories }) => stories.length === 0 || stories.includes(story.id),
    );
    const isInOldCode = files.length > 0 && !files.some(({ isNew }) => isNew);
    return cued ?? (extendsAnother || isInOldCode ? 'add_method' : 'create_service');
  }

  /** The earlier story that makes what this one works on. One that creates it wins, and otherwise the latest. */
  private baseOf(story: Story): Task | undefined {
    const related = [...this.storyTasks].filter(
      ([{ title }]) => !READS.test(title) && sharedStems(stemsOf(title), story.stems) > 0,
    );
    const roots = related.filter(
      ([{ title }, { task_type }]) => CREATES.test(title) || task_type !== 'add_method',
    );
    return (READS.test(story.title) ? related : roots).at(-1)?.[1];
  }

  private addStory(story: Story, data: Task[], groundwork: Task | undefined): void {
    const { id, title } = story;
    const { wishes, isFix } = this.brief;
    const interfaces = this.at(story, this.brief.interfaces);
    const screens = this.at(story, this.brief.screens).map(headOf);
    const base = this.baseOf(story);
    const [first = [], ...further] = inGroups(story.criteria, MAX_TASK_CRITERIA);
    let last = this.add({
      title,
      objective: [
        labelled(`Deliver ${id}`, [wishes.get(id) ?? title]),
        isFix ? 'Start with a test that reproduces the problem.' : '',
        labelled('Provide', interfaces),
        screens.length > 0 ? `Screen: ${screens.join('; ')}, in ${DOCUMENT_FILES.wireframes}.` : '',
        this.alreadyThere(this.at(story, this.brief.screens)),
        ...(groundwork ? [] : this.approach),
        first.length === 0 ? 'The PRD has no acceptance criteria for this story: agree on them first.' : '',
      ],
      type: this.typeOf(story, endpointsIn(interfaces), base !== undefined),
      after: [...data.filter(({ traces_to }) => traces_to.user_stories.includes(id)), groundwork, base],
      stories: [story],
      criteria: first,
      decisions: groundwork ? [] : this.decisions,
    });
    for (const criteria of further) {
      const texts = criteria.map(({ criterion }) => criterion);
      last = this.add({
        title: `${excerpt(title, 40)}: ${texts[0]?.split(/, then /i).at(-1)}`,
        objective: [labelled(`Extend ${id} to meet ${listed(criteria.map((each) => each.id))}`, texts)],
        type: isFix ? 'bug_fix' : 'add_method',
        after: [last],
        stories: [story],
        criteria,
      });
    }
    this.storyTasks.set(story, last);
  }

  /** Criteria that belong to no story. */
  private addLooseCriteria(): void {
    const { user_stories, acceptance_criteria } = this.traceability;
    const loose = Object.entries(acceptance_criteria).flatMap(([id, { story, description }]) =>
      Object.hasOwn(user_stories, story) ? [] : [{ id, criterion: description }],
    );
    for (const criteria of inGroups(loose, MAX_TASK_CRITERIA)) {
      const texts = criteria.map(({ criterion }) => criterion);
      this.add({
        title: `Meet: ${texts.map(headOf).join('; ')}`,
        objective: [labelled(`Meet ${listed(criteria.map(({ id }) => id))}`, texts)],
        type: this.brief.isFix ? 'bug_fix' : 'add_method',
        after: [...this.storyTasks.values()],
        criteria,
      });
    }
  }

  /** What the spec asks for beyond its stories. It may bear on any of them, so it follows them all. */
  private addRest(): void {
    const { interfaces, screens, qualities, failures } = this.brief;
    const add = (title: string, lead: string, type: Task['task_type'], all: string[], size = 1): void => {
      for (const lines of inGroups(all, size))
        this.add({
          title: `${title}: ${lines.map(headOf).join('; ')}`,
          objective: [labelled(lead, lines), this.alreadyThere(lines)],
          type,
          after: [...this.storyTasks.values()],
          stories: this.stories,
        });
    };
    const endpoints = this.at(undefined, interfaces).filter((text) => endpointsIn([text]) > 0);
    const measured = qualities.filter((line) => MEASURABLE.test(line));
    const access = qualities.filter((line) => ACCESS.test(line) && !measured.includes(line));
    const other = qualities.filter((line) => !measured.includes(line) && !access.includes(line));
    add('Provide', 'Provide', 'add_endpoint', endpoints);
    for (const screen of this.at(undefined, screens)) {
      const verb = this.codebase.existing.has(screen) ? 'Change' : 'Build';
      add(`${verb} the screen`, verb, 'add_method', [screen]);
    }
    add('Enforce', 'Enforce and test this rule', 'create_middleware', access);
    add('Meet', 'Meet and test each requirement', 'add_validation', other, LINES_A_TASK);
    add('Handle errors', 'Build and test each case', 'add_validation', failures, LINES_A_TASK);
    add('Measure', 'Add a test that measures this constraint', 'integration_test', measured);
  }
}

/** The stories and criteria are those of `state.json`, which a plan is checked against. The spec gives the rest. */
export function planTasks(traceability: Traceability, spec?: Spec, codebase = NO_CODEBASE): Plan {
  if (spec && isFix(spec)) return withFiles(planFix(traceability, spec), codebase);
  return withFiles(
    { tasks: new Planner(traceability, briefOf(traceability, spec), codebase).tasks },
    codebase,
  );
}
