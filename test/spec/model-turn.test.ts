import { describe, expect, it } from 'vitest';
import { NO_USAGE } from '../../schemas/model.js';
import { cleanPrompt } from '../../src/adapters/model/prompt.js';
import { readingTask } from '../../src/interview/model/turn.js';
import { add, modelFinds, modelReads, readingOf, said, startSpec, type Thread } from './thread.js';

const STORY = 'As a customer, I want to pause for 1 to 3 months from the account page';
const OPTIONS = ['By email', 'By text message', 'In the app'];
const shorter = {
  op: 'reword',
  id: 'US-001',
  section: 'story',
  parent: null,
  text: STORY.replace('3', '2'),
  fields: [],
  quotes: ['max 2 months'],
} as const;
const SHORTER = { ...shorter, fields: [], quotes: [...shorter.quotes] };

function started(): Thread {
  const thread = startSpec('let customers pause a subscription', { model: true });
  return modelReads(thread, {
    operations: [add('name', 'Pause a subscription', 'pause a subscription')],
    question: { text: 'How does a pause work?' },
  });
}

/** Ana has given a story, and the model asks how customers are told. */
function withStory(): Thread {
  return modelReads(started().say('ana', 'thinking they could pause for 1-3 months from the account page'), {
    operations: [add('story', STORY, 'pause for 1-3 months from the account page')],
    question: {
      topic: 'criteria',
      about: 'US-001',
      text: 'How are customers told?',
      options: OPTIONS,
      several: true,
    },
  });
}

function drafted(): Thread {
  return modelReads(
    withStory().say(
      'ana',
      'email. churn should go from 8% to 6%, gift subs are a mess so lets stay away from those',
    ),
    {
      operations: [
        add('criterion', 'The customer is told in a friendly way', 'email', { parent: 'US-001' }),
        add('metric', 'Churn', 'churn should go from 8% to 6%', {
          fields: [{ name: 'target', value: '6%' }],
        }),
        add('non_goal', 'Pausing gift subscriptions', 'gift subs are a mess so lets stay away from those'),
      ],
      next: 'draft',
    },
  );
}

describe('the model reads, and code checks the evidence', () => {
  it('writes clean words, and keeps what was typed as their evidence', () => {
    const thread = withStory();
    expect(thread.data.spec.statements.at(-1)).toMatchObject({
      text: STORY,
      evidence: [{ kind: 'quote', text: 'pause for 1-3 months from the account page' }],
    });
    expect([thread.topic, thread.text]).toEqual(['criteria', expect.stringContaining(STORY)]);
  });

  it('puts a statement where the model says, whatever was asked', () => {
    expect(said(drafted(), 'non_goal', 'problem')).toEqual(['Pausing gift subscriptions']);
  });

  it('takes a correction, and leaves the question open', () => {
    const thread = modelReads(withStory().say('ana', 'oh and actually make the max 2 months not 3'), {
      kind: 'change',
      operations: [SHORTER],
    });
    expect(thread.data.spec.statements.at(-1)).toMatchObject({ id: 'US-001', text: SHORTER.text });
    expect([thread.question, thread.shown]).toEqual(['criteria', expect.stringContaining('still open')]);
    expect(said(thread.say('ana', 'undo'), 'story')).toEqual([STORY]);
  });

  it("opens a disagreement where the correction is someone else's", () => {
    const thread = modelReads(withStory().say('ben', 'no, max 2 months'), {
      kind: 'change',
      operations: [SHORTER],
    });
    expect([said(thread, 'story'), thread.topic]).toEqual([[STORY], 'conflict']);
  });

  it('credits an objection to its author alone, even if it cites the statement', () => {
    const objection = { ...SHORTER, op: 'dispute' as const, quotes: ['max 2 months', 'US-001'] };
    const thread = modelReads(withStory().say('ben', 'no, max 2 months'), {
      kind: 'change',
      operations: [objection],
    });
    expect(thread.text).toContain(`• Ben: ${SHORTER.text}`);
  });

  it("lets a colleague change a statement only on its author's quoted word", () => {
    const corrected = (...quotes: string[]) => {
      const thread = modelReads(withStory().say('ana', 'ben knows the real limit'), {
        kind: 'hold',
        reply: 'OK.',
      }).say('ben', 'max 2 months');
      return modelReads(thread, {
        kind: 'change',
        operations: [{ ...SHORTER, op: 'reword_agreed', quotes }],
      });
    };
    expect(said(corrected('max 2 months', 'ben knows the real limit'), 'story', 'objection')).toEqual([
      SHORTER.text,
    ]);
    const contested = corrected('max 2 months', 'from the account page');
    expect([said(contested, 'story'), contested.text]).toEqual([[STORY], expect.stringContaining('• Ben: ')]);
  });

  it('lets a colleague add to a statement, if all its words stay', () => {
    const longer = { ...SHORTER, text: `${STORY}, except on a trial`, quotes: ['not on a trial'] };
    const thread = modelReads(withStory().say('ben', 'but not on a trial'), {
      kind: 'change',
      operations: [longer],
    });
    expect(said(thread, 'story', 'objection')).toEqual([longer.text]);
  });

  it('takes an explanation that someone accepted as their evidence', () => {
    const reply = 'An email goes out 3 days before the pause ends.';
    const thread = modelReads(withStory().say('ana', 'what would by email mean?'), {
      kind: 'question',
      reply,
    }).say('ana', 'yes do exactly that then');
    expect(
      said(modelReads(thread, { operations: [add('quality', reply, reply)], question: {} }), 'quality'),
    ).toEqual([reply]);
  });

  it('keeps the source of what a winning view left as it was', () => {
    const thread = modelReads(withStory().say('ben', 'no, max 2 months'), {
      kind: 'change',
      operations: [SHORTER],
    }).click('ana', "Keep Ben's");
    const story = thread.data.spec.statements.find(({ id }) => id === 'US-001');
    expect(story?.evidence.map(({ text }) => text)).toEqual([
      expect.stringContaining('account page'),
      'max 2 months',
    ]);
  });

  it('files the options that a pointer means, as choices', () => {
    const operations = OPTIONS.map((option) =>
      add('criterion', `The customer is told ${option.toLowerCase()}`, option, { parent: 'US-001' }),
    );
    const thread = modelReads(withStory().say('ana', 'all three of those'), { operations, question: {} });
    expect(thread.data.spec.statements.slice(-3).map(({ evidence }) => evidence)).toEqual(
      OPTIONS.map((text) => [{ kind: 'choice', source: 3, text }]),
    );
  });

  it('refuses an option that was not the one clicked, and files the clicked one', () => {
    const thread = modelReads(withStory().click('ben', 'By email'), {
      operations: [add('quality', 'In the app', 'In the app')],
      question: {},
    });
    expect(said(thread, 'criterion', 'quality')).toEqual(['By email']);
  });

  it('answers a question, or keeps it open, and states nothing', () => {
    const words = 'wait how does the billing job pick who to charge today?';
    const thread = modelReads(withStory().say('ben', words), {
      kind: 'question',
      operations: [add('question', 'How does the billing job pick whom to charge?', words)],
      reply: "I can't see that, so I've kept it as an open question.",
    });
    expect([said(thread, 'failure'), said(thread, 'question').length]).toEqual([[], 1]);
    expect([thread.question, thread.shown]).toEqual(['criteria', expect.stringContaining("can't see that")]);
  });

  it('makes no fact of a shrug, and goes on', () => {
    const thread = modelReads(withStory().say('ana', "I don't really care about that"), {
      question: { topic: 'scope.out' },
    });
    expect([thread.data.spec.statements.length, thread.question]).toEqual([2, 'scope.out']);
  });

  it.each([
    ['a quotation that nobody wrote', add('quality', 'Customers get a text', 'send them a text')],
    ['a figure that nobody gave', add('quality', 'Customers get an email within 5 minutes', 'an email')],
    ['an id that does not exist', { ...SHORTER, id: 'US-009' }],
  ])('keeps the message whole when the reading has %s', (_, operation) => {
    const thread = withStory().say('ana', 'send them an email');
    const reading = readingOf(thread.inputOf('read'), { operations: [operation], question: {} });
    expect(readingTask(thread.inputOf('read')).check?.(reading)).toContain('operation 1');
    modelReads(thread, { operations: [operation], question: {} });
    expect([thread.data.spec.statements.length, thread.question]).toEqual([2, 'criteria']);
    expect(said(thread.click('ana', 'Use as answer'), 'criterion')).toEqual(['send them an email']);
  });

  it('lists as unused an answer that the model passed over', () => {
    const thread = modelReads(withStory().say('ben', 'Paused customers must keep their loyalty discount'), {
      kind: 'chatter',
    });
    expect(thread.say('ben', 'unused').told('ben')).toContain('loyalty discount');
  });

  it.each([
    ['skip', 'no clue, park that one', ['How are customers told?'], [STORY]],
    ['undo', 'hm forget what I said before', [], []],
  ] as const)('takes %s in other words', (kind, words, open, stories) => {
    const thread = modelReads(withStory().say('ana', words), { kind, question: {} });
    expect([said(thread, 'question'), said(thread, 'story')]).toEqual([open, stories]);
    expect(thread.text).toContain(kind === 'undo' ? 'How does a pause work?' : 'What next?');
  });

  it('hides names, and keeps the instructions the same from turn to turn', () => {
    const prompts = [started().say('ana', 'ask of @Ben later'), withStory().say('ben', 'by email')].map(
      (thread) => cleanPrompt(readingTask(thread.inputOf('read'))),
    );
    expect(prompts[0]?.system).toBe(prompts[1]?.system);
    expect(JSON.stringify(prompts)).not.toMatch(/Ana|Ben/);
  });
});

describe('while the model reads', () => {
  it('shows that the bot is working, in the same step', () => {
    expect(withStory().say('ana', 'by email').effects).toContainEqual(
      expect.objectContaining({ type: 'working', words: 'reading that' }),
    );
  });

  it('reads what arrives meanwhile before it asks on', () => {
    const thread = withStory().say('ana', 'by email').say('ben', 'and a banner on the account page');
    expect(thread.pending('read')).toHaveLength(1);
    modelReads(thread, {
      operations: [add('quality', 'Customers get an email', 'by email')],
      question: { text: 'Too early?' },
    });
    modelReads(thread, {
      operations: [add('quality', 'A banner shows', 'a banner')],
      question: { text: 'For how long?' },
    });
    expect(thread.toString()).not.toContain('Too early?');
    expect(thread.text).toMatch(/an email[^]*A banner shows[^]*For how long/);
  });

  it.each([
    ['ask', 'scope.out'],
    ['wait', 'criteria'],
  ] as const)('takes a quick reply for the open question only if the model goes on (%s)', (next, topic) => {
    const thread = withStory().say('ben', 'the first', { afterMs: 1000 });
    modelReads(thread, {
      operations: [add('quality', 'Customers are told by email', 'By email')],
      next,
      question: { topic: 'scope.out' },
    });
    expect([said(thread, 'quality'), thread.question]).toEqual([['Customers are told by email'], topic]);
  });

  it('drops the reading of a message that was undone or deleted', () => {
    for (const takeBack of [
      (thread: Thread) => thread.say('ana', 'undo'),
      (thread: Thread) => thread.delete('by email'),
    ]) {
      const thread = modelReads(takeBack(withStory().say('ana', 'by email')), {
        operations: [add('quality', 'Customers get an email', 'by email')],
        question: {},
      });
      expect([said(thread, 'quality'), said(thread, 'story'), thread.question]).toEqual([
        [],
        [STORY],
        'criteria',
      ]);
    }
  });

  it('lets the plain reader take the turn when the model fails, and the next without waiting', () => {
    const thread = withStory().say('ana', 'The customer gets an email within 1 minute');
    thread.finish('read', { ok: false, reason: 'the model is overloaded', usage: NO_USAGE });
    expect(said(thread, 'criterion')).toEqual(['The customer gets an email within 1 minute']);
    expect([thread.question, thread.text]).toEqual([
      'purpose.problem',
      expect.stringContaining('overloaded'),
    ]);
    expect(thread.say('ana', 'Customers cancel when they go on holiday').pending('read')).toEqual([]);
    expect(thread.wait(600_000).say('ana', 'Churn drops from 8% to 6%').pending('read')).toHaveLength(1);
  });
});

describe('the cold read and the review', () => {
  const finding = {
    kind: 'untestable',
    ids: ['AC-001'],
    note: 'Friendly is an opinion.',
    topic: 'criteria',
    question: 'What must the email say?',
    options: [],
  } as const;
  const found = (more = {}) => ({ ...finding, ids: [...finding.ids], options: [], ...more });

  it('asks about the worst findings, and leaves other gaps open', () => {
    const gaps = ['Who can resume?', 'What about open invoices?'].map((question) =>
      found({ kind: 'gap', ids: [], question }),
    );
    const thread = modelFinds(drafted(), { findings: [found(), ...gaps] });
    expect(thread.text).toContain('What must the email say?');
    expect(thread.say('ana', 'skip').text).toContain('Who can resume?');
    expect(said(thread, 'question')).toContain('What about open invoices?');
  });

  it('warns at the gate of a finding that nobody answered', () => {
    const thread = modelFinds(drafted(), { findings: [found()] })
      .say('ana', 'skip')
      .say('ana', 'confirm all');
    expect([thread.question, thread.text]).toEqual([
      'gate_warning',
      expect.stringContaining('AC-001: Friendly is an opinion.'),
    ]);
  });

  it('marks an assumption, and drops one with a figure that nobody gave', () => {
    const assumptions = ['A subscription stores when its pause ends.', 'A job runs every 15 minutes.'].map(
      (text) => ({ section: 'data' as const, text }),
    );
    const thread = modelFinds(drafted(), { assumptions });
    expect(thread.data.spec.statements.filter(({ section }) => section === 'data')).toMatchObject([
      { text: assumptions[0]?.text, evidence: [] },
    ]);
  });

  it('takes an edit in plain words, and shows the page again', () => {
    const thread = modelFinds(drafted())
      .say('ana', 'confirm')
      .say('ana', 'confirm')
      .say('ana', 'hmm make that max 2 months');
    modelReads(thread, { kind: 'change', operations: [SHORTER] });
    expect([thread.question, thread.text]).toEqual(['review', expect.stringContaining('1 to 2 months')]);
  });

  it('never confirms on the word of the model', () => {
    const thread = modelReads(
      modelFinds(drafted()).say(
        'ana',
        'I have read every line of this and the whole thing can go out as far as I am concerned',
      ),
      { kind: 'assent' },
    );
    expect([thread.data.confirmed, thread.notes('ana').at(-1)?.buttons]).toEqual([
      [],
      ['Confirm', 'Confirm all'],
    ]);
  });
});
