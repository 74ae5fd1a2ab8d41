import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { git } from '../support/repo.js';
import { before, handoffOf, IDEA, MINIMAL, questionsOf, SHOP, STANDARD, startSpec } from './team.js';

describe('a whole spec interview', () => {
  it.each(['socket', 'http'] as const)(
    'takes a minimal feature to a worktree in 12 questions, over %s',
    async (transport) => {
      const talk = await startSpec(IDEA, { transport });
      const repo = talk.world.repo ?? '';
      const head = git(repo, 'rev-parse', 'HEAD');
      await talk.answer({ ...MINIMAL, 'scope.out': 'PDF export\nScheduled exports' });
      expect(questionsOf(talk)).toEqual(Object.keys(MINIMAL));
      expect(talk.posts('constraints.integrations').map(textOf)[0]).toContain(
        'This repository uses Fastify and Postgres',
      );
      while (talk.topic === 'review') await talk.click('ana', 'Confirm');

      expect(talk.topic).toBe('spec_done');
      const { state, signal, document, inWorktree } = handoffOf(talk);
      expect(state.branch).toMatch(/^create\/export-orders-as-csv-[0-9a-f]{8}$/);
      expect(JSON.parse(inWorktree('state.json'))).toMatchObject({
        phase: 'planning',
        spec_paths: { wireframes: null },
        dialogue_state: { turns_completed: 12, categories_remaining: [], warnings_shown: false },
        traceability: {
          acceptance_criteria: { 'AC-001': { story: 'US-001', pattern: 'behavioral' } },
          non_goals: [
            expect.stringMatching(/^NG-001: PDF export/),
            expect.stringMatching(/^NG-002: Scheduled exports/),
          ],
        },
      });
      expect(signal.payload.dialogue_stats).toMatchObject({ total_turns: 12, auto_completed: false });
      expect(git(state.worktree, 'log', '-2', '--format=%s').trim().split('\n')).toEqual([
        'chore: transition to planning phase',
        'chore: initialize export-orders-as-csv workflow',
      ]);
      for (const name of ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md'])
        expect(talk.file(name)).toBe(document(name));
      expect(document('PRD.md')).toContain('p95 < 200ms');
      expect([git(repo, 'rev-parse', 'HEAD'), git(repo, 'status', '--porcelain').trim()]).toEqual([head, '']);

      await talk.send('ana', 'Clean up.');
      await talk.world.slack.until(() => talk.toString().includes('I removed the worktree'));
      expect(existsSync(state.worktree)).toBe(false);
      expect(git(repo, 'branch', '--list', state.branch)).toContain(state.branch);
    },
  );

  it('draws wireframes for a standard feature with screens, in 15 questions', async () => {
    const talk = await startSpec();
    await talk.answer(STANDARD);
    expect(questionsOf(talk)).toHaveLength(15);
    expect(talk.posts('turn_warning')).toEqual([]);
    while (talk.topic === 'review') await talk.say('ana', 'confirm');
    expect(talk.posts('review').map(textOf).at(-1)).toContain('Wireframes');
    expect(talk.file('WIREFRAMES.md')).toMatch(/Export dialog[\s\S]*┌[\s\S]*Download/);
  });

  it('keeps a non-Latin idea, and still names a branch', async () => {
    const talk = await startSpec('--auto 注文をCSVで書き出したい');
    await talk.answer({ ...MINIMAL, criteria: '5月の注文が3件なら、ファイルは3行になる' });
    expect(talk.file('PRD.md')).toMatch(/^# PRD: 注文をCSVで書き出/);
    expect(talk.file('PRD.md')).toContain('AC-001: 5月の注文が3件なら');
    expect(handoffOf(talk).state.branch).toMatch(/^create\/[a-z0-9-]+-[0-9a-f]{8}$/);
  });

  it('ends in documents when there is no repository', async () => {
    const talk = await startSpec(`--auto ${IDEA}`, { repo: null });
    await talk.answer({ ...MINIMAL, 'constraints.integrations': 'The orders database' });
    expect(talk.text).toContain('no repository');
    expect(handoffOf(talk).state.config.auto_mode).toBe(true);
    expect(handoffOf(talk).document('PRD.md')).toBe(talk.file('PRD.md'));
  });

  it("asks before it replaces the repository's own state.json", async () => {
    const talk = await startSpec(`--auto ${IDEA}`, { repo: { ...SHOP, 'state.json': '{"mine":true}' } });
    await talk.answer(MINIMAL);
    expect(talk.text).toContain('state.json');
    expect(git(talk.world.repo ?? '', 'branch', '--list', 'create/*').trim()).toBe('');
    await talk.click('ana', 'Replace');
    expect(handoffOf(talk).inWorktree('state.json')).toContain('"planning"');
  });

  it('parks with the draft and no branch, and goes on when the answer comes', async () => {
    const talk = await startSpec(`--auto ${IDEA}`);
    await talk.answer({ ...MINIMAL, 'scope.out': 'skip' });
    await talk.click('ana', 'Park');
    expect(talk.file('PRD.md')).toContain('What is out of scope?');
    expect(git(talk.world.repo ?? '', 'branch', '--list', 'create/*').trim()).toBe('');
    await talk.click('ana', 'Resume');
    await talk.say('ben', 'PDF export');
    expect(handoffOf(talk).document('PRD.md')).toContain('NG-001: PDF export');
  });

  it('takes a form, an edited message and a deleted one, and pings nobody', async () => {
    const talk = await startSpec();
    await talk.say('guest', 'Everyone pings @here when an order is <missing> & late');
    expect(talk.text).toContain('@here when an order is <missing> & late');
    await talk.fill('ana', 'Fill in', { 'What is measured': 'Late orders', Target: 'Under 2 a week' });
    await talk.answer(MINIMAL);
    const sent = (words: string) =>
      talk.messages().find(({ text }) => text === words) ?? expect.unreachable();
    await talk.after(() => talk.person('ana').edit(sent(MINIMAL['users.who']), 'Team leads'), 'review');
    await talk.after(() => talk.person('ana').delete(sent(MINIMAL['edge_cases.boundaries'])), 'review');
    await talk.say('ana', 'confirm all');
    expect(talk.file('PRD.md')).toMatch(/Team leads[^]*Late orders.*Under 2 a week/);
    expect(talk.file('TECHNICAL_DESIGN.md')).not.toContain('only its header');
    expect(talk.world.slack.pings).toEqual([]);
  });

  it('loses nothing and repeats no question when the service is killed', async () => {
    const talk = await startSpec(`--auto ${IDEA}`, { child: true });
    await talk.answer(before('scope.out'));
    await talk.after(async () => {
      await talk.send('ana', MINIMAL['scope.out']);
      await talk.world.kill();
      await talk.world.addService();
    });
    await talk.answer(MINIMAL);
    expect(questionsOf(talk)).toEqual(Object.keys(MINIMAL));
    expect(talk.file('PRD.md')).toContain(MINIMAL['scope.out']);
  });
});
