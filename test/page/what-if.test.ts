import { WebClient } from '@slack/web-api';
import { expect, it, onTestFinished } from 'vitest';
import type { Action } from '../../sandbox/page/actions.js';
import { startSandbox } from '../../sandbox/page/index.js';
import { IDEA, MINIMAL, SHOP } from '../spec/team.js';
import { makeRepo } from '../support/repo.js';
import { launchBrowser, openPage, PHONE, skipBrowserTests } from './browser.js';
import { startSandboxCommand } from './sandbox-command.js';

const channel = 'CGENERAL';

async function start() {
  const slack = await startSandbox({ retryDelaysMs: [] });
  onTestFinished(() => slack.close());
  const bot = new WebClient(slack.botToken, { slackApiUrl: slack.apiUrl });
  const act = async (user: string, action: Action) => {
    const request = { method: 'POST', headers: { origin: slack.url }, body: JSON.stringify(action) };
    return (await fetch(`${slack.url}/page/act?user=${user}`, request)).json();
  };
  return { slack, bot, act };
}

it('shares a channel with the other organisation and takes that back, and tells the bot of each once', async () => {
  const { slack, bot, act } = await start();
  const events: unknown[] = [];
  slack.onChange((change) => change.type === 'delivery' && events.push(change.delivery.payload.event));
  const seen = async () => [
    (await bot.conversations.info({ channel })).channel?.is_ext_shared,
    (await bot.conversations.members({ channel })).members?.includes('UEXT'),
  ];
  await act('UANA', { type: 'share', channel });
  await act('UANA', { type: 'share', channel });
  expect(await seen()).toEqual([true, true]);
  await act('UANA', { type: 'unshare', channel });
  expect(await seen()).toEqual([false, false]);
  expect(events).toMatchObject([
    { type: 'channel_shared', channel, connected_team_id: 'TPARTNER' },
    { type: 'channel_unshared', channel, is_ext_shared: false },
  ]);
});

it('lets a deactivated person do nothing until they are reactivated', async () => {
  const { slack, bot, act } = await start();
  const hello = () => act('UBEN', { type: 'say', channel, text: 'Hello' });
  await act('UANA', { type: 'deactivate', user: 'UBEN' });
  expect((await bot.users.info({ user: 'UBEN' })).user?.deleted).toBe(true);
  expect(await hello()).toEqual({ refusal: "Ben's account is deactivated." });
  await act('UANA', { type: 'reactivate', user: 'UBEN' });
  await hello();
  expect(slack.history(channel)).toHaveLength(1);
});

it.each<[Action, string]>([
  [{ type: 'share', channel: 'DANABEN' }, "A direct message can't be shared."],
  [{ type: 'share', channel: 'CNOWHERE' }, 'There is no channel CNOWHERE.'],
  [{ type: 'deactivate', user: 'UDISCOVER' }, 'There is no person UDISCOVER.'],
])('refuses %j', async (action, refusal) => {
  expect(await (await start()).act('UANA', action)).toEqual({ refusal });
});

it.skipIf(skipBrowserTests)(
  'sends the bot away from the menu, and it reads what it missed when it is back',
  { timeout: 120_000 },
  async () => {
    const url = await startSandboxCommand(makeRepo(SHOP));
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openPage(browser, url, PHONE);
    const send = async (text: string) => {
      await page.getByRole('textbox').fill(text);
      await page.getByRole('button', { name: 'Send' }).click();
    };
    const choose = async (name: string) => {
      await page.getByRole('button', { name: 'What if…' }).click();
      await page.getByRole('menuitem', { name }).click();
    };
    await send(`/discover ${IDEA}`);
    await page.getByText('Question 1 ·').waitFor();

    await choose('Send the bot away');
    await page.getByText('“What if…” brings it back').waitFor();
    await send(MINIMAL['purpose.problem']);
    await page.getByRole('status').getByText("didn't hear that").waitFor();
    await choose('Bring the bot back');
    await page.getByText('Question 2 ·').waitFor({ timeout: 60_000 });
    expect(await page.getByRole('article').filter({ hasText: 'I was away' }).count()).toBe(1);

    await choose('Share #general');
    await page.getByRole('heading', { name: 'Thread #general, shared outside' }).waitFor();
    await choose('Deactivate Ben');
    await page.getByLabel('You are').selectOption('Ben (deactivated)');
  },
);
