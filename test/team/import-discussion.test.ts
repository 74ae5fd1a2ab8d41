import { describe, expect, it } from 'vitest';
import { topicSchema } from '../../schemas/interview.js';
import { NO_USAGE } from '../../schemas/model.js';
import type { Proposal, Reading } from '../../schemas/reading.js';
import type { Section } from '../../schemas/spec.js';
import { unusedIn } from '../../src/flows/specify/unused.js';
import { discussionTask } from '../../src/interview/model/discussion.js';
import { likeliestSection } from '../../src/interview/plain/likeliest.js';
import { unreadIn } from '../../src/interview/record.js';
import { TOPICS } from '../../src/interview/topics.js';
import { sourcesOf, statementsIn } from '../../src/specification/statements.js';
import { add, said, type Thread } from '../spec/thread.js';
import { fromDiscussion, postsOf, type Said, startFromThread, tsOf } from './importing.js';
import { UNSEEN_DISCUSSION } from './unseen-discussion.js';

const summaryOf = (thread: Thread) => thread.posts('import').at(-1)?.text;
const unused = (thread: Thread) => unusedIn(thread.data).map(({ text }) => text);

/** Who is cited in a section, and for which message. */
function cited({ data: { spec } }: Thread, section: Section): string[] {
  return statementsIn(spec, section).flatMap((statement) =>
    sourcesOf(spec, statement).map(({ by, ts }) => `${by.name} ${ts}`),
  );
}

/** The model's reading of the batch: operations by the words of their message. */
function readingOf(thread: Thread, operations: Record<string, Proposal[]>): Reading {
  const messages = unreadIn(thread.inputOf('read_discussion')).map(({ id, text }) => ({
    id,
    kind: operations[text] ? ('answer' as const) : ('chatter' as const),
    operations: operations[text] ?? [],
  }));
  return { messages, reply: '', agenda: [], next: 'wait', question: null };
}

const modelReads = (thread: Thread, operations: Record<string, Proposal[]> = {}): Thread =>
  thread.finish('read_discussion', { ok: true, value: readingOf(thread, operations), usage: NO_USAGE });

const RETENTION: Said[] = [
  ['ben', 'Keep exports for 30 days'],
  ['emi', "I'd say 7"],
  ['ben', 'OK, 7 days then. Agreed.'],
];

describe('with no model', () => {
  it.each<Said[][]>([
    [RETENTION],
    [
      [
        ['dev', 'Do we need a map view?'],
        ['ana', 'No'],
        ['ben', 'Yes we do, it is in the contract'],
        ['ana', "Ah right, it's in then"],
      ],
    ],
    [
      [
        ['dev', 'Do we need SMS?'],
        ['ana', 'No question, that is the main thing customers ask for'],
      ],
    ],
    [
      [
        ['dev', "Let's use Stripe"],
        ['dev', 'scratch that, our own table'],
      ],
    ],
  ])('guesses at nothing in %j, and offers every message for sorting', (lines) => {
    const thread = fromDiscussion(lines);
    expect(thread.data.spec.statements).toEqual([]);
    const labels = thread
      .click('ana', 'Sort messages')
      .modal('ana')
      ?.fields.flatMap(({ kind, label }) => (kind === 'choice' ? [label] : []));
    expect(labels).toEqual(lines.map(([who, text]) => `${thread.person(who).name}: ${text}`));
  });

  it("files labelled lines in their authors' names, and counts the chatter", () => {
    const thread = fromDiscussion(
      [
        ['ben', 'Problem: support copies orders by hand'],
        ['ana', '+1'],
        ['guest', 'Out of scope:\n• PDF\n• Excel'],
        ['emi', 'It also has to be quick\nusers: finance'],
        ['dev', '// non-goal: lunch'],
      ],
      { prompt: 'Export orders' },
    );
    expect(said(thread, 'problem', 'non_goal', 'user')).toEqual([
      'support copies orders by hand',
      'PDF',
      'Excel',
      'finance',
    ]);
    expect(cited(thread, 'problem')).toEqual([`Ben ${tsOf(0)}`]);
    expect(summaryOf(thread)).toMatch(/I read 5 messages.*PDF · Excel.*Gus, guest.*I left out 2 as chatter/s);
    expect(unused(thread)).toEqual(['It also has to be quick\nusers: finance']);
    expect(thread.question).toBe('purpose.success');
  });

  const DELIVERIES: Said[] = [
    ['chloe', 'We get 30 calls a day because nobody knows where their order is'],
    ['ben', 'Customers should be able to track their coffee deliveries'],
    ['dev', 'who took my mug'],
  ];

  it('has the likeliest section chosen already, files what a member sorts, and skips the question that it answers', () => {
    const thread = fromDiscussion(DELIVERIES, { prompt: 'Tracking' });
    expect(thread.question).toBe('purpose.problem');
    expect(thread.shown).toMatch(/2\. \*?Stories\?\*? Ben: “Customers should/);
    thread.click('ana', 'Sort messages');
    expect(thread.modal('ana')?.fields.flatMap(({ initial }) => initial ?? [])).toEqual([
      'problem',
      'story',
      'talk',
    ]);
    thread.submit('ana');
    expect(said(thread, 'story')).toEqual(['Customers should be able to track their coffee deliveries']);
    expect(cited(thread, 'story')).toEqual([`Ben ${tsOf(1)}`]);
    expect(thread.question).toBe('purpose.success');
    expect(thread.text).toContain('Ana sorted 3 messages');
    expect(unused(thread)).toEqual([]);
    expect(thread.posts().flatMap(({ buttons }) => buttons)).not.toContain('Sort messages');
  });

  it('chooses nothing where no section stands out, and keeps such a message on the list', () => {
    const thread = fromDiscussion([['emi', 'scratch that, our own table'], ...DELIVERIES]);
    thread.fill('ana', 'Sort messages', {});
    expect(unused(thread)).toEqual(['scratch that, our own table']);
    expect(thread.shown).toContain("I haven't filed 1 message");
  });

  it('sorts by typing too, turns a guest away, and files nothing twice', () => {
    const thread = fromDiscussion(DELIVERIES, { prompt: 'Tracking' });
    expect(thread.click('guest', 'Sort messages').modal('guest')).toBeUndefined();
    expect(thread.say('ana', 'sort messages').told('ana')).toContain('use 1 as non-goal');
    thread.click('ben', 'Sort messages').say('ana', 'use 2 as quality').submit('ben');
    expect(said(thread, 'quality')).toEqual(['Customers should be able to track their coffee deliveries']);
    expect(said(thread, 'story')).toEqual([]);
  });

  it('suggests sections as docs/accuracy.md says, on a thread that is not among the examples', () => {
    const verdicts = UNSEEN_DISCUSSION.map(([, text, topic]) => {
      const likeliest = likeliestSection(text);
      const suggested = likeliest === 'talk' ? undefined : likeliest;
      const wanted = topic && TOPICS[topicSchema.parse(topic)].section;
      if (!wanted) return suggested ? 'extra' : 'idle';
      return suggested ? (suggested === wanted ? 'right' : 'wrong') : 'missed';
    });
    const count = (verdict: string) => verdicts.filter((each) => each === verdict).length;
    expect(['right', 'wrong', 'missed', 'extra', 'idle'].map(count)).toEqual([7, 0, 8, 0, 11]);
  });

  it('sorts a long thread a page at a time', () => {
    const lines = Array.from({ length: 70 }, (_, n): Said => [
      'ben',
      `Admins should be able to open report ${n}`,
    ]);
    const leftOut = Object.fromEntries(lines.slice(0, 45).map(([, text]) => [`Ben: ${text}`, 'Leave out']));
    const thread = fromDiscussion(lines).fill('ana', 'Sort messages', leftOut);
    expect(thread.click('ana', 'Sort messages').modal('ana')?.fields).toHaveLength(2 * 25);
  });

  it('goes on with the pages that it has when Slack refuses the next', () => {
    const posts = postsOf([['ben', 'non-goal: PDF']]);
    const thread = startFromThread('Export')
      .finish('read_thread', { status: 'page', posts, automatic: 0, more: true, cursor: 'c' })
      .say('emi', 'non-goal: Excel')
      .edit('non-goal: Excel', 'non-goal: XML')
      .fail('read_thread', 'Slack is down.');
    expect(thread.shown).toContain("I couldn't read the rest of this thread");
    expect(said(thread, 'non_goal')).toEqual(['PDF', 'XML']);
  });
});

describe('with a model', () => {
  const SEVEN = add('quality', 'Exports are kept for 7 days.', '', {
    quotes: ['Keep exports for', 'OK, 7 days then'],
  });

  it('records where a point ended, cites its messages, and asks nobody about the others', () => {
    const thread = fromDiscussion(RETENTION, { model: true });
    expect(thread.posts('import')).toEqual([]);
    modelReads(thread, { 'OK, 7 days then. Agreed.': [SEVEN] });
    expect(said(thread, 'quality', 'objection')).toEqual(['Exports are kept for 7 days.']);
    expect(cited(thread, 'quality')).toEqual([`Ben ${tsOf(0)}`, `Ben ${tsOf(2)}`]);
    expect(summaryOf(thread)).toMatch(/I read 3 messages.*kept for 7 days/s);
    expect(thread.told()).toBe('');
    expect(unused(thread)).toEqual([]);
    expect(unreadIn(thread.inputOf('read'))).toEqual([]);
  });

  it("reads in batches, and a later batch overrules a colleague's statement with no disagreement", () => {
    const filler = Array.from({ length: 24 }, (): Said => ['dev', '+1']);
    const thread = fromDiscussion(
      [['dev', "Let's use Stripe"], ...filler, ['emi', 'scratch that, our own table'], ['dev', 'agreed']],
      { model: true },
    );
    modelReads(thread, { "Let's use Stripe": [add('decision', 'Use Stripe.', 'use Stripe')] });
    expect(unreadIn(thread.inputOf('read_discussion')).map(({ text }) => text)).toEqual([
      'scratch that, our own table',
      'agreed',
    ]);
    const own = add('decision', 'Use our own table.', 'our own table', { op: 'replace', id: 'ST-001' });
    modelReads(thread, { 'scratch that, our own table': [own] });
    expect(said(thread, 'decision', 'objection')).toEqual(['Use our own table.']);
    expect(cited(thread, 'decision')).toEqual([`Emi ${tsOf(25)}`]);
    expect(thread.posts('import')).toHaveLength(1);
  });

  it('lets a message add to, or dispute, what an earlier one of its batch said', () => {
    const thread = fromDiscussion(
      [
        ['ana', 'Admins export orders'],
        ['ben', 'the file has a header row'],
        ['emi', 'no way, every agent must be able to'],
      ],
      { model: true },
    );
    modelReads(thread, {
      'Admins export orders': [add('story', 'Admins export orders.', 'Admins export orders', { id: 's' })],
      'the file has a header row': [add('criterion', 'It has a header.', 'a header row', { parent: 's' })],
      'no way, every agent must be able to': [
        add('story', 'Every agent exports orders.', 'every agent', { op: 'dispute', id: 's' }),
      ],
    });
    expect(statementsIn(thread.data.spec, 'criterion', 'objection')).toMatchObject([
      { text: 'It has a header.', parent: 'US-001' },
      { text: 'Every agent exports orders.', parent: 'US-001' },
    ]);
  });

  it('refuses an invented figure, tells the model why, and leaves the message for a person', () => {
    const thread = fromDiscussion(RETENTION, { model: true });
    const invented = { 'Keep exports for 30 days': [add('quality', 'Kept for 14 days.', 'Keep exports')] };
    const task = discussionTask(thread.inputOf('read_discussion'));
    expect(task.check?.(readingOf(thread, invented))).toMatch(/message 1.*the figure 14/);
    modelReads(thread, invented);
    expect(thread.data.spec.statements).toEqual([]);
    expect(unused(thread)).toEqual(['Keep exports for 30 days']);
  });

  it('keeps the labelled lines of a message whose reading is refused, beside the other readings', () => {
    const thread = fromDiscussion([['ana', 'non-goal: PDF'], ...RETENTION], { model: true });
    modelReads(thread, {
      'non-goal: PDF': [add('non_goal', 'PDF', 'no PDF at all')],
      'OK, 7 days then. Agreed.': [SEVEN],
    });
    expect(said(thread, 'quality', 'non_goal')).toEqual(['Exports are kept for 7 days.', 'PDF']);
  });

  it('reads a reply that came meanwhile, and reads again if it was edited', () => {
    const thread = modelReads(fromDiscussion(RETENTION, { model: true }).say('ana', 'no PDF'));
    modelReads(thread.edit('no PDF', 'no XML'), { 'no PDF': [add('non_goal', 'PDF', 'no PDF')] });
    modelReads(thread, { 'no XML': [add('non_goal', 'XML', 'no XML')] });
    expect(said(thread, 'non_goal')).toEqual(['XML']);
    expect(summaryOf(thread)).toContain('I read 4 messages');
  });

  it('hides from the model who wrote, and whom they mention', () => {
    const posts = postsOf([['ben', '@Zelda wants CSV']]).map((post) => ({ ...post, mentions: ['Zelda'] }));
    const page = { status: 'page', posts, automatic: 0, more: false } as const;
    const thread = startFromThread('', true).finish('read_thread', page);
    const sent = JSON.stringify(discussionTask(thread.inputOf('read_discussion')).data);
    expect(sent).toContain('wants CSV');
    expect(sent).not.toMatch(/Ben|Zelda/);
  });

  it('falls back on labels and sorting when the model fails', () => {
    const thread = fromDiscussion([...RETENTION, ['ana', 'non-goal: PDF']], {
      model: true,
      prompt: 'Export',
    });
    thread.fail('read_discussion');
    expect(thread.shown).toMatch(/going on without the model.*I haven't filed 3 messages/s);
    expect(said(thread, 'name', 'non_goal', 'quality')).toEqual(['Export', 'PDF']);
    expect(thread.question).toBe('purpose.problem');
  });
});
