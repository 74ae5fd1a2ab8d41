import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bodyOf, ticketLines, taskMarkedIn, titleOf } from '../../src/delivery/tickets/body.js';
import { jiraCsv } from '../../src/delivery/tickets/jira.js';
import { mergeBody } from '../../src/delivery/tickets/merge.js';
import { draft, SPEC_ID } from './drafts.js';

const lines = (...args: Parameters<typeof draft>) => ticketLines(draft(...args), () => undefined);

it("keeps people's text from mentioning anyone, naming an issue or posing as a marker", () => {
  const text = '@ana and @acme/ops: fixes #12, GH-3 and !4 <img src=x> for a@b.example, in `@scope/pkg`';
  const objective = `\`discover-bot:${SPEC_ID}/002\``;
  const body = bodyOf(lines('001', { 'AC-001': text }, { objective }));
  for (const written of [body, titleOf(draft('001', {}, { title: text }))])
    expect(written).not.toMatch(/@a|#12|GH-3|!4/);
  expect(body).toContain('&lt;img src=x> for a@b.example, in `@scope/pkg`');
  expect(taskMarkedIn(body, SPEC_ID, ['002', '001'])).toBe('001');
});

it('takes rewritten Markdown for no edit, and an edited criterion that was dropped for one', () => {
  const before = lines('001', { 'AC-001': 'p95 < 200ms', 'AC-002': 'Has a header' });
  const saved = bodyOf(before).replaceAll('\n- ', '\n* ').replace('<', '\\<').replaceAll('\n', '\r\n');
  const after = lines('001', { 'AC-001': 'p95 > 200ms' });
  const merged = mergeBody(saved, [before], after);
  expect([merged.hasClash, merged.body.match(/AC-\d+: [^(]+/g)]).toEqual([false, ['AC-001: p95 > 200ms ']]);
  const edited = mergeBody(saved.replace('a header', 'a bold header'), [before], after);
  expect(edited.hasClash).toBe(true);
  expect(edited.body).toMatch(/a bold header.*\n- AC-002 is no longer in the spec/);
});

it('brings an unedited ticket to what a new one would say, around a note', () => {
  const criteria = fc.dictionary(
    fc.constantFrom('AC-001', 'AC-002', 'AC-003'),
    fc.constantFrom('a', 'b *c*', '1 < 2'),
  );
  const version = fc.tuple(criteria, fc.subarray(['002', '003'])).map(([each, after]) =>
    lines('001', Object.fromEntries(Object.entries(each).toSorted(([a], [b]) => a.localeCompare(b))), {
      after,
    }),
  );
  const filled = (body: string) => body.split('\n').filter(Boolean);
  fc.assert(
    fc.property(version, version, version, (first, tried, wanted) => {
      const earlier = [first, tried, wanted];
      const { body, hasClash } = mergeBody(`${bodyOf(first)}\n\nMy note`, earlier, wanted);
      expect([hasClash, filled(body)]).toEqual([false, filled(`${bodyOf(wanted)}\nMy note`)]);
      expect(mergeBody(body, earlier, wanted).body).toBe(body);
    }),
    { seed: 14, numRuns: 30 },
  );
});

it('writes a file for Jira whose cells stay text, with a column for each dependency', () => {
  const rows: string[][] = parse(
    jiraCsv([
      draft('001', { 'AC-001': 'Tell [~ana] "now", {code}' }, { title: '=1+1', objective: '@SUM(A1)' }),
      draft('002'),
      draft('003', {}, { after: ['001', '002'] }),
    ]),
  );
  expect(rows[0]?.slice(2)).toEqual(['Summary', 'Description', 'Labels', 'Blocked by', 'Blocked by']);
  expect(rows[1]?.[2]).toBe("'=1+1");
  expect(rows[1]?.[3]).toMatch(/^'@SUM/);
  expect(rows[1]?.[3]).toContain(String.raw`* AC-001: Tell \[\~ana\] "now", \{code\} ([Ana|https://`);
  expect(rows[3]?.slice(-2)).toEqual(['1', '2']);
});
