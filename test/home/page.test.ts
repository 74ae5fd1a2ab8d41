import { describe, expect, it, onTestFinished } from 'vitest';
import { launchBrowser, openPage, skipBrowserTests } from '../page/browser.js';
import { startSandboxCommand } from '../page/sandbox-command.js';
import { makeRepo } from '../support/repo.js';

describe.skipIf(skipBrowserTests)("the page's Home tab", () => {
  it("shows each person's own work, and leads back to the thread", { timeout: 120_000 }, async () => {
    const url = await startSandboxCommand(makeRepo());
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openPage(browser, url);
    const home = page.getByRole('region', { name: 'Home' });
    const thread = page.getByRole('region', { name: 'Thread' });
    const goTo = (name: string) => page.getByRole('navigation').getByRole('button', { name }).click();

    await goTo('Home');
    await home.getByRole('heading', { name: 'Nothing is waiting on you' }).waitFor();
    await goTo('#general');
    await page.getByRole('textbox').fill('/discover Saved searches');
    await page.keyboard.press('Enter');
    await thread.getByText('Question 1 ·').waitFor();

    await goTo('Home');
    await home.getByRole('heading', { name: 'Waiting on you: 1' }).waitFor();
    expect(await home.textContent()).toContain('#general · question 1');
    await page.getByLabel('You are').selectOption('Ben');
    await home.getByRole('heading', { name: 'Nothing is waiting on you' }).waitFor();

    await page.getByLabel('You are').selectOption('Ana');
    await page.reload();
    await home.getByRole('link', { name: 'Saved searches' }).click();
    await thread.getByText('Question 1 ·').waitFor();
    expect(await home.isVisible()).toBe(false);
  });
});
