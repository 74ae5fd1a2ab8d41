import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../sandbox/index.js';
import { git } from '../support/repo.js';
import { startWorld } from '../support/service.js';
import { Talk, topicOf } from '../support/talk.js';

const GOAL = 'docs/phase-1-research/goal.md';
const README = { 'README.md': '# Modem\n\nA baseband modem. The core runs at 200 MHz on N28.\n' };

const RICH = `An AES-256 GCM encryption block for the packet path of our modem, following NIST SP 800-38D.
AXI4-Stream in and out, APB for registers. It runs at 1.2 GHz on N5, in <50k gates and 15 mW, with a throughput of 10 Gbps.
In scope: key expansion, encryption and the authentication tag. Out of scope: decryption and key storage.
It depends on the shared SRAM wrapper and the clock gate cell. Verification needs 95% line, 100% functional coverage,
and it must be bit-exact against the C model over 10,000 test vectors, which the firmware team keeps.`;

async function startGoal(idea = '', repo: Record<string, string> | null = README) {
  const world = await startWorld({ repo });
  const talk = await Talk.start(world, `goal ${idea}`.trim(), { channel: 'CHARDWARE' });
  const path = join(world.repo ?? '', GOAL);
  return { world, talk, path, written: () => readFileSync(path, 'utf8') };
}

const rounds = (talk: Talk) => talk.posts().filter((post) => topicOf(post).startsWith('goal.'));
const figuresIn = (text: string) => text.match(/\d+(?:[.,]\d+)?/g) ?? [];

describe('the goal interview', () => {
  it('starts an empty idea with what the block does, and stops once it is clear', async () => {
    const { talk, written } = await startGoal();
    expect([talk.topic, talk.text]).toEqual([
      'goal.functionality',
      expect.stringMatching(/Round 1 · ambiguity 100%[\s\S]*To raise it/),
    ]);
    await talk.say(
      'ana',
      'An AES-256 GCM encryption block following NIST SP 800-38D, AXI4-Stream in and out',
    );
    expect(talk.topic).toBe('goal.ppa');
    await talk.say('ben', RICH);
    expect(talk.topic).toBe('goal_done');
    expect(written()).toMatch(/STATUS: ambiguity=\d{1,2}%\s+ROUNDS: 2\n/);
    expect(talk.file('goal.md')).toBe(written());
  });

  it('asks nothing about a rich idea, and changes only goal.md and the audit file', async () => {
    const { world, talk, written } = await startGoal(RICH, {
      ...README,
      '.rat/audit/session-id.txt': 'run-7\n',
    });
    expect([talk.topic, rounds(talk)]).toEqual(['goal_done', []]);
    expect(talk.text).toContain('spec analysis');
    expect(written()).toContain('<50k gates');
    expect(
      git(world.repo ?? '', 'status', '--porcelain', '-uall')
        .trim()
        .split('\n'),
    ).toEqual(['?? .rat/audit/run-7/prompts/001_goal-clarifier.md', `?? ${GOAL}`]);
    const [fields = ''] = written().split('## Open Questions');
    expect(figuresIn(RICH)).toEqual(expect.arrayContaining(figuresIn(fields)));
  });

  it('warns a vague team after round 8, and writes after round 12 with no figure of its own', async () => {
    const { talk, written } = await startGoal('a fast filter');
    const vaguely = async () => {
      while (talk.topic.startsWith('goal.')) await talk.say('ana', 'good enough');
    };
    await vaguely();
    expect([talk.topic, rounds(talk).length]).toEqual(['turn_warning', 8]);
    await talk.click('ana', 'Continue');
    await vaguely();
    expect([talk.topic, rounds(talk).length]).toEqual(['goal_done', 12]);
    expect(written()).toContain('ROUNDS: 12');
    expect(figuresIn(written().split('## Open Questions')[0] ?? '')).toEqual([]);
  });

  it('fills the clock, the bus and the coverage from one answer, and asks none of them again', async () => {
    const { talk, written } = await startGoal('a FIR filter');
    await talk.say('ana', '400MHz, APB for registers, 95% line coverage');
    while (talk.topic.startsWith('goal.')) await talk.say('ana', "don't know");
    await talk.say('ana', 'lock');
    for (const given of ['400MHz', 'APB', '95% line']) expect(written()).toContain(given);
    const asked = rounds(talk)
      .slice(2)
      .map(textOf)
      .map((round) => /Left \*(.+?)\*/.exec(round)?.[1]);
    expect(new Set(asked).size).toBe(asked.length);
    expect(asked.join()).not.toMatch(/clock|control bus|coverage/i);
  });

  it.each([
    ['yes', true],
    ['no', false],
  ])("uses the README's clock only when someone agrees (%s)", async (answer, isUsed) => {
    const { talk, written } = await startGoal('An AES-256 block following FIPS 197, AXI4-Stream in and out');
    expect(talk.text).toContain('names 200 MHz on N28');
    await talk.say('ben', answer);
    await talk.say('ana', 'Lock');
    expect(written().includes('200 MHz')).toBe(isUsed);
  });

  it('writes the file with no repository too', async () => {
    const { talk } = await startGoal(RICH, null);
    expect(talk.file('goal.md')).toContain('1.2 GHz');
  });
});

describe('an existing goal.md', () => {
  async function again() {
    const first = await startGoal(RICH);
    writeFileSync(first.path, first.written().replace('## Scope', 'Ask Dev about the pads.\n\n## Scope'));
    const talk = await Talk.start(first.world, 'goal', { channel: 'CHARDWARE' });
    expect(talk.topic).toBe('goal_exists');
    return { ...first, talk };
  }

  it('is refined, with what people added', async () => {
    const { talk, written } = await again();
    await talk.click('ben', 'Refine');
    await talk.say('ben', 'the clock is now 800 MHz');
    expect(talk.topic).toBe('goal_done');
    expect(written()).toMatch(/800 MHz[\s\S]*15 mW[\s\S]*Ask Dev about the pads/);
    expect(written()).not.toContain('1.2 GHz');
  });

  it('is replaced on Start fresh', async () => {
    const { talk, written } = await again();
    await talk.say('ana', 'start fresh');
    await talk.say('ana', 'A CRC-32 checker');
    await talk.click('ana', 'Lock');
    expect(written()).toContain('CRC-32');
    expect(written()).not.toMatch(/AES|Ask Dev/);
  });

  it('is not overwritten when it changed during the interview', async () => {
    const { talk, path, written } = await again();
    await talk.click('ana', 'Refine');
    writeFileSync(path, written().replace('15 mW', '9 mW'));
    await talk.say('ana', 'the clock is now 800 MHz');
    expect([talk.topic, written()]).toEqual(['goal_exists', expect.stringContaining('1.2 GHz')]);
    await talk.click('ana', 'Merge');
    expect(written()).toMatch(/800 MHz[\s\S]*9 mW/);
  });
});
