import { expect, test } from 'vitest';
import { NO_USAGE, type ModelResult } from '../../schemas/model.js';
import { threadSchema } from '../../schemas/thread.js';
import { hasModel, takeResult } from '../../src/runtime/thread/model.js';
import { Turn } from '../../src/runtime/thread/turn.js';
import { PEOPLE } from '../support/play.js';

const ANSWER = { ok: true, value: 'red', usage: NO_USAGE } as const;
const SLOW = { ok: false, reason: 'the model took too long', usage: NO_USAGE } as const;
const TOLD = expect.stringContaining('going on without the model');

/** A thread that is stored and read again between its turns. Times are in minutes. */
function conversation(model?: object) {
  const info = { id: 'c', model: true, postedTs: () => undefined, link: () => undefined };
  const lists = { prompts: [], outcomes: [], labels: [], jobs: [], audit: [], held: [] };

  let thread: object = {
    owner: PEOPLE.ana,
    ownerSeenAtMs: 0,
    movedAtMs: 0,
    repo: null,
    counter: 0,
    cancelled: false,
    model,
    ...lists,
  };
  const turnAt = (minute: number) => new Turn(threadSchema.parse(thread), info, minute * 60_000);
  return {
    hasModelAt: (...minutes: number[]) => minutes.map((minute) => hasModel(turnAt(minute))),
    /** Gives what the thread is told. */
    take: (minute: number, result: ModelResult<string | undefined>) => {
      const turn = turnAt(minute);
      const { notice } = takeResult(turn, result);
      thread = turn.thread;
      return notice.map((part) => ('text' in part ? part.text : '')).join('');
    },
  };
}

test('each failure in a row doubles the rest, up to half an hour, and only the first is announced', () => {
  const { take, hasModelAt } = conversation();
  expect(take(0, SLOW)).toMatch(/took too long.*again after 3 minutes/);
  expect(hasModelAt(2.9, 3)).toEqual([false, true]);
  for (const [index, rest] of [6, 12, 24, 30, 30].entries()) {
    const minute = 100 * (index + 1);
    expect(take(minute, SLOW)).toBe('');
    expect(hasModelAt(minute + rest - 0.1, minute + rest)).toEqual([false, true]);
  }
});

test('after an answer, the next failure is announced and its rest is short again', () => {
  const { take, hasModelAt } = conversation();
  take(0, SLOW);
  take(10, SLOW);
  take(20, ANSWER);
  expect(take(21, SLOW)).toEqual(TOLD);
  expect(hasModelAt(23, 24)).toEqual([false, true]);
});

test('calls that were under way neither lengthen a rest nor, if dropped, end it', () => {
  const { take, hasModelAt } = conversation();
  take(0, SLOW);
  expect(take(1, SLOW)).toBe('');
  take(1, { ...ANSWER, value: undefined });
  expect(hasModelAt(2, 3)).toEqual([false, true]);
});

test('a request that was too long starts no rest, and hides no later one', () => {
  const { take, hasModelAt } = conversation();
  const tooLong = { ...SLOW, tooLong: true };
  expect([take(0, tooLong), take(1, tooLong)]).toEqual([TOLD, '']);
  expect(hasModelAt(1)).toEqual([true]);
  expect(take(2, SLOW)).toEqual(TOLD);
});

test('a spent budget is announced even after a rest, and is for good', () => {
  const { take, hasModelAt } = conversation();
  take(0, SLOW);
  expect(take(5, { ...SLOW, budgetSpent: true })).toMatch(/is lost\.$/);
  expect(hasModelAt(1000)).toEqual([false]);
});

test('a thread stored in format 1 has its model, and is told of a rest', () => {
  const { take, hasModelAt } = conversation({ usage: NO_USAGE, budgetSpent: false, told: true });
  expect(hasModelAt(0)).toEqual([true]);
  expect(take(0, SLOW)).toEqual(TOLD);
});
