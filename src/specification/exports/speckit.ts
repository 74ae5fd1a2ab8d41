import type { Edition } from '../../../schemas/edition.js';
import type { Numbers } from '../../../schemas/export.js';
import type { Statement } from '../../../schemas/spec.js';
import { blocks, inline, item, under } from '../../text/markdown.js';
import { listed, threeDigits } from '../../text/phrases.js';
import { buildable, isFix } from '../fix.js';
import { errorHandling } from '../documents/design.js';
import { ASSUMED, Page } from '../documents/page.js';
import { answeredQuestions, askedOf, constraints, figuresOf } from '../documents/prd.js';
import { looseCriteria, storyOpening } from '../documents/stories.js';
import { criteriaOf, isAssumption, nameOf } from '../statements.js';
import { stepsOf } from './steps.js';

const unclear = (question: string): string =>
  `[NEEDS CLARIFICATION: ${inline(question).replaceAll(']', '\\]')}]`;

/** Gives out ids that stay with what they were given to, and are never given again. */
class Numbering {
  readonly given: Numbers;
  private readonly inUse = new Set<string>();

  constructor(before: Numbers) {
    this.given = { ...before };
  }

  /** A thing is known again by any one of its marks. */
  idFor(prefix: string, ...marks: string[]): string {
    const keys = marks.map((mark) => `${prefix} ${mark}`);
    const count = Object.keys(this.given).filter((key) => key.startsWith(`${prefix}-`)).length;
    const id =
      keys.map((key) => this.given[key]).find((old) => old && !this.inUse.has(old)) ??
      `${prefix}-${threeDigits(count + 1)}`;
    for (const key of [id, ...keys]) this.given[key] = id;
    this.inUse.add(id);
    return id;
  }
}

function scenario(page: Page, criterion: Statement): string {
  const steps = stepsOf(criterion.text);
  if (!steps) return page.say(criterion, { lead: `${criterion.id}:` });
  const conditions = steps.conditions.map(
    ({ keyword, text }) => `**${keyword}** ${inline(text, criterion.text.includes('~'))}, `,
  );
  return page.say(criterion, {
    lead: `${criterion.id}: ${conditions.join('')}**Then**`,
    text: steps.outcome,
  });
}

function userStory(page: Page, story: Statement): string {
  const { id } = story;
  const scenarios = criteriaOf(page.spec, story).map((criterion, index) =>
    item(scenario(page, criterion), `${index + 1}.`),
  );
  return blocks(
    storyOpening(page, story, (title) => `User Story ${Number(id.replace(/\D/g, ''))} - ${title} (${id})`),
    '**Acceptance Scenarios**:',
    scenarios.join('\n') || unclear(`What are the acceptance criteria for ${id}?`),
  );
}

function requirements(page: Page, numbering: Numbering): string {
  const all = [
    ...page.in('story').flatMap((story) => [story, ...criteriaOf(page.spec, story)]),
    ...looseCriteria(page.spec),
  ];
  return all
    .map((each) => {
      const duty = each.section === 'story' ? 'support this story' : 'meet this criterion';
      const lead = `**${numbering.idFor('FR', each.id)}**: The system MUST ${duty}:`;
      return item(page.say(each, { lead, note: each.id }));
    })
    .join('\n');
}

function outcomes(page: Page, numbering: Numbering): string {
  return page
    .in('metric')
    .map((metric) => {
      // Numbers stored in format 1 know a metric only by its words.
      const id = numbering.idFor('SC', metric.id, metric.text.toLowerCase());
      return item(page.say(metric, { lead: `**${id}**:`, note: figuresOf(metric) }));
    })
    .join('\n');
}

function assumptions(page: Page): string {
  const assumed = page
    .in('story', 'criterion', 'non_goal')
    .filter(isAssumption)
    .map(({ id }) => id);
  const lines = [
    ...(assumed.length > 0 ? [`Nobody stated ${listed(assumed)}.`] : []),
    ...(page.in('story').length > 1
      ? ['The team did not rank the stories, so their order is no priority.']
      : []),
  ];
  return (
    lines.map((line) => item(line)).join('\n') ||
    (page.hasAssumption ? `What is marked ${ASSUMED} above.` : 'None.')
  );
}

/** Spec Kit's `spec.md`. It leaves out how the feature is built, which Spec Kit keeps for a later step. */
export function specKitFile(
  { spec, date, confirmedBy, approvals }: Edition,
  branch: string | null,
  before: Numbers,
): { text: string; numbers: Numbers } {
  const page = new Page(buildable(spec));
  const name = nameOf(page.spec);
  const numbering = new Numbering(before);
  const approvers = approvals.length > 0 ? approvals.map(({ by }) => by.name) : [confirmedBy ?? []].flat();
  const [input, ...background] = page.in('summary', 'problem');
  const noStory = unclear('What must people be able to do?');
  const nonGoals = page
    .in('non_goal')
    .map((nonGoal) => item(page.say(nonGoal, { lead: `**${nonGoal.id}**:` })));
  const questions = page.in('question').map((question) => {
    const note = askedOf(question);
    return item(unclear(note ? `${question.text} (${note})` : question.text));
  });
  const text = page.titled(
    `Feature Specification: ${name}`,
    branch ? `**Feature Branch**: \`${branch}\`` : '',
    `**Created**: ${date}`,
    `**Status**: ${approvers.length > 0 ? inline(`Approved by ${listed(approvers)}`) : 'Draft'}`,
    input ? page.say(input, { lead: '**Input**:' }) : `**Input**: ${inline(name)}`,
    ...background.map((statement) => page.say(statement)),
    under(
      '## User Scenarios & Testing',
      blocks(...page.in('story').map((story) => userStory(page, story))) || noStory,
      under('### Edge Cases', errorHandling(page)),
    ),
    under(
      '## Requirements',
      under('### Functional Requirements', requirements(page, numbering) || noStory),
      under('### Constraints', constraints(page)),
      under('### Answered Questions', answeredQuestions(page)),
      under('### Key Entities', page.list('data')),
      under('### Out of Scope', nonGoals.join('\n')),
    ),
    under(
      '## Success Criteria',
      under(
        '### Measurable Outcomes',
        outcomes(page, numbering) ||
          (isFix(spec)
            ? 'This is a fix. It succeeds when its acceptance scenarios pass.'
            : unclear('Which metric, with what target, will show success?')),
      ),
    ),
    under('## Assumptions', assumptions(page)),
    under('## Open Questions', questions.join('\n')),
  );
  return { text, numbers: numbering.given };
}
