import type { Documents } from '../../../schemas/spec-documents.js';
import { withoutStop } from '../../interview/lists.js';
import { keywordsOf } from '../reading/english.js';
import { blocks, bullets, checklist, fenced, heading, paragraph, table, under } from './markdown.js';
import type { Contract, DataModel, Option, Spec, Statement } from './model.js';
import { drawingOf, flowOf, hierarchyOf } from './screens.js';
import { listed, shown } from './statements.js';

const NOT_GIVEN = 'Not given';
export const MODULES_LABEL = 'Modules that may be involved (an assumption, from their names)';

const prose = (statements: Statement[]): string =>
  paragraph(statements.map(shown).join(' ').replaceAll('。 ', '。'));
const list = (statements: Statement[]): string => bullets(statements.map(shown));
const code = (text: string): string => (/[`\\]/.test(text) ? text : `\`${text}\``);
const nonGoals = (spec: Spec): string =>
  under('## Non-Goals', bullets(spec.nonGoals.map(({ id, text }) => `${id}: ${text}`)));

export function optionText(option: Option): string {
  return option.chosen ? `Chosen: ${option.text}` : shown(option);
}

/** A list of users is left out where every word of it stands in the stories. */
function usersBeyondStories({ users, stories }: Spec): Statement[] {
  const told = keywordsOf(stories.map(({ text }) => /^As .*?, I want /.exec(text)?.[0] ?? '').join(' '));
  const words = [...keywordsOf(users.map(({ text }) => text).join(' '))];
  return words.length > 0 && words.every((word) => told.has(word)) ? [] : users;
}

function prd(spec: Spec): string {
  const metrics = spec.metrics.map(({ metric, current, target, measured }) => [
    metric,
    current ?? NOT_GIVEN,
    target ?? 'To be decided',
    measured ?? NOT_GIVEN,
  ]);
  const stories = spec.stories.map((story) =>
    blocks(
      heading(3, `${story.id}: ${story.title}`),
      withoutStop(story.text) === story.title ? '' : prose([story]),
      under('**Acceptance Criteria**', checklist(story.criteria.map(({ id, text }) => `${id}: ${text}`))),
    ),
  );
  const credits =
    spec.contributors.length > 0
      ? `Written on ${spec.date} from answers by ${listed(spec.contributors)}.`
      : '';
  return blocks(
    heading(1, `PRD: ${spec.name}`),
    prose([...(spec.summary ? [spec.summary] : []), ...spec.scope]),
    under('## Problem Statement', prose(spec.problem)),
    under(spec.problem.length > 0 ? '### Users' : '## Users', list(usersBeyondStories(spec))),
    under('## Goals', list(spec.goals)),
    nonGoals(spec),
    under('## Success Metrics', table(['Metric', 'Current', 'Target', 'How Measured'], metrics)),
    under('## User Stories', ...stories),
    under('## Constraints', list(spec.constraints)),
    under('## Open Questions', bullets(spec.openQuestions)),
    under(
      '## Contributors',
      paragraph(credits + (spec.approvedBy ? ` Approved by ${spec.approvedBy}.` : '')),
    ),
  );
}

function adr(spec: Spec): string {
  const { title, context, options, decision, positive, negative } = spec.adr;
  const accepted = spec.approvedBy !== null && decision.length > 0;
  return blocks(
    heading(1, `ADR: ${title}`),
    under(
      '## Status',
      paragraph(accepted ? `Accepted by ${spec.approvedBy} on ${spec.date}.` : `Proposed on ${spec.date}.`),
    ),
    under('## Context', prose(context), under('### Constraints', list(spec.constraints))),
    under(
      '## Considered Options',
      options.map((option, index) => `${index + 1}. ${paragraph(optionText(option))}`).join('\n'),
    ),
    under('## Decision', ...decision.map((each) => prose([each]))),
    under('## Consequences', under('### Positive', list(positive)), under('### Negative', list(negative))),
    nonGoals(spec),
    decision.length === 0
      ? under('## Open Questions', bullets(['How will it be built, and why that way?']))
      : '',
  );
}

function modelTable({ name, fields, basis }: DataModel): string {
  const isCode = fields.every((field) => /^[\w.]+$/.test(field.name));
  const noted = fields.some(({ note }) => note !== null);
  const rows = fields.map((field) => [
    isCode ? code(field.name) : field.name,
    ...(noted ? [shown({ text: field.note ?? '', basis: field.basis ?? basis })] : []),
  ]);
  const title = basis.kind === 'assumption' ? `${name} (assumption)` : name;
  return blocks(title ? heading(3, title) : '', table(noted ? ['Field', 'Details'] : ['Field'], rows));
}

function contractTable(contracts: Contract[], kind: Contract['kind'], title: string): string {
  const own = contracts.filter((contract) => contract.kind === kind);
  if (own.every(({ note }) => note === null)) return bullets(own.map(({ signature }) => code(signature)));
  return table(
    [title, 'What it does'],
    own.map(({ signature, note, basis }) => [code(signature), shown({ text: note ?? NOT_GIVEN, basis })]),
  );
}

function technicalDesign({ name, design, openQuestions }: Spec): string {
  const sections = [
    under(
      '## Architecture',
      ...design.architecture.map((each) => prose([each])),
      under(`${MODULES_LABEL}:`, bullets(design.modules.map(({ text }) => code(text)))),
      under('Conventions of the repository:', list(design.conventions)),
    ),
    under('## Data Models', list(design.dataNotes), ...design.models.map(modelTable)),
    under(
      '## API Contracts',
      contractTable(design.contracts, 'endpoint', 'Endpoint'),
      contractTable(design.contracts, 'command', 'Command'),
    ),
    under(
      '## Dependencies',
      under('### Internal', list(design.internal)),
      under('### External', list(design.external)),
    ),
    under('## Security Considerations', list(design.security)),
    under('## Error Handling', list(design.errors)),
    under('## Testing Strategy', list(design.testing)),
  ];
  const undecided =
    openQuestions.length > 0 ? 'What is still undecided is listed under Open Questions in `PRD.md`.' : '';
  return blocks(heading(1, `Technical Design: ${name}`), undecided, ...sections);
}

function wireframes({ name, screens }: Spec): string {
  const drawings = screens.map((screen) =>
    blocks(
      heading(3, screen.name),
      screen.basis.kind === 'assumption'
        ? prose([{ text: 'One screen holds the whole feature.', basis: screen.basis }])
        : '',
      fenced(drawingOf(screen)),
    ),
  );
  return blocks(
    heading(1, `Wireframes: ${name}`),
    `Assumption: the layout, the order of the screens and the place of each story. The names are the team’s${screens.some(({ proposed }) => proposed?.length) ? ', unless marked' : ''}.`,
    under('## Screens', ...drawings),
    under('## User Flow', fenced(flowOf(screens))),
    under('## Component Hierarchy', fenced(hierarchyOf(name, screens))),
  );
}

export function renderDocuments(spec: Spec): Documents {
  return {
    prd: `${prd(spec)}\n`,
    adr: `${adr(spec)}\n`,
    technical_design: `${technicalDesign(spec)}\n`,
    wireframes: spec.screens.length > 0 ? `${wireframes(spec)}\n` : null,
  };
}
