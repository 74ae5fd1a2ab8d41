import { beforeEach, expect, test, vi } from 'vitest';
import { agentSchema } from '../../schemas/registry.js';
import { introduction } from '../../src/adapters/git/prose.js';
import * as helper from '../../src/adapters/process/isolation/helper.js';
import { rankAgentsIsolated } from '../../src/delivery/agents/registry/index.js';
import { readSpecFileIsolated } from '../../src/delivery/memory/spec-files.js';
import { mergeBodyIsolated } from '../../src/delivery/tickets/merge.js';
import { readJUnitIsolated } from '../../src/delivery/verify/junit.js';
import { rankIsolated } from '../../src/flows/pick/targets/store.js';
import { likelyFiles } from '../../src/interview/code/likely.js';
import { checkDocumentsIsolated } from '../../src/specification/check-documents/gate.js';
import { codeOf, SHOP } from '../code/shop.js';
import { discovery, target } from '../pick/acme.js';

const handedOver = vi.spyOn(helper, 'runInHelper');
beforeEach(() => void handedOver.mockClear());

const many = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
const prose = 'Support exports the orders of each month.\n\n'.repeat(600);

const LARGE: Record<string, () => Promise<void>> = {
  async 'JUnit report'() {
    const xml = `<testsuite>${many(3000, (index) => `<testcase name="case ${index}"/>`).join('')}</testsuite>`;
    expect(await readJUnitIsolated(Buffer.from(xml), 'junit.xml')).toHaveLength(3000);
  },
  async 'discovery file'() {
    const file = discovery({ skill_targets: many(600, (index) => target(`target-${index}`, 0.9)) });
    expect((await rankIsolated(Buffer.from(file), 'discovery.json')).candidates).toHaveLength(600);
  },
  async README() {
    expect(await introduction(prose)).toBe('Support exports the orders of each month.');
  },
  async 'spec file'() {
    const card = await readSpecFileIsolated('adr/1.md', Buffer.from(`# Exports\n\n${prose}`), {
      team: 'T1',
      repo: 'shop',
    });
    expect(card?.name).toBe('Exports');
  },
  async PRD() {
    expect((await checkDocumentsIsolated({ prd: prose })).ok).toBe(false);
  },
  async ticket() {
    const { body } = await mergeBodyIsolated(
      prose,
      [[]],
      [{ key: 'AC-001', text: 'AC-001: It has a header' }],
    );
    expect(body).toBe(`AC-001: It has a header\n\n${prose}`);
  },
  async registry() {
    const agents = [...many(300, (index) => `agent-${index}`), 'zebra'].map((name) =>
      agentSchema.parse({ slug: name, name }),
    );
    expect((await rankAgentsIsolated(agents, 'zebra')).agents[0]?.name).toBe('zebra');
  },
  async repository() {
    const code = codeOf({ ...SHOP, 'src/table.ts': 'export const zero = 0;\n'.repeat(15_000) });
    expect(await likelyFiles(code, 'Exporting an order as CSV', 1)).toEqual(['src/orders/export.ts']);
  },
};

test.each(Object.entries(LARGE))('a large %s is read in the helper process', async (_kind, read) => {
  await read();
  expect(handedOver).toHaveBeenCalledOnce();
});

test('a small input is read in place', async () => {
  expect(await introduction('A small shop for socks.')).toBe('A small shop for socks.');
  expect(handedOver).not.toHaveBeenCalled();
});
