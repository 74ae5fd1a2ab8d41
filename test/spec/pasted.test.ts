import { describe, expect, it } from 'vitest';
import { statementsIn } from '../../src/specification/statements.js';
import { said, startSpec, upTo } from './thread.js';

const lines = (count: number, line: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
const two = (at: number): string => String(at % 60).padStart(2, '0');
const FAILURE = '2026-03-02T09:59:00Z ERROR mailer could not reach the relay';
const LOG = lines(300, (at) =>
  at === 200 ? FAILURE : `2026-03-02T09:${two(at)}:00Z WARN auth reset failed for user ${1000 + at}`,
);
const NAMES = ['Ada', 'Bo', 'Cyd', 'Dee', 'Eli', 'Fay', 'Gus'];

describe('pasted bulk text', () => {
  it.each([
    ['a log', LOG],
    ['a log that ends in other lines', `${LOG}\nAuthorization: Bearer [redacted]\nKilled`],
    ['a fenced log', `\`\`\`${LOG}\`\`\``],
    [
      'a wordy log',
      lines(80, (at) => `[09:${two(at)}:11] The connection was closed by the remote host again`),
    ],
    [
      'a log with a trace',
      `${LOG}\nError: no relay\n    at send (/app/mail.js:3:9)\n    at run (/app/job.js:8:1)\n${LOG}`,
    ],
    ['a table', lines(90, (at) => `${NAMES[at % 7]}${'x'.repeat(at % 11)},Leeds,${at},open`)],
    [
      'JSON',
      JSON.stringify(
        NAMES.flatMap((name) => [1, 2].map((id) => ({ id, name, on: true }))),
        null,
        2,
      ),
    ],
    ['one endless line', JSON.stringify(Array.from({ length: 900 }, (_, id) => ({ id, on: true })))],
  ])('%s is one short statement, whose question stays open for what it shows', (_, pasted) => {
    const thread = startSpec().say('ben', pasted);
    const [only, other] = statementsIn(thread.data.spec, 'problem');
    expect(other).toBeUndefined();
    expect(only?.text.length).toBeLessThan(800);
    expect(only?.evidence[0]?.text).toContain(pasted.replaceAll('```', ''));
    expect(thread.told('ben')).toMatch(/kept it whole.*What does it show\?/);
    expect(thread.question).toBe('purpose.problem');
    thread.say('ben', 'Reset emails fail for most customers every morning.');
    expect([said(thread, 'problem').length, thread.question]).toEqual([2, 'purpose.success']);
  });

  it('leaves a sentence or a labelled line after a log as its own statement', () => {
    const thread = startSpec().say('ben', `${LOG}\nReset emails fail for most customers\nnon-goal: SMS`);
    expect(said(thread, 'problem', 'non_goal').slice(1)).toEqual([
      'Reset emails fail for most customers',
      'SMS',
    ]);
  });

  it('has its first and its rare lines in the documents, with the link', () => {
    const thread = startSpec().say('ben', `Reset emails fail every morning:\n${LOG}`);
    expect(thread.question).toBe('purpose.success');
    const { prd = '' } = upTo('review', {}, thread).say('ana', 'confirm all').data.handedOff?.documents ?? {};
    expect(prd).toContain(FAILURE);
    expect(prd.match(/auth reset failed/g)?.length).toBeLessThan(12);
    expect(prd).toMatch(/Ben, .*\[in Slack\].*an excerpt of what they pasted/);
  });

  it('follows an edit of its message, and goes with it', () => {
    const thread = startSpec().say('ben', LOG);
    const edited = LOG.replace('the relay', 'the gateway');
    expect(said(thread.edit(LOG, edited), 'problem')).toEqual([expect.stringContaining('the gateway')]);
    expect(JSON.stringify(thread.delete(edited).data)).not.toContain('auth reset failed');
  });

  it('never becomes the name', () => {
    const thread = startSpec('').say('ben', LOG);
    expect([thread.question, said(thread, 'name')]).toEqual(['name', []]);
    expect(thread.told('ben')).toContain('takes only a few words');
  });

  it.each([
    (at: number) => `An agent can export the report of shop ${at} as a CSV file`,
    (at: number) => `REQ-${100 + at} Export report ${at} to CSV`,
    (at: number) => `- GET /reports/${at}/export?format=csv`,
    (at: number) => `story: export_${at}.csv < 200ms`,
    (at: number) => `担当者は第${at}店舗の注文をCSVで書き出せる。`,
  ])('a long list of requirements is still split (%#)', (line) => {
    const thread = upTo('users.stories').say('ben', lines(60, line));
    if (thread.question === 'users.stories') thread.click('ben', 'Use as answer');
    expect(said(thread, 'story')).toHaveLength(60);
  });
});
