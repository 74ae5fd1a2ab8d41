import { describe, expect, test } from 'vitest';
import { specFlow } from '../../src/flows/specify/flow.js';
import { withoutSecrets } from '../../src/runtime/conversation/secrets.js';
import { withMarksFilled } from '../../src/text/marks.js';
import { notIn, printsOf, withoutQuotations } from '../../src/text/prints.js';
import { startGoal } from '../goal/thread.js';
import { said, startSpec, type Thread, upTo, WRITERS } from '../spec/thread.js';
import { saying } from '../runtime/echo-flow.js';
import { PEOPLE, playFrom } from '../support/play.js';

const stored = ({ state }: Pick<Thread, 'state'> | { state: unknown }) => JSON.stringify(state);

describe('a secret', () => {
  test('in a form, an edit or a goal is held back, and its author is told', () => {
    const thread = startSpec().say('ben', 'Support copies orders by hand.');
    thread.edit('Support copies orders by hand.', 'Support copies orders with password=okapi by hand.');
    expect(thread.told('ben')).toMatch(/password, token or key.*1 value[^]*delete the message/);
    expect(said(thread, 'problem')).toEqual(['Support copies orders with password=[redacted] by hand.']);
    expect(stored(thread)).not.toContain('okapi');
    expect(stored(startGoal('A noise filter, with password=okapi'))).not.toContain('okapi');
  });

  test("in a form, a builder's question, a discussion or a file is gone before it is stored", () => {
    const [atMs, by, text] = [0, PEOPLE.ben, 'Use password=okapi here'];
    const page = { status: 'page', posts: [{ ts: '1', by, text, files: [] }], automatic: 0, more: false };
    const events = [
      withoutSecrets({ type: 'click', atMs, by, key: 'k', button: 'b', values: { what: text } }),
      withoutSecrets({ type: 'job_done', atMs, id: '1', name: 'read_thread', result: page }),
      withoutSecrets({
        type: 'job_done',
        atMs,
        id: '1',
        name: 'read_brief',
        result: { passages: [{ text }] },
      }),
      withoutSecrets({
        type: 'agent',
        atMs,
        from: 'ci',
        request: { kind: 'question', id: '1', text, options: [] },
      }),
    ];
    expect(JSON.stringify(events)).not.toContain('okapi');
    expect(events).toMatchObject([['UBEN'], ['UBEN'], [''], ['']].map((secretsOf) => ({ secretsOf })));
  });

  test('comes through once its author says that it is none', () => {
    const words = 'Nobody changes the default password=admin on a new till.';
    const thread = startSpec().say('ben', words).edit(words, `${words} (not a secret)`);
    expect(upTo('spec_done', {}, thread).file('PRD.md')).toContain(words);
  });

  test('that an earlier version stored reaches no new document', () => {
    const earlier = stored(upTo('review')).replaceAll('every Monday', 'with password=okapi');
    const state = JSON.parse(earlier.replace('"isRedacted":true,', ''));
    const thread = playFrom(specFlow, state, { jobs: WRITERS }).say('ana', 'confirm all');
    upTo('spec_done', { review: 'confirm all' }, thread);
    expect(thread.file('PRD.md')).toContain('redacted');
    expect(stored(thread)).not.toContain('okapi');
  });
});

describe('erasing', () => {
  const erase = (thread: Thread, who: string) => thread.say(who, 'erase my words').say(who, 'erase for good');

  test('waits for its confirmation, and Undo brings nothing back', () => {
    const thread = startSpec().say('ben', 'The quokka desk copies orders by hand.');
    thread.say('ben', 'erase my words').say('ben', 'keep my words');
    expect(said(thread, 'problem')).toHaveLength(1);
    erase(thread, 'ben').say('ana', 'undo');
    expect(stored(thread)).not.toContain('quokka');
  });

  test('says where the name stays, and tells neither the thread nor the audit who asked', () => {
    const thread = upTo('scope.out').say('chloe', 'No quokka export');
    const earlier = thread.data.spec;
    thread.say('chloe', 'erase my words');
    expect(thread.told('chloe')).toMatch(/Your name stays.*From Chloe: \[deleted\].*not who asked/);
    const { effects, state } = specFlow.step(
      thread.state,
      {
        type: 'reply',
        atMs: 0,
        by: PEOPLE.chloe,
        ts: '9999999999.000001',
        text: 'erase for good',
        files: [],
        mentions: [],
        toColleague: false,
      },
      { id: '0123456789abcdef', withheld: false, postedTs: () => '1.000001', link: () => undefined },
    );
    expect(state.data.spec).not.toEqual(earlier);
    expect(effects.map(({ type }) => type)).toContain('update');
    expect(JSON.stringify(effects)).toContain("I erased one person's words");
    const posts = effects.filter(({ type }) => type === 'post');
    expect(JSON.stringify([posts, state.thread.audit])).not.toContain('Chloe');
    expect(JSON.stringify([effects, state.thread.outcomes])).not.toContain('Chloe chose');
  });

  test('reaches a finished spec, and the idea of whoever started it', () => {
    const thread = upTo('scope.out', {}, startSpec('Export quokka orders for the finance team'));
    upTo('spec_done', {}, thread.say('ben', 'No wombat export'));
    erase(thread, 'ana');
    expect(said(thread, 'problem', 'story', 'non_goal')).toEqual(['No wombat export']);
    expect(stored(thread)).not.toContain('spreadsheet');
    expect(thread.data.request.prompt).toBe('[deleted]');
  });

  test.each([true, false])(
    'reaches a post that was on its way back to the thread (still shared: %s)',
    (withheld) => {
      const words = 'The quokka desk copies orders by hand.';
      const info = { id: '0123456789abcdef', withheld, postedTs: () => undefined, link: () => undefined };
      const effect = { type: 'post', key: `${info.id}.99`, message: saying(`Noted: ${words}`) };
      const { thread, data } = startSpec().say('ben', words).state;
      const erased = specFlow.step(
        { thread: { ...thread, repo: 'shop' }, data },
        { type: 'erase', atMs: 0, user: 'UBEN' },
        info,
      );
      const after = JSON.stringify(specFlow.step(erased.state, { type: 'withheld', atMs: 0, effect }, info));
      expect(after).toContain('Noted: [deleted]');
      expect(after).not.toContain('quokka');
    },
  );

  test('leaves words that someone else said too', () => {
    const prints = notIn(printsOf('Refunds over 50 EUR need a quokka'), [
      'refunds over 50 EUR need approval',
    ]);
    expect(withoutQuotations('Refunds over 50 EUR need approval', prints)).toBe(
      'Refunds over 50 EUR need approval',
    );
  });

  test.each([
    ['p95 < 200ms for the quokka page', '> p95 &lt; 200ms for the quokka page', '> [deleted]'],
    ['We never export the quokka ledger', 'Took back “We never export the quok…”', 'Took back “[deleted]…”'],
    ['Quokka keepers', '*Users:* Quokka keepers\nNext', '*Users:* [deleted]\nNext'],
    ['注文を毎週手でコピーする', '「注文を毎週手で…」', '「[deleted]…」'],
    ['yes', 'Type yes', 'Type yes'],
  ])('finds "%s" as the bot quotes it', (words, quoted, left) => {
    expect(withoutQuotations(quoted, new Set(printsOf(words)))).toBe(left);
  });

  test("doesn't make a saved document look edited by hand", () => {
    const saved = '# Spec\n\n- No PDF\n- No quokka ledger\n- Added by hand\n';
    expect(withMarksFilled('# Spec\n\n- No PDF\n- [deleted]\n', saved)).toBe(
      saved.replace('- Added by hand\n', ''),
    );
  });
});
