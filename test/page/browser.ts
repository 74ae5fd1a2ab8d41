import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MISSING = `No Chromium: put one of ${NAMES.join(', ')} on PATH, or set CHROMIUM_PATH.`;
const LOOPBACK_ONLY = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

const executablePath =
  process.env.CHROMIUM_PATH ||
  NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

/** For `describe.skipIf`. Never true in CI, where a missing browser fails the launch instead. */
export const skipBrowserTests = !executablePath && !process.env.CI;
if (skipBrowserTests) process.stderr.write(`Skipping the browser tests. ${MISSING}\n`);

export async function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(MISSING);
  return chromium.launch({ executablePath, args: LOOPBACK_ONLY });
}

export const PHONE = { width: 375, height: 667 };

/** A tab for the running test, which fails if the page throws or breaks its content security policy. */
export async function openPage(
  browser: Browser,
  url: string,
  viewport = { width: 1280, height: 800 },
): Promise<Page> {
  const page = await browser.newPage({
    viewport,
    isMobile: viewport === PHONE,
    hasTouch: viewport === PHONE,
  });
  const faults: string[] = [];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}
