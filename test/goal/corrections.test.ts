import { describe, expect, it } from 'vitest';
import { auditOf } from '../support/audit.js';
import { asked, type Goal, locked, skipTo, startGoal, valuesOf } from './thread.js';

describe('Move and Undo, after the bot has quoted someone’s last answer to them', () => {
  const misfiled = (): Goal =>
    skipTo('in_scope').say('ana', 'upscaling and interlaced video').say('ben', 'oracle: opencv resize');
  function told(): Goal {
    const goal = misfiled().say('ana', 'sorry, my last answer was wrong');
    expect(goal.told('ana')).toContain('Your last answer was “upscaling');
    return goal;
  }

  it.each([['move to out of scope'], ['move', 'move to out of scope']])(
    'move that answer: %s',
    (...typed) => {
      const goal = told();
      for (const words of typed) goal.say('ana', words);
      expect(valuesOf(goal, 'out_of_scope')).toEqual(['upscaling and interlaced video']);
      expect(valuesOf(goal.say('ana', 'undo'), 'in_scope', 'oracle')).toHaveLength(2);
    },
  );

  it('take back that answer, but a button beside another answer is about that one', () => {
    expect(valuesOf(told().say('ana', 'undo'), 'in_scope', 'oracle')).toEqual(['opencv resize']);
    expect(valuesOf(told().click('ana', 'Undo'), 'oracle')).toEqual([]);
  });

  it('a value that a colleague moved is audited in the mover’s name', () => {
    const goal = misfiled().say('ana', 'move to out of scope').click('ana', 'Theirs');
    locked(goal);
    expect(auditOf(goal)).toMatch(/Out of scope: opencv resize \(moved here, and said by Ben.*\(by Ana/);
  });
});

describe('a correction', () => {
  it.each([
    ['sorry core clock is 600 not 500', '600 MHz as Clock', ['600 MHz', '12k luts, 32 dsp']],
    ['sorry, I meant 450 MHz', '450 MHz as Clock', ['450 MHz', '12k luts, 32 dsp']],
    ['i misread the report its 48 dsp not 32', '48 dsp as Area', ['500 MHz', '12k luts, 48 dsp']],
  ])('“%s” is offered for the field that it fits', (words, label, values) => {
    const goal = startGoal()
      .say('ana', '500 MHz; area: 12k luts, 32 dsp')
      .say('ana', 'the kernel')
      .say('ana', words);
    expect(
      goal
        .messages()
        .at(-1)
        ?.offers.map((each) => each.label),
    ).not.toContain('Replace my last answer');
    expect(valuesOf(goal.click('ana', label), 'clock', 'area', 'in_scope')).toEqual([
      ...values,
      'the kernel',
    ]);
  });

  it('with no figure opens a form on the last answer', () => {
    const goal = skipTo('in_scope').say('ana', 'the kernel').say('ana', 'sorry, my last answer was wrong');
    expect(goal.click('ana', 'Replace my last answer').modal('ana')?.fields).toMatchObject([
      { initial: 'the kernel' },
    ]);
  });
});

describe('a new value', () => {
  it('keeps the node that stood with the old clock, and offers its other figures', () => {
    const goal = startGoal().say('ana', '500 MHz on TSMC N12 at 45 mW').say('ana', 'clock: 600 MHz');
    goal.click('ana', '45 mW as Power');
    expect(valuesOf(goal, 'clock', 'node', 'power').toSorted()).toEqual(['45 mW', '600 MHz', 'TSMC N12']);
  });

  it('in another unit is added, and still offered', () => {
    const goal = startGoal('A scaler in 12k luts, 32 dsp, 20 bram').click('ana', '12k luts as Area');
    goal.say('ana', 'area: 48 dsp').click('ana', '20 bram as Area').say('ana', 'area: 14k LUTs');
    expect(valuesOf(goal, 'area')).toEqual(['14k LUTs', '48 dsp', '20 bram']);
  });

  it('stays said when the question below it is passed to a colleague', () => {
    const goal = startGoal()
      .say('ana', 'area: 12k luts')
      .say('ana', 'area: 14k luts\nclock: 1 GHz')
      .say('ana', 'ask @Ben');
    expect(
      goal
        .messages()
        .map(({ text }) => text)
        .join(),
    ).toMatch(/in place of “12k luts”[^]*Ana asked/);
  });

  it.each([
    ['is moved there', (goal: Goal) => goal.say('ben', 'io: power 300 uW').say('ben', 'move to power')],
    ['is chosen', (goal: Goal) => goal.say('ben', 'io: i2s, power 300 uW').click('ben', '300 uW as Power')],
    ['is an oracle', (goal: Goal) => goal.say('ben', 'oracle: opencv resize')],
  ])('disputes a colleague’s when it %s', (_, act) => {
    const goal = act(startGoal().say('ana', 'power: under 150 uW; oracle: our c model'));
    expect([goal.topic, valuesOf(goal, 'power', 'oracle')]).toEqual([
      'conflict',
      ['under 150 uW', 'our c model'],
    ]);
  });

  it('that is moved onto its author’s own replaces it aloud', () => {
    const goal = startGoal().say('ana', 'power: 150 uW').say('ana', 'io: 300 uW').say('ana', 'move to power');
    expect([valuesOf(goal, 'power'), goal.text]).toEqual([
      ['300 uW'],
      expect.stringContaining('in place of “150 uW”'),
    ]);
  });

  it('in a late answer is offered', () => {
    const goal = skipTo('in_scope')
      .say('ana', 'ask @Ben')
      .say('ben', 'answer: the kernel. power is 45 mW btw');
    expect(valuesOf(goal.click('ben', '45 mW as Power'), 'power')).toEqual(['45 mW']);
  });
});

describe('a figure’s button', () => {
  it('leaves an unanswered question open', () => {
    const goal = skipTo('in_scope', startGoal('A cipher on apb')).click('ben', 'apb as Control bus');
    expect(valuesOf(goal.say('ana', 'the aes rounds'), 'in_scope')).toEqual(['the aes rounds']);
  });

  it('is there under Out of scope for a figure that contests a colleague’s', () => {
    const goal = skipTo('out_of_scope', startGoal().say('ana', 'area: 120k gates'))
      .say('ben', 'no cbc, no key expansion. also 120k wont fit with the karatsuba mult, we need 180k gates')
      .click('ben', '180k gates as Area');
    expect([goal.topic, valuesOf(goal, 'out_of_scope')]).toEqual(['conflict', ['no cbc, no key expansion']]);
  });

  it('is not there for one that is only ruled out', () => {
    const goal = startGoal().say('ana', 'throughput: 1080p60').say('ana', 'out of scope: no 4k60. no hdr');
    expect(goal.buttons.join()).not.toContain('4k60');
  });

  const SAID = '64 bit axi stream. btw 800 is too hot, clock should be 500 MHz';
  const chosen = (words: string, who = 'ben'): Goal =>
    startGoal().say('ana', '800 MHz').say('ben', `io: ${words}`).click(who, '500 MHz as Clock');

  it.each(['ana', 'ben'])('takes its sentence out of the first field, aloud, when %s presses it', (who) => {
    const goal = chosen(SAID, who);
    const all = goal.messages().map(({ text }) => text);
    expect(all.join()).toContain(`64 bit axi stream, in place of “${SAID}”`);
    if (who === 'ben') goal.click('ana', "Keep Ana's");
    expect(locked(goal)).toContain('IO contract**: 64 bit axi stream\n');
    expect(auditOf(goal)).toContain('800 is too hot');
    expect(auditOf(goal)).toMatch(/: 64 bit axi stream \(by Ben/);
  });

  it('is undone in one step', () => {
    const goal = chosen(SAID, 'ana').say('ana', 'undo');
    expect(valuesOf(goal, 'io', 'clock').toSorted()).toEqual([SAID, '800 MHz']);
  });

  it.each([
    'axi stream at 500 MHz. no backpressure',
    '64 bit in. 32 bit out at 500 MHz',
    'axi stream. power no idea yet, clock 500 MHz',
  ])('leaves a sentence that says more: “%s”', (words) => {
    expect(valuesOf(chosen(words), 'io')).toEqual([words]);
  });
});

describe('an answer that only sounds like a correction', () => {
  it.each([
    ['algorithm', 'bilinear, not bicubic'],
    ['algorithm', 'ldpc, not polar'],
    ['vectors', '5000, like i said'],
  ] as const)('is filed under %s: “%s”', (aspect, words) => {
    const goal = skipTo(
      aspect,
      startGoal('A scaler\nclock: 1 GHz\nscope: the core\noracle: numpy\ncov: 95%'),
    );
    expect(valuesOf(goal.say('ana', words), aspect)).toEqual([words]);
    expect(asked(goal)).not.toBe(aspect);
  });
});

describe('before the goal is written', () => {
  const MOST =
    'clock: 1 GHz; node: N7; area: 9k gates; algo: AES; standard: FIPS 197; scope: the core; out of scope: DMA; deps: none; bus: APB; oracle: openssl; cov: 95%; vectors: 500';

  it('a figure in the last answer is offered', () => {
    const goal = startGoal().say('ana', `${MOST}; power: 5 mW; io: AXI-Stream at 40 Gbps`);
    expect(goal.click('ana', '40 Gbps as Throughput').file('goal.md')).toContain('throughput**: 40 Gbps');
  });

  it.each(['dunno, @Ben would know', '@Ben would know'])('“%s” offers to ask him', (words) => {
    expect(startGoal().say('ana', words).click('ana', 'Ask Ben').text).toContain('*Clock* is with Ben');
  });
});
