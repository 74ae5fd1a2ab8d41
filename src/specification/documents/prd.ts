import type { Edition } from '../../../schemas/edition.js';
import type { Statement } from '../../../schemas/spec.js';
import { Refusal } from '../../refusal.js';
import { openingOf } from '../../text/overflow.js';
import { blocks, bullets, item, link, paragraph, table, under } from '../../text/markdown.js';
import { DELETED } from '../../text/marks.js';
import { listed } from '../../text/phrases.js';
import { amendmentList } from '../amendments.js';
import { flatten, outline } from '../check-documents/outline.js';
import { readStories } from '../check-documents/stories.js';
import { authorsOf, criteriaOf, introduced, isLooseAnswer, nameOf, sourcesOf } from '../statements.js';
import { isSameText } from './footnotes.js';
import type { Page } from './page.js';
import { signOffSection } from './sign-off.js';
import { checklistOf, looseCriteria, storyOpening } from './stories.js';
import { fixMark, reproduction, summary } from './reproduction.js';

/** A longer part holds pasted logs or lists, which would take the Markdown parser minutes unless set as code. */
const MAX_UNFENCED_LINES = 2000;

/** Whether `check`, which allows for any team's layout, would take words in a part for a story, a criterion or a section. */
function isMisread(markdown: string, isStory: boolean): boolean {
  try {
    const parts = outline(markdown.replace(/.+/g, openingOf));
    const { stories, criteria } = readStories(parts);
    const own = parts[0]?.type === 'heading' ? parts[0].kind : undefined;
    const opensSection = flatten(parts).some(
      ({ kind }) => kind && kind !== own && (isStory || ['non_goals', 'metrics', 'criteria'].includes(kind)),
    );
    return (
      opensSection ||
      criteria.length > 0 ||
      stories.filter(({ isImplied }) => !isImplied).length > Number(isStory)
    );
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** A part of the PRD, with no more of it set as code than it takes to be read rightly. */
function guarded(page: Page, write: () => string, isStory = false): string {
  let markdown = write();
  if (markdown.split('\n').length > MAX_UNFENCED_LINES) {
    page.fencing = 'details';
    markdown = write();
  }
  for (const fencing of ['details', 'everything'] as const) {
    if (!isMisread(markdown, isStory)) break;
    page.fencing = fencing;
    markdown = write();
  }
  page.fencing = 'nothing';
  return markdown;
}

/** The fields that a metric has, in words. */
export function figuresOf({ fields = {} }: Statement): string {
  return Object.entries({ today: fields.now, target: fields.target, measured: fields.measured })
    .flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []))
    .join('; ');
}

function metrics(page: Page): string {
  const rows = page.in('metric').flatMap((metric) => {
    const { now, target, measured } = metric.fields ?? {};
    return target ? [[page.cite(metric, metric.text), now || '–', target, measured || '–']] : [];
  });
  const sentences = page.in('metric').filter(({ fields }) => !fields?.target);
  return blocks(
    table(['Metric', 'Current', 'Target', 'How Measured'], rows),
    sentences.map((metric) => item(page.say(metric, { note: figuresOf(metric) }))).join('\n'),
  );
}

function goals(page: Page): string {
  const aims = [
    ...(page.in('story').length > 0 ? ['deliver the [user stories](#user-stories)'] : []),
    ...(page.in('metric').length > 0 ? ['meet the [success metrics](#success-metrics)'] : []),
  ];
  return page.list('goal') || (aims.length > 0 ? `To ${listed(aims)}.` : '');
}

export function nonGoals(page: Page): string {
  return page
    .in('non_goal')
    .map((nonGoal) => item(page.say(nonGoal, { lead: `${nonGoal.id}:` })))
    .join('\n');
}

export function users(page: Page): string {
  return blocks(
    page.labelled('Users', 'user'),
    page.labelled('Experience', 'experience'),
    page.labelled('How often', 'frequency'),
  );
}

export function constraints(page: Page): string {
  return blocks(page.labelled('Integrations', 'integration'), page.labelled('Quality', 'quality'));
}

export const askedOf = ({ fields }: Statement): string =>
  fields?.askedOf ? `asked of ${fields.askedOf}` : '';

export function openQuestions(page: Page): string {
  const questions = page.in('question').map((question) =>
    item(
      page.say(question, {
        lead: question.id.startsWith('OQ') ? `${question.id}:` : undefined,
        note: askedOf(question),
      }),
    ),
  );
  return blocks(
    under('## Open Questions', questions.join('\n')),
    under('## Answered Questions', answeredQuestions(page)),
  );
}

export function answeredQuestions(page: Page): string {
  const lines = page.spec.statements.filter(isLooseAnswer).map((answer) => {
    const { asked = '', askedBy } = answer.fields ?? {};
    const question = asked.startsWith(DELETED)
      ? 'The question was taken back.'
      : `${askedBy} asked “${asked}”`;
    const lead = paragraph(`${question} ${authorsOf(page.spec, answer)[0]} answered:`);
    return item(page.say(answer, { lead, note: '' }));
  });
  return lines.join('\n');
}

function notFiled({ unfiled = [] }: Edition): string {
  const lines = unfiled.map(({ by, text, link: url, after }) => {
    const who = after ? `${by}, just after ${after.by} said “${after.text}”` : by;
    return item(`${paragraph(`${who}: “${text}”`)}${url ? ` (${link('in Slack', url)})` : ''}`);
  });
  const caveat =
    'These were said in the thread, but are not part of the spec. Some may have been overruled, so ask before you build on one.';
  return under('## Messages Not Filed', lines.length > 0 ? caveat : '', lines.join('\n'));
}

function contributors({ spec, date, confirmedBy, approvals }: Edition): string {
  const sources = sourcesOf(spec, { evidence: spec.statements.flatMap(({ evidence }) => evidence) });
  const names = [...new Set(sources.map(({ by }) => introduced(by)))];
  const sentences = [
    ...(names.length > 0 ? [`Written on ${date} from answers by ${listed(names)}.`] : []),
    ...(confirmedBy ? [`${approvals.length > 0 ? 'Confirmed' : 'Approved'} by ${confirmedBy}.`] : []),
  ];
  return under('## Contributors', paragraph(...sentences));
}

export function prd(page: Page, edition: Edition): string {
  const { spec } = page;
  const name = nameOf(spec);
  const isSummaryTheName = page.in('summary').every(({ text }) => isSameText(text, name));
  const part = (write: () => string): string => guarded(page, write);
  const stories = page.in('story').map((story) =>
    blocks(
      guarded(page, () => storyOpening(page, story, (title) => `${story.id}: ${title}`), true),
      checklistOf(page, criteriaOf(spec, story)),
    ),
  );
  return page.titled(
    `PRD: ${name}`,
    fixMark(page),
    part(() =>
      blocks(
        isSummaryTheName ? '' : summary(page),
        page.labelled('Kind', 'kind'),
        page.labelled('Size', 'size'),
      ),
    ),
    part(() =>
      under(
        page.in('problem').length > 0 ? '## Problem Statement' : '## Users',
        page.prose('problem'),
        users(page),
      ),
    ),
    reproduction(page),
    part(() => under('## Goals', goals(page))),
    part(() => under('## Non-Goals', nonGoals(page))),
    part(() => under('## Success Metrics', metrics(page))),
    under('## User Stories', ...stories),
    under('## Further Criteria', checklistOf(page, looseCriteria(spec))),
    part(() => under('## Constraints', constraints(page))),
    part(() => openQuestions(page)),
    under('## Warnings', bullets(edition.warnings.map((warning) => `Let pass: ${warning}`))),
    notFiled(edition),
    signOffSection(edition.approvals),
    contributors(edition),
    amendmentList(edition.amendments),
  );
}
