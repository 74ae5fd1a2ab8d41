import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { launchBrowser, PHONE, skipBrowserTests } from './browser.js';
import { channel, startInterview } from './tiny-interview.js';

const PATIENTLY = { timeout: 10_000 };

async function isOnScreen(locator: Locator): Promise<boolean> {
  const box = await locator.boundingBox();
  if (!box) return false;
  return box.x >= 0 && box.y >= 0 && box.x + box.width <= PHONE.width && box.y + box.height <= PHONE.height;
}

/** Waits until the browser's history has caught up with the page. */
const isAt = (page: Page, stop: object) =>
  expect.poll(() => page.evaluate('history.state'), PATIENTLY).toEqual(stop);

describe.skipIf(skipBrowserTests)('the page on a phone', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  async function startLongThread() {
    const interview = await startInterview(browser, PHONE);
    const { slack, thread, root } = interview;
    for (let n = 1; n <= 30; n++) await slack.as('UBEN').post(channel, `Point ${n}.`, { thread: root });
    await thread.getByText('Point 30.').waitFor();
    const shows = (text: string) =>
      expect.poll(() => isOnScreen(thread.getByText(text)), PATIENTLY).toBe(true);
    return { ...interview, shows };
  }

  it('goes Back from the viewer to the thread to the channel, also after a reload, and Forward again', async () => {
    const { page, thread } = await startInterview(browser, PHONE);
    await thread.getByRole('button', { name: 'Skip' }).click();
    await thread.getByRole('button', { name: 'View PRD.md' }).click();
    const viewer = page.getByRole('dialog', { name: 'PRD.md' });
    await viewer.waitFor();
    await page.reload();
    await viewer.getByRole('cell', { name: 'AC-1' }).waitFor();

    await page.goBack();
    await viewer.waitFor({ state: 'detached' });
    expect(await thread.isVisible()).toBe(true);
    await page.goBack();
    await page.getByRole('textbox', { name: 'Message #general' }).waitFor();
    expect(await thread.isVisible()).toBe(false);

    await page.goForward();
    await thread.waitFor();
    await page.goForward();
    await viewer.waitFor();
  });

  it('closes a form at Back, and leaves nothing behind of what was closed by hand', async () => {
    const { slack, page, thread, root } = await startInterview(browser, PHONE);
    const form = page.getByRole('dialog');
    await thread.getByRole('button', { name: 'Review' }).click();
    await form.waitFor();
    await page.goBack();
    await form.waitFor({ state: 'detached' });
    expect(slack.as('UANA').modal()).toBeUndefined();
    await isAt(page, { channel, thread: root });

    await page.getByRole('button', { name: '#hardware' }).click();
    await page.goBack();
    await thread.getByRole('button', { name: 'Review' }).click();
    await form.getByRole('button', { name: 'Cancel' }).click();
    await thread.getByRole('button', { name: 'Close thread' }).click();
    await isAt(page, { channel });
    await page.goBack();
    expect(page.url()).toBe('about:blank');
  });

  it('has the channel behind a thread that was opened by its link', async () => {
    const { slack, page, thread, root } = await startInterview(browser, PHONE);
    await page.goto('about:blank');
    await page.goto(`${slack.url}/archives/${channel}/p${root.replace('.', '')}`);
    await thread.waitFor();
    await page.goBack();
    await page.getByRole('textbox', { name: 'Message #general' }).waitFor();
  });

  it("keeps each person's half-typed answer through a reload, and opens the thread at its newest message", async () => {
    const { page, reply, last, shows } = await startLongThread();
    await reply.pressSequentially('Support\nagen');
    await page.reload();
    expect(await reply.inputValue()).toBe('Support\nagen');
    await shows('Point 30.');

    await page.getByLabel('You are').selectOption('Ben');
    await expect.poll(() => reply.inputValue(), PATIENTLY).toBe('');
    await page.getByLabel('You are').selectOption('Ana');
    await expect.poll(() => reply.inputValue(), PATIENTLY).toBe('Support\nagen');
    await page.getByRole('button', { name: 'Send' }).click();
    await expect.poll(() => last()?.text, PATIENTLY).toBe('Support\nagen');
    await page.reload();
    expect(await reply.inputValue()).toBe('');
  });

  it('keeps a half-filled form through a reload', async () => {
    const { page, thread } = await startInterview(browser, PHONE);
    await thread.getByRole('button', { name: 'Review' }).click();
    const form = page.getByRole('dialog');
    await form.getByLabel('Name').fill('Sav');
    await form.getByLabel('Size').selectOption('Large');
    await form.getByRole('checkbox', { name: 'Ben' }).check();
    await page.reload();
    expect(await form.getByLabel('Name').inputValue()).toBe('Sav');
    expect(await form.getByLabel('Size').inputValue()).toBe('large');
    expect(await form.getByRole('checkbox', { name: 'Ben' }).isChecked()).toBe(true);
  });

  it("scrolls to the bot's reply after the shortcut", async () => {
    const { bot, page, thread, root, shows } = await startLongThread();
    await thread.getByRole('article').filter({ hasText: 'Point 2.' }).getByLabel('Message shortcuts').click();
    await page.getByRole('menuitem', { name: 'Start a spec from this' }).click();
    await bot.client.chat.postMessage({ channel, thread_ts: root, text: 'I read the thread.' });
    await shows('I read the thread.');
  });

  it("shows the user's whole name, fits menus, tables and forms, and has no field that iOS zooms in on", async () => {
    const { slack, page, thread, root } = await startInterview(browser, PHONE);
    const cutNames = `(() => {
      const select = document.querySelector('.whoami select');
      const pen = document.createElement('canvas').getContext('2d');
      pen.font = getComputedStyle(select).font;
      const room = select.clientWidth - 40;
      return [...select.options].map(({ text }) => text).filter((text) => pen.measureText(text.split(' ')[0]).width > room);
    })()`;
    expect(await page.evaluate(cutNames)).toEqual([]);

    const table = [Array.from({ length: 20 }, (_, n) => `Column ${n}`)];
    await slack.as('UBEN').post(channel, 'x'.repeat(200), { thread: root, table });
    await thread.getByText('Column 19').waitFor();
    expect(await isOnScreen(thread.locator('.table-frame').last())).toBe(true);
    await thread.getByRole('button', { name: 'More options' }).click();
    expect(await isOnScreen(page.getByRole('menu'))).toBe(true);
    await page.keyboard.press('Escape');
    await thread.getByRole('button', { name: 'Review' }).click();
    expect(await isOnScreen(page.getByRole('dialog'))).toBe(true);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);

    await page.setViewportSize({ width: 932, height: 430 });
    const sizes = `[...document.querySelectorAll('input, select, textarea')].map((field) => getComputedStyle(field).fontSize)`;
    expect(new Set(await page.evaluate<string[]>(sizes))).toEqual(new Set(['16px']));
  });
});
