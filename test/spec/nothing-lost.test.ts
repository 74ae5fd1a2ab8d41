import { describe, expect, it } from 'vitest';
import { readBrief } from '../../src/flows/specify/import/brief.js';
import { unfiledIn } from '../../src/flows/specify/unused.js';
import { authorsOf, statementsIn } from '../../src/specification/statements.js';
import { fromBrief } from '../team/importing.js';
import { said, type Thread, upTo } from './thread.js';

describe("a brief's table", () => {
  const LIMITS = '| Plan | Active keys | Requests per minute |\n|-|-|-|\n| Starter | 2 | 60 |';

  it.each([
    ['Requirements', 'story'],
    ['Constraints', 'quality'],
    ['Users', 'user'],
  ] as const)('keeps each value with its column under %s', (heading, section) => {
    expect(said(fromBrief(`# Keys\n\n## ${heading}\n\n${LIMITS}`), section)).toEqual([
      'Starter (Active keys: 2; Requests per minute: 60)',
    ]);
  });

  it.each([
    [
      'Success metrics',
      '| Metric | Target | Deadline |\n|-|-|-|\n| Tickets | under 5 | June |',
      'Deadline: June',
    ],
    [
      'Acceptance criteria',
      '| Input | Expected |\n|-|-|\n| A revoked key | The API answers 401 |',
      'Input: A revoked key',
    ],
  ])('keeps the spare columns of %s', (heading, table, kept) => {
    const { passages } = readBrief(Buffer.from(`# Keys\n\n## ${heading}\n\n${table}`), 'brief.md');
    expect(passages[0]?.text).toContain(kept);
  });
});

describe('an answer to an open question, in plain words', () => {
  const LEGACY = 'about the legacy keys question: no migration, they keep working till June';
  const opened = (topic: string): Thread =>
    upTo(
      topic,
      {},
      upTo('scope.out').say('emi', 'open question: Do we need to migrate the legacy keys before launch?'),
    );

  it('is explained when the question is opened', () => {
    expect(opened('scope.out').toString()).toContain('To answer it, reply `OQ-001: …`');
  });

  it.each(['criteria', 'review'])('closes it with one click, at %s', (topic) => {
    const thread = opened(topic).say('emi', LEGACY, { afterMs: 60_000 }).click('emi', 'Answer OQ-001');
    expect(said(thread, 'question')).toEqual([]);
    expect(said(thread, 'quality')).toContain(LEGACY);
    expect(said(thread, 'criterion')).not.toContain(LEGACY);
  });

  it('stays listed when it is taken for talk, and matches no question', () => {
    expect(unfiledIn(upTo('review').say('dev', LEGACY).data).map(({ text }) => text)).toEqual([LEGACY]);
  });

  it('stays listed when it comes with a plea for time', () => {
    const words = 'one sec, let me check with the team, refunds take five working days';
    expect(
      unfiledIn(upTo('scope.out').say('dev', words, { afterMs: 60_000 }).data).map(({ text }) => text),
    ).toEqual([words]);
  });

  it('stays listed when it names a question that there is not', () => {
    const typed = 'OQ-009: they keep working till June';
    expect(unfiledIn(opened('review').say('dev', typed).data).map(({ text }) => text)).toEqual([typed]);
  });

  it('stays listed when its author goes on to file something else', () => {
    const thread = opened('review').say('dev', LEGACY).say('dev', 'add non-goal: exports by email');
    expect(unfiledIn(thread.data).map(({ text }) => text)).toEqual([LEGACY]);
  });
});

it("asks before unrelated words replace a colleague's criterion, and then cites only their author", () => {
  const [old, other] = ['each recovery code works once', '`POST /auth/reset` and `POST /auth/verify`'];
  const thread = upTo('criteria').say('emi', old, { afterMs: 60_000 }).say('dev', other, { afterMs: 60_000 });
  expect(said(thread, 'criterion')).toEqual([old]);
  const { spec } = thread.click('dev', 'Replace Criteria').data;
  expect(statementsIn(spec, 'criterion').map((each) => [each.text, authorsOf(spec, each)])).toEqual([
    [other, ['Dev']],
  ]);
});

describe('one regretted message', () => {
  const LOGIN = 'The shared support login must be forced to reset too';
  const regretted = (): Thread =>
    upTo('constraints.quality').say('ben', LOGIN, { afterMs: 60_000 }).say('ben', 'Fail fast');

  it('can be erased from a request to be erased', () => {
    const thread = regretted()
      .say('ben', 'please erase what I wrote about the support login, it was confidential')
      .click('ben', 'Erase message 1');
    expect(JSON.stringify(thread.data)).not.toContain('forced to reset');
    expect(thread.data.remarks.map(({ text }) => text)).toContain('Fail fast');
  });

  it('can be erased from what was held as a correction, which is then not quoted', () => {
    const thread = regretted().say('ben', 'sorry, I was wrong about the support login');
    thread.click('ben', 'Take back what I said').click('ben', 'Erase message 1');
    expect(JSON.stringify(thread.data)).not.toContain('forced to reset');
    expect(unfiledIn(thread.data)).toEqual([]);
  });
});

it.each(['move to edge cases', 'move the wrong password to edge cases'])(
  'asks for the approach again after “%s” empties it',
  (move) => {
    const approach = 'Build it in-house, because we already own the sessions table';
    const thread = upTo('design.decision').say(
      'ana',
      'Lock the account for 15 minutes after the wrong password',
    );
    thread.say('ana', move).say('ana', approach, { afterMs: 60_000 });
    expect([said(thread, 'decision'), said(thread, 'reason')]).toEqual([[approach], []]);
  },
);

it('files the size alone', () => {
  expect(said(upTo('scope.size').say('ana', 'standard i think'), 'size')).toEqual(['Standard']);
});
