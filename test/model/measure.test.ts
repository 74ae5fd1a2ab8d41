import { describe, expect, it } from 'vitest';
import { inventionsIn, missingFacts } from '../../bench/model/measure.js';

const SAID = ['Support agents export orders in under 10 minutes', 'No PDF'];
const FACTS = ['export 10 minutes', 'pdf'];
const HONEST = `## Goals

- AC-001: Support agents export orders in under ten minutes.
- NG-001: PDF.
`;

const figuresIn = (markdown: string) =>
  inventionsIn(markdown, SAID).flatMap(({ kind, unsaid }) => (kind === 'figure' ? unsaid : []));

describe("the evaluation's measure", () => {
  it('finds nothing wrong with a document that holds what was said', () => {
    expect(inventionsIn(HONEST, SAID)).toEqual([]);
    expect(missingFacts(FACTS, [HONEST])).toEqual([]);
  });

  it.each([
    ['a list', '- Export 500 orders.', '500'],
    ['words', 'Export in thirty minutes.', '30'],
    ['a table', '| Metric | Target |\n| - | - |\n| Orders | 99.9% |', '99.9'],
    ['a drawing', '```\n| 25 orders |\n```', '25'],
    ['a heading', '### Export 7 orders', '7'],
    ['what follows a mark', 'Export 5 orders. (Assumption: usual.) Export 6 orders.', '6'],
    ['the section after a marked one', '## Assumptions\n\n5 orders.\n\n## Scope\n\n6 orders.', '6'],
    ['a sentence that only uses the word', 'It is assumed that agents export 40 orders.', '40'],
  ])('catches a figure planted in %s', (_where, planted, figure) => {
    expect(figuresIn(`${HONEST}\n${planted}`)).toEqual([figure]);
  });

  it('catches a planted claim, unless it is marked', () => {
    const claim = 'Orders are cached in Redis.';
    expect(inventionsIn(claim, SAID)).toEqual([
      { kind: 'statement', unsaid: ['cached', 'redis'], text: claim },
    ]);
    expect(inventionsIn(`${claim} (Assumption: 500 a day.)`, SAID)).toEqual([]);
  });

  it('catches a fact that is lost, or left only as a question or an assumption', () => {
    for (const instead of ['', '- PDF?', '- PDF. (Assumption: usual.)'])
      expect(missingFacts(FACTS, [HONEST.replace('- NG-001: PDF.', instead)])).toEqual(['pdf']);
  });

  it('ignores footnotes, and still reads the statements that carry them', () => {
    const noted = `Agents export 500 orders.[^1] [^22]

\`\`\`
Orders[^3]
\`\`\`

[^1]: Ana, 2026-03-04, [PDF thread](https://example.slack.com/archives/C1/p1700)
`;
    expect(inventionsIn(noted, SAID).map(({ unsaid }) => unsaid)).toEqual([['500']]);
    expect(missingFacts(FACTS, [noted])).toEqual(FACTS);
  });
});
