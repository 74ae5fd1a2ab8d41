import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebClient } from '@slack/web-api';
import { expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/page/index.js';
import { snapshot } from '../../sandbox/page/snapshot.js';
import { Journal, journalIn } from '../../sandbox/saved/journal.js';
import { git, makeRepo, temporaryFolder } from '../support/repo.js';

const channel = 'CGENERAL';
const notes = { name: 'notes.bin', content: Buffer.from([0, 255, 10]) };

const open = (folder: string) =>
  new Journal(folder, (error) => {
    throw error;
  });

/** An earlier sandbox on the folder is left running, so only what it wrote as it went can count. */
async function start(folder: string) {
  const slack = await startSandbox({ journal: open(folder), retryDelaysMs: [] });
  onTestFinished(() => slack.close());
  const bot = new WebClient(slack.botToken, { slackApiUrl: slack.apiUrl, retryConfig: { retries: 0 } });
  return { slack, bot, ana: slack.as('UANA') };
}

it('shows everyone what they saw before, at its new address', async () => {
  const folder = temporaryFolder();
  const { slack, bot, ana } = await start(folder);
  slack.addUser({ id: 'UFAY', name: 'Fay' });
  slack.addChannel({ id: 'CNEW', kind: 'private', members: ['UANA', 'UFAY'] });
  slack.archive('CHARDWARE');
  const root = await ana.post('CNEW', 'Carts', { files: [notes] });
  const thread = root.ts;
  await ana.edit(await ana.post('CNEW', 'Frist', { thread, broadcast: true }), 'First');
  await ana.delete(await ana.post('CNEW', 'Taken back', { thread }));
  await bot.chat.postEphemeral({ channel: 'CNEW', thread_ts: thread, user: 'UFAY', text: 'For Fay' });
  await bot.views.publish({ user_id: 'UANA', view: { type: 'home', blocks: [{ type: 'divider' }] } });
  const { deliveries } = await ana.command(channel, 'form');
  await bot.views.open({
    trigger_id: String(deliveries[0]?.payload.trigger_id),
    view: { type: 'modal', title: { type: 'plain_text', text: 'Form' }, blocks: [{ type: 'divider' }] },
  });

  await start(folder);
  const again = await start(folder);
  for (const user of ['UANA', 'UFAY', 'UBEN'])
    expect(snapshot(again.slack, user, [])).toEqual(snapshot(slack, user, []));
  expect(again.slack.thread('CNEW', thread).map(({ text }) => text)).toEqual(['Carts', 'First']);
  expect(again.ana.modal()?.title?.text).toBe('Form');
  const file = again.slack.message('CNEW', thread)?.files?.[0];
  const headers = { authorization: `Bearer ${again.slack.botToken}` };
  const download = await fetch(file?.url_private ?? '', { headers });
  expect(Buffer.from(await download.arrayBuffer())).toEqual(notes.content);
  expect(readFileSync(journalIn(folder), 'utf8')).not.toMatch(/Taken back|Frist/);
});

it('lets the bot finish an upload that a restart cut in two', async () => {
  const folder = temporaryFolder();
  const { bot } = await start(folder);
  const reserved = await bot.files.getUploadURLExternal({ filename: 'PRD.md', length: 5 });
  await fetch(reserved.upload_url ?? '', { method: 'POST', body: '# PRD' });

  const again = await start(folder);
  const id = reserved.file_id ?? '';
  await again.bot.files.completeUploadExternal({ files: [{ id }], channel_id: channel });
  expect(again.slack.history(channel)[0]?.files?.[0]?.id).toBe(id);
  expect(again.slack.file(id)?.content.toString()).toBe('# PRD');
});

it("never repeats a timestamp, even a deleted message's after the clock went back", async () => {
  const folder = temporaryFolder();
  const { slack, ana } = await start(folder);
  slack.advance(86_400_000);
  const deleted = await ana.post(channel, 'From tomorrow');
  await ana.delete(deleted);
  await start(folder);
  const next = await (await start(folder)).ana.post(channel, 'From today');
  expect(next.ts.localeCompare(deleted.ts)).toBe(1);
});

it("keeps the forge's requests, tickets, numbers and merges", async () => {
  const [folder, checkout] = [temporaryFolder(), makeRepo()];
  const startForge = async () => {
    const { slack } = await start(folder);
    const { forge, url } = slack;
    const { bare } = await forge.addRepository('shop', join(folder, 'shop.git'), {
      checkout,
      refs: ['HEAD'],
    });
    const post = (path: string, body: object) =>
      fetch(`${forge.apiUrl}/repos/sandbox/shop/${path}`, {
        method: 'POST',
        headers: { authorization: `token ${forge.token}` },
        body: JSON.stringify(body),
      });
    return { forge, url, bare, post };
  };
  const { url, bare, post } = await startForge();
  const commit = git(checkout, 'commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Add a spec');
  git(checkout, 'push', '--quiet', bare.dir, `${commit}:refs/heads/spec`);
  await post('issues', { title: 'Save carts' });
  await post('pulls', { title: 'The spec', head: 'spec', base: 'main' });
  await fetch(`${url}/page/forge/sandbox/shop/pulls/2?action=merge`, {
    method: 'POST',
    headers: { origin: url },
  });

  const again = await startForge();
  await again.post('issues', { title: 'Share carts' });
  expect(again.forge.tickets().map(({ number }) => number)).toEqual([1, 3]);
  expect(again.forge.requests()).toMatchObject([
    { url: `${again.forge.url}/sandbox/shop/pulls/2`, merge: { commit: git(bare.dir, 'rev-parse', 'main') } },
  ]);
});

it('goes on after a last line that a crash cut short', async () => {
  const folder = temporaryFolder();
  await (await start(folder)).ana.post(channel, 'Before');
  appendFileSync(journalIn(folder), '{"at":"17');
  await (await start(folder)).ana.post(channel, 'After');
  const { slack } = await start(folder);
  expect(slack.history(channel).map(({ text }) => text)).toEqual(['Before', 'After']);
});

it.each<[string, (text: string) => string, RegExp]>([
  ['a line that is not JSON', (text) => text.replace('\n{', '\n?'), /Line 2 of .*threads.jsonl is damaged/],
  ['a message with no channel', (text) => text.replace('"channel"', '"c"'), /Line 4 of/],
  ['a newer format', (text) => text.replace('"format":1', '"format":2'), /Line 1 of .* newer version/],
  ['an empty file', () => '', /has lost its first line/],
])('refuses %s, and leaves it as it is', async (_name, damage, reason) => {
  const folder = temporaryFolder();
  await (await start(folder)).ana.post(channel, 'Carts', { files: [notes] });
  const damaged = damage(readFileSync(journalIn(folder), 'utf8'));
  writeFileSync(journalIn(folder), damaged);
  expect(() => open(folder)).toThrow(reason);
  expect(readFileSync(journalIn(folder), 'utf8')).toBe(damaged);
});

it('names an attachment that is missing', async () => {
  const folder = temporaryFolder();
  await (await start(folder)).ana.post(channel, 'Carts', { files: [notes] });
  const path = join(folder, 'files', readdirSync(join(folder, 'files'))[0] ?? '');
  rmSync(path);
  expect(() => open(folder)).toThrow(`${path}, which holds an attachment, is missing.`);
});

it("doesn't show a change that it couldn't save as done", async () => {
  const folder = temporaryFolder();
  const { ana } = await start(folder);
  rmSync(folder, { recursive: true });
  await expect(ana.post(channel, 'Carts')).rejects.toThrow('ENOENT');
});
