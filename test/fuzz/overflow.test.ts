import { expect, test } from 'vitest';
import { flatten, outline } from '../../src/specification/check-documents/outline.js';
import { parseGoal, renderGoal } from '../../src/flows/goal/document/index.js';
import { startSpec, upTo } from '../spec/thread.js';

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');

test('of an answer with too many lines to split, every word is in the PRD', () => {
  const spec = startSpec().say(
    'ana',
    numbered(1500, (number) => `- Report ${number} is late`),
  );
  const prd = upTo('spec_done', {}, spec).data.handedOff?.documents.prd;
  expect(new Set(prd?.match(/Report \d+ is late/g)).size).toBe(1500);
});

test('a goal.md with a very long list keeps it, and the fields after it are read and edited', () => {
  const notes = numbered(200, (number) => `- Note ${number}`);
  const existing = `# Goal\n\n## PPA Target\n\n${notes}\n- **Clock target**: 200 MHz\n`;
  expect(parseGoal(existing).facts).toContainEqual(expect.objectContaining({ text: '200 MHz' }));
  const edited = renderGoal({
    facts: [{ topic: 'clock', text: '400 MHz' }],
    unknown: [],
    rounds: 1,
    existing,
  });
  expect(edited).toContain(`${notes}\n- **Clock target**: 400 MHz\n`);
});

test.each([
  ['bullets', '- '],
  ['numbered items', '1. '],
  ['indented lines of one paragraph', '     '],
])('a long document keeps each of 700 %s, and its line', (_kind, lead) => {
  const parts = flatten(outline(`Reports\n${numbered(700, (number) => `${lead}Report ${number} is late.`)}`));
  expect(parts).toHaveLength(lead.trim() ? 701 : 700);
  expect(parts.at(-1)).toMatchObject({ text: 'Report 700 is late.', line: 701 });
});
