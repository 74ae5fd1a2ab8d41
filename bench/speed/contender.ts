import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { Teardown } from '../../cli/teardown.js';
import { connectRedis } from '../../src/adapters/redis/connect.js';
import { startEmbeddedRedis } from '../../src/adapters/redis/embedded.js';
import { makeRepo, temporaryFolder } from '../../test/support/repo.js';
import { LightSlack, SIGNING_SECRET } from './slack.js';
import { REPOSITORY } from './words.js';

export const CANDIDATES = 10_000;
export const BACKLOG_FILE = 'backlog.csv';

const fileAt = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const serve = (role: string) => [fileAt('../../dist/cli/main.js'), 'serve', '--role', role];
const baseline = (file: string) => ['--import', import.meta.resolve('tsx'), fileAt(file)];

/** Each contender's processes. The first takes Slack's events. */
const PROCESSES = {
  bolt: [baseline('bolt-echo.ts')],
  peer: [baseline('chat-echo.ts')],
  bot: [serve('all')],
  split: [serve('bot'), serve('worker')],
};
export type Kind = keyof typeof PROCESSES;

const probeSchema = z.object({ user: z.number(), system: z.number(), rss: z.number(), peakKb: z.number() });
const readySchema = z.object({ url: z.string() });

export interface Contender {
  kind: Kind;
  slack: LightSlack;
  redis: Redis;
  /** Of the first process, and of its Redis. */
  usage(): Promise<{ cpuMs: number; redisCpuMs: number; rssMb: number; peakRssMb: number }>;
  /** Runs the timed part of a round. With `--profile`, nothing else is in the profiles. */
  profiled<Result>(work: () => Promise<Result>): Promise<Result>;
  stop(): Promise<void>;
}

function backlog(): string {
  const row = (n: number) => `Candidate ${n},${100 + ((n * 7919) % 9000)},${1 + (n % 3)},80%,${1 + (n % 11)}`;
  const rows = Array.from({ length: CANDIDATES }, (_, index) => row(index));
  return ['Name,Reach,Impact,Confidence,Effort', ...rows].join('\n');
}

function readyUrl(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${child.spawnargs.at(-1)} ended at its start.`)));
    if (!child.stdout) return;
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (line.includes('"msg":"ready"')) resolve(readySchema.parse(JSON.parse(line)).url);
      else if (!line.startsWith('{"level":30')) console.error(line);
    });
  });
}

async function redisCpuMs(redis: Redis): Promise<number> {
  const seconds = [...(await redis.info('cpu')).matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)];
  return 1000 * seconds.reduce((sum, [, value]) => sum + Number(value), 0);
}

/** With a Slack and a Redis of its own. Every Redis is the embedded one, with `appendfsync always`. */
export async function startContender(kind: Kind, profileDir?: string): Promise<Contender> {
  const teardown = new Teardown();
  const folder = temporaryFolder();
  const slack = await new LightSlack().start();
  teardown.add(() => slack.close());
  const server = await startEmbeddedRedis(folder, console.error);
  teardown.add(() => server.stop());
  const redis = connectRedis(server.url);
  teardown.add(() => redis.disconnect());
  const config = { interview: { startsPerMinute: 1_000_000 } };
  writeFileSync(join(folder, 'discover.config.json'), JSON.stringify(config));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    PORT: '0',
    REDIS_URL: server.url,
    SLACK_BOT_TOKEN: 'xoxb-bench',
    SLACK_SIGNING_SECRET: SIGNING_SECRET,
    SLACK_API_URL: `${slack.url}/api/`,
    DISCOVER_REPO: makeRepo({ ...REPOSITORY, [BACKLOG_FILE]: backlog() }),
  };
  const children = PROCESSES[kind].map((args) => {
    const child = spawn(process.execPath, ['--import', fileAt('probe.js'), ...args], {
      cwd: folder,
      env,
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    const exited = once(child, 'exit');
    teardown.add(() => (child.kill(), exited));
    return child;
  });
  const [first] = children;
  const [url] = await Promise.all(children.map(readyUrl)).catch(async (error: unknown) => {
    await teardown.run();
    throw error;
  });
  if (!first || !url) throw new Error(`${kind} has no process.`);
  slack.deliverTo(url);
  const ask = async (request: { startProfile?: true; saveProfile?: string }) => {
    first.send(request);
    return probeSchema.parse((await once(first, 'message'))[0]);
  };

  return {
    kind,
    slack,
    redis,
    async usage() {
      const { user, system, rss, peakKb } = await ask({});
      return {
        cpuMs: (user + system) / 1000,
        redisCpuMs: await redisCpuMs(redis),
        rssMb: rss / 1e6,
        peakRssMb: (peakKb * 1024) / 1e6,
      };
    },
    async profiled(work) {
      if (!profileDir) return work();
      await ask({ startProfile: true });
      const result = await work();
      mkdirSync(profileDir, { recursive: true });
      await ask({ saveProfile: join(profileDir, `${Date.now()}.cpuprofile`) });
      return result;
    },
    stop: () => teardown.run(),
  };
}
