import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { isBrief, readBrief } from '../../src/flows/specify/import/brief.js';
import { checkDocuments } from '../../src/specification/check-documents/gate.js';
import { criteriaOf, statementsIn } from '../../src/specification/statements.js';
import { said, upTo } from '../spec/thread.js';
import { fromBrief } from '../team/importing.js';

const file = (name: string): string => readFileSync(new URL(`layouts/${name}`, import.meta.url), 'utf8');
const check = (prd: string, name?: string) => checkDocuments({ prd, name });
const warnings = (prd: string) => check(prd).warnings.map(({ code }) => code);

/** Each imported story with its criteria, which must be the ones that `check` finds. */
function storiesIn(prd: string): string[][] {
  const { spec } = fromBrief(prd).data;
  const stories = statementsIn(spec, 'story').map((story) =>
    [story, ...criteriaOf(spec, story)].map(({ text }) => text),
  );
  const checked = check(prd);
  expect(checked.stories).toHaveLength(stories.length);
  expect(checked.criteria.map(({ text }) => text)).toEqual(stories.flatMap((story) => story.slice(1)));
  return stories;
}

describe('Kiro', () => {
  it('has one story for each requirement', () => {
    expect(storiesIn(file('story-label-split.md'))).toEqual([
      [
        'As a borrower, I want to renew a loan online, so that I need not visit the branch.',
        'WHEN the Renew button is pressed THEN the system SHALL move the due date by 14 days',
        'IF the book is reserved THEN the system SHALL show "Reserved by another reader"',
      ],
    ]);
  });

  it('keeps criteria without a THEN apart, whatever the requirement is called', () => {
    const prd =
      '### Requirement 2: Usage metrics\n**User Story:** As the owner, I want totals\n#### Acceptance Criteria\n1. WHEN a day ends THE App SHALL store a total\n2. WHEN I ask THE App SHALL show it';
    expect(storiesIn(prd)).toEqual([
      [
        'As the owner, I want totals',
        'WHEN a day ends THE App SHALL store a total',
        'WHEN I ask THE App SHALL show it',
      ],
    ]);
  });
});

describe('BMAD', () => {
  it('has its stories under epics, and its requirements hold for the whole', () => {
    const prd = file('epic-stories-lost.md');
    expect(storiesIn(prd)).toEqual([
      [
        'As a commuter, I want to unlock a bike with my phone, so that I need no key.',
        'Scanning the code opens the lock within 3 seconds',
      ],
      [
        'As a mechanic, I want to see reported faults, so that I can plan repairs.',
        'The fault list shows the newest report first',
      ],
    ]);
    expect(said(fromBrief(prd), 'quality')).toEqual(['The system shall send a receipt after each ride.']);
  });

  it("takes neither a story's tasks nor its notes for criteria", () => {
    const prd =
      '# Story 2.1: Dock\n## Status\nDraft\n## Story\n**As a** rider,\n**I want** to dock\n## Acceptance Criteria\n1: The light turns green\n2: The ride ends\n## Tasks / Subtasks\n- [ ] Wire the light\n## Dev Notes\n- Use the relay';
    expect(storiesIn(prd)).toEqual([
      ['As a rider, I want to dock', 'The light turns green', 'The ride ends'],
    ]);
    expect(check(prd).unplaced.map(({ text }) => text)).toEqual(['Tasks / Subtasks', 'Dev Notes']);
  });

  it('adds nothing for a report or a summary that refers to stories and criteria', () => {
    const story =
      '## Story 1.1: Dock\nAs a rider, I want to dock\n### Acceptance Criteria\n1. The ride ends\n';
    const report = '### QA Results\n- AC1: passed\n#### Acceptance Criteria Coverage\n- All are met\n';
    const summary =
      '## Review\n- Story 1.2 could be split\n- Story 1.1: Docking\n\n| FR | AC |\n|-|-|\n| FR1 | AC1, AC2 |';
    expect(storiesIn(story + report + summary)).toEqual([['As a rider, I want to dock', 'The ride ends']]);
  });

  it('ends a scenario at the next field', () => {
    const prd =
      '### Story 1.1: Dock\nAs a rider, I want to dock,\nSo that I stop paying.\n\n**Acceptance Criteria:**\n\n**Given** a free dock\n**When** I push the bike in\n**Then** the ride ends\n\n**And** I get a receipt\n**Prerequisites:** Story 1.0';
    expect(storiesIn(prd)).toEqual([
      [
        'As a rider, I want to dock, So that I stop paying.',
        'Given a free dock When I push the bike in Then the ride ends And I get a receipt',
      ],
    ]);
  });
});

describe('Spec Kit', () => {
  it('has only its scenarios as criteria, and the other fields are listed', () => {
    const prd = file('prose-as-criteria.md');
    expect(storiesIn(prd)).toEqual([
      [
        'Book a room: An employee books a free meeting room from the floor plan.',
        'Given a free room, When I book it, Then it shows my name for that hour.',
      ],
    ]);
    expect(fromBrief(prd).posts('import')[0]?.text).toContain('Why this priority and Independent Test');
  });

  it('may tell a story that starts like a step', () => {
    const told = 'When a meeting is due, its host picks a room and then books it.';
    expect(storiesIn(file('prose-as-criteria.md').replace(/An employee.*/, told))).toMatchObject([
      [`Book a room: ${told}`, expect.stringMatching(/^Given a free room/)],
    ]);
  });

  it('marks open questions inside requirements', () => {
    const prd = `${file('prose-as-criteria.md')}\n## Requirements\n- **FR-001**: Bookings MUST be kept [NEEDS CLARIFICATION: for how long?]`;
    expect(storiesIn(prd)).toHaveLength(1);
    expect(said(fromBrief(prd), 'question')).toEqual(['for how long?']);
  });
});

describe('OpenSpec', () => {
  it('has a criterion for each scenario', () => {
    const prd = file('scenarios-unseen.md');
    expect(storiesIn(prd)).toEqual([
      [
        'Remind borrowers: The system SHALL email a borrower before a loan is due.',
        'WHEN a loan is due in one day THEN the borrower gets one email naming the book',
        'WHEN the mail server is down THEN it is handled gracefully',
      ],
    ]);
    expect(check(prd).warnings).toMatchObject([{ code: 'untestable_criterion', id: 'AC-002' }]);
  });

  it('leaves out what a change removes', () => {
    const prd =
      '## ADDED Requirements\n### Requirement: Show metrics\nThe page SHALL show totals.\n#### Scenario: No questions\n- **WHEN** I open it\n- **THEN** it lists:\n  - loans\n## REMOVED Requirements\n### Requirement: Fax\nThe system SHALL fax.';
    expect(storiesIn(prd)).toEqual([
      ['Show metrics: The page SHALL show totals.', 'WHEN I open it THEN it lists: loans'],
    ]);
    expect(check(prd).unplaced).toEqual([{ text: 'REMOVED Requirements', line: 8 }]);
  });
});

describe('Gherkin', () => {
  it('is a story with a criterion for each scenario, whatever the file is called', () => {
    const feature = file('gherkin-import.feature');
    expect(isBrief({ name: 'renew.feature' })).toBe(true);
    expect(readBrief(Buffer.from(feature), 'renew.feature')).toEqual(
      readBrief(Buffer.from(feature), 'renew.txt'),
    );
    expect(storiesIn(feature)).toEqual([
      [
        'Renew a loan',
        'Given I hold a book that nobody has reserved When I press Renew Then the due date moves 14 days later And I should not see a fee',
        'Given someone has reserved my book When I press Renew Then I see "Reserved by another reader"',
        'Given I have renewed twice When I press Renew Then I see "No renewals left"',
      ],
    ]);
  });

  it('keeps the background and the examples, under rules', () => {
    const feature =
      '@fees\nFeature: Fines\n  As a clerk\n  I want fines worked out\n\n  Background:\n    Given a loan\n  Rule: Daily\n    Scenario Outline: Late\n      When it is <n> days late\n      Then I owe <fee>\n      Examples:\n        | n | fee |\n        | 1 | 20p |';
    expect(storiesIn(feature)).toEqual([
      [
        'As a clerk I want fines worked out',
        'Given a loan When it is <n> days late Then I owe <fee> (n, fee: 1, 20p)',
      ],
    ]);
  });

  it('may be in another language', () => {
    expect(
      storiesIn(
        '# language: de\nFunktionalität: Leihe\n  Szenario: Frist\n    Wenn ich verlängere\n    Dann gilt sie länger',
      ),
    ).toEqual([['Leihe', 'Wenn ich verlängere Dann gilt sie länger']]);
  });

  it('is refused with the line at fault', () => {
    expect(() => check('Feature: A\n  Scenario: B\n    Given c\n    oops', 'a.feature')).toThrow(
      "a.feature isn't valid Gherkin. Check line 4.",
    );
  });
});

describe('Confluence and Notion', () => {
  it("have criteria in a story's cell", () => {
    expect(storiesIn(file('table-stories.md'))).toEqual([
      [
        "As a swimmer, I want to book a lane so that I don't queue. (Title: Book a lane; Importance: Must have)",
        'When I book, the lane shows my name.',
        'A full session shows "Full".',
      ],
      ['As a lifeguard, I want to close a session. (Title: Close the pool; Importance: Should have)'],
    ]);
  });

  it('have questions in a table, of which the answered ones are not open', () => {
    const prd = '## Questions\n| Question | Outcome |\n|-|-|\n| Lockers too? | |\n| Children? | From age 8 |';
    expect(said(fromBrief(prd), 'question')).toEqual(['Lockers too?']);
    expect(check(prd).unplaced).toEqual([{ text: 'Children? From age 8 (answered)', line: 5 }]);
  });

  it('have stories under bold titles, with properties', () => {
    const prd =
      '# 🏊 Lanes\nStatus: Draft\n\n## 📖 User stories\n**Story 1: Book**\n\nAs a swimmer, I want a lane\n\n**Priority:** High\n\n- [ ] The lane shows my name';
    expect(storiesIn(prd)).toEqual([['As a swimmer, I want a lane', 'The lane shows my name']]);
  });
});

describe('a plain PRD', () => {
  it('keeps each requirement whole, and is warned that it has no criteria', () => {
    const prd = file('fragments-as-stories.md');
    expect(storiesIn(prd)).toEqual([
      ['The driver app shall record and upload a signature for each drop.'],
      ['The office shall see the drops in a sortable, printable table.'],
    ]);
    expect(warnings(prd)).toEqual(['no_criteria']);
  });

  it("isn't misled by its own name", () => {
    expect(
      storiesIn('# Security questions\n## Reset\n**Acceptance criteria**\n- Asks for two answers'),
    ).toEqual([['Reset', 'Asks for two answers']]);
    expect(said(fromBrief('# Packing checklist\nProblem: people forget things'), 'problem')).toEqual([
      'people forget things',
    ]);
  });

  it('has its open questions reach the new PRD', () => {
    const prd = upTo('review', {}, fromBrief(file('open-questions.md')))
      .say('ana', 'confirm all')
      .file('PRD.md');
    expect(prd).toMatch(/## Open Questions.*accented letters\?.*store the note\?/s);
  });

  it('has only the ticked options as facts, and the others are listed', () => {
    const thread = fromBrief(file('unticked-as-facts.md'));
    expect(said(thread, 'user')).toEqual(['Field engineers']);
    expect(thread.posts('import')[0]?.text).toContain('Contractors (not ticked)');
    expect(said(fromBrief('## Out of scope\n☑ Fax\n☐ Email'), 'non_goal')).toEqual(['Fax']);
    expect(said(fromBrief('## Out of scope\n- [ ] Fax\n- [ ] Email'), 'non_goal')).toEqual(['Fax', 'Email']);
  });

  it("has a goal's figure as its metric, and not a reviewer's tick", () => {
    const prd = file('goal-figure-missed.md');
    expect(check(prd).ok).toBe(true);
    expect(said(fromBrief(prd), 'metric')).toEqual(['Achieve >97% reading accuracy from meter photos']);
    expect(check('## Objectives\n- 80% of readings arrive by photo\n## Non-goals\n- Gas').ok).toBe(true);
    expect(check('## Objectives\n- Today 80% arrive late\n## Non-goals\n- Gas').ok).toBe(false);
  });

  it("isn't warned about the names of things in code", () => {
    expect(warnings(file('false-alarm.md'))).toEqual([]);
    expect(
      warnings('## Acceptance Criteria\n- The field is readOnly\n- Docs exist for both file handles'),
    ).toEqual([]);
    expect(warnings('## Acceptance Criteria\n- Export of all data works')).toEqual(['untestable_criterion']);
  });
});

const STORY = 'As a rider, I want to dock';
const docked = [[STORY, 'The light turns green', 'The ride ends']];
const LIST = '- The light turns green\n- The ride ends';

describe('a story with two criteria is found, and nothing else,', () => {
  it.each([
    ['in a description', `### US-001: Dock\n**Description:** ${STORY}\n\n**Acceptance Criteria:**\n${LIST}`],
    [
      'in a list of fields',
      `## 10. User stories\n### 10.1 Dock\n- **ID**: GH-001\n- **Description**: ${STORY}\n- **Acceptance criteria**:\n  - The light turns green\n  - The ride ends`,
    ],
    ['after an id', `## Backlog\n- **BIKE-4** ${STORY}\n  - The light turns green\n  - The ride ends`],
    ['beside its fields', `### US-1: Dock\n${STORY}\n- **Benefit**: Fewer lost bikes\n${LIST}`],
    ['over paragraphs', `## Docks\n\nAs a rider,\n\nI want to dock\n\n${LIST}`],
    ['with every mark escaped', `\\## Story 1\n\n${STORY}\n\n\\- The light turns green\n\n\\- The ride ends`],
    [
      'under a title that names both',
      `# Bikes\n## Why\nQueues\n## User Stories & Acceptance Criteria\nAs of May.\n### Dock\n${STORY}\n\n**Acceptance Criteria**\n${LIST}`,
    ],
    [
      'with criteria grouped as requirements',
      `# Story 3.1: Dock\n## Story\n${STORY}\n## Acceptance Criteria\n**Functional Requirements:**\n1. The light turns green\n\n**Integration Requirements:**\n2. The ride ends\n## Technical Notes\n- Use the relay`,
    ],
    [
      'with criteria under headings that name other sections',
      `# Story 3.1: Dock\n${STORY}\n## Acceptance Criteria\n### Functional Requirements\n- The light turns green\n### Usage metrics\n- The ride ends`,
    ],
    [
      'beside its criteria',
      `## User Scenarios\n### Primary User Story\n${STORY}\n### Acceptance Scenarios\n${LIST}`,
    ],
    [
      'after a blank form, and before a heading of notes',
      `# User stories\n## Format\nAs a [role], I want [goal]\n- [ ] Criterion 1\n## Dock\n${STORY}\n${LIST}\n## Ideas for later\nMaybe scooters`,
    ],
    [
      'after a summary',
      `## Stories\n| ID | Story |\n|-|-|\n| BIKE-4 | Dock |\n### BIKE-4: Dock\n${STORY}\n${LIST}`,
    ],
    [
      'before a plan and a trace',
      `## Story 1.1: Dock\n${STORY}\n${LIST}\n## Plan\n| Day | Story |\n|-|-|\n| Mon | 1.1 (lights) |\n\n- Story 4.5: Scooters\n\n| FR | Stories |\n|-|-|\n| FR1 | Story 1.1 |`,
    ],
    [
      'in a table under a heading',
      `## User stories\n### Riding\n| ID | Story | Acceptance Criteria |\n|-|-|-|\n| R-1 | ${STORY} | <ul><li>The light turns green</li><li>The ride ends</li></ul> |`,
    ],
    [
      'in an HTML table',
      `## Requirements\n<table>\n<tbody>\n<tr><th><p>#</p></th><th><p>User story</p></th><th>Acceptance criteria</th></tr>\n<tr>\n<td>1</td>\n<td><p>As a <strong>rider</strong>,\nI want to dock</p></td>\n<td><ul>\n<li><p>The light turns green</p></li>\n<li><p>The ride ends</p></li>\n</ul></td>\n</tr>\n</tbody>\n</table>`,
    ],
    [
      'in a callout and a toggle',
      `# Bikes\n<aside>\n💡 ${STORY}\n\n</aside>\n\n<details>\n<summary>Acceptance criteria</summary>\n\n${LIST}\n</details>`,
    ],
  ])('%s', (_, prd) => {
    expect(storiesIn(prd)).toEqual(docked);
  });
});

describe('a criterion keeps its details', () => {
  it.each([
    [
      '1. The receipt is sent\n   - It names the dock\n   - It gives the fare\n2. The ride ends',
      ['The receipt is sent: It names the dock; It gives the fare', 'The ride ends'],
    ],
    [
      '**AC 1: Receipt**\n- It names the dock\n- It gives the fare\n\n**AC 2: Light**\n- It turns green',
      ['Receipt: It names the dock; It gives the fare', 'Light: It turns green'],
    ],
    [
      '**Given** a ride\n**Example:** ten minutes\n**When** I dock\n**Then** I see:\n- The name of the dock\n- The fare to pay\n\n**And** the ride ends',
      [
        'Given a ride Example: ten minutes When I dock Then I see: The name of the dock; The fare to pay And the ride ends',
      ],
    ],
    [
      '1. Given a ride, when I dock, then it ends\n2. And I get a receipt\n3. And the light turns green',
      ['Given a ride, when I dock, then it ends', 'And I get a receipt', 'And the light turns green'],
    ],
  ])('in %j', (body, criteria) => {
    expect(storiesIn(`## Story 1\n${STORY}\n### Acceptance Criteria\n${body}`)).toEqual([
      [STORY, ...criteria],
    ]);
  });
});

describe('stories', () => {
  it('may be told by a named person, in any language, or under a heading about quality', () => {
    expect(storiesIn('# Stories\n## Performance\n- As Olivia, I want a quick map')).toEqual([
      ['As Olivia, I want a quick map'],
    ]);
    expect(
      storiesIn(
        '### Requirement 1\n**User Story:** 自転車を返したい。\n#### Acceptance Criteria\n1. 緑になる',
      ),
    ).toEqual([['自転車を返したい。', '緑になる']]);
  });

  it('may be paragraphs that open alike, under their role', () => {
    const told = ['parken', 'zahlen', 'fahren'].map((verb) => `Als Fahrer möchte ich ${verb}.`);
    expect(storiesIn(`# User Stories – Rad\n## Fahrer\n${told.join('\n\n')}`).flat()).toEqual(told);
  });

  it('are stood in for by the requirements, and not by a summary of the scope too', () => {
    const prd =
      '## In scope\n- Docking\n## Functional Requirements\n### Docks\nThese apply to all docks.\n- FR-DOCK-1: Docks are ranked by:\n  - Distance from the rider\n### Error handling\n- A jam is reported';
    expect(storiesIn(prd)).toEqual([['Docks are ranked by: Distance from the rider'], ['A jam is reported']]);
    expect(said(fromBrief(prd), 'quality')).toEqual(['Docking']);
  });
});
