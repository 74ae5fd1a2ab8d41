import { alternate, median, medianOf, show, type Bench, type Row } from './bench.js';
import { AT_ONCE, playRound, type Round } from './load.js';

export async function throughput({ plan, using, report }: Bench): Promise<void> {
  const [bolt = [], peer = [], bot = []] = await using(['bolt', 'peer', 'bot'], (contenders) =>
    alternate(contenders, plan.rounds, (contender) => playRound(contender, plan.interviews)),
  );
  const rowOf = (name: string, rounds: Round[]): Row => {
    const rates = rounds.map(({ perSecond }) => perSecond);
    const range = `${show(Math.min(...rates))} to ${show(Math.max(...rates))}`;
    const cpu = `${show(medianOf(rounds, 'cpuMs'), 2)} ms + ${show(medianOf(rounds, 'redisCpuMs'), 2)} in Redis`;
    return {
      figure: `Turns a second, ${AT_ONCE} at once: ${name}`,
      result: `${show(median(rates))} (${range}); CPU a turn ${cpu}`,
    };
  };
  report(rowOf('bare Bolt echo', bolt));
  report(rowOf('Chat SDK echo', peer));
  report(rowOf('discover-bot', bot));
  const ratio = medianOf(bot, 'perSecond') / medianOf(peer, 'perSecond');
  report({
    figure: "Durable turns a second, against the Chat SDK's echo",
    result: `${show(ratio, 2)} times`,
    target: '1.0 or more',
    met: ratio >= 1,
  });
  const most = (rounds: Round[]) => Math.max(...rounds.map(({ slackCalls }) => slackCalls));
  report({
    figure: 'Slack calls a turn',
    result: `${show(most(bot), 2)} (Bolt ${show(most(bolt), 2)}, Chat SDK ${show(most(peer), 2)})`,
    target: 'at most 2',
    met: most(bot) <= 2,
  });
}
