import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/refusal.js';
import { temporaryFolder } from '../support/repo.js';
import { backtrack, dieOnce, fail, hoard, waitAt, whereAmI } from './isolated-tasks.js';

test('work runs in another process, at a low priority, and its result comes back', async () => {
  const result = await whereAmI('hello');
  expect(result.word).toBe('hello');
  expect(result.pid).not.toBe(process.pid);
  expect(result.niceness).toBeGreaterThanOrEqual(5);
});

test('work is done again if its process is killed', async () => {
  expect(await dieOnce(join(temporaryFolder(), 'mark'))).toBe('lived');
});

test('a signal to the whole group leaves the process to finish its work', async () => {
  const { pid } = await whereAmI('before');
  process.kill(pid, 'SIGTERM');
  expect(await whereAmI('after')).toMatchObject({ pid });
});

test('a refusal stays a refusal, and a bug does not become one', async () => {
  await expect(fail('refusal')).rejects.toStrictEqual(new Refusal('It is empty.'));
  await expect(fail('bug')).rejects.toBeInstanceOf(TypeError);
});

test('work that runs away is refused, and later work is done', async () => {
  await expect(backtrack(`${'a'.repeat(80)}!`)).rejects.toStrictEqual(
    new Refusal('Reading notes.md takes more than 2 seconds, so I stopped. Send less.'),
  );
  expect(await backtrack('aaa')).toBe(true);
});

test('work that fills its memory is refused, and the process lives', async () => {
  await expect(hoard()).rejects.toStrictEqual(
    new Refusal('Reading notes.md needs more than 384 MB of memory, so I stopped. Send less.'),
  );
  expect(await whereAmI('next')).toMatchObject({ word: 'next' });
});

test('quick work passes more slow tasks than there are threads, and each of those still ends', async () => {
  const gate = join(temporaryFolder(), 'gate');
  const slow = Promise.all([1, 2, 3, 4, 5].map((value) => waitAt(gate, value)));
  expect(await whereAmI('quick')).toMatchObject({ word: 'quick' });
  writeFileSync(gate, '');
  expect(await slow).toEqual([1, 2, 3, 4, 5]);
});
