import type { Browser } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/page/index.js';
import { openPage } from './browser.js';
import { startTinyBot } from './tiny-bot.js';

export const channel = 'CGENERAL';
export const hints = [{ channel, text: '/discover saved searches', about: 'Be interviewed about a feature' }];

/** Ana clicks the starter, and the bot's thread opens by itself. */
export async function startInterview(browser: Browser, viewport?: { width: number; height: number }) {
  const slack = await startSandbox({ hints });
  const bot = await startTinyBot(slack);
  onTestFinished(async () => {
    await bot.stop();
    await slack.until(() => slack.connections() === 0);
    await slack.close();
    expect(slack.violations).toEqual([]);
  });
  const page = await openPage(browser, slack.url, viewport);
  await page.getByRole('button', { name: '/discover saved searches' }).click();
  const thread = page.getByRole('region', { name: 'Thread' });
  await thread.getByRole('heading', { name: 'Users' }).waitFor();
  const root = slack.history(channel)[0]?.ts ?? '';
  const reply = thread.getByRole('textbox', { name: 'Reply' });
  return { slack, bot, page, thread, root, reply, last: () => slack.thread(channel, root).at(-1) };
}
