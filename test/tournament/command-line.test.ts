import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'tournament-'));
afterAll(() => rmSync(folder, { recursive: true }));
const tournament = (...args) =>
  spawnSync(process.execPath, ['dist/cli/main.js', 'tournament', ...args], { encoding: 'utf8' });

it('writes the three ports that it prints', () => {
  const printed = JSON.parse(tournament('examples/web-shop/backlog.csv', '--json', '--out', folder).stdout);
  const file = (stage) => JSON.parse(readFileSync(join(folder, stage, 'v1.json'), 'utf8'));
  expect(file('score_candidates')).toEqual(printed.candidate_scores);
  expect(file('pairwise_bracket')).toEqual(printed.bracket_result);
  expect(file('winner')).toEqual({
    winner: 'Guest checkout',
    seed: 5,
    score: 1984,
    source_port: 'bracket_result',
  });
}, 30_000);

it('asks for weights, and tells bad input from wrong usage', () => {
  const path = join(folder, 'backlog.csv');
  writeFileSync(path, 'name,value,cost\nA,1,2\nB,2,1\n');
  expect(tournament(path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--weights "value=1,cost=1"'),
  });
  expect(tournament(path, '--weights', 'value').status).toBe(2);
  expect(tournament(path, '--weights', 'value=2,cost=-1').stdout).toContain('Winner: B (2)');
}, 30_000);

it('describes the graph without a file', () => {
  expect(tournament('--describe').stdout).toContain(
    'score_candidates (fan-out) ─▶ pairwise_bracket ─▶ winner',
  );
}, 30_000);
