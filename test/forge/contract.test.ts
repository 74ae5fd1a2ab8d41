import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openForge } from '../../src/adapters/forge/forge.js';
import { hasGitea, startGitea, startGitHub, type TestForge } from '../support/forges.js';
import { startStandIn } from '../support/stand-in-forge.js';

describe.for([
  { kind: 'github', start: startGitHub },
  { kind: 'gitea', start: startGitea },
  { kind: 'stand-in', start: startStandIn },
])('$kind', ({ kind, start }) => {
  const isGitea = kind !== 'github';
  describe.skipIf(kind === 'gitea' && !hasGitea())('keeps the contract', () => {
    let server: TestForge;
    beforeAll(async () => void (server = await start()), 120_000);
    afterAll(() => server.stop());

    async function setUp() {
      const { access, asBen } = await server.newRepository();
      const forge = await openForge(access);
      async function request(branch: string) {
        if (!isGitea) {
          const { commit } = await asBen('GET', '/branches/main');
          await asBen('POST', '/git/refs', { ref: `refs/heads/${branch}`, sha: commit.sha });
        }
        const file = { message: 'Add', content: btoa(branch), [isGitea ? 'new_branch' : 'branch']: branch };
        await asBen(isGitea ? 'POST' : 'PUT', `/contents/${branch}.md`, file);
        return { branch, base: 'main', title: 'Spec: Gift cards', body: 'Please review.' };
      }
      return { access, forge, asBen, request };
    }

    test('a branch gets one request, whichever page it is on', async () => {
      const { forge, asBen, request } = await setUp();
      const wanted = await request('spec/first');
      const first = await forge.openPull(wanted);
      for (const name of ['a', 'b', 'c']) await forge.openPull(await request(`spec/${name}`));
      expect(await forge.openPull(wanted)).toEqual(first);
      await forge.editPull(first.number, ({ title, body }) => ({ title, body: `${body} More.` }));
      expect((await asBen('GET', `/pulls/${first.number}`)).body).toBe(`${wanted.body} More.`);
      expect(await forge.findPull('spec/none')).toBeUndefined();
      await expect(asBen('GET', '/pulls/5')).rejects.toThrow('404');
      expect(await forge.repository()).toMatchObject({ isPrivate: false, defaultBranch: 'main' });
    }, 60_000);

    test('a closed request is found by its mark', async () => {
      const { forge, asBen, request } = await setUp();
      const { number } = await forge.openPull({ ...(await request('spec/one')), body: 'Hi\n<!-- one -->' });
      await asBen('PATCH', `/pulls/${number}`, { state: 'closed' });
      expect(await forge.findEndedPull('spec/one', 'main', '<!-- one -->')).toMatchObject({
        number,
        state: 'closed',
      });
      expect(await forge.findEndedPull('spec/one', 'main', '<!-- two -->')).toBeUndefined();
    }, 60_000);

    test.runIf(isGitea)(
      "closed requests are listed only for a branch's second one",
      async () => {
        const { forge, asBen, request } = await setUp();
        const { branch: base } = await request('release/next');
        const wanted = { ...(await request('spec/one')), base };
        async function openAndClose(body: string) {
          const { number } = await forge.openPull({ ...wanted, body });
          await asBen('PATCH', `/pulls/${number}`, { state: 'closed' });
          return { number };
        }
        const [first, second] = [await openAndClose('first'), await openAndClose('second')];

        const calls = vi.spyOn(globalThis, 'fetch');
        onTestFinished(() => calls.mockRestore());
        expect(await forge.findEndedPull('spec/new', base, 'first')).toBeUndefined();
        expect(await forge.findEndedPull('spec/one', base, 'first')).toMatchObject(first);
        expect(calls.mock.calls.map(([url]) => url)).toEqual([
          expect.stringMatching(/\/spec\/new$/),
          expect.stringMatching(/\/spec\/one$/),
        ]);
        expect(await forge.findEndedPull('spec/one', base, 'second')).toMatchObject(second);
      },
      60_000,
    );

    test('reviews, a merge and a closing are read', async () => {
      const { forge, asBen, request } = await setUp();
      const { number } = await forge.openPull(await request('spec/one'));
      for (const event of ['COMMENT', 'COMMENT', 'REQUEST_CHANGES', isGitea ? 'APPROVED' : 'APPROVE'])
        await asBen('POST', `/pulls/${number}/reviews`, { event, body: 'Seen.' });
      const merge = () => asBen(isGitea ? 'POST' : 'PUT', `/pulls/${number}/merge`, { Do: 'squash' });
      await vi.waitFor(merge, { timeout: 30_000, interval: 300 });
      const read = await forge.readPull(number);
      expect(read?.pull).toMatchObject({ state: 'merged', mergedBy: 'ben' });
      expect(read?.reviews.map(({ by, verdict }) => `${by} ${verdict}`).toSorted()).toEqual([
        'ben approved',
        'ben changes_requested',
        'ben commented',
        'ben commented',
      ]);

      const other = await forge.openPull(await request('spec/two'));
      await asBen('PATCH', `/pulls/${other.number}`, { state: 'closed' });
      expect((await forge.readPull(other.number))?.pull.state).toBe('closed');
      expect(await forge.findPull('spec/two')).toBeUndefined();
    }, 60_000);

    test('a marker has one comment, also when two write at once or someone quotes it', async () => {
      const { forge, asBen, request } = await setUp();
      const { number } = await forge.openPull(await request('spec/one'));
      const path = `/issues/${number}/comments`;
      const talk = ['One', 'Two', 'Three', '> <!-- discover-bot:verify -->'];
      for (const body of talk) await asBen('POST', path, { body });
      await Promise.all([
        forge.comment(number, 'verify', '1 of 3'),
        forge.comment(number, 'verify', '2 of 3'),
      ]);
      await forge.comment(number, 'verify', '3 of 3');
      const comments: { body: string }[] = await asBen('GET', path);
      expect(comments.map(({ body }) => body).toSorted()).toEqual(
        [...talk, '<!-- discover-bot:verify -->\n3 of 3'].toSorted(),
      );
    }, 60_000);

    test('a repository that is not there is named', async () => {
      const forge = await openForge({ ...(await setUp()).access, repo: 'bot/gone' });
      await expect(forge.repository()).rejects.toThrow("didn't find that in bot/gone");
    });
  });
});
