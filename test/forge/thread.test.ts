import { expect, test } from 'vitest';
import { describePull, redescribe } from '../../src/delivery/publish/description.js';
import { specFlow } from '../../src/flows/specify/flow.js';
import { IDEA, startSpec, TIDY, upTo, WRITERS } from '../spec/thread.js';
import { playFrom } from '../support/play.js';

const pull = { number: 7, url: 'https://forge.example/acme/shop/pull/7', state: 'open' } as const;
const specBranch = { branch: 'spec/x', folder: 'docs/specs/x' };
const git = { branch: 'create/x', worktree: '/w', pushed: false, pushError: null, specBranch };
const MINUTE_MS = 60_000;

function finished(answers: Record<string, string> = {}) {
  const done = upTo(
    'spec_done',
    { criteria: `${TIDY.criteria}\nThe link expires after 30 days`, ...answers },
    startSpec(IDEA, {
      jobs: { handoff: () => ({ status: 'done', docsDir: '/d', git, handoffJson: '{}', mayPublish: true }) },
    }),
  );
  const state = { ...done.state, thread: { ...done.state.thread, repo: 'shop' } };
  return playFrom(specFlow, state, {
    jobs: { amend: (...input) => Object.assign((WRITERS.amend ?? expect.unreachable())(...input), { git }) },
  });
}
type Thread = ReturnType<typeof finished>;

const opened = () =>
  finished().click('ben', 'Open pull request').finish('open_pull', { status: 'open', pull });
const amend = (talk: Thread) => talk.say('ana', 'amend: change 30 days to 14 days').click('ana', 'Confirm');
const lastLook = (talk: Thread) => talk.pending('watch_pull').at(-1) ?? expect.unreachable();
const delayOf = (talk: Thread) => talk.effects.findLast((effect) => effect.type === 'job')?.delayMs ?? 0;

test('asking again starts no second request', () => {
  const talk = finished().say('ana', 'open a PR').say('ben', 'Create a pull request!');
  expect(talk.told('ben')).toContain('already opening');
  talk.finish('open_pull', { status: 'open', pull }).say('ben', 'open a PR');
  expect(talk.pending('open_pull')).toEqual([]);
  expect(talk.finish(lastLook(talk), { status: 'same' }).shown).toContain('nothing new');
});

test('a spec with no repository gets an answer', () => {
  expect(upTo('spec_done').say('ana', 'open a PR').shown).toContain('no repository');
});

test('only the owner publishes from a private channel', () => {
  const talk = finished()
    .say('ben', 'open a PR')
    .finish('open_pull', { status: 'confirm', readers: 'anyone' });
  expect(talk.shown).toContain('can be read by anyone');
  expect(talk.click('ben', 'Publish it').pending('open_pull')).toEqual([]);
  expect(talk.click('ana', 'Publish it').inputOf('open_pull').isConfirmed).toBe(true);
});

test('a review and a closing are each told once, and the watch then ends', () => {
  const reviews = [{ id: 1, by: 'cy', verdict: 'changes_requested' as const }];
  const talk = opened()
    .finish('watch_pull', { status: 'read', pull, reviews, etag: 'e1' })
    .finish('watch_pull', { status: 'read', pull, reviews, etag: 'e2' });
  expect(talk.inputOf('watch_pull').etag).toBe('e2');
  talk.finish('watch_pull', { status: 'read', pull: { ...pull, state: 'closed' }, reviews });
  expect(talk.posts('pull_news')).toHaveLength(2);
  expect(talk.shown).toContain('closed without being merged');
  expect(talk.pending('watch_pull')).toEqual([]);
});

test('looks grow rarer, wait out a rate limit, and end after 60 quiet days', () => {
  const talk = opened();
  const after = (minutes: number) =>
    delayOf(talk.wait(minutes * MINUTE_MS).finish('watch_pull', { status: 'same' }));
  expect(after(10)).toBeLessThan(2 * MINUTE_MS);
  expect(after(600)).toBe(15 * MINUTE_MS);
  talk.finish('watch_pull', { status: 'failed', error: 'Limited.', retryAfterMs: 50 * MINUTE_MS });
  expect(delayOf(talk)).toBe(50 * MINUTE_MS);
  after(60 * 24 * 60);
  expect(talk.shown).toContain('stopped watching');
  expect(talk.pending('watch_pull')).toEqual([]);
});

test('an outage is told once, with Retry, and the watch goes on', () => {
  const talk = opened();
  for (let look = 0; look < 8; look++) talk.finish('watch_pull', { status: 'failed', error: 'It is down.' });
  expect(talk.posts('error')).toHaveLength(1);
  talk.click('ben', 'Retry');
  expect(talk.finish(lastLook(talk), { status: 'same' }).shown).toContain('nothing new');
});

test('an amendment that missed the merge is offered in a new request', () => {
  const talk = amend(opened()).finish('update_pull', { isPushed: false });
  const merged = { ...pull, state: 'merged' } as const;
  talk.finish(lastLook(talk), { status: 'read', pull: merged, reviews: [] });
  expect(talk.shown).toContain('It lacks the latest changes');
  expect(talk.click('ana', 'Open pull request').inputOf('open_pull').changes).toBe(1);
});

test('an amendment made while the request is being opened follows it', () => {
  const talk = amend(finished().say('ana', 'open a PR')).finish('open_pull', { status: 'open', pull });
  expect(talk.finish('update_pull', { isPushed: true }).shown).toContain('has the changes too');
});

test("people's words mention nobody and close no issue", () => {
  const problem =
    'Support copies orders by hand, says @octocat. Fixes #1, fixes GH-2, closes https://x.example/a/b/issues/3';
  const { body } = describePull(
    finished({ 'purpose.problem': problem }).data.handedOff?.edition ?? expect.unreachable(),
    'docs/specs/x',
  );
  expect(body.replaceAll('\u2060', '')).toContain('@octocat. Fixes #1, fixes GH-2');
  expect(body).not.toMatch(/@octocat|#1|GH-2|issues\/3/);
});

test("the description follows an amendment, around people's edits", async () => {
  const talk = opened();
  const { body } = describePull(talk.data.handedOff?.edition ?? expect.unreachable(), 'docs/specs/x');
  const { described = [] } = amend(talk).inputOf('update_pull');
  const now = await redescribe({ title: 'Mine', body: `${body}\n\nMy note` }, described);
  expect(now.title).toBe('Mine');
  expect(now.body).toMatch(/What changed.*Amendment 1: changed AC-.*14 days.*Stories.*My note$/s);
  expect(await redescribe(now, described)).toEqual(now);
});

test('a merge suggests the next step, and a later request says what it amends', () => {
  const talk = opened().finish('watch_pull', {
    status: 'read',
    pull: { ...pull, state: 'merged' },
    reviews: [],
  });
  expect(talk.shown).toContain('Next:');
  const { edition, amends } = amend(talk).say('ana', 'open a PR').inputOf('open_pull');
  expect(describePull(edition, 'x', amends).body).toMatch(/amends the spec.*pull\/7.*14 days/s);
});
