import { expect, it } from 'vitest';
import { splitWithModel } from '../../src/delivery/plan/split.js';
import type { Model } from '../../src/adapters/model/model.js';
import { modelOn } from '../model/vendor-model.js';
import { editionOf, written } from '../repo/edition.js';
import { startVendor } from '../support/model.js';

it("shows a model the documents as they were edited, without people's names or links into Slack", async () => {
  const { edition, documents, traceability } = written(
    editionOf([['story', 'Analyse a card']], { confirmedBy: 'Ben (QA)' }),
  );
  let sent = '';
  const model = {
    ask({ data }: { data: unknown }) {
      sent = JSON.stringify(data);
      return { ok: false };
    },
  } as unknown as Model;
  const state = { traceability, config: {} } as Parameters<typeof splitWithModel>[1]['state'];
  const edited = { ...documents, prd: `${documents.prd}\nCodes have 16 digits.\n` };
  expect(edited.prd).toMatch(/Ben[^]*Ana, [^]*team\.example/);

  await splitWithModel(model, { state, documents: edited }, edition, 'conversation');
  expect(sent).toMatch(/US-001: Analyse a card.*Codes have 16 digits/);
  expect(sent).not.toMatch(/\bAna\b|Ben|team\.example/);
});

it("keeps a model's plan whose tasks run long, and cuts one with too many criteria into parts", async () => {
  const { edition, documents, traceability } = written(editionOf([['story', 'Analyse a card']]));
  const criteria = ['AC-001', 'AC-002', 'AC-003', 'AC-004'];
  for (const id of criteria)
    traceability.acceptance_criteria[id] = {
      ...Object.values(traceability.acceptance_criteria)[0],
      story: 'US-001',
      description: `Meets ${id}`,
    };
  const long = {
    title: 'Read the card '.repeat(30),
    objective: 'Read it. '.repeat(200),
    task_type: 'add_method',
  };
  const vendor = await startVendor({ protocol: 'anthropic' });
  vendor.on('split_plan', () => ({
    tasks: [
      { ...long, criteria, after: [] },
      { ...long, criteria: [], after: [1] },
    ],
  }));
  const state = { traceability, config: {} } as Parameters<typeof splitWithModel>[1]['state'];

  expect(await splitWithModel(await modelOn(vendor), { state, documents }, edition, 'one')).toMatchObject({
    usage: { calls: 1 },
    value: {
      tasks: [
        { acceptance_criteria: { length: 3 }, depends_on: [] },
        {
          title: expect.stringMatching(/part 2\)$/),
          acceptance_criteria: [{ id: 'AC-004' }],
          depends_on: ['001'],
        },
        { id: '003', depends_on: ['002'] },
      ],
    },
  });
});
