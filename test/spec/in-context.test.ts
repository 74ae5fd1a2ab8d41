import { describe, expect, it } from 'vitest';
import { unfiledIn } from '../../src/flows/specify/unused.js';
import { printsOf, withoutQuotations } from '../../src/text/prints.js';
import { said, startSpec, type Thread, TIDY, upTo } from './thread.js';

const buttonsFor = (thread: Thread, who: 'ana' | 'ben') => thread.notes(who).at(-1)?.buttons;

function documentsOf(thread: Thread, answers: Record<string, string> = {}) {
  upTo('review', answers, thread).say('ana', 'confirm all');
  if (!thread.data.handedOff) thread.say('ana', 'proceed');
  return { prd: '', adr: '', technical_design: '', ...thread.data.handedOff?.documents };
}

describe('taking private words back', () => {
  it('says how to take back one message', () => {
    const words = "hmm I shouldn't have named that customer, can you take out what I said about her please";
    const thread = upTo('scope.out').say('ana', words);
    expect(thread.told('ana')).toContain('delete or edit it in Slack');
    expect(buttonsFor(thread, 'ana')).toContain('Erase for good');
  });

  it("takes a figure's sign with the figure", () => {
    const prints = new Set(printsOf('$40 a seat, down 6%'));
    expect(withoutQuotations('It was “$40 a seat, down 6%”', prints)).toBe('It was “[deleted]”');
  });
});

describe('moving an answer', () => {
  const BENS = 'Fewer complaints about the VAT columns';
  const ANAS = 'Export tickets down from 30 a month to under 5';
  const withBoth = () => upTo('purpose.success').say('ben', BENS).say('ana', ANAS, { afterMs: 2000 });
  const late = () => upTo('users.stories').say('ben', 'See VAT in its own column').say('ana', 'Minimal');

  it('stops asking for a target once another metric has one, or the line is moved', () => {
    expect([withBoth().question, said(withBoth(), 'metric')]).toEqual(['users.who', [BENS, ANAS]]);
    const thread = upTo('purpose.success').say('ben', BENS).say('ben', 'move ST-003 to problem');
    expect(said(thread, 'problem')).toContain(BENS);
    expect(thread.data.phase).not.toMatchObject({ question: thread.data.questions[2]?.id });
  });

  it('asks where a further problem goes, when success is asked about', () => {
    const words = 'back. another problem is the PDFs dont split out VAT so they get their returns wrong';
    const thread = upTo('purpose.success').say('ben', words, { afterMs: 60_000 }).click('ben', 'Problem');
    expect([said(thread, 'metric'), said(thread, 'problem').at(-1)]).toEqual([[], words]);
  });

  it.each(['move my VAT answer to problem', 'move mine to problem', 'move my last answer to problem'])(
    '“%s” moves their own',
    (typed) => expect(said(withBoth().say('ben', typed), 'metric')).toEqual([ANAS]),
  );

  it("asks before it moves a colleague's", () => {
    const thread = withBoth().say('ben', 'move');
    expect(thread.shown).toContain("Where does Ana's");
    expect(said(thread.say('ben', 'move to problem'), 'metric')).toEqual([BENS, ANAS]);
    expect(said(thread.click('ben', 'Mine'), 'metric')).toEqual([ANAS]);
    expect(said(withBoth().say('ben', 'move to problem').click('ben', 'Theirs'), 'metric')).toEqual([BENS]);
  });

  it('is offered to someone who says that it was misfiled, whose remark reaches no document', () => {
    const thread = late().say('ben', 'no that was for the previous question, its a problem not a metric');
    expect(unfiledIn(thread.data)).toEqual([]);
    expect(thread.told('ben')).toContain(
      'Did you mean *Skip*, *Undo*, *Move my last answer* or *Draft now*?',
    );
    expect(thread.click('ben', 'Move my last answer').shown).toContain('Where does “See VAT');
  });

  it('says whose words were moved', () => {
    const thread = late().say('ana', 'move US-001 to problem');
    expect(thread.toString()).toContain("Ana filed Ben's words");
  });

  it('closes the open question that the line now answers', () => {
    const thread = upTo('criteria', { 'users.stories': 'Download a file\nSee who exported what' });
    thread.say('ana', `${TIDY.criteria}\nThe history page lists 3 exports`).say('ana', 'skip');
    expect(said(thread, 'question')).toHaveLength(1);
    expect(said(thread.say('ana', 'move AC-002 to US-002'), 'question')).toEqual([]);
  });
});

describe('an answer and its question', () => {
  const ASKED = "why not just use Stripe's v2 export?";
  const answered = () =>
    upTo('users.who')
      .say('ben', ASKED)
      .click('ben', 'Keep as open question')
      .say('dev', 'OQ-001: we dont use Stripe so it doesnt apply');

  it('stand together if that was an open one, and are no requirement', () => {
    const { prd } = documentsOf(answered());
    expect(prd).toMatch(/## Answered Questions\n\n- Ben asked “why not .*” Dev answered: we dont use Stripe/);
    expect(prd.match(/we dont use Stripe/g)).toHaveLength(1);
  });

  it('part when the question is deleted', () => {
    const thread = answered().delete(ASKED);
    expect(JSON.stringify(thread.data)).not.toContain('v2 export');
    expect(documentsOf(thread).prd).toContain('The question was taken back. Dev answered');
  });

  it('stand together if the answer leans on it', () => {
    const {
      prd,
      adr,
      technical_design: design,
    } = documentsOf(startSpec(), {
      'constraints.integrations': 'yes stay on those. amounts come from Stripe so it has to match Stripe',
      'edge_cases.strategy': 'Retry',
      'design.decision': `${TIDY['design.decision']}\nalternative: a nightly job`,
    });
    expect(prd).toContain('match Stripe (in answer to “Which existing systems');
    expect(prd.match(/in answer to/g)).toHaveLength(1);
    expect(design).toContain('Retry (in answer to “When something it depends on breaks');
    expect(adr).toContain('**Turned down:** a nightly job');
  });

  it('are matched when the reply comes quickly and fits only the open question', () => {
    const words = 'if they pause after the box is packed, that box still ships';
    const thread = upTo('edge_cases.boundaries').say('ben', words, { afterMs: 2000 });
    expect(said(thread, 'edge_case')).toEqual([words]);
  });

  it('are not matched if the reply is only a stack trace and its introduction', () => {
    const trace = 'Error: timeout\n    at parse (/app/db.js:287:98)\n    at list (/app/invoices.ts:42:18)';
    const thread = upTo('edge_cases.strategy');
    thread.say('ben', `this is what happened last time we ran it for Harrods:\n${trace}`);
    expect([thread.question, said(thread, 'failure').length]).toEqual(['edge_cases.strategy', 1]);
    expect(thread.told('ben')).toContain('as evidence');
    expect(thread.say('ben', `Show an error and never a partial file:\n${trace}`).question).toBe(
      'edge_cases.boundaries',
    );
  });
});

describe('an objection', () => {
  it('that drops a non-goal leaves open whether to build it', () => {
    const thread = upTo('constraints.integrations', { 'scope.out': 'no xlsx\nno emails' });
    thread.say('ben', 'I disagree on xlsx, half of them only know Excel and CSV mangles the invoice numbers');
    thread.fill('ben', 'Disagree', { statement: 'NG-001', aim: 'out', view: 'they only know Excel' });
    const { prd, adr } = documentsOf(thread.click('ana', "Keep Ben's"));
    expect(prd).toContain('“no xlsx” is no longer a non-goal. Is it to be built?');
    expect(adr).toContain('Ana decided to take that off the non-goals. Ben had objected: “they only know');
  });

  it('that nobody filed is listed with what it followed', () => {
    const thread = upTo('design.decision').say('ben', "no, I don't agree, we should send no file at all");
    expect(documentsOf(thread).prd).toContain('Ben, just after Ana said “With no orders, the file has only');
  });
});
