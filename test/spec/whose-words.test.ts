import { describe, expect, it } from 'vitest';
import { specFlow } from '../../src/flows/specify/flow.js';
import { unusedIn } from '../../src/flows/specify/unused.js';
import { statementsIn } from '../../src/specification/statements.js';
import { said, type Thread, TIDY, upTo } from './thread.js';

const VAGUE = 'Fewer support tickets';
const METRIC = 'what: days to complete a deletion request; now: 21; target: 1';
const PASSWORD =
  'The customer must re-enter their password before deletion. Password reset links expire after 30 minutes.';
const USERS = 'Mostly EU customers with an account, and the support agents who handle the tickets';
const STORY = 'As a support agent I want to see pending deletions so I can answer the Quokka tickets';

const unused = ({ data }: Thread): string[] => unusedIn(data).map(({ text }) => text);
const askedForTarget = (): Thread => upTo('purpose.success').say('ben', VAGUE);

describe('the follow-up for a target', () => {
  it('joins a figure to the metric, whoever gives it', () => {
    expect(said(askedForTarget().say('emi', 'under 10 a week'), 'metric')).toEqual([
      `${VAGUE} (target: under 10 a week)`,
    ]);
  });

  it('stays open after words with no figure', () => {
    const words = 'The customer must re-enter their password before deletion';
    const thread = askedForTarget().say('emi', words);
    expect([said(thread, 'metric'), unused(thread)]).toEqual([[VAGUE], [words]]);
    expect(thread.told('emi')).toContain('takes a number here, so my question is still open');
  });

  it('keeps a statement that happens to hold a figure apart', () => {
    expect(said(askedForTarget().say('emi', PASSWORD), 'metric')).toEqual([VAGUE, PASSWORD]);
  });

  it("adds a colleague's whole metric, and joins nothing once it is answered", () => {
    const thread = askedForTarget().say('ana', METRIC);
    thread.say('emi', PASSWORD, { afterMs: 2000 }).say('dev', 'under 10 a week', { afterMs: 2000 });
    expect(said(thread, 'metric', 'objection')).toEqual([
      VAGUE,
      'days to complete a deletion request (now: 21; target: 1)',
    ]);
    expect(unused(thread)).toEqual([PASSWORD, 'under 10 a week']);
  });

  it('parts the words from the metric when an edit takes their figure out', () => {
    const thread = askedForTarget().say('emi', 'under 10 a week').edit('under 10 a week', 'Happier agents');
    expect(said(thread, 'metric')).toEqual([VAGUE, 'Happier agents']);
  });
});

describe('a reply that may be for another question', () => {
  it('goes under the new question when it surely belongs there', () => {
    expect(said(upTo('users.who').say('emi', USERS, { afterMs: 2000 }), 'user')).toEqual([USERS]);
  });

  it.each([
    'Shoppers buying presents',
    'Shoppers buying presents. Password reset is unchanged, the token is single-use',
  ])('asks which question “%s” is for', (words) => {
    const thread = upTo('users.who').say('emi', words, { afterMs: 2000 });
    expect([said(thread, 'metric').length, unused(thread)]).toEqual([1, [words]]);
    expect(thread.notes('emi').at(-1)?.buttons).toContain('Use for Success');
    expect(said(thread.click('emi', 'Use as answer'), 'user')).toEqual([words]);
  });

  it('asks about replies that were sent under one question and are about other things', () => {
    const others = [
      'Customers must be able to delete all their data and erase everything they wrote in reviews',
      'fyi staging db is postgres://[redacted]@db.example.test:5432/shop if you want to see the tables',
    ];
    const thread = upTo('purpose.success').say('ben', USERS);
    expect(said(thread, 'metric')).toEqual([]);
    thread.say('ana', METRIC);
    for (const words of [...others, VAGUE]) thread.say('dev', words, { crossed: true });
    expect(said(thread, 'metric').slice(1)).toEqual([VAGUE]);
    expect(unused(thread).toSorted()).toEqual([USERS, ...others].toSorted());
    expect(said(thread.click('ben', 'Users'), 'user')).toEqual([USERS]);
  });

  it('files a story that a question with fixed options cannot take', () => {
    const thread = upTo('scope.size').say('ben', STORY);
    expect([said(thread, 'story').at(-1), thread.question]).toEqual([STORY, 'scope.size']);
  });
});

it("lists a colleague's criterion as unused when its story is removed, until that is undone", () => {
  const criterion = TIDY.criteria ?? '';
  const thread = upTo('review', {}, upTo('criteria').say('ben', criterion)).say('ana', 'remove US-001');
  expect(unused(thread)).toEqual([criterion]);
  expect(unused(thread.say('ana', 'undo'))).toEqual([]);
});

it('files a story that was sent while the thread was on hold, before a Draft now that followed it', () => {
  const thread = upTo('scope.size');
  const { data, thread: stored } = thread.state;
  const postedTs = (key: string) => (data.screens.some((screen) => screen.key === key) ? '1.0' : undefined);
  const reply = (state: typeof thread.state, who: string, text: string, withheld: boolean) =>
    specFlow.step(
      state,
      {
        type: 'reply',
        by: thread.person(who),
        ts: '100.0',
        text,
        mentions: [],
        toColleague: false,
        files: [],
        atMs: 100_000,
      },
      { id: '0123456789abcdef', withheld, postedTs, link: () => undefined },
    ).state;
  const held = reply(
    reply({ data, thread: { ...stored, repo: 'shop' } }, 'ben', STORY, true),
    'ana',
    'draft now',
    true,
  );
  expect(held.data.spec).toEqual(data.spec);
  const after = reply(held, 'ana', 'check again', false).data;
  expect([statementsIn(after.spec, 'story').at(-1)?.text, after.ended, unusedIn(after)]).toEqual([
    STORY,
    'asked',
    [],
  ]);
});
