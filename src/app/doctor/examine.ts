import type { Settings } from '../../../schemas/settings.js';
import { redactSecrets } from '../../text/secrets/redact.js';
import type { Environment } from '../../adapters/files/folders.js';
import { useProxy } from '../../adapters/network/proxy.js';
import { loadProxy, loadSettings, salvageSurroundings } from '../settings/load.js';
import { check, ok, skip, type Check } from './check.js';
import { checkFolder, checkGit } from './host.js';
import { checkModel } from './model.js';
import { describeProxy } from './proxy.js';
import { checkRedis } from './redis.js';
import { checkRepository } from './repository.js';
import { checkSlack } from './slack.js';
import { checkTracker } from './tracker.js';

/** A shorter one, such as a local server's dummy key, would also match ordinary words. */
const MIN_SECRET_CHARS = 8;

const skipped = (name: string, needs: string): Check => ({ name, ...skip(`Needs ${needs}.`) });

/**
 * Every check, in a fixed order. A bad setting skips only the checks that depend on it: with its default in its
 * place they would test the wrong server, and send it a secret.
 */
export async function examine(
  env: Environment,
  cwd: string,
  scopes: Record<string, string>,
  optionalScopes: Record<string, string> = {},
): Promise<Check[]> {
  const settingsCheck = await check('settings', () => loadSettings(env, cwd).then(() => ok('Valid.')));
  const surroundings = await salvageSurroundings(env, cwd).catch(() => undefined);
  if (!surroundings)
    return [settingsCheck, await check('git', checkGit), skipped('the rest', 'a .env that can be read')];

  const proxyCheck = await check('proxy', async () => {
    const proxy = await loadProxy(env, cwd);
    if (proxy) await useProxy(proxy);
    return describeProxy(proxy);
  });
  if (proxyCheck.status === 'fail')
    return [settingsCheck, proxyCheck, await check('git', checkGit), skipped('the rest', 'a valid proxy')];

  const { bad, slack, dataDir, docsDir } = surroundings;
  const isModelBad = bad.some((name) => name.startsWith('DISCOVER_MODEL'));
  const ignored = isModelBad ? [...bad, 'DISCOVER_MODEL', 'DISCOVER_MODEL_URL'] : bad;
  const unset = Object.fromEntries(ignored.map((name) => [name, '']));
  const settings = await loadSettings({ ...env, ...unset }, cwd).catch(() => undefined);
  const others = await Promise.all([
    checkSlack(slack, scopes, bad, optionalScopes),
    check('git', checkGit),
    bad.includes('REDIS_URL') ? [skipped('redis', 'a valid REDIS_URL')] : checkRedis(surroundings),
    check('data folder', () => checkFolder(dataDir, 'DISCOVER_DATA_DIR')),
    check('documents folder', () => checkFolder(docsDir, 'DISCOVER_DOCS_DIR')),
    settings ? checkRepositories(settings) : [skipped('repositories', 'valid settings')],
    settings && !isModelBad ? checkModel(settings.model) : [skipped('model', 'valid settings')],
  ]);
  const secrets = [slack.botToken, slack.appToken, slack.signingSecret, settings?.model?.key];
  const checks = [settingsCheck, proxyCheck, ...others.flat()];
  return checks.map((each) => ({ ...each, detail: fitToShow(each.detail, secrets) }));
}

async function checkRepositories({ repositories, dataDir }: Settings): Promise<Check[]> {
  if (repositories.length === 0)
    return [
      { name: 'repositories', ...skip('None is set, so specs get no branch. Set DISCOVER_REPO to add one.') },
    ];
  const checks = repositories.flatMap((repo) => [checkRepository(repo, dataDir), checkTracker(repo)]);
  return (await Promise.all(checks)).flat();
}

/** Details quote other programs, which may repeat what they were sent. */
function fitToShow(detail: string, secrets: (string | undefined)[]): string {
  let line = redactSecrets(detail);
  for (const secret of secrets)
    if (secret && secret.length >= MIN_SECRET_CHARS) line = line.replaceAll(secret, '[redacted]');
  return line.replace(/\s+/g, ' ');
}
