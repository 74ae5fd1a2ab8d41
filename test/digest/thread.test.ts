import { expect, test, vi } from 'vitest';
import { digestProcessors } from '../../jobs/digest.js';
import { configSchema } from '../../schemas/config.js';
import { digestFlow } from '../../src/flows/digest/flow.js';
import { OpenWork } from '../../src/flows/open-work.js';
import { Discoveries } from '../../src/flows/pick/targets/store.js';
import { botOn, redis } from '../repo/world.js';
import { play } from '../support/play.js';
import { makeRepo } from '../support/repo.js';
import { run } from './office.js';

const NOW_MS = Date.parse('2046-03-19T12:00Z');
const slack = { downloadFile: () => Promise.reject(new Error('Nobody uploads here.')) };

/** For a channel with no open threads, whose repository has these runs. */
function jobsFor(files: Record<string, string>) {
  const { repositories, settings } = botOn(makeRepo(files));
  const conversations = {
    openIn: () => Promise.resolve([]),
    involving: () => Promise.resolve({ waiting: [], finished: [] }),
  };
  return digestProcessors({
    redis,
    conversations,
    work: new OpenWork({ redis, conversations, now: () => NOW_MS }),
    discoveries: new Discoveries({ repositories, slack, dataDir: settings.dataDir }),
    interview: configSchema.parse({}).interview,
    now: () => NOW_MS,
  });
}

/** `/discover digest now`. */
const digestOf = (files: Record<string, string>) =>
  play(digestFlow, { scheduled: false }, { repo: 'shop', jobs: jobsFor(files), atMs: NOW_MS }).settled();

test("a channel's digests share the read that is waiting for the repository, and no finished one", async () => {
  const jobs = jobsFor(run('acme'));
  const read = vi.spyOn(Discoveries.prototype, 'pendingRuns');
  const job = { id: 'job', conversation: 'digest', team: 'T1', shared: false, progress: async () => {} };
  const gather = (channel: string) => jobs.gather_digest({ repo: 'shop', byHand: true }, { ...job, channel });
  const digests = await Promise.all(['C1', 'C1', 'C1', 'C2'].map(gather));
  expect(digests.map(({ total }) => total)).toEqual([1, 1, 1, 1]);
  expect(read.mock.calls.map(([, { channel }]) => channel)).toEqual(['C1', 'C2']);
  await gather('C1');
  expect(read).toHaveBeenCalledTimes(3);
  read.mockRestore();
});

test("a snooze that can't be read, or has no item, is explained", async () => {
  const digest = await digestOf({ ...run('acme'), ...run('birch', 11) });
  expect(digest.say('ben', 'snooze 2 forever').told('ben')).toContain('1 to 90 days');
  expect(digest.say('ben', 'snooze 9').told('ben')).toContain('The last is 2');
});

test('a long list comes ten at a time, says what is left out, and pings nobody', async () => {
  const company = { name: `<!channel> ${'long '.repeat(900)}` };
  const digest = await digestOf(
    Object.assign({}, ...Array.from({ length: 53 }, (_, n) => run(`firm${n}`, 10, { company }))),
  );
  expect(digest.text).toMatch(/53 things are waiting[^]*43 newer items left out/);
  digest.click('ana', 'Show more');
  for (let page = 3; page <= 5; page++) digest.say('ben', 'more');
  expect(digest.text).toMatch(/\*50\. [^]*3 newer items left out.*\/discover pick/);
  expect(digest.buttons).not.toContain('Show more');
  expect(digest.posts()).toHaveLength(5);
  const sent = JSON.stringify(digest.state.thread.prompts);
  expect(sent).toContain('&lt;!channel&gt;');
  expect(sent).not.toContain('<!channel>');
});
