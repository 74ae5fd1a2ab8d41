import { describe, expect, it } from 'vitest';
import { NO_USAGE } from '../../schemas/model.js';
import type { Proposal } from '../../schemas/reading.js';
import { coldReadTask } from '../../src/interview/model/cold-read.js';
import { readingTask } from '../../src/interview/model/turn.js';
import { authorsOf, statementsIn } from '../../src/specification/statements.js';
import { add, modelReads, said, startSpec, type Thread } from './thread.js';

const RAW = 'when we forget to unpause them they just never get billed again';
const CLEAN = 'Customers whom nobody unpauses are never billed again.';
const EMAIL = 'the email has to show the amount, a wholesale account got surprised by a charge';

const started = (): Thread =>
  modelReads(startSpec('let customers pause a subscription', { model: true }), {
    operations: [add('name', 'Pause a subscription', 'pause a subscription')],
    question: { text: 'When does a pause start?', options: ['At once', 'From the next billing date'] },
  });

const change = (op: string, id: string, text: string, ...quotes: string[]) =>
  ({ ...add('quality', text, ''), op, id, quotes }) as Proposal;

const idIn = (thread: Thread, section: 'quality' | 'problem'): string =>
  statementsIn(thread.data.spec, section)[0]?.id ?? '';

describe('after the model was away', () => {
  const timedOut = (): Thread =>
    startSpec('let customers pause a subscription', { model: true })
      .say('ana', 'background: support pauses them by hand today')
      .finish('read', { ok: false, reason: 'the model took too long', usage: NO_USAGE });
  const back = (who = 'ana'): Thread =>
    timedOut()
      .say('ben', RAW)
      .wait(4 * 60_000)
      .say(who, 'churn should go from 8% to 6%');

  it('says "I already have" once', () => {
    expect(timedOut().toString().split('I already have')).toHaveLength(2);
  });

  it("has it word the lines that were filed as typed, which stay their authors'", () => {
    const thread = back();
    const id = idIn(thread, 'problem');
    expect(readingTask(thread.inputOf('read')).data).toMatchObject({ raw: expect.arrayContaining([id]) });
    modelReads(thread, {
      operations: [change('tidy', id, CLEAN), add('metric', 'Churn', 'churn should go')],
      question: {},
    });
    const { spec } = thread.data;
    expect(said(thread, 'problem', 'objection')).toEqual([CLEAN]);
    expect(statementsIn(spec, 'problem').map((each) => authorsOf(spec, each))).toEqual([['Ben']]);
    expect(thread.text).toContain('has worded what I filed as typed');
    expect(thread.say('ana', 'from the account page').inputOf('read').raw).toBeUndefined();
  });

  it("tidies no other line of a colleague's", () => {
    const thread = modelReads(started().say('ben', RAW), {
      operations: [add('problem', RAW, RAW)],
      question: {},
    });
    const tidying = { kind: 'change' as const, operations: [change('tidy', idIn(thread, 'problem'), CLEAN)] };
    expect(said(modelReads(thread.say('ana', 'tidy that'), tidying), 'problem')).toEqual([RAW]);
    modelReads(thread.say('ben', 'tidy that up please'), tidying);
    expect(statementsIn(thread.data.spec, 'problem')).toMatchObject([
      { text: CLEAN, evidence: [{ text: RAW }] },
    ]);
  });
});

it('cites a chosen option, and not its number', () => {
  const option = 'From the next billing date';
  const thread = modelReads(started().say('ben', '2. also our webhook chokes on this'), {
    operations: [change('add', 'n1', 'A pause starts on the next billing date.', '2.', option)],
  });
  expect(statementsIn(thread.data.spec, 'quality')[0]?.evidence).toMatchObject([
    { kind: 'choice', text: option },
  ]);
});

describe('taking words back', () => {
  const withEmail = (): Thread =>
    modelReads(started().say('ben', EMAIL), {
      operations: [
        add('quality', 'The email shows the amount, as a wholesale account was surprised.', EMAIL),
      ],
      agenda: ['wholesale: who may pause', 'look: colours'],
      question: {},
    });

  it('changes the spec on request, and says how to erase the words themselves', () => {
    const thread = withEmail().say('ben', 'drop the bit on the wholesale account, the email can stay');
    const reword = change(
      'reword',
      idIn(thread, 'quality'),
      'The email shows the amount.',
      'the email can stay',
    );
    modelReads(thread, { kind: 'erase', operations: [reword] });
    expect(said(thread, 'quality')).toEqual(['The email shows the amount.']);
    expect(thread.told('ben')).toMatch(/edit or delete the message.*your request too.*erase my words/);
  });

  it('acknowledges an edit that changes no statement', () => {
    const thread = withEmail().edit(EMAIL, `${EMAIL} last week`);
    expect(modelReads(thread, { kind: 'change' }).told('ben')).toContain("I've read your edit");
  });

  it("leaves nothing of a deleted message in the model's notes, or in the cold read", () => {
    const { spec, agenda } = withEmail().delete(EMAIL).data;
    expect(agenda).toEqual(['look: colours']);
    expect(coldReadTask({ spec, agenda, repo: null }).data).toMatchObject({ questions: [] });
  });
});
