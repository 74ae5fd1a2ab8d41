import type { Brief, Importing } from '../../../../schemas/import.js';
import { type Remark, topicSchema } from '../../../../schemas/interview.js';
import type { Edit, Section } from '../../../../schemas/spec.js';
import { readForm } from '../../../interview/plain/forms.js';
import { underStory } from '../../../interview/plain/labelled.js';
import { quoting, readInto, verbatim } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { speakerOf } from '../../../interview/speaker.js';
import { TOPICS } from '../../../interview/topics.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { GOALS, LOOSE, QUESTIONS } from '../../../specification/check-documents/topics.js';
import { untestedStories } from '../../../specification/gate.js';
import type { Citable, Operation } from '../../../specification/operation.js';
import { applyOperations } from '../../../specification/operations.js';
import { statementsIn } from '../../../specification/statements.js';
import { advance } from '../advance.js';
import { apply, commit, record } from '../changing/apply.js';
import { type Context, currentQuestion } from '../context.js';
import { isFix, onShortPath } from '../../../specification/fix.js';

/** No label names this section, so what is read into it had none. */
const UNLABELLED: Section = 'dissent';
/** Under these, a line's own label counts. Under Non-goals, "Integrations: Jira" is still a non-goal. */
const BROAD = [LOOSE, 'purpose.problem', 'constraints.quality'];
const OTHER_SECTIONS: Partial<Record<string, Section>> = { [GOALS]: 'goal', [QUESTIONS]: 'question' };

type Passage = Brief['passages'][number];

/** Whether a label says where every line of a message goes. */
export const isLabelled = ({ data }: Context, remark: Remark): boolean =>
  readInto(data.spec, citable(data, remark), UNLABELLED).every(({ section }) => section !== UNLABELLED);

/** Files the lines of a message that have a label. If it has others, it is left for a person to sort. */
export function fileLabelled(context: Context, remark: Remark): void {
  const { data } = context;
  const all = readInto(data.spec, citable(data, remark), UNLABELLED);
  const labelled = all.filter(({ section }) => section !== UNLABELLED);
  remark.state = 'unused';
  if (labelled.length > 0)
    apply(context, remark, underStory(data.spec, labelled), { kind: 'idea', isQuiet: true });
  if (labelled.length < all.length) remark.state = 'unused';
}

/** None if only its meaning could tell where the passage goes. */
function operationsFor(
  { data: { spec } }: Context,
  { topic }: Passage,
  message: Citable,
  story: string | undefined,
): Operation[] {
  const { text } = message;
  const whole = (into: Section): Operation[] => [{ op: 'add', section: into, ...verbatim(message, text) }];
  const read = BROAD.includes(topic) ? readInto(spec, message, UNLABELLED) : [];
  if (read.length > 0 && read.every(({ section }) => section !== UNLABELLED)) return read;
  if (topic === LOOSE) return statementsIn(spec, 'summary').length === 0 ? whole('summary') : [];
  if (topic === 'criteria')
    return text
      .split('\n')
      .filter(Boolean)
      .map((line) => ({
        op: 'add',
        section: story ? 'criterion' : 'quality',
        parent: story,
        ...verbatim(message, line),
      }));
  const known = topicSchema.safeParse(topic).data;
  const section = known ? TOPICS[known].section : OTHER_SECTIONS[topic];
  const form = readForm(text);
  if (form && form.section === section)
    return [{ op: 'add', ...form, evidence: quoting(message, ...form.quotes) }];
  return section ? whole(section) : [];
}

/** Files a brief by its headings, as one change. Gives its remark, and those that hold what had no place. */
export function fileBrief(context: Context, { name, by, ts, brief }: Importing['briefs'][number]): Remark[] {
  const { turn, data } = context;
  // In mid-interview its reproduction is added, and the questions go on as they were.
  if (brief.isFix) data.spec = onShortPath(data.spec, isFix(data.spec) || data.phase.name === 'opening');
  const keep = (text: string): Remark => record(context, { by, ts, text }, { file: name });
  const remark = keep(brief.passages.map(({ text }) => text).join('\n'));
  const own = citable(data, remark);
  const speaker = speakerOf(by, { owner: turn.thread.owner, editors: 'nobody' });
  const isOnlyStory = brief.passages.filter(({ topic }) => topic === 'users.stories').length === 1;
  const stories = new Map<number | undefined, string | undefined>();
  const edits: Edit[] = [];
  const loose: string[] = [];

  // Criteria come last, as they may stand above their story.
  const inOrder = [...brief.passages.entries()].toSorted(
    ([, a], [, b]) => Number(a.topic === 'criteria') - Number(b.topic === 'criteria'),
  );
  for (const [index, passage] of inOrder) {
    const { topic, text, story } = passage;
    if (topic === 'name' && statementsIn(data.spec, 'name').length > 0) continue;
    const message = { ...own, text };
    const operations = operationsFor(context, passage, message, stories.get(story));
    const result = applyOperations(data.spec, operations, { speaker, messages: [message], atMs: turn.atMs });
    if ('refusal' in result || operations.length === 0) {
      loose.push(text);
      continue;
    }
    data.spec = result.spec;
    edits.push(...result.edits);
    if (topic !== 'users.stories') continue;
    const words = (readForm(text)?.text ?? text).toLowerCase();
    const told = statementsIn(data.spec, 'story').findLast((each) => each.text.toLowerCase() === words);
    stories.set(index, told?.id);
    if (isOnlyStory) stories.set(undefined, told?.id);
  }
  // In mid-interview a file is an edit, which Undo takes back.
  const kind = data.phase.name === 'opening' ? 'idea' : 'edit';
  commit(context, remark, { spec: data.spec, edits }, { kind, isQuiet: true });

  if (loose.length === 0 || !hasModel(turn)) return [remark, ...loose.map(keep)];
  return [remark, Object.assign(keep(loose.join('\n')), { state: 'unread' })];
}

/** Moves the thread on. What was filed since the change at `from` may answer the question on screen, which Undo then brings back. */
export function askAboutGaps(context: Context, from: number): void {
  const { data } = context;
  const question = currentQuestion(data);
  const isUntested = untestedStories(data.spec).some(({ id }) => question?.about.includes(id));
  if (question?.kind === 'plain' && !question.byModel && !isUntested) {
    const { section } = TOPICS[question.topic];
    const answer = data.changes
      .slice(from)
      .find(({ edits }) => edits.some(({ after }) => after?.section === section));
    if (answer) answer.question = question.id;
  }
  advance(context);
}
