import { EventEmitter, once } from 'node:events';
import { expect } from 'vitest';
import type { Advice, Consult } from '../../schemas/consult.js';
import { handoffOf, IDEA, MINIMAL, SHOP } from '../spec/team.js';
import { startVendor } from '../support/model.js';
import { startWorld } from '../support/service.js';
import { Talk } from '../support/talk.js';

type Adviser = (data: Consult, attempt: number) => Partial<Advice> | Promise<Partial<Advice>>;

/** A vendor whose model repeats the stock question, except for what `advise` gives. Drafting fails, and is left to the rules. */
export async function startAdviser(advise: Adviser) {
  const vendor = await startVendor();
  vendor.on('consult', async (data, attempt) => ({
    facts: [],
    question: data.next.stock,
    choices: [],
    criteria: [],
    ...(await advise(data, attempt)),
  }));
  const world = await startWorld({ repo: SHOP, env: vendor.env });
  const consults = (topic: string) => vendor.requests.filter(({ data }) => data.next?.topic === topic);
  return { vendor, world, consults };
}

export async function startAdvised(advise: Adviser, idea = IDEA) {
  const started = await startAdviser(advise);
  return { ...started, talk: await Talk.start(started.world, idea) };
}

/** Holds the model's answer back. `reached` settles once the model has been asked. */
export function gate() {
  const signals = new EventEmitter();
  const opened = once(signals, 'open');
  return {
    reached: once(signals, 'reach'),
    open: () => signals.emit('open'),
    wait() {
      signals.emit('reach');
      return opened;
    },
  };
}

export async function auditOf(talk: Talk) {
  const before = talk.file('audit.txt');
  await talk.send('ana', 'audit');
  return talk.world.slack.until(() =>
    talk.file('audit.txt') === before ? undefined : talk.file('audit.txt'),
  );
}

/** Answers what is left, confirms, and gives the PRD. */
export async function finish(talk: Talk) {
  await talk.answer({
    ...MINIMAL,
    'purpose.kind': 'Feature',
    'design.interface': 'API',
    'design.options': 'none',
    'design.data': 'none',
  });
  await talk.say('ana', 'Confirm all');
  if (talk.buttons.includes('Proceed')) await talk.say('ana', 'Proceed');
  expect(talk.topic, talk.toString()).toBe('spec_done');
  await talk.world.slack.until(() => talk.file('handoff.json'));
  return handoffOf(talk).document('PRD.md');
}
