import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { GUARDS, unusedPatches, without } from '../../bench/chaos/guards.js';

test.each(GUARDS)('the chaos run finds what to patch to turn off %s', async (guard) => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--eval', '0'], { env: without(guard) });
  expect(unusedPatches(stdout.split('\n'))).not.toEqual([]);
});
