import type { Edition } from '../../../schemas/edition.js';
import { blocks, item, paragraph, under } from '../../text/markdown.js';
import { listed } from '../../text/phrases.js';
import { amendmentList } from '../amendments.js';
import { sinceDecided } from '../disagreements.js';
import { nameOf } from '../statements.js';
import type { Page } from './page.js';
import { signOffSection } from './sign-off.js';
import { isFix } from '../fix.js';

function status(page: Page, { confirmedBy, date }: Edition): string {
  if (page.in('decision').length === 0) return `Proposed on ${date}. How to build it is not decided yet.`;
  return paragraph(confirmedBy ? `Accepted by ${confirmedBy} on ${date}.` : `Proposed on ${date}.`);
}

function context(page: Page): string {
  const parts = [
    ...(page.in('problem').length > 0 ? ['the [problem](PRD.md#problem-statement)'] : []),
    ...(page.in('integration', 'quality').length > 0 ? ['the [constraints](PRD.md#constraints)'] : []),
  ];
  return parts.length > 0 ? `See ${listed(parts)} in the PRD.` : 'See the [PRD](PRD.md).';
}

export function decision(page: Page): string {
  return blocks(
    page.prose('decision'),
    page.labelled(page.in('reason').length > 1 ? 'Reasons' : 'Reason', 'reason'),
  );
}

function dissent(page: Page): string {
  const lines = page.in('dissent').map((each) => page.say(each, { note: sinceDecided(page.spec, each) }));
  return lines.map((line) => item(line)).join('\n');
}

export function adr(page: Page, edition: Edition): string {
  if (isFix(page.spec) && page.in('decision', 'reason', 'alternative', 'drawback', 'dissent').length === 0)
    return page.titled(
      `ADR: ${nameOf(page.spec)}`,
      'This is a fix, and the team recorded no decision on how to make it. See the [PRD](PRD.md).',
      signOffSection(edition.approvals),
      amendmentList(edition.amendments),
    );
  const nonGoals = page.in('non_goal').map(({ id }) => id);
  return page.titled(
    `ADR: ${page.in('decision')[0]?.fields?.title || nameOf(page.spec)}`,
    under('## Status', status(page, edition)),
    signOffSection(edition.approvals),
    under('## Context', context(page)),
    under('## Considered Options', page.labelled('Turned down', 'alternative')),
    under('## Decision', decision(page)),
    under('## Consequences', page.labelled('Negative', 'drawback')),
    under('## Dissent', dissent(page)),
    under(
      '## Non-Goals',
      nonGoals.length > 0 ? `See ${listed(nonGoals)} in the [PRD](PRD.md#non-goals).` : '',
    ),
    amendmentList(edition.amendments),
  );
}
