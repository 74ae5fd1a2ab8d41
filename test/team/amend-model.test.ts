import { expect, it } from 'vitest';
import { documentsOf, GOOD, idOf, inReview, shareWorld, vendor } from '../model/drafting-team.js';
import { MINIMAL } from '../spec/team.js';

shareWorld();

it('takes an amendment in plain words across sections, follows an edited instruction, and takes a third', async () => {
  const talk = await inReview(GOOD, MINIMAL);
  await documentsOf(talk);
  vendor.on('apply_edit', ({ lines }) => ({
    operations: [
      { action: 'remove', id: idOf(lines, 'PDF'), text: '' },
      { action: 'replace', id: idOf(lines, 'p95'), text: 'p95 < 500ms for the first byte' },
    ],
  }));
  await talk.say('ben', 'amend: lose the bit on PDFs, and 500ms is fine');
  expect(talk.text).toMatch(/Changed[\s\S]*500ms[\s\S]*Removed[\s\S]*NG-001/);
  await talk.say('ana', 'confirm', 'amend_done');

  await talk.say('ana', 'amend: change 500ms to 400ms');
  const typed = talk.messages().findLast(({ text }) => text.startsWith('amend: change'));
  if (!typed) throw new Error('The instruction is missing.');
  await talk.after(() => talk.person('ana').edit(typed, 'amend: change 500ms to 300ms'));
  expect(talk.text).toMatch(/Changed\*\n.*p95 < 300ms/);
  expect(talk.text).not.toContain('Added');
  await talk.say('ana', 'confirm', 'amend_done');

  await talk.say('ana', 'amend: add non-goal: PDF export');
  await talk.say('ana', 'confirm', 'amend_done');
  expect(talk.file('PRD.md')).toMatch(/NG-003: PDF export[\s\S]*300ms[\s\S]*Amendment 3.*added NG-003/);
}, 120_000);
