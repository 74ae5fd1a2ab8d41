import { specFlow } from '../../src/flows/specify/flow.js';
import { keys } from '../../src/adapters/redis/keys.js';
import { joinState, stateFieldsIn } from '../../src/runtime/conversation/state-fields.js';
import { show, type Bench } from './bench.js';
import type { Contender } from './contender.js';
import { exchange, openInterviews, turn, type Interview } from './load.js';
import { TEAM } from './slack.js';
import { addition } from './words.js';

const [EARLY, LATE] = [30, 300];
/** The turns on either side of each that are measured. */
const AROUND = 15;
const TURNS_PER_BLOCK = 5;
/** Questions that are answered before the additions begin. The last asks what is out of scope. */
const ANSWERED = 6;

interface Group {
  interviews: Interview[];
  turns: number;
  cpuMs: number;
  bytes: number;
}

async function playTo(bot: Contender, group: Group, last: number): Promise<void> {
  for (; group.turns < last; group.turns += 1) {
    const text = addition(group.turns);
    await Promise.all(
      group.interviews.map((interview) => {
        if (group.turns < ANSWERED) return turn(bot, interview);
        if (group.turns > ANSWERED) return turn(bot, interview, text);
        // The first addition has no earlier one whose buttons it would retire.
        const { channel, user, thread } = interview;
        const event = { type: 'message', channel, user, ts: bot.slack.nextTs(), thread_ts: thread, text };
        return exchange(bot, thread, event, ({ hasButtons }) => hasButtons);
      }),
    );
  }
  await bot.slack.settled();
}

/** The CPU time of the bot and its Redis, and the size of the append-only file. */
async function spent(bot: Contender): Promise<{ cpuMs: number; bytes: number }> {
  const { cpuMs, redisCpuMs } = await bot.usage();
  const bytes = Number(/^aof_current_size:(\d+)/m.exec(await bot.redis.info('persistence'))?.[1]);
  return { cpuMs: cpuMs + redisCpuMs, bytes };
}

/** The fewest in any of the group's specs. Throws unless every turn has added one. */
async function statementsOf({ redis }: Contender, { interviews, turns }: Group): Promise<number> {
  const counts = await Promise.all(
    interviews.map(async ({ channel, thread }) => {
      const id = await redis.get(keys.thread(TEAM, channel, thread));
      const stored = joinState(stateFieldsIn(await redis.hgetall(keys.record(id ?? ''))));
      return specFlow.schema.parse(JSON.parse(stored)).data.spec.statements.length;
    }),
  );
  const fewest = Math.min(...counts);
  if (fewest < turns) throw new Error(`${turns} turns made only ${fewest} statements.`);
  return fewest;
}

export function growth({ plan, using, report }: Bench): Promise<void> {
  return using(['bot'], async ([bot]) => {
    if (!bot) return;
    // A rewrite would shrink the file whose growth is measured.
    await bot.redis.config('SET', 'auto-aof-rewrite-percentage', '0');
    const groupAt = async (turns: number): Promise<Group> => {
      const group = {
        interviews: await openInterviews(bot, plan.longInterviews),
        turns: 0,
        cpuMs: 0,
        bytes: 0,
      };
      await playTo(bot, group, turns - AROUND);
      return group;
    };
    // The long ones go first, so that both meet a process that has warmed up.
    const [late, early] = [await groupAt(LATE), await groupAt(EARLY)];
    const measured = 2 * AROUND * plan.longInterviews;
    while (late.turns < LATE + AROUND) {
      for (const group of [early, late]) {
        const before = await spent(bot);
        await bot.profiled(() => playTo(bot, group, group.turns + TURNS_PER_BLOCK));
        const after = await spent(bot);
        group.cpuMs += (after.cpuMs - before.cpuMs) / measured;
        group.bytes += (after.bytes - before.bytes) / measured;
      }
    }

    const sizes = `${await statementsOf(bot, late)} and ${await statementsOf(bot, early)} statements at the end`;
    const compare = (what: string, field: 'cpuMs' | 'bytes', unit: string, digits: number) =>
      report({
        figure: `${what} at turn ${LATE}, against turn ${EARLY}`,
        result: `${show(late[field], digits)} against ${show(early[field], digits)} ${unit}, ${show(late[field] / early[field], 2)} times; ${sizes}`,
        target: 'at most 1.5 times',
        met: late[field] <= 1.5 * early[field],
      });
    compare('CPU for a turn', 'cpuMs', 'ms', 2);
    compare('Bytes written for a turn', 'bytes', 'bytes', 0);
  });
}
