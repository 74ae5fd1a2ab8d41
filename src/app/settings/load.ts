import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { z } from 'zod';
import { environmentSchema, type Settings } from '../../../schemas/settings.js';
import { readTextFile } from '../../adapters/files/read.js';
import { Refusal } from '../../refusal.js';
import { loadConfig } from './config.js';
import {
  absolutePath,
  defaultDataDir,
  defaultDocsDir,
  type Environment,
} from '../../adapters/files/folders.js';
import type { Proxy } from '../../adapters/network/proxy.js';
import { modelSettingsOf } from './model.js';
import { proxyOf } from './proxy.js';

/** The environment over `.env`. An empty value means "not set", so it also switches off a line of `.env`. */
async function gather(env: Environment, cwd: string): Promise<Environment> {
  const file = join(cwd, '.env');
  // Python projects often keep a virtual environment in a folder of this name.
  const isFile = (await stat(file).catch(() => undefined))?.isFile();
  const saved = isFile ? parseEnv(await readTextFile(file)) : {};
  const values: Environment = {};
  for (const [name, value] of [...Object.entries(saved), ...Object.entries(env)]) {
    if (typeof value === 'string') values[name] = value.trim() || undefined;
  }
  return values;
}

function docsDirIn(values: Environment, cwd: string): string {
  return absolutePath(values.DISCOVER_DOCS_DIR ?? defaultDocsDir(values), cwd, values);
}

/** Only the documents' root, for commands that run among another project's settings and need no others. */
export async function loadDocsDir(env: Environment, cwd: string): Promise<string> {
  return docsDirIn(await gather(env, cwd), cwd);
}

/** Only the configured repositories, for commands that need neither Slack nor Redis. */
export async function loadRepositories(env: Environment, cwd: string): Promise<Settings['repositories']> {
  const values = await gather(env, cwd);
  return (await loadConfig({ file: values.DISCOVER_CONFIG, repo: undefined }, cwd, values)).repositories;
}

/** Only the proxy. A `.env` that can't be read is reported by whatever needs the other settings. */
export async function loadProxy(env: Environment, cwd: string): Promise<Proxy | undefined> {
  return proxyOf(await gather(env, cwd).catch(() => env));
}

/** The settings that don't depend on the config file. */
export type Surroundings = Pick<Settings, 'slack' | 'redisUrl' | 'dataDir' | 'docsDir'>;

/** `set` is the checked form of `values`. */
function surroundingsOf(
  set: z.infer<typeof environmentSchema>,
  values: Environment,
  cwd: string,
): Surroundings {
  return {
    slack: {
      botToken: set.SLACK_BOT_TOKEN,
      appToken: set.SLACK_APP_TOKEN,
      signingSecret: set.SLACK_SIGNING_SECRET,
      apiUrl: set.SLACK_API_URL,
    },
    redisUrl: set.REDIS_URL,
    dataDir: absolutePath(set.DISCOVER_DATA_DIR ?? defaultDataDir(values), cwd, values),
    docsDir: docsDirIn(values, cwd),
  };
}

/** For a check that goes on past a bad setting. The variables in `bad` are taken as not set. */
export async function salvageSurroundings(
  env: Environment,
  cwd: string,
): Promise<Surroundings & { bad: string[] }> {
  const values = await gather(env, cwd);
  const bad = environmentSchema.safeParse(values).error?.issues.map(({ path }) => String(path[0])) ?? [];
  for (const name of bad) values[name] = undefined;
  return { ...surroundingsOf(environmentSchema.parse(values), values, cwd), bad };
}

/** The model, for a command that may run in someone else's project, whose `.env` mustn't choose where your key goes. */
export async function loadOwnModel(env: Environment, cwd: string): Promise<Settings['model']> {
  const { model } = await loadSettings(env, cwd);
  const isKeyOwn =
    model?.key !== undefined && Object.values(env).some((value) => value?.trim() === model.key);
  if (isKeyOwn && !env.DISCOVER_MODEL_URL && (await gather(env, cwd)).DISCOVER_MODEL_URL)
    throw new Refusal(
      "The model's key comes from the environment, but DISCOVER_MODEL_URL from this folder's .env, so I didn't send it. Set both in one place.",
    );
  return model;
}

/** Reads and checks every setting. One `Refusal` lists all the bad variables, each with its fix. */
export async function loadSettings(env: Environment, cwd: string): Promise<Settings> {
  const values = await gather(env, cwd);
  const parsed = environmentSchema.safeParse(values);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`);
    throw new Refusal([...new Set(problems)].join('\n'));
  }
  const set = parsed.data;
  const config = await loadConfig({ file: set.DISCOVER_CONFIG, repo: set.DISCOVER_REPO }, cwd, values);
  return {
    ...surroundingsOf(set, values, cwd),
    host: set.HOST,
    port: set.PORT,
    docsDirIsSet: set.DISCOVER_DOCS_DIR !== undefined,
    projectRoot: set.RAT_PROJECT_ROOT && absolutePath(set.RAT_PROJECT_ROOT, cwd, values),
    searchModel: set.DISCOVER_SEARCH_MODEL?.replace(/^(?!off$).+/, (path) => absolutePath(path, cwd, values)),
    logLevel: set.LOG_LEVEL,
    ...config,
    model: modelSettingsOf(set, config.model, config.interview),
  };
}
