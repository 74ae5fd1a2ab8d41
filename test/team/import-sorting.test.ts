import { describe, expect, it } from 'vitest';
import { editionSchema } from '../../schemas/edition.js';
import { NO_USAGE } from '../../schemas/model.js';
import type { Reading } from '../../schemas/reading.js';
import { renderForm } from '../../src/adapters/slack/form.js';
import { sortForm } from '../../src/flows/specify/import/sorting.js';
import { unusedIn } from '../../src/flows/specify/unused.js';
import { discussionTask } from '../../src/interview/model/discussion.js';
import { renderDocuments } from '../../src/specification/documents/render.js';
import { authorsOf, statementsIn } from '../../src/specification/statements.js';
import { add, modelFinds, modelReads, said, type Thread, upTo } from '../spec/thread.js';
import { fromBrief, fromDiscussion, type Said, tsOf } from './importing.js';

const start = (lines: Said[], model = false) => fromDiscussion(lines, { prompt: 'Lockers', model });
const unused = (thread: Thread) => unusedIn(thread.data).map(({ text }) => text);
const fieldFor = (thread: Thread, text: string) =>
  sortForm(thread.data)?.fields.find(({ label }) => label.endsWith(`: ${text}`));

const ASIDES: Said[] = [
  ['dev', 'who took my mug'],
  ['emi', 'lol'],
  ['chloe', 'brb'],
];

describe('a point that the thread comes back to', () => {
  it.each([
    [
      'a rare word',
      'Refrigerated parcels are out of scope',
      ASIDES,
      'the refrigerated bay arrived, so those are in',
    ],
    ['a unit', 'The code must expire within 48 hours', ASIDES, 'legal wants 72 hours'],
    ['a currency', 'Running costs must stay under €6 per user', ASIDES, 'finance signed off €4.50'],
    ['the same figure', 'The label must be at most 240 characters', ASIDES, '240 was a typo'],
    ['a counter-offer', 'The label must be at most 240 characters', [], 'printer manages 90 tops'],
    ['a correction', 'Refrigerated parcels are out of scope', [], 'actually no, scratch that'],
  ] as [string, string, Said[], string][])('by %s is shown, and not chosen', (_, early, between, late) => {
    expect(fieldFor(start([['ben', early], ...between]), early)?.initial).toBeDefined();
    const thread = start([['ben', early], ...between, ['ana', late]]);
    expect(fieldFor(thread, early)?.hint).toMatch(/^Perhaps .+\.\n/);
    expect(fieldFor(thread, early)?.hint).toContain(`Later: Ana said “${late}”`);
    thread.fill('ana', 'Sort messages', {});
    expect(unused(thread)).toContain(early);
    expect(thread.data.spec.statements.map(({ text }) => text)).not.toContain(early);
  });

  it('leaves out no reply or question by itself', () => {
    const thread = start([
      ['ben', 'The code must expire within 48 hours'],
      ['ana', 'how about 60?'],
      ...ASIDES,
      ['emi', 'can couriers open them too?'],
    ]).fill('ana', 'Sort messages', {});
    expect(unused(thread)).toEqual(expect.arrayContaining(['how about 60?', 'can couriers open them too?']));
    expect(unused(thread)).not.toContain('who took my mug');
  });

  const LABELLED = 'Requirement: doors open by fingerprint';
  const WITHDRAWN: Said[] = [
    ['ben', LABELLED],
    ['ben', 'non-goal: drones'],
    ...ASIDES,
    ['dev', 'fingerprint readers cost too much, drop them'],
  ];

  it("holds a labelled line back, and the sorter's choice beats its label", () => {
    const thread = start(WITHDRAWN);
    expect(thread.data.spec.statements.map(({ text }) => text)).toEqual(['Lockers', 'drones']);
    expect(fieldFor(thread, LABELLED)).toMatchObject({
      initial: undefined,
      hint: expect.stringContaining('drop them'),
    });
    thread.fill('ana', 'Sort messages', { [`Ben: ${LABELLED}`]: 'Non-goals' });
    expect(said(thread, 'non_goal')).toEqual(['drones', 'doors open by fingerprint']);
    const typed = start(WITHDRAWN);
    typed.say('ana', `use ${unused(typed).indexOf(LABELLED) + 1} as non-goal`);
    expect(said(typed, 'non_goal')).toContain('doors open by fingerprint');
  });

  it('files a thread of nothing but labelled lines at once', () => {
    const thread = start([
      ['ben', 'Problem: parcels get stolen'],
      ['ana', 'non-goal: insuring stolen parcels'],
    ]);
    expect(unused(thread)).toEqual([]);
  });
});

describe('rewording', () => {
  const HAGGLE: Said[] = [
    ['ben', 'Hold parcels for 10 days'],
    ['emi', 'make it 4'],
  ];
  const WORDS = 'Parcels are held for 4 days';
  const reworded = () =>
    start(HAGGLE).fill('ana', 'Sort messages', { 'Emi: make it 4': 'Quality', 'Reword “make it 4”': WORDS });

  it('cites the message and the sorter, and Undo puts the message back', () => {
    const thread = reworded();
    const { spec } = thread.data;
    expect(statementsIn(spec, 'quality').map((each) => [each.text, authorsOf(spec, each)])).toEqual([
      [WORDS, ['Emi', 'Ana']],
    ]);
    expect(unused(thread)).toEqual(['Hold parcels for 10 days']);
    thread.say('ana', 'undo');
    expect(said(thread, 'quality')).toEqual([]);
    expect(unused(thread).toSorted()).toEqual(['Hold parcels for 10 days', 'make it 4']);
  });

  it('gives back a wording that has no section', () => {
    const thread = start(HAGGLE).fill('ana', 'Sort messages', {
      'Emi: make it 4': 'Leave out',
      'Reword “make it 4”': WORDS,
    });
    expect(thread.told('ana')).toContain(WORDS);
    expect(unused(thread)).toContain('make it 4');
  });

  it("fits Slack's form, however long the thread and its messages", () => {
    const lines = Array.from({ length: 50 }, (_, n): Said => [
      'ben',
      `${n} days. ${'A long line. '.repeat(180)}`,
    ]);
    const form = sortForm(start(lines).data);
    expect(form && renderForm(form, '').blocks).toHaveLength(91);
  });
});

describe('what was never filed', () => {
  const STORY = 'As a courier, I want to open every door at once';
  const written = () => {
    const thread = start([
      ['ben', STORY.replace('As a courier, I want', 'Couriers must be able')],
      ['ben', 'non-goal: drones'],
      ...ASIDES,
      ['emi', STORY],
    ]);
    upTo('gate_warning', {}, thread);
    expect(thread.text).toContain("No document has Ben's “Couriers must");
    return thread.say('ana', 'proceed').data.handedOff;
  };

  it('is warned of, listed in the PRD with its link, and not read back as a requirement', () => {
    const prd = written()?.documents.prd ?? '';
    const [, list = ''] = prd.split('## Messages Not Filed');
    expect(list).toMatch(
      new RegExp(`- Ben: “Couriers must.*\\(\\[in Slack\\]\\(.*${tsOf(0).replace('.', '')}`),
    );
    expect(list).not.toContain('my mug');
    expect(JSON.stringify(fromBrief(prd).data)).not.toContain('Couriers must');
  });
});

describe('a parked draft', () => {
  it('lists what is not filed, though no gate let it pass', () => {
    const thread = start([['ben', 'Couriers must be able to open every door at once'], ...ASIDES]);
    const prd = upTo('gate_warning', {}, thread).say('ana', 'park').file('PRD.md');
    expect(prd).toMatch(/## Messages Not Filed[^]*- Ben: “Couriers must/);
    expect(prd).not.toContain('my mug');
  });
});

describe('what is chosen already', () => {
  it('comes with a warning to check it', () => {
    expect(sortForm(start(ASIDES).data)?.intro).toMatch(/can't tell what was overruled.*even where I chose/);
  });

  it.each([
    'the resident gets a text after every delivery',
    'fair. show them in a list and skip them',
    'also nobody can open their own locker twice',
  ])('is not Problem for a requirement: %s', (text) => {
    const field = fieldFor(start([['ben', text]]), text);
    expect(field).toBeDefined();
    expect(field?.initial).not.toBe('problem');
  });

  it('is only a hint where the section is likely but not sure', () => {
    const text = "So the plan is a sweep every 5 minutes. It's simpler and it survives restarts.";
    expect(fieldFor(start([['ben', text]]), text)).toMatchObject({
      initial: undefined,
      hint: expect.stringContaining('Perhaps'),
    });
  });
});

describe('a sorted criterion', () => {
  const CHECK = 'the light turns green within a second';
  const STORIES: Said[] = [
    ['ben', 'Stories:\n- couriers scan a badge\n- residents collect parcels'],
    ...ASIDES,
  ];
  const begun = () => start([...STORIES, ['dev', CHECK]]);
  const sorted = (thread: Thread, choice: string) =>
    thread.fill('ana', 'Sort messages', { [`Dev: ${CHECK}`]: choice });

  it('belongs to the whole, whether sorted, typed or labelled', () => {
    for (const thread of [
      sorted(begun(), 'Criteria of the whole'),
      begun().say('ana', 'use 1 as criterion'),
      start([...STORIES, ['dev', `Criterion: ${CHECK}`]]),
    ]) {
      expect(said(thread, 'story')).toHaveLength(2);
      expect(said(thread, 'criterion')).toEqual([]);
      expect(said(thread, 'quality')).toEqual([CHECK]);
    }
  });

  it('goes to the story that the sorter chose', () => {
    const thread = begun();
    expect(said(thread, 'story')).toHaveLength(2);
    const id = statementsIn(thread.data.spec, 'story')[0]?.id;
    sorted(thread, `criterion:${id}`);
    expect(statementsIn(thread.data.spec, 'criterion')).toMatchObject([{ text: CHECK, parent: id }]);
  });
});

describe('a sorted metric', () => {
  const TODAY = 'pickup rate is 61% btw';
  const sorted = (text: string) =>
    start([
      ['ben', 'Problem: theft'],
      ['emi', text],
    ]).fill('ana', 'Sort messages', { [`Emi: ${text}`]: 'Success' });

  it.each([TODAY, 'fewer complaints from residents'])('is asked for its target: %s', (text) => {
    const thread = sorted(text);
    expect(thread.text).toContain(`What number would show success for “${text}”`);
    thread.say('ana', '80% by June');
    expect(statementsIn(thread.data.spec, 'metric')).toMatchObject([
      { text, fields: { target: '80% by June' } },
    ]);
  });

  it('is warned of if nobody gives one', () => {
    const thread = upTo('gate_warning', { 'purpose.success': 'skip' }, sorted(TODAY));
    expect(thread.text).toContain("may be today's figure");
    expect(thread.say('ana', 'proceed').data.handedOff?.documents.prd).toContain("may be today's figure");
  });

  it('is left alone if it reads as a target', () => {
    expect(sorted('The goal is to cut missed deliveries from 60 a week to under 15').question).not.toBe(
      'purpose.success',
    );
  });
});

describe('with a model', () => {
  const [JOKE, FOR, AGAINST] = [
    'Every locker should come with a free butler',
    'Guests must be able to use lockers',
    'only residents should',
  ];
  const read = (kind: 'dropped' | 'chatter', quote = FOR) => {
    const thread = start(
      [
        ['dev', JOKE],
        ['ben', FOR],
        ['emi', AGAINST],
      ],
      true,
    );
    const messages: Reading['messages'] = [
      { id: 1, kind: 'answer', operations: [add('name', 'Lockers', 'Lockers')] },
      { id: 2, kind, operations: [] },
      { id: 3, kind: 'answer', operations: [add('quality', 'Guests use lockers.', quote)] },
      {
        id: 4,
        kind: 'change',
        operations: [add('quality', 'Only residents do.', AGAINST, { op: 'dispute', id: 'new' })],
      },
    ];
    const value: Reading = { messages, reply: '', agenda: [], next: 'wait', question: null };
    const { schema } = discussionTask(thread.inputOf('read_discussion'));
    expect(schema.safeParse(value).success).toBe(true);
    return thread.finish('read_discussion', { ok: true, value, usage: NO_USAGE });
  };

  it('lists no message that the team dropped', () => {
    expect(unused(read('chatter'))).toEqual([JOKE]);
    expect(unused(read('dropped'))).toEqual([]);
  });

  it('marks a quotation that stops in mid-sentence, and ends a dispute with a full stop', () => {
    const { spec } = read('dropped', 'Guests must be able to').data;
    const { prd } = renderDocuments(
      editionSchema.parse({
        spec,
        date: '2026-01-05',
        confirmedBy: null,
        approvals: [],
        amendments: [],
        warnings: [],
        repo: null,
      }),
    );
    expect(prd).toContain('“Guests must be able to…”');
    expect(prd).toContain(`“${AGAINST}”`);
    expect(prd).toContain('Only residents do (Emi).');
    expect(said(fromBrief(prd), 'question')).toEqual([expect.stringContaining('Not agreed')]);
  });

  it('gives both sides of a dispute, in the summary and among the open questions', () => {
    const thread = read('dropped');
    const sides = 'Not agreed: Guests use lockers (Ben) or Only residents do (Emi)';
    const summary = thread.posts('import').at(-1)?.text.replaceAll('*', '');
    expect(summary).toContain(sides);
    expect(summary).not.toContain('Quality');
    modelFinds(modelReads(thread, { next: 'draft' }));
    expect(thread.posts('review').at(-1)?.text).toContain(sides);
  });
});
