import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Visitor } from '../install/visitor.js';
import { IDEA, MINIMAL, SHOP } from '../spec/team.js';
import { makeRepo, temporaryFolder } from '../support/repo.js';
import { MAIN } from '../support/service.js';
import { launchBrowser, openPage, skipBrowserTests } from './browser.js';
import { sandboxEnvironment, spawnSandbox } from './sandbox-command.js';

const run = (env: NodeJS.ProcessEnv, ...args: string[]) =>
  promisify(execFile)(process.execPath, [MAIN, ...args], { cwd: env.HOME, env });

describe('a sandbox that is started again', { timeout: 300_000 }, () => {
  it.skipIf(skipBrowserTests)(
    'goes on with an interview after kill -9, in the tab that was open',
    async () => {
      const env = sandboxEnvironment(temporaryFolder(), makeRepo(SHOP));
      const first = await spawnSandbox(env);
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const page = await openPage(browser, first.url);
      const thread = page.getByRole('region', { name: 'Thread' });
      const said = (text: string) => thread.getByRole('article').filter({ hasText: text }).last();
      const reply = thread.getByRole('textbox', { name: 'Reply' });

      await page.getByRole('textbox').fill(`/discover ${IDEA}`);
      await page.keyboard.press('Enter');
      await said('Question 1 ·').waitFor();
      await reply.fill(MINIMAL['purpose.problem']);
      await reply.press('Enter');
      await said('Question 2 ·').waitFor();
      await reply.fill('Feature');

      await first.stop('SIGKILL');
      const offline = page.getByText('The sandbox has stopped.');
      await offline.waitFor();
      await spawnSandbox({ ...env, PORT: new URL(first.url).port });
      await offline.waitFor({ state: 'hidden' });

      await said('Question 2 ·').getByRole('button', { name: 'Skip' }).click();
      await said('Question 3 ·').waitFor();
      await reply.press('Enter');
      await said('Question 4 ·').getByRole('button', { name: 'Draft now' }).click();
      await said('Review 1 of').getByText('Support copies orders').waitFor();
      expect(await page.getByText('Can we add restock alerts?').count()).toBe(1);
    },
  );

  it('refuses a second sandbox and damaged threads, and forgets only its own data at --fresh', async () => {
    const home = temporaryFolder();
    const env = sandboxEnvironment(home, makeRepo(SHOP));
    const realData = join(home, 'redis', 'dump.rdb');
    mkdirSync(join(home, 'redis'));
    writeFileSync(realData, 'a real workspace');
    const first = await spawnSandbox(env);
    const visitor = new Visitor(first.url);
    await visitor.say(`/discover ${IDEA}`);
    await visitor.sees('Question 1 ·');
    await expect(run(env, 'sandbox', '--fresh')).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${join(home, 'sandbox')} is in use by another sandbox`),
    });
    await first.stop('SIGINT');

    const saved = join(home, 'sandbox', 'state', 'threads.jsonl');
    expect(readFileSync(saved, 'utf8')).toContain(IDEA);
    writeFileSync(saved, readFileSync(saved, 'utf8').replace('\n{', '\n?'));
    await expect(run(env, 'sandbox')).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^The sandbox can't open .* Line 2 of .*threads.jsonl .*--fresh`.\n$/),
    });
    await expect(run({ ...env, SLACK_BOT_TOKEN: 'xoxb-real' }, 'start', '--fresh')).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--fresh is for the sandbox'),
    });
    expect(existsSync(saved)).toBe(true);

    const afresh = new Visitor((await spawnSandbox(env, '--fresh')).url);
    await afresh.say('/discover status');
    await afresh.sees('Nothing is open');
    expect(readFileSync(saved, 'utf8')).not.toContain(IDEA);
    expect(readFileSync(realData, 'utf8')).toBe('a real workspace');
  });
});
