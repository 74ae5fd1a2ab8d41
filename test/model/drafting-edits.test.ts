import { describe, expect, it } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { MINIMAL } from '../spec/team.js';
import { faults } from '../support/model.js';
import {
  asked,
  documentsOf,
  gate,
  GOOD,
  idOf,
  inReview,
  shareWorld,
  turnTo,
  vendor,
  world,
  type Line,
} from './drafting-team.js';

shareWorld();

describe('an edit in plain words', () => {
  const INSTRUCTION = 'make the report take 5 minutes and lose the bit on PDFs';
  const operations = (lines: Line[]) => [
    {
      action: 'replace',
      id: idOf(lines, 'weekly report'),
      text: 'Time to prepare the weekly report drops from 2 hours to under 5 minutes',
    },
    { action: 'remove', id: idOf(lines, 'PDF'), text: '' },
  ];
  async function atGoals() {
    const talk = await inReview(GOOD, MINIMAL);
    await turnTo(talk, 'Goals and non-goals');
    return talk;
  }

  it("changes its section as that person's edit, which Undo takes back", async () => {
    vendor.on('apply_edit', ({ lines }) => ({ operations: operations(lines) }));
    const talk = await atGoals();
    await talk.say('ben', INSTRUCTION);
    expect(JSON.stringify(asked('apply_edit').at(-1)?.data)).not.toContain('Stream the file');
    expect(talk.text).toMatch(/Removed: PDF export[\s\S]*Goals and non-goals[\s\S]*under 5 minutes/);
    expect(talk.text.split('Non-goals')[1]).not.toContain('PDF');
    await talk.say('ana', 'undo');
    expect(talk.text).toMatch(/Took back Ben[\s\S]*under 10 minutes[\s\S]*PDF export/);
  });

  it('is refused whole if it leaves the section, or brings a figure or words of its own', async () => {
    const talk = await atGoals();
    const outside = idOf(asked('draft_documents').at(-1)?.data.facts, 'Stream the file');
    const cases = {
      'not in this section': { action: 'remove', id: outside, text: '' },
      'used a figure': { action: 'add', id: 'list1', text: 'The report takes 3 minutes' },
      'used words': { action: 'add', id: 'list2', text: 'Refunds and invoices' },
    };
    for (const [why, bad] of Object.entries(cases)) {
      vendor.on('apply_edit', ({ lines }) => ({ operations: [...operations(lines), bad] }));
      await talk.say('ben', INSTRUCTION, 'notice');
      expect(talk.text).toContain(why);
    }
    vendor.on('apply_edit', () => faults.badJson);
    await talk.say('ben', 'Refunds are handled in under 2 days', 'notice');
    expect(talk.text).toContain('going on without the model');
    const offer = await world.slack.until(() =>
      talk
        .person('ben')
        .ephemerals()
        .find((each) => textOf(each).includes('Refunds are handled')),
    );
    await talk.after(() => talk.person('ben').click(offer, 'Add as written'));
    const { prd, adr } = await documentsOf(talk);
    expect(prd).toMatch(/under 10 minutes[\s\S]*Refunds are handled[\s\S]*PDF export/);
    expect(adr).toContain('Chosen: Stream the file');
  });

  it('is withdrawn by Undo while it waits, and holds back the handoff', async () => {
    const { opened, release } = gate();
    vendor.on('apply_edit', async ({ lines, instruction }) => {
      await opened;
      return { operations: operations(lines).slice(...(instruction === INSTRUCTION ? [0, 1] : [1])) };
    });
    const talk = await atGoals();
    // So that the reply isn't taken for a late answer to the last question.
    world.slack.advance(6000);
    await talk.whispered('ben', () => talk.send('ben', 'we do want PDFs after all'));
    await talk.say('ben', 'undo');
    expect(talk.text).toContain('took back the edit');
    await talk.whispered('ben', () => talk.send('ben', INSTRUCTION));
    await talk.person('ana').click(talk.last, 'Confirm all');
    await world.slack.until(() => talk.toString().includes('chose Confirm all') || undefined);
    await talk.after(async () => release());
    expect(talk.topic).toBe('review');
    expect((await documentsOf(talk)).prd).toMatch(/under 5 minutes[\s\S]*PDF export/);
  });
});
