import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { handoffSchema } from '../../schemas/handoff.js';
import { before, IDEA, MINIMAL, SHOP } from '../spec/team.js';
import { git, makeRepo, temporaryFolder } from '../support/repo.js';
import { MAIN } from '../support/service.js';
import { launchBrowser, openPage, skipBrowserTests } from './browser.js';
import { startSandboxCommand } from './sandbox-command.js';

const CHOICES: Record<string, string> = {
  'scope.size': 'Minimal',
  'constraints.integrations': 'Stay on Fastify and Postgres',
  'edge_cases.strategy': 'Fail fast',
};

describe.skipIf(skipBrowserTests)('discover-bot sandbox', () => {
  it('takes two people from an idea to a branch that a developer adopts', { timeout: 180_000 }, async () => {
    const repo = makeRepo(SHOP);
    const head = git(repo, 'rev-parse', 'HEAD');
    const url = await startSandboxCommand(repo);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openPage(browser, url);
    const thread = page.getByRole('region', { name: 'Thread' });
    const message = (text: string) => thread.getByRole('article').filter({ hasText: text }).last();
    const click = (text: string, name: string) =>
      message(text).getByRole('button', { name, exact: true }).click();
    const reply = async (words: string) => {
      await thread.getByRole('textbox', { name: 'Reply' }).fill(words);
      await page.keyboard.press('Enter');
    };

    await page.getByRole('textbox').fill(`/discover ${IDEA}`);
    await page.keyboard.press('Enter');
    // Ben joins with a click. A reply typed this fast would count as his answer to the question before.
    for (const [index, [topic, words]] of Object.entries(MINIMAL).entries()) {
      const question = `Question ${index + 1} ·`;
      await message(question).waitFor();
      await page.getByLabel('You are').selectOption(topic in before('scope.size') ? 'Ana' : 'Ben');
      await (CHOICES[topic] ? click(question, CHOICES[topic]) : reply(words));
    }

    await click('Review 1 of', 'Confirm');
    await thread.getByText('Confirm is for the owner').waitFor();
    await page.getByLabel('You are').selectOption('Ana');
    await click('Review 1 of', 'Confirm');
    await click('Review 2 of', 'Edit');
    const form = page.getByRole('dialog');
    await form.getByLabel('Non-goals').fill('PDF export\nExports by email');
    await form.getByRole('button', { name: 'Save' }).click();
    await click('Exports by email', 'Confirm all');
    await message('from Ana and Ben').waitFor();

    const download = async (name: string) => {
      await thread.getByRole('button', { name: `View ${name}` }).click();
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('dialog', { name }).getByRole('link', { name: 'Download' }).click(),
      ]);
      await page.keyboard.press('Escape');
      return file.path();
    };
    const handoffFile = await download('handoff.json');
    const { state, signal, documents } = handoffSchema.parse(JSON.parse(readFileSync(handoffFile, 'utf8')));
    const onDisk = (name: string) => readFileSync(join(signal.payload.homerun_docs_dir, name), 'utf8');
    for (const name of ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md'])
      expect(readFileSync(await download(name), 'utf8')).toBe(onDisk(name));
    expect(documents.prd).toContain('Exports by email');
    expect(documents.prd).not.toContain('Scheduled exports');
    expect(JSON.parse(onDisk('signal.json'))).toEqual(signal);

    const worktree = signal.payload.worktree_path ?? '';
    expect(JSON.parse(git(worktree, 'show', 'HEAD:state.json'))).toEqual(state);
    expect(git(worktree, 'log', '--format=%s', `${head}..`).split('\n')).toEqual([
      'chore: transition to planning phase',
      'chore: initialize export-orders-as-csv workflow',
    ]);
    expect([git(repo, 'rev-parse', 'HEAD'), git(repo, 'status', '--porcelain')]).toEqual([head, '']);

    const home = temporaryFolder();
    git(home, 'clone', '--single-branch', repo);
    const adopted = JSON.parse(
      execFileSync(process.execPath, [MAIN, 'adopt', handoffFile, '--json'], {
        cwd: join(home, 'shop'),
        env: { PATH: process.env.PATH, HOME: home },
        encoding: 'utf8',
      }),
    );
    expect(adopted).toMatchObject({
      branch: signal.payload.branch,
      worktree: join(home, basename(worktree)),
    });
    expect(readFileSync(join(adopted.docsDir, 'PRD.md'), 'utf8')).toBe(documents.prd);
  });
});
