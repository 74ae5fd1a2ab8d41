import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { traceabilitySchema } from '../../schemas/spec-documents.js';
import { checkDocuments } from '../../src/specification/check-documents/gate.js';
import { documentFiles } from '../../src/specification/documents/files.js';
import { renderDocuments } from '../../src/specification/documents/render.js';
import { traceabilityOf } from '../../src/specification/documents/traceability.js';
import { drawingOf } from '../../src/specification/documents/wireframes.js';
import { editionOf, PLAIN, type Said, WRITTEN } from './editions.js';

const render = (said: Said[]) => renderDocuments(editionOf(said));
const inSlack = (source: number) =>
  `[in Slack](https://acme.slack.com/archives/C1/p${1772445600 + source}000100?thread_ts=1772445600.000100&cid=C1)`;

describe.each(Object.entries({ typed: PLAIN, 'written by a model': WRITTEN }))(
  'a spec that was %s',
  (_, said) => {
    const edition = editionOf(said);
    const documents = renderDocuments(edition);

    it('passes `check`, which finds the criteria of the traceability', () => {
      const { failures, warnings, criteria } = checkDocuments(documents);
      const traced = traceabilitySchema.parse(traceabilityOf(edition.spec));
      expect([...failures, ...warnings.filter(({ code }) => code !== 'untestable_criterion')]).toEqual([]);
      expect(criteria.map(({ id }) => id)).toEqual(['AC-001', 'AC-002', 'AC-003']);
      expect(Object.keys(traced.acceptance_criteria)).toEqual(['AC-001', 'AC-002', 'AC-003']);
    });

    it('says each thing once, and has no empty heading', () => {
      const all = documentFiles(documents)
        .map(({ content }) => content)
        .join('\n');
      for (const [section, text] of said.filter(
        ([each]) => !['name', 'screen', 'interface'].includes(each),
      )) {
        const opening = text.split(/\n|(?<=\.) /)[0] ?? '';
        expect([section, opening, all.split(opening).length - 1]).toEqual([section, opening, 1]);
      }
      expect(all).not.toMatch(/^(##+) (?!US-).*\n(?:\n(?:\1|##?) |\n\[\^|(?![^]))/m);
    });
  },
);

describe('typed words', () => {
  const { prd, adr, technical_design, wireframes } = render(PLAIN);

  it('stay as they were, under labels', () => {
    expect(prd).toContain(
      '## Success Metrics\n\n- an export takes 2 hours today, we want under 5 minutes[^4]\n',
    );
    expect(prd).toContain('### US-001: export orders for a date range[^7]\n\n- [ ] AC-001: Given');
    expect(prd).toContain('### US-002: admins need to see who exported what.\n\nlast year an export leaked');
    expect(prd).toContain('- OQ-001: What else was considered? (asked of Ben)\n');
    expect(adr).toContain('## Decision\n\nstream from postgres[^17]\n\n**Reason:** low memory');
    expect(technical_design).toContain('**On failure:** Fail fast[^15]');
    expect(wireframes).toBeNull();
  });

  it('keep their nested bullets and code', () => {
    expect(prd).toContain(
      'columns:[^8]\n  - the order id\n  - the total in cents\n    - tax is included in it\n',
    );
    expect(technical_design).toContain(
      'one new table[^19]\n\n```sql\ncreate table exports (\n  id uuid\n);\n```',
    );
  });

  it('are not quoted again in their footnote, and a choice says that it is one', () => {
    expect(prd).toContain(`[^5]: Ana, 2026-03-02, ${inSlack(5)}\n`);
    expect(prd).toContain(`[^11]: Ana, 2026-03-02, ${inSlack(11)}: chosen from the bot’s options\n`);
  });

  it('stand whole under the heading when one sentence is too long for it', () => {
    const words = Array.from({ length: 30 }, (_, index) => `word${index}`);
    const { prd: long } = render([
      ['name', 'x'],
      ['story', words.join(' ')],
    ]);
    expect(long).toMatch(/### US-001: word0 .*word\d+…\n/);
    expect(long).toContain(`\n\n${words.join(' ')}[^2]`);
  });
});

describe('a model’s words', () => {
  const { prd, adr, technical_design } = render(WRITTEN);

  it('have their quotations, with the question behind a short one', () => {
    expect(prd).toContain('| Time to approval[^3] | 9 days | Under 2 days | – |');
    expect(prd).toContain(`[^2]: Ben, 2026-03-02, ${inSlack(2)}: “half of them just vanish in my inbox”\n`);
    expect(prd).toContain(`${inSlack(5)}: “2 seconds” (asked “Question 5?”)\n`);
    expect(adr).toContain('“just server render it”; “we do that everywhere else”');
    expect(adr).not.toContain('vanish');
  });

  it('are marked where nobody said them, which is explained only where it happens', () => {
    expect(prd).toContain('returns HTTP 422. *(assumed)*');
    const legends = [prd, adr, technical_design].map(
      (text) => text.split('marks what nobody said').length - 1,
    );
    expect(legends).toEqual([1, 1, 0]);
  });
});

it('leaves a disputed story out with its criteria, and asks about it', () => {
  const { spec, ...rest } = editionOf([...PLAIN, ['objection', 'clerks never export', { parent: 'US-001' }]]);
  const { prd } = renderDocuments({ spec, ...rest });
  expect(prd).toContain(
    '- Not agreed: “export orders for a date range” (Ana) or Drop that line: “clerks never export” (Ben).',
  );
  expect(prd).not.toMatch(/US-001|AC-001/);
  expect(Object.keys(traceabilityOf(spec).acceptance_criteria)).toEqual(['AC-003']);
});

it('only proposes an ADR that has no decision', () => {
  const { adr } = render(PLAIN.filter(([section]) => section !== 'decision' && section !== 'reason'));
  expect(adr).toContain('Proposed on 2026-03-02. How to build it is not decided yet.');
  expect(adr.match(/^## .*/gm)).toEqual(['## Status', '## Context', '## Non-Goals']);
});

it('records the sign-off, amendments, dissent and what was let pass', () => {
  const documents = renderDocuments(
    editionOf([...PLAIN, ['dissent', 'Ben held “a queue”.']], {
      approvals: [
        { by: { id: 'UBEN', name: 'Ben' }, version: 'abcdef012', atMs: Date.UTC(2026, 2, 3, 9, 5) },
      ],
      amendments: [
        {
          number: 1,
          date: '2026-03-04',
          by: ['Ana'],
          added: ['AC-003'],
          changed: [],
          removed: [],
          topics: [],
          supersedes: [],
        },
      ],
      warnings: ['AC-002 can’t be tested.'],
    }),
  );
  expect(documents.prd).toContain('## Sign-off\n\n- Ben approved version abcdef on 2026-03-03 at 09:05 UTC.');
  expect(documents.prd).toContain('## Amendments\n\n- Amendment 1, 2026-03-04, by Ana: added AC-003.');
  expect(documents.prd).toContain('- Let pass: AC-002 can’t be tested.');
  expect(documents.adr).toContain('## Dissent\n\n- Ben held “a queue”.[^');
  expect(checkDocuments(documents).criteria).toHaveLength(3);
});

describe('wireframes', () => {
  it('keep their borders straight around wide and long words', () => {
    const text = `注文一覧画面\n- ${'長い説明'.repeat(9)} 🎉\n  - ${'x'.repeat(50)}`;
    const lines = drawingOf({ id: 'ST-001', section: 'screen', text, evidence: [] }).split('\n');
    expect(new Set(lines.map((line) => stringWidth(line)))).toEqual(new Set([38]));
    expect(lines.join('').replace(/[^x]/g, '')).toHaveLength(50);
  });

  it('have a user flow only when the stories lead to several screens', () => {
    expect(render(WRITTEN).wireframes).not.toContain('User Flow');
    expect(render([...WRITTEN, ['criterion', 'The approvals page lists it.']]).wireframes).toContain(
      'Request form\n  → Request time off (US-001)\nApprovals page\n  → approve or reject a request (US-002)',
    );
  });
});
