import { writeFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { startForge, type Forge } from '../../sandbox/index.js';
import { git, makeRepo, temporaryFolder } from '../../test/support/repo.js';
import { openWorld } from '../../test/support/world.js';
import { sum } from '../figures.js';
import { Agent } from './agent.js';
import { Cues } from './cues.js';
import { Dice } from './dice.js';
import { explain } from './explain.js';
import { unusedPatches, without } from './guards.js';
import { itemsOf } from './items.js';
import { judge, markCounts, type Finding, type Played } from './oracle.js';
import { PROCESSES } from './outages.js';
import { MODEL_WORDING } from './replay.js';
import { MIX, SCENARIOS, SHOP, type Outside, type Scenario } from './scenarios.js';
import { Storm, type Stage, type StormOptions } from './storm.js';
import { NoReaction, Team, type Place } from './team.js';
import { Vendor } from './vendor.js';
import { RETRY_DELAYS_MS, Watch } from './watch.js';

const AT_ONCE = 32;
const SHARED_REPOSITORIES = 4;
/** Past a conversation's lease, so that whatever a dead process left has been taken up. */
const SETTLED_MS = 7000;
/** How long the bot gets to answer a probe, and to put right what is wrong at the end. */
const LAST_CHANCE_MS = 15_000;
const LETTERS = 'bcdfghjklmnpqrtvwz';

export interface RunOptions extends StormOptions {
  without?: string;
  model?: boolean;
  /** The file for the processes' log, which is written even if a rehearsal fails. */
  log?: string;
}

export interface Report {
  findings: Finding[];
  injected: Map<string, number>;
  surprises: string[];
  load: [string, number][];
  /** The story of each conversation that came to harm. */
  stories: string[];
}

interface Part {
  scenario: Scenario;
  place: Place;
}

/** Letters only, so that no reader takes it for a figure. */
const tagOf = (index: number): string =>
  `zq${index
    .toString(LETTERS.length)
    .padStart(4, '0')
    .replaceAll(/./g, (digit) => LETTERS.charAt(parseInt(digit, LETTERS.length)))}`;

/** Most conversations share a channel and a repository with others, and so contend for them. */
function cast(scenarios: Scenario[]) {
  const drafts = scenarios.map((scenario, index) => {
    const group = `shop${index % SHARED_REPOSITORIES}`;
    const tag = tagOf(index);
    const channel = `C${scenario.own ? tag : group}`.toUpperCase();
    return { scenario, tag, channel, name: scenario.own === 'repository' ? tag : group };
  });
  const parts: Part[] = [];
  const repositories = [...new Set(drafts.map(({ name }) => name))].map((name) => {
    const here = drafts.filter((draft) => draft.name === name);
    const path = makeRepo(Object.assign({}, SHOP, ...here.map(({ scenario, tag }) => scenario.files?.(tag))));
    for (const draft of here) {
      const { scenario, tag, channel } = draft;
      parts[drafts.indexOf(draft)] = {
        scenario,
        place: { tag, channel, repo: path, isOwnChannel: !!scenario.own },
      };
    }
    return { name, path, channels: [...new Set(here.map(({ channel }) => channel))] };
  });
  return { parts, repositories };
}

/** Gives the repository an origin on the forge, and gives its setting. */
async function host(forge: Forge, name: string, path: string) {
  const { bare } = await forge.addRepository(name, temporaryFolder());
  git(path, 'remote', 'add', 'origin', bare.dir);
  git(path, 'push', 'origin', 'main');
  return { kind: 'gitea', apiUrl: forge.apiUrl, repo: `${forge.owner}/${name}`, push: true };
}

/** A thread that still answers has lost what it was sent. One that doesn't is stuck. */
async function diagnose(team: Team, { message, wasTyped }: NoReaction): Promise<Finding> {
  const lost: Finding = { harm: wasTyped ? 'replies' : 'lost', detail: message };
  if (!team.root) return lost;
  const before = team.messages().length;
  team.written.push([await team.send('audit')]);
  const answers = await team.watch.until(() => team.files().has('audit.txt'), { patienceMs: LAST_CHANCE_MS });
  // The probe can wake a conversation that recovery should have woken.
  const wasAsleep = team
    .messages()
    .slice(before)
    .some(({ metadata }) => metadata);
  const wasProbeLost = team.written.at(-1)?.[0]?.deliveries.some((sent) => team.watch.gone.has(sent));
  return (answers && !wasAsleep) || wasProbeLost ? lost : { harm: 'stuck', detail: message };
}

async function play(
  { watch, cues }: Stage,
  seed: number,
  { scenario, place, outside }: Part & { outside: Outside },
): Promise<Played> {
  const team = new Team(watch, place, new Dice(seed, place.tag), cues);
  try {
    return { scenario, team, result: (await scenario.play(team, outside)) ?? undefined };
  } catch (error) {
    const failure: Finding =
      error instanceof NoReaction
        ? await diagnose(team, error)
        : { harm: 'stuck', detail: `went off its script: ${String(error)}` };
    return { scenario, team, failure };
  }
}

/** A rehearsal is the yardstick, so it must itself have ended, with every marked word and each item once. */
function requireSound(rehearsals: Played[], { forge, vendor }: Stage): void {
  const faults = rehearsals.flatMap(({ scenario, team, failure }) => {
    const unused = team.marks.filter((_, index) => markCounts(team)[index] === 0);
    const items = itemsOf(team, forge);
    const hasEachOnce =
      new Set(items).size === items.length &&
      ['the pull request', 'the ticket', "the builder's"].every((kind) =>
        items.some((item) => item.startsWith(kind)),
      );
    const lacksModel = vendor && team.files().get('PRD.md')?.includes(MODEL_WORDING) === false;
    const fault =
      failure?.detail ??
      ((unused.length > 0 && `its documents lack ${unused.join(', ')}`) ||
        (lacksModel && "its spec isn't in the model's words") ||
        (scenario.delivers && !hasEachOnce && `it made ${items.join(', ')}`));
    return fault ? [`"${scenario.name}" failed with no fault injected: ${fault}\n${explain(team)}`] : [];
  });
  faults.push(...(vendor?.unrecorded ?? []));
  if (faults.length > 0) throw new Error(faults.join('\n'));
}

/** The replies that only a catch-up could have read, and how many of them were sent in a row. */
function outlived(played: Played[]): [string, number][] {
  const gone = played.flatMap(({ team }) =>
    team.written.map(
      (sent) => sent.filter(({ deliveries }) => deliveries.some((each) => team.watch.gone.has(each))).length,
    ),
  );
  return [
    ['Replies that outlived their retries', sum(gone)],
    ['Of those, sent in a row', sum(gone.filter((count) => count > 1))],
  ];
}

async function perform(
  { world, forge, vendor }: Pick<Stage, 'world' | 'forge' | 'vendor'>,
  roles: Part[],
  options: RunOptions,
): Promise<Report> {
  const { slack } = world;
  slack.recordCalls = false;
  forge.recordCalls = false;
  const parts = await pLimit(AT_ONCE).map(roles, async (part) => {
    const name = `agent ${part.place.tag}`;
    return {
      ...part,
      outside: { forge, agent: await Agent.named(name, world, new Dice(options.seed, name)) },
    };
  });
  for (const id of new Set(parts.map(({ place }) => place.channel))) slack.addChannel({ id });

  const calm: Stage = { world, forge, vendor, watch: new Watch(slack), cues: new Cues() };
  const addProcesses = () => Promise.all(Array.from({ length: PROCESSES - 1 }, () => world.addService()));
  const [rehearsals] = await Promise.all([
    Promise.all(parts.slice(0, SCENARIOS.length).map((part) => play(calm, options.seed, part))),
    options.without ?? addProcesses(),
  ]);
  await calm.watch.until(() => calm.watch.silenceMs > 1000);
  requireSound(rehearsals, calm);

  if (options.without) {
    await world.restart(without(options.without));
    await addProcesses();
  }
  const rehearsedSeconds = Math.round(process.uptime());
  const watch = new Watch(slack);
  const stage = { ...calm, watch };
  const storm = new Storm(stage, options);
  let played: Played[] = [];
  await storm.during(async () => {
    played = await pLimit(AT_ONCE).map(parts.slice(SCENARIOS.length), (part) =>
      play(stage, options.seed, part),
    );
  });

  // Slack is still retrying events, and the bot may still be deleting a second copy or sending an upload.
  await watch.until(() => !watch.isRetrying && watch.silenceMs > SETTLED_MS);
  let findings: Finding[] = [];
  const isFinal = () => {
    findings = judge(played, rehearsals, forge);
    // Waiting can't mend a script that gave up, or undo an event that was applied twice.
    const isBeyondHope =
      played.some(({ failure }) => failure) || findings.some(({ harm }) => harm === 'twice');
    return findings.length === 0 || isBeyondHope;
  };
  await watch.until(isFinal, { patienceMs: LAST_CHANCE_MS });
  // A form that opens late is a fault's doing, and the person has tried again. Any other broken rule is the bot's.
  const broken = slack.violations.splice(0).filter(({ error }) => error !== 'expired_trigger_id');
  return {
    findings,
    injected: new Map([...storm.injected, ...outlived(played)]),
    surprises: [
      ...storm.surprises,
      ...unusedPatches(world.logs),
      ...(vendor?.unrecorded ?? []),
      ...broken.map((rule) => `Slack refused ${JSON.stringify(rule)}`),
    ],
    load: [
      ['Conversations', played.length],
      ["People's actions", watch.acts],
      ['Events sent', watch.sent.size],
      ['Events acknowledged', watch.acknowledged.size],
      ...(vendor ? [["The model's answers", vendor.answered] satisfies [string, number]] : []),
      ['Seconds of the longest wait', Math.round(watch.longestWaitMs / 1000)],
      ['Seconds of rehearsal', rehearsedSeconds],
      ['Seconds in all', Math.round(process.uptime())],
    ],
    stories: played
      .filter(({ team }) => findings.some((finding) => finding.team === team))
      .map(({ team, scenario }) =>
        explain(team, rehearsals.find((each) => each.scenario === scenario)?.team),
      ),
  };
}

export async function runChaos(options: RunOptions): Promise<Report> {
  const dealt = Array.from(
    { length: options.conversations },
    (_, index) => MIX[index % MIX.length] ?? [],
  ).flat();
  const { parts, repositories } = cast([...SCENARIOS, ...new Dice(options.seed, 'cast').shuffled(dealt)]);
  const forge = await startForge();
  const hosted = await Promise.all(
    repositories.map(async (repo) =>
      parts.some(({ scenario, place }) => scenario.delivers && place.repo === repo.path)
        ? { ...repo, forge: await host(forge, repo.name, repo.path) }
        : repo,
    ),
  );
  const vendor = options.model ? await Vendor.start() : undefined;
  const world = await openWorld({
    child: true,
    transport: options.transport,
    repo: null,
    config: { repositories: hosted, digest: { default: 'off' } },
    env: { LOG_LEVEL: 'info', GITEA_TOKEN: forge.token, ...vendor?.env },
    slack: { retryDelaysMs: RETRY_DELAYS_MS },
  });
  // A paused process would outlive an interrupted run.
  const killAll = (): void => void world.kill();
  process.prependListener('exit', killAll);
  try {
    const report = await perform({ world, forge, vendor }, parts, options);
    await world
      .stop()
      .catch((error: unknown) => report.surprises.push(`It didn't stop cleanly: ${String(error)}`));
    return report;
  } finally {
    await world.stop().catch(() => undefined);
    if (options.log) writeFileSync(options.log, `${world.logs.join('\n')}\n`);
    vendor?.close();
    await forge.close();
  }
}
