import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import type { OldState } from '../../schemas/format-1/spec-thread.js';
import { NO_USAGE } from '../../schemas/model.js';
import type { Traceability } from '../../schemas/spec-documents.js';
import type { SpecData } from '../../schemas/spec-thread.js';
import { specFlow } from '../../src/flows/specify/flow.js';
import { traceabilityOf } from '../../src/specification/documents/traceability.js';
import { statementById, statementsIn } from '../../src/specification/statements.js';
import { modelFinds, said, type Thread, upTo, WRITERS } from '../spec/thread.js';
import { playFrom, type PlayOptions } from '../support/play.js';
import { fixtureFolder } from './fixture.js';

interface Stored {
  state: OldState;
  atMs: number;
  /** The ids that format 1 gave at that moment. */
  traceability: Traceability;
}

/** Made by stepping the spec flow of commit f5acdef in memory. Mend the code, not the fixture. */
const STORED: Record<string, Stored> = JSON.parse(
  gunzipSync(readFileSync(join(fixtureFolder('1-threads'), 'states.json.gz'))).toString(),
);

function stored(name: string): Stored {
  const found = STORED[name];
  if (!found) throw new Error(`The fixture has no thread ${name}.`);
  return found;
}

function open(name: string, { jobs, ...options }: PlayOptions<SpecData> = {}): Thread {
  const { state, atMs } = stored(name);
  return playFrom(specFlow, state, { atMs: atMs + 60_000, jobs: { ...WRITERS, ...jobs }, ...options });
}

const numbered = (thread: Thread, ...sections: ('story' | 'criterion' | 'non_goal')[]): string[] =>
  statementsIn(thread.data.spec, ...sections).map(({ id, text }) => `${id}: ${text}`);

const messageOn = (name: string, topic: string): string =>
  stored(name).state.data.transcript.answers.find((answer) => answer.topic === topic)?.ts ?? '';

function change(name: string, topic: string, text?: string): SpecData {
  const { state, atMs } = stored(name);
  const message = { ts: messageOn(name, topic), atMs };
  const words = { by: state.thread.owner, text: text ?? '', mentions: [], toColleague: false };
  const event = text
    ? ({ type: 'edited', ...message, ...words } as const)
    : ({ type: 'deleted', ...message } as const);
  const info = { id: '0123456789abcdef', postedTs: () => undefined, link: () => undefined };
  return specFlow.step(specFlow.schema.parse(state), event, info).state.data;
}

const NO_ANSWER = { ok: false, reason: 'it was retired', usage: NO_USAGE } as const;

describe.each(Object.keys(STORED))('the thread "%s" of format 1', (name) => {
  const { state, traceability } = stored(name);

  it('opens with its ids and its words, and is the same when it is stored again', () => {
    const upgraded = specFlow.schema.parse(state);
    const { spec, remarks, handedOff, phase } = upgraded.data;
    expect(specFlow.schema.parse(JSON.parse(JSON.stringify(upgraded)))).toEqual(upgraded);

    const idsOf = ({ user_stories: stories, non_goals: nonGoals }: Traceability) => [
      ...Object.entries(stories).map(([id, story]) => [id, story.acceptance_criteria]),
      ...nonGoals.map((line) => line.toLowerCase().replace(/\.$/, '')),
    ];
    const inForce = phase.name === 'done' && handedOff ? handedOff.edition.spec : spec;
    expect(idsOf(traceabilityOf(inForce))).toEqual(idsOf(traceability));
    expect(new Set(spec.statements.map(({ id }) => id)).size).toBe(spec.statements.length);
    expect(remarks.map(({ id }) => id)).toEqual(remarks.map((_, index) => index + 1));
    for (const { source, text } of spec.statements.flatMap(({ evidence }) => evidence)) {
      expect(spec.sources.map(({ id }) => id)).toContain(source);
      expect(remarks[source - 1]?.text.toLowerCase()).toContain(text.toLowerCase());
    }
  });
});

describe('the questions of format 1', () => {
  it.each(['choice', 'aside', 'moving', 'revised', 'target', 'reason', 'warning', 'imported'])(
    'go on to a handoff from "%s"',
    (name) => {
      expect(upTo('spec_done', {}, open(name)).file('PRD.md')).toContain('AC-001: Given 3 orders in May');
    },
  );

  it('begin once the repository is read', () => {
    expect(open('scanning').fail('scan').question).toBe('purpose.problem');
  });

  it('take a click on a choice, and keep the figures of the metric', () => {
    const thread = open('choice').click('ben', 'Minimal');
    expect(said(thread, 'size', 'metric')).toEqual([
      'Time to prepare the weekly report (now: 2 hours; target: under 10 minutes)',
      'Minimal',
    ]);
    expect(thread.question).toBe('scope.out');
  });

  it('are undone one by one, back to the idea', () => {
    const thread = open('choice').click('ana', 'Undo');
    expect(thread.question).toBe('users.stories');
    expect(said(thread, 'story', 'user')).toEqual(['Support agents']);
    thread.say('ana', 'undo').say('ana', 'undo').say('ana', 'undo');
    expect(thread.data.spec.statements.map(({ text }) => text)).toEqual(['Export orders as CSV']);
  });

  it('keep a skip open, and leave out what was undone or edited away', () => {
    const thread = open('revised');
    expect(said(thread, 'question')).toContain('Who is this for?');
    expect(said(thread, 'quality')).toEqual([]);
    expect(numbered(thread, 'non_goal')).toEqual(['NG-001: PDF export', 'NG-002: Scheduled exports']);
  });

  it('follow a message that is edited or deleted after the upgrade', () => {
    const nonGoals = ({ spec }: SpecData) => statementsIn(spec, 'non_goal').map(({ id, text }) => [id, text]);
    expect(nonGoals(change('revised', 'scope.out', 'PDF export\nScheduled exports by email'))).toEqual([
      ['NG-001', 'PDF export'],
      ['NG-002', 'Scheduled exports by email'],
    ]);
    expect(nonGoals(change('revised', 'scope.out'))).toEqual([]);
  });

  it('list a message that was set aside, and file it by its button', () => {
    const thread = open('aside').say('ana', 'unused');
    expect(thread.told('ana')).toContain('Refunds are not part of this');
    thread.click('ben', `use:${stored('aside').state.data.transcript.asides[0]?.ts}`);
    expect(said(thread, 'non_goal').join()).toContain('Refunds are not part of this');
  });

  it('move the last answer by a posted button', () => {
    expect(said(open('moving').click('ana', 'Stories'), 'story', 'non_goal')).toEqual([
      "Download last month's orders as a CSV file",
      'Refunds',
    ]);
    expect(said(open('moving').click('ana', 'Stories'), 'non_goal')).toEqual([]);
  });

  it('complete the line that a follow-up was about', () => {
    expect(said(open('target').say('ana', 'under 5 a week'), 'metric')).toEqual([
      'Fewer support tickets (target: under 5 a week)',
    ]);
    expect(said(open('reason').say('ana', 'It needs no new service'), 'decision', 'reason')).toEqual([
      'Stream the file from the API',
      'It needs no new service',
    ]);
    const thread = open('challenge').say('ana', 'The export of 1,000 orders takes under 5 seconds');
    expect(numbered(thread, 'criterion')).toEqual([
      'AC-001: The export of 1,000 orders takes under 5 seconds',
    ]);
  });

  it('wait for the person who was asked', () => {
    const thread = open('asked');
    expect(statementsIn(thread.data.spec, 'question')).toMatchObject([{ fields: { askedOf: 'Ben' } }]);
    thread.replyDirectly('ben', 'Download the orders of a month');
    expect(said(thread, 'story', 'question')).toEqual(['Download the orders of a month']);
  });

  it('ask what was queued', () => {
    expect(open('queue').click('ana', 'Keep it').text).toContain('So far: PDF export · scheduled exports');
  });

  it('resume after Cancel and after Park', () => {
    expect(open('cancelled').click('ana', 'Resume').question).toBe('scope.size');
    expect(open('parked').click('ana', 'Resume').text).toContain('the spec needs a non-goal');
  });

  it('read the discussion that was being fetched', () => {
    const post = { ts: '1772445000.000100', by: stored('importing').state.thread.owner, files: [] };
    const posts = [{ ...post, text: 'problem: Support copies orders by hand' }];
    const thread = open('importing').finish('read_thread', {
      status: 'page',
      posts,
      automatic: 0,
      more: false,
    });
    expect(said(thread, 'problem')).toEqual(['Support copies orders by hand']);
  });

  it('list what an import left unused', () => {
    expect(open('imported').say('ana', 'unused').told('ana')).toContain('My laptop was slow');
  });
});

describe('a disagreement of format 1', () => {
  it('is decided by its posted buttons', () => {
    const thread = open('objection');
    expect(said(thread, 'user', 'objection')).toEqual(['Support agents', 'Finance clerks']);
    thread.click('ana', "Keep Ben's");
    expect(said(thread, 'user')).toEqual(['Finance clerks']);
    expect(thread.posts('conflict')).toHaveLength(1);
    expect(said(open('clash').click('ana', "Keep Ana's"), 'quality')).toEqual([
      'p95 < 200ms for the first byte',
    ]);
  });

  it('can be with a "none", which otherwise states nothing', () => {
    expect(said(open('objectionToNone').click('ana', "Keep Ben's"), 'edge_case')).toEqual([
      'With no orders, the file has only its header',
    ]);
  });

  it('keeps its dissent, and comes back if the ruling is undone', () => {
    const thread = open('ruled');
    expect(said(thread, 'quality')).toEqual(['p95 < 900ms for the first byte']);
    expect(said(thread, 'dissent').join()).toMatch(
      /^Ana held “p95 < 200ms.*Ana decided for “p95 < 900ms.*Ben\.$/,
    );
    thread.say('ana', 'undo');
    expect(said(thread, 'dissent')).toEqual([]);
    expect(thread.posts('conflict').at(-1)?.text).toMatch(/200ms[^]*900ms/);
  });
});

describe('the model’s work of format 1', () => {
  it('goes on when a job that is no longer used ends', () => {
    expect(open('consulting').finish('consult', NO_ANSWER).question).toBe('criteria');
    const thread = open('drafting', { model: true }).finish('draft_documents', NO_ANSWER);
    expect(modelFinds(thread).question).toBe('review');
  });

  it('takes proposed criteria by Accept', () => {
    expect(numbered(open('proposal').click('ana', 'Accept'), 'criterion')).toEqual([
      'AC-001: Given 3 orders in May, when I export May, then the file has 3 rows',
      'AC-002: Given no orders, when I export May, then the file has only its header',
    ]);
  });

  it('keeps drafted lines as assumptions, without the one that was removed', () => {
    const thread = open('assumptions', { model: true }).click('ana', 'Confirm');
    expect(thread.file('ADR.md')).toMatch(/A long export ties up a worker\.? \*\(assumed\)\*/);
    expect(thread.file('TECHNICAL_DESIGN.md')).toContain('Export, status: whether it finished');
    expect(thread.file('TECHNICAL_DESIGN.md')).not.toContain('Nothing new to deploy');
  });

  it('shows a numbered list again before it takes a number from it', () => {
    const thread = open('assumptions').say('ana', 'remove 2');
    expect(thread.text).toMatch(/numbers have changed[^]*1\. A long export ties up a worker/);
    expect(said(thread.say('ana', 'remove 1'), 'drawback', 'architecture')).toEqual([
      'A cursor pages through the orders',
    ]);
  });

  it('reads an edit that waited', () => {
    const thread = open('editWaiting', { model: true }).finish('apply_edit', NO_ANSWER);
    expect(thread.inputOf('read').remarks.at(-1)).toMatchObject({
      text: 'mention that finance reads the report too',
      state: 'unread',
    });
  });

  it('adds an edit that it handed back as it was written', () => {
    const thread = open('handedBack').click('ana', 'Add as written');
    expect(said(thread, 'problem')).toContain('mention that finance reads the report too');
  });
});

describe('the way to the handoff in format 1', () => {
  it('keeps the pages that were confirmed, and confirms the one on screen', () => {
    const thread = open('review').click('ana', 'Confirm');
    expect(thread.text).toMatch(/Context and decision[^]*3 confirmed/);
  });

  it('shows a page again that changed after it was confirmed', () => {
    const thread = open('reviewChanged').click('ana', 'Confirm');
    expect(thread.text).toMatch(/every Friday[^]*2 confirmed/);
  });

  it('shows criteria that came with no story under the name of the feature', () => {
    expect(open('noStory').click('ana', 'Confirm').text).toMatch(/US-001\W+Export orders as CSV\W+AC-001/);
  });

  it('takes a screen for the wireframes', () => {
    expect(said(open('review').say('ana', 'add screen: Export dialog'), 'screen')).toEqual(['Export dialog']);
  });

  it('proceeds from the gate, or addresses its warning', () => {
    expect(open('gate').click('ana', 'Proceed').topic).toBe('spec_done');
    expect(open('gate').click('ana', 'Address').text).toContain('Yours: The export is fast');
  });

  it('keeps the approvals of a running sign-off', () => {
    const thread = open('signOff').click('cy', 'Approve');
    expect(thread.data.handedOff?.edition.approvals.map(({ by }) => by.name)).toEqual(['Ben', 'Cy']);
  });

  it('attaches the documents that were being written', () => {
    const { amend } = stored('handingOff').state.data;
    expect(open('handingOff').file('PRD.md')).toBe(amend?.version.documents.prd);
  });

  it('replaces state.json by its posted button', () => {
    expect(open('blocked').click('ana', 'Replace').topic).toBe('spec_done');
  });
});

describe('a spec that format 1 handed off', () => {
  it('has nothing to amend, and exports its documents byte for byte', () => {
    const { documents } = stored('done').state.data.amend?.version ?? {};
    const thread = open('done').say('ana', 'export docs');
    expect(thread.inputOf('export').files).toEqual({
      'PRD.md': documents?.prd,
      'ADR.md': documents?.adr,
      'TECHNICAL_DESIGN.md': documents?.technical_design,
      'WIREFRAMES.md': documents?.wireframes,
    });
    expect(thread.click('ana', 'Amend').text).toContain('What should change?');
  });

  it('keeps its footnotes, screens and open questions through an amendment', () => {
    const thread = open('done').say('ana', 'amend: remove NG-002').say('ana', 'confirm');
    expect(thread.text).toContain('is written: removed NG-002.');
    const before = stored('done').state.data.amend?.version.documents.prd;
    const footnote = /NG-001: PDF export\.?(\[\^\d+\])/;
    expect(thread.file('PRD.md')?.match(footnote)?.[1]).toBe(before?.match(footnote)?.[1] ?? 'none');
    expect(thread.file('PRD.md')).toContain('Are there security or compliance requirements?');
    expect(thread.file('WIREFRAMES.md')).toMatch(/### Export dialog[^]*Download button[^]*### History page/);
  });

  it('lists each disagreement that was left open once, after an amendment too', () => {
    const thread = open('doneUndecided').say('ana', 'amend: remove NG-002').say('ana', 'confirm');
    expect(thread.file('PRD.md')?.match(/Not agreed: “[^”]+”/g)).toEqual([
      'Not agreed: “Support agents”',
      'Not agreed: “p95 < 200ms for the first byte”',
    ]);
  });

  it('offers what was edited since as an amendment', () => {
    expect(open('doneThenEdited').click('ana', 'Amend').text).toMatch(/Added\W+NG-003\W+refunds/i);
  });

  it('confirms, undoes or drops an open amendment', () => {
    expect(open('amending').click('ana', 'Confirm').text).toContain('Amendment 1 to');
    for (const words of ['undo', 'drop amendment'])
      expect(statementById(open('amending').say('ana', words).data.spec, 'NG-001')?.text).toBe('PDF export');
  });

  it('finishes an amendment that was being written, or that clashed', () => {
    expect(open('writingAmendment').text).toContain('is written: removed NG-001.');
    const thread = open('amendmentClash').click('ana', 'Use amendment');
    expect(thread.text).toContain('is written: removed NG-001.');
  });

  it('files words by the button that asked where they belong', () => {
    const thread = open('amendWhere').click('ana', 'Quality');
    expect(said(thread, 'quality')).toContain('Exports stay available for 30 days');
  });

  it('never gives an id again, even one of a dropped amendment', () => {
    const thread = open('amended').say('ana', 'amend: add non-goal: Invoices').say('ana', 'confirm');
    expect(thread.text).toMatch(/Amendment 2 .* added NG-004/);
  });
});
