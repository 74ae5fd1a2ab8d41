import { readFile } from 'node:fs/promises';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/page/index.js';
import { launchBrowser, openPage, skipBrowserTests } from './browser.js';
import { form, PRD, question, targets } from './tiny-bot.js';
import { channel, hints, startInterview } from './tiny-interview.js';

const notes = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('héllo') };
const CELLS = 'Plan\tNote\r\n"a ""b""\nc"\t\r\n';
const PASTE = `(box) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', ${JSON.stringify(CELLS)});
  box.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
}`;

describe.skipIf(skipBrowserTests)('the page', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  it('shows Block Kit, and a file to read and download', async () => {
    const { page, thread } = await startInterview(browser);
    await thread.getByText('🎯 Who is this for, @ana? See the guide.').waitFor();
    expect(await thread.getByRole('blockquote').textContent()).toBe('p95 < 200ms');
    expect(await thread.getByRole('cell').allTextContents()).toEqual(['Users', 'Open']);

    await thread.getByRole('button', { name: 'Skip' }).click();
    await thread.getByRole('button', { name: 'View PRD.md' }).click();
    const viewer = page.getByRole('dialog', { name: 'PRD.md' });
    await viewer.getByRole('cell', { name: 'AC-1' }).waitFor();
    await viewer.getByText('<script>alert(1)</script>').waitFor();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      viewer.getByRole('link', { name: 'Download' }).click(),
    ]);
    expect(download.suggestedFilename()).toBe('PRD.md');
    expect(await readFile(await download.path(), 'utf8')).toBe(PRD);
  });

  it("shows the bot's status under the thread until the bot replies", async () => {
    const { bot, thread, root } = await startInterview(browser);
    const status = thread.getByText('discover is reading that…');
    await bot.client.assistant.threads.setStatus({
      channel_id: channel,
      thread_ts: root,
      status: 'is reading that…',
    });
    await expect.poll(() => status.count(), { timeout: 10_000 }).toBe(1);
    await bot.client.chat.postMessage({ channel, thread_ts: root, text: 'Got it' });
    await expect.poll(() => status.count(), { timeout: 10_000 }).toBe(0);
  });

  it('shows Markdown, and takes a click in a data table', async () => {
    const { bot, thread, root } = await startInterview(browser);
    await bot.client.chat.postMessage({ channel, thread_ts: root, text: 'Targets', blocks: targets });
    await thread.getByRole('heading', { name: 'Ranked' }).waitFor();
    await thread.getByRole('row', { name: 'Cache' }).getByRole('button', { name: 'Skip' }).click();
    expect(await thread.getByRole('button', { name: 'View PRD.md' }).textContent()).toContain('155 bytes');
  });

  it('sends a list, mentions and pasted cells through an app', async () => {
    const { thread, reply, last } = await startInterview(browser);
    for (const keys of ['Ask @des', 'in #hard']) {
      await reply.pressSequentially(keys);
      await reply.press('Tab');
    }
    for (const line of ['- Carts', '    - saved']) {
      await reply.press('Shift+Enter');
      await reply.pressSequentially(line);
    }
    await reply.evaluate(`(${PASTE})(document.activeElement)`);
    await thread.getByRole('checkbox', { name: 'Via app' }).check();
    await reply.press('Enter');

    const mine = thread.getByRole('article', { name: 'Message from Ana' });
    await mine.getByText('via app').waitFor();
    await mine.getByText('Ask @design in #hardware').waitFor();
    expect(await mine.getByRole('listitem').allTextContents()).toEqual(['Carts', 'saved']);
    expect(await mine.getByRole('cell').allTextContents()).toEqual(['a "b"\nc', '']);
    expect(last()).toMatchObject({
      text: 'Ask <!subteam^SDESIGN> in <#CHARDWARE> \n• Carts\n    • saved',
      bot_id: 'BOTHER',
      attachments: [{ blocks: [{ type: 'table' }] }],
    });
  });

  it('forwards a message into a thread', async () => {
    const { slack, page, thread, last } = await startInterview(browser);
    await slack.as('UBEN').post(channel, 'Carts ~often~ vanish');
    await page
      .getByRole('article', { name: 'Message from Ben' })
      .getByRole('button', { name: 'Forward' })
      .click();
    const dialog = page.getByRole('dialog', { name: 'Forward this message' });
    const label = await dialog.getByRole('option', { name: 'Thread in #general' }).textContent();
    await dialog.getByRole('combobox', { name: 'To' }).selectOption({ label: label ?? '' });
    await dialog.getByRole('button', { name: 'Forward' }).click();

    const forward = thread.getByRole('article', { name: 'Message from Ana' }).getByRole('blockquote');
    expect(await forward.textContent()).toBe('BenCarts often vanishPosted in #general');
    expect(last()?.attachments).toMatchObject([{ is_share: true, author_id: 'UBEN' }]);
  });

  it('sends, edits and deletes a reply with a mention and a file', async () => {
    const { slack, page, thread, root, reply, last } = await startInterview(browser);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      thread.getByRole('button', { name: 'Attach a file' }).click(),
    ]);
    await chooser.setFiles(notes);
    await reply.pressSequentially('<b>Ask</b> @be');
    await reply.press('Enter');
    await reply.press('Shift+Enter');
    await reply.pressSequentially('today');
    await reply.press('Enter');
    const mine = thread.getByRole('article', { name: 'Message from Ana' });
    await mine.getByText('<b>Ask</b> @ben').waitFor();
    expect(last()?.text).toBe('&lt;b&gt;Ask&lt;/b&gt; <@UBEN> \ntoday');
    expect(slack.file(last()?.files?.[0]?.id ?? '')?.content).toEqual(notes.buffer);

    await mine.getByRole('button', { name: 'Edit' }).click();
    expect(await mine.getByRole('textbox').inputValue()).toBe('<b>Ask</b> @ben \ntoday');
    await mine.getByRole('textbox').fill('Analysts');
    await page.keyboard.press('Enter');
    await mine.getByText('(edited)').waitFor();
    expect(last()?.text).toBe('Analysts');

    await mine.getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await mine.waitFor({ state: 'detached' });
    expect(slack.thread(channel, root)).toHaveLength(2);
  });

  it('keeps blanks to fill in apart from emphasis', async () => {
    const { bot, thread, root } = await startInterview(browser);
    await bot.client.chat.postMessage({ channel, thread_ts: root, text: '_Try_: When ___, it shows ___' });
    expect(await thread.getByText('it shows').textContent()).toBe('Try: When ___, it shows ___');
  });

  it('refuses a slash command in a thread, and hands the text back', async () => {
    const { thread, reply } = await startInterview(browser);
    await reply.fill('/discover status');
    await reply.press('Enter');
    await thread.getByText('/discover is not supported in threads.').waitFor();
    expect(await reply.inputValue()).toBe('/discover status');
  });

  it('keeps a draft, the focus and an open menu through updates', async () => {
    const { bot, page, thread, reply, last } = await startInterview(browser);
    const ts = last()?.ts ?? '';
    const retitle = async (title: string) => {
      await bot.client.chat.update({ channel, ts, text: title, blocks: question(title) });
      await thread.getByRole('heading', { name: title }).waitFor();
    };
    await page.keyboard.type('half a ');
    await retitle('Scope');
    await page.keyboard.type('thought');
    expect(await reply.inputValue()).toBe('half a thought');

    await thread.getByRole('button', { name: 'More options' }).focus();
    await retitle('Risks');
    await page.keyboard.press('Enter');
    await retitle('Metrics');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await thread.getByText('You chose pause').waitFor();
  });

  it('shows a private note only to its reader', async () => {
    const { page, thread } = await startInterview(browser);
    await thread.getByRole('button', { name: 'More options' }).click();
    await page.getByRole('menuitem', { name: 'Undo' }).click();
    await thread.getByText('Only visible to you').waitFor();
    await page.getByLabel('You are').selectOption('Ben');
    await thread.getByText('You chose undo').waitFor({ state: 'detached' });
    expect(await thread.getByRole('article').count()).toBe(2);
  });

  it('fills in a modal, through errors and an update', async () => {
    const { slack, bot, page, thread } = await startInterview(browser);
    await thread.getByRole('button', { name: 'Review' }).click();
    const modal = page.getByRole('dialog');
    await modal.getByLabel('Name').fill('taken');
    await modal.getByRole('button', { name: 'Save' }).click();
    await modal.getByText('This field is required.').waitFor();
    await modal.getByLabel('Size').selectOption('Large');
    await modal.getByRole('checkbox', { name: 'Ben' }).check();
    await modal.getByLabel('Notes').setInputFiles(notes);
    await modal.getByRole('button', { name: 'Save' }).click();
    await modal.getByText('That name is in use.').waitFor();

    await modal.getByLabel('Name').fill('free');
    await bot.client.views.update({
      view_id: slack.as('UANA').modal()?.id ?? '',
      view: form('Review again'),
    });
    await page.getByRole('dialog', { name: 'Review again' }).getByRole('button', { name: 'Save' }).click();
    await modal.waitFor({ state: 'detached' });
    expect(bot.submissions).toMatchObject([
      {
        name: { value: { value: 'free' } },
        size: { value: { selected_option: { value: 'large' } } },
        who: { value: { selected_users: ['UBEN'] } },
        notes: { value: { files: [{ name: 'notes.txt' }] } },
      },
    ]);

    await thread.getByRole('button', { name: 'Review' }).click();
    await modal.getByLabel('Name').press('Escape');
    await modal.waitFor({ state: 'detached' });
    expect(slack.as('UANA').modal()).toBeUndefined();
  });

  it('follows the newest reply on a phone, and opens a permalink at its message', async () => {
    const { slack, bot, page, thread, root } = await startInterview(browser, { width: 375, height: 700 });
    const posts = [];
    for (let n = 1; n <= 30; n++)
      posts.push(await slack.as('UBEN').post(channel, `Point ${n}.`, { thread: root }));
    const isInView = async (text: string) => {
      const box = await thread.getByText(text).boundingBox();
      return box !== null && box.y > 100 && box.y < 650 && box.x + box.width <= 375;
    };
    await expect.poll(() => isInView('Point 30.'), { timeout: 10_000 }).toBe(true);

    const { permalink } = await bot.client.chat.getPermalink({ channel, message_ts: posts[4]?.ts ?? '' });
    await page.goto(permalink ?? '');
    expect(await thread.locator('[aria-current=true]').textContent()).toContain('Point 5.');
    expect([await isInView('Point 5.'), await isInView('Point 30.')]).toEqual([true, false]);
  });

  it("never jumps into someone else's new thread, even one that names the reader", async () => {
    const { slack, bot, page, thread, reply } = await startInterview(browser);
    const [ana, ben] = [slack.as('UANA'), slack.as('UBEN')];
    await reply.fill('Analysts');
    await reply.press('Enter');
    const here = page.url();

    await ben.command(channel, 'alerts for @ana');
    const answered = [await ben.post(channel, '@discover carts'), await ana.post(channel, 'Just an idea')];
    for (const { ts } of answered)
      await bot.client.chat.postMessage({ channel, thread_ts: ts, text: 'Why?' });
    await expect
      .poll(() => page.getByRole('button', { name: '1 reply' }).count(), { timeout: 10_000 })
      .toBe(3);
    expect(page.url()).toBe(here);

    await page.getByRole('textbox', { name: 'Message #general' }).fill('@discover wish lists');
    await page.keyboard.press('Enter');
    const mine = await slack.until(() => slack.history(channel).find(({ text }) => text.includes('wish')));
    await bot.client.chat.postMessage({ channel, thread_ts: mine.ts, text: 'For whom?' });
    await thread.getByText('For whom?').waitFor();
  });

  it("says so when the bot doesn't acknowledge", async () => {
    const slack = await startSandbox({ hints, ackTimeoutMs: 200 });
    onTestFinished(() => slack.close());
    const page = await openPage(browser, slack.url);
    await page.getByRole('button', { name: '/discover saved searches' }).click();
    expect(await page.getByRole('status').getByText('The bot').textContent()).toContain("didn't acknowledge");
  });
});
