import { expect, test } from 'vitest';
import { z } from 'zod';
import type { Event } from '../../schemas/event.js';
import { defineFlow } from '../../src/runtime/thread/define-flow.js';
import { reply, start } from './echo-flow.js';

const info = { id: '0123456789abcdef', postedTs: () => '1.000000', link: () => undefined };

/** Keeps each reply, and starts a job for it. */
const flow = defineFlow({
  name: 'reader',
  schema: z.object({ heard: z.array(z.string()) }),
  begin: () => ({ heard: [] }),
  reply(turn, data, { text }) {
    data.heard.push(text);
    if (text === 'never mind') return turn.doneWorking();
    turn.run('scan', { repo: 'shop' });
    turn.working(text);
  },
  act() {},
  jobDone() {},
  resume() {},
  summarize: () => ({ title: 'Reader', status: 'waiting', stage: 'reading' }),
});

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** What each event shows of the bot's work: its words, or nothing once it is done. */
function shownBy(...events: Event[]): string[][] {
  let { state } = flow.begin(start(), info);
  return events.map((event) => {
    const step = flow.step(state, event, info);
    state = step.state;
    return step.effects.flatMap((effect) => (effect.type === 'working' ? [effect.words] : []));
  });
}

test('a step returns a new state, and leaves the one that it was given', () => {
  const before = deepFreeze(flow.begin(start(), info).state);
  const step = flow.step(before, deepFreeze(reply('reading')), info);
  expect([before.data.heard, step.state.data.heard]).toEqual([[], ['reading']]);
  expect([before.thread.jobs.length, step.state.thread.jobs.length]).toEqual([0, 1]);
});

test('saying twice that it is working, or that it is done, shows it once', () => {
  const said = ['reading', 'reading', 'drafting', 'never mind', 'never mind'];
  expect(shownBy(...said.map(reply))).toEqual([['reading'], [], ['', 'drafting'], [''], []]);
});

test.each<[string, Event]>([
  ['is cancelled', reply('cancel')],
  ['has lost its job', { type: 'job_failed', id: `${info.id}.1`, name: 'scan', error: 'No.', atMs: 1 }],
])('a thread that %s no longer shows work', (_, event) => {
  expect(shownBy(reply('reading'), event)).toEqual([['reading'], ['']]);
});
