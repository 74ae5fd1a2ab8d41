import { EventEmitter, once } from 'node:events';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Proposal } from '../../schemas/drafting.js';
import { IDEA, SHOP, STANDARD } from '../spec/team.js';
import { startVendor, type Vendor } from '../support/model.js';
import { Talk } from '../support/talk.js';
import { openWorld, type World } from '../support/world.js';

export type Line = { id: string; text: string };
type Cite = (...words: string[]) => string[];

const NOTHING: Proposal = {
  options: [],
  benefits: [],
  drawbacks: [],
  architecture: [],
  fields: [],
  contracts: [],
  errors: [],
  elements: [],
};
export const ASSUMED = '(Assumption: the model proposed it.)';

export const idOf = (lines: Line[], words: string) =>
  lines.find(({ text }) => text.includes(words))?.id ?? 'none';

export const GOOD = (cite: Cite): Proposal => ({
  options: [
    {
      name: 'Build the file in a background job and email a link',
      pro: 'Large exports never time out',
      con: 'It needs a queue and file storage',
      facts: cite('Stream the file'),
    },
  ],
  benefits: [{ text: 'Memory use stays flat however many orders match', facts: cite('Stream the file') }],
  drawbacks: [{ text: 'A long export holds a database connection until it ends', facts: [] }],
  architecture: [
    {
      text: 'A Fastify route in src/orders reads orders through a Postgres cursor and writes each as a CSV row',
      facts: cite('Stream the file'),
    },
    {
      text: "The existing API streams last month's orders as a CSV file",
      facts: cite('Stream the file', 'Download last', 'PDF'),
    },
  ],
  fields: [{ entity: 'Export', name: 'row count', text: 'Integer, set when the stream ends', facts: [] }],
  contracts: [
    {
      signature: 'GET /orders/export',
      text: 'Takes from and to dates, and returns text/csv',
      facts: cite('Download last'),
    },
  ],
  errors: [
    {
      text: 'If the database fails mid-stream, abort the response so that no partial file looks whole',
      facts: cite('Fail fast'),
    },
  ],
  elements: [{ screen: 'Export dialog', text: 'Cancel button', facts: [] }],
});

export let vendor: Vendor;
export let world: World;

/** Starts one vendor and one service for the whole test file. */
export function shareWorld() {
  beforeAll(async () => {
    vendor = await startVendor();
    vendor.on('consult', () => ({ facts: [], question: '', choices: [], criteria: [] }));
    world = await openWorld({ repo: SHOP, env: vendor.env });
  });
  afterAll(async () => {
    await world.stop();
    await vendor.close();
  });
}

export function drafts(propose: (cite: Cite) => Partial<Proposal> | Promise<Partial<Proposal>>) {
  vendor.on('draft_documents', async ({ facts }) => ({
    ...NOTHING,
    ...(await propose((...words) => words.map((each) => idOf(facts, each)))),
  }));
}

export async function inReview(
  propose: Parameters<typeof drafts>[0],
  answers: Record<string, string | string[]> = STANDARD,
) {
  drafts(propose);
  const talk = await Talk.start(world, IDEA);
  await talk.answer(answers);
  expect(talk.topic, talk.toString()).toBe('review');
  return talk;
}

export async function turnTo(talk: Talk, title: string) {
  while (!talk.text.split('\n').some((line) => line.startsWith(title))) await talk.click('ana', 'Confirm');
}

export async function documentsOf(talk: Talk) {
  await talk.click('ana', 'Confirm all');
  expect(talk.topic).toBe('spec_done');
  const [prd = '', adr = '', design = '', wireframes = ''] = [
    'PRD',
    'ADR',
    'TECHNICAL_DESIGN',
    'WIREFRAMES',
  ].map((name) => talk.file(`${name}.md`));
  return { prd, adr, design, wireframes, all: [prd, adr, design, wireframes].join('\n') };
}

/** Holds the model's answers back until `release`. */
export function gate() {
  const latch = new EventEmitter();
  return { opened: once(latch, 'open'), release: () => latch.emit('open') };
}

export const asked = (task: string) => vendor.requests.filter((request) => request.task === task);
export const lineWith = (document: string, words: string) =>
  document.split('\n').find((line) => line.includes(words));
