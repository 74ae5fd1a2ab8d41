import { setTimeout as sleep } from 'node:timers/promises';
import { median, show, type Bench } from './bench.js';
import { playRound, TURNS_PER_INTERVIEW } from './load.js';

const MEMORY_STEPS = 20;

export function memory({ plan, using, report }: Bench): Promise<void> {
  return using(['bot'], async ([bot]) => {
    if (!bot) return;
    await sleep(plan.calmSeconds * 1000);
    const idle = (await bot.usage()).rssMb;
    report({ figure: 'Memory, idle', result: `${show(idle)} MB`, target: 'under 150 MB', met: idle < 150 });

    const samples: number[] = [];
    let turns = 0;
    while (turns < plan.memoryTurns) {
      turns += (await playRound(bot, Math.ceil(plan.memoryTurns / MEMORY_STEPS / TURNS_PER_INTERVIEW))).turns;
      samples.push((await bot.usage()).rssMb);
    }
    const peak = (await bot.usage()).peakRssMb;
    report({
      figure: 'Memory, loaded',
      result: `${show(peak)} MB at most`,
      target: 'under 300 MB',
      met: peak < 300,
    });
    // The first quarter is left out, as the heap is still growing to its working size.
    const quarter = Math.floor(samples.length / 4);
    const [early, late] = [median(samples.slice(quarter, 2 * quarter)), median(samples.slice(-quarter))];
    report({
      figure: `Memory over ${show(turns)} turns`,
      result: `${show(early)} MB in the second quarter, ${show(late)} MB in the last`,
      target: 'level: within 10%',
      met: late <= 1.1 * early,
    });
  });
}
