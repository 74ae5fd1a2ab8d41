import { describe, expect, it } from 'vitest';
import { said, startSpec, type Thread, upTo } from './thread.js';

const statements = (thread: Thread) => thread.data.spec.statements;
const lastNote = (thread: Thread, who = 'ana') => thread.notes(who).at(-1);

describe('with no model, talk is never filed', () => {
  it.each([
    ['go back', 'Undo'],
    ['undo that', 'Undo'],
    ['skip this question', 'Skip'],
    ["I'm done, wrap it up", 'Draft now'],
    ['next question pls', 'Skip'],
    ['Can I change my answers later?', 'Keep as open question'],
    ['doesnt feeds already have a disabled flag?', 'Keep as open question'],
    ['what she said', 'Use as answer'],
    ["I don't know yet, let me check with finance", 'Ask someone'],
    ['Not my area, ask @Ben', 'Ask someone'],
    ['let me think', 'Skip'],
    ['actually no scratch that, pref is global', 'Replace my last answer'],
    ["We haven't decided between polling and webhooks", 'Keep as open question'],
  ])('“%s” gets a private note that offers %s', (words, button) => {
    const thread = upTo('scope.out');
    const before = statements(thread);
    thread.say('ana', words);
    expect(statements(thread)).toEqual(before);
    expect(thread.question).toBe('scope.out');
    expect(lastNote(thread)?.buttons).toEqual(expect.arrayContaining([button, 'Use as answer']));
  });

  it('files a doubted message after one click, in its own words', () => {
    const thread = upTo('scope.out').say('ben', 'do we even need mobile?').click('ben', 'Use as answer');
    expect(said(thread, 'non_goal')).toEqual(['do we even need mobile?']);
    expect(thread.question).toBe('constraints.integrations');
  });

  it('takes a private Skip off offer once its question is gone', () => {
    const thread = upTo('scope.out').say('ben', 'can we move on to the next one');
    const note = lastNote(thread, 'ben');
    thread.say('ana', 'No PDF export').click('ben', 'Skip', { on: note });
    expect(thread.question).toBe('constraints.integrations');
    expect(thread.told('ben')).toContain('changed nothing');
  });

  it('wraps up from the note, and the gate still asks for a non-goal', () => {
    const thread = upTo('scope.out').say('ana', "I'm done, wrap it up").click('ana', 'Draft now');
    expect(thread.question).toBe('review');
    expect(thread.say('ana', 'confirm all').text).toContain('the spec needs a non-goal');
  });

  it('moves the last answer when told where', () => {
    const thread = upTo('scope.size', { 'users.stories': 'Export as a PDF file' }).say(
      'ana',
      'move to non goals',
    );
    expect([said(thread, 'story'), said(thread, 'non_goal')]).toEqual([[], ['Export as a PDF file']]);
    expect(thread.question).toBe('users.stories');
  });

  it('keeps a question as an open one, and goes on waiting for the answer', () => {
    const thread = upTo('scope.out')
      .say('ben', 'does billing already store the VAT number?')
      .click('ben', 'Keep as open question');
    expect(said(thread, 'question')).toEqual(['does billing already store the VAT number?']);
    expect(thread.question).toBe('scope.out');
  });

  it('makes no decision of what is undecided', () => {
    const thread = upTo('design.decision')
      .say('ana', "We haven't decided between polling and webhooks")
      .click('ana', 'Keep as open question');
    upTo('spec_done', {}, thread);
    expect(said(thread, 'decision')).toEqual([]);
    expect(thread.file('PRD.md')).toContain("We haven't decided between polling and webhooks");
    expect(thread.file('ADR.md')).not.toContain('Accepted');
  });

  it('waits through a holding reply for the real answer', () => {
    const thread = upTo('purpose.success')
      .say('ana', "I don't know yet, let me check with finance")
      .say('ana', 'Refunds drop from 40 to 10 a month');
    expect(said(thread, 'metric')).toEqual(['Refunds drop from 40 to 10 a month']);
  });

  it('replaces a corrected answer with the words that its author settles on', () => {
    const thread = upTo('criteria').say('ana', 'actually no scratch that, pref is global');
    thread.fill('ana', 'Replace my last answer', {
      words: 'The preference is global, because it is simpler',
    });
    expect(said(thread, 'decision')).toEqual(['The preference is global, because it is simpler']);
    expect(thread.data.remarks.filter(({ state }) => state === 'unused')).toEqual([]);
  });

  it('asks which options a pointer means', () => {
    const thread = upTo('edge_cases.strategy').say('ana', 'the last two').say('ana', '3 and 4');
    expect(lastNote(thread)?.text).toContain('Which do you mean?');
    expect(said(thread, 'failure')).toEqual(['Retry', 'Queue']);
  });

  it.each(['skip', 'confirm', 'proceed', 'next question pls', 'idk'])(
    'does not file “%s” before the first question',
    (words) => {
      const thread = startSpec(undefined, { repo: 'shop' }).say('ana', words);
      expect(thread.told('ana')).not.toBe('');
      expect(statements(thread.fail('scan')).map(({ section }) => section)).toEqual(['name']);
    },
  );
});

describe('with no model, an answer keeps its words', () => {
  it.each([
    ['scope.out', 'non_goal', 'No mobile app, web only'],
    ['users.stories', 'story', 'snooze a feed for 1, 7 or 30 days'],
    ['users.stories', 'story', 'Vets chase unpaid invoices'],
    ['purpose.success', 'metric', 'Conversion goes up 5% within 6 weeks of launch'],
    ['purpose.success', 'metric', 'Sell 500 gift cards a month'],
    ['edge_cases.strategy', 'failure', 'manual refresh should still work. brb lunch'],
    ['constraints.integrations', 'integration', 'yeah obviously. pref goes in localStorage'],
  ] as const)('under %s, as one %s: “%s”', (topic, section, words) => {
    const thread = upTo('spec_done', { [topic]: words });
    expect(said(thread, section)).toEqual([words]);
    const documents = ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md'].map((name) => thread.file(name)).join('\n');
    expect(documents.toLowerCase()).toContain(words.toLowerCase());
    expect(documents).not.toContain('I want');
  });

  it('leaves out a line that is only talk', () => {
    const thread = upTo('edge_cases.strategy').say(
      'ana',
      'Show the cached list with a warning banner\nbrb lunch',
    );
    expect(said(thread, 'failure')).toEqual(['Show the cached list with a warning banner']);
  });

  it.each([
    ['what is struck out', 'Tickets go from 50 to ~25~ 10 a week', 'Tickets go from 50 to 10 a week'],
    [
      'a quotation of the question',
      '> How will you know that it worked?\nTickets drop to 10 a week',
      'Tickets drop to 10 a week',
    ],
  ])('leaves out %s', (_, words, kept) => {
    expect(said(upTo('purpose.success').say('ana', words), 'metric')).toEqual([kept]);
  });

  it('keeps nested bullets with their parent, and code whole', () => {
    const thread = upTo('users.stories').say(
      'ana',
      '• Pick a slot\n    ◦ morning\n    ◦ evening\n• Call the API\n```\nGET /slots\n\nPOST /slots\n```',
    );
    expect(said(thread, 'story')).toEqual([
      'Pick a slot\n    ◦ morning\n    ◦ evening',
      'Call the API\n```\nGET /slots\n\nPOST /slots\n```',
    ]);
  });

  it('files labelled lines where they say', () => {
    const thread = upTo('users.who').say('ana', 'Support agents\nnon-goal: scheduled exports');
    expect([said(thread, 'user'), said(thread, 'non_goal')]).toEqual([
      ['Support agents'],
      ['scheduled exports'],
    ]);
  });

  it('takes structure from a form', () => {
    const thread = upTo('users.stories').fill('ben', 'Fill in', {
      who: 'Vets',
      can: 'Chase unpaid invoices',
    });
    expect(statements(thread).at(-1)).toMatchObject({
      section: 'story',
      text: 'Chase unpaid invoices',
      fields: { who: 'Vets' },
    });
  });
});

describe('under a rewrite with blanks', () => {
  const challenged = () => upTo('criteria').say('ana', 'The export should be fast');

  it('puts the values in the blanks', () => {
    const thread = challenged().say('ana', '2 seconds, 95%');
    expect(said(thread, 'criterion')).toEqual([expect.stringMatching(/export.* 2 seconds.* 95%/)]);
  });

  it.each(['sounds good', 'yep that works'])('keeps the criterion, and asks again, for “%s”', (words) => {
    const thread = challenged().say('ana', words);
    expect(said(thread, 'criterion')).toEqual(['The export should be fast']);
    expect(lastNote(thread)?.buttons).toContain('Fill in');
  });
});

describe('assent at the review and the sign-off', () => {
  const ASSENT = ['yes, go ahead', 'approved', 'yep', 'Looks good to me, thanks!'];

  it.each(ASSENT)('“%s” from the owner confirms a page', (words) => {
    expect(upTo('review').say('ana', words).text).toContain('1 confirmed');
  });

  it('asks once before the last page, which leads to the handoff', () => {
    const thread = upTo('review');
    for (let page = 0; page < 5; page += 1) thread.say('ana', 'Looks good to me, thanks!');
    expect([thread.question, lastNote(thread)?.text]).toEqual([
      'review',
      expect.stringContaining('To be sure'),
    ]);
    expect(thread.click('ana', 'Confirm').question).toBe('spec_done');
  });

  it.each(['looks good but the target is wrong', 'yes except for the second one', 'no', 'not quite'])(
    '“%s” confirms nothing',
    (words) => {
      const thread = upTo('review').say('ana', words);
      expect([thread.data.confirmed, thread.told('ana') === '']).toEqual([[], false]);
    },
  );

  it('tells a colleague whose it is to confirm', () => {
    const thread = upTo('review').say('ben', 'Looks good to me, thanks!');
    expect([thread.data.confirmed, thread.told('ben')]).toEqual([[], expect.stringContaining('Ana')]);
  });

  it.each(ASSENT.filter((words) => words !== 'approved'))(
    '“%s” from an approver is asked about once',
    (words) => {
      const thread = upTo('sign_off', {}, upTo('review').say('ana', 'approvers @Ben')).say('ben', words);
      expect([thread.question, lastNote(thread, 'ben')?.buttons]).toEqual(['sign_off', ['Approve']]);
      expect(thread.click('ben', 'Approve').question).toBe('spec_done');
    },
  );
});

describe('with no model, what the bot is unsure of reaches a person', () => {
  const STORIES = "Download last month's orders\noh and no email delivery, thats out of scope";

  it('offers to move a line that sounds like another section', () => {
    const thread = upTo('users.stories').say('ana', STORIES).click('ben', 'Move to Non-goals');
    expect([said(thread, 'story').length, said(thread, 'non_goal')]).toEqual([1, [STORIES.split('\n')[1]]]);
    expect(thread.question).toBe('scope.size');
  });

  it('warns at the gate of such a line, unless someone said to leave it', () => {
    const filed = () => upTo('users.stories').say('ana', STORIES);
    expect(upTo('gate_warning', {}, filed()).text).toContain('sounds like Non-goals');
    expect(upTo('spec_done', {}, filed().click('ana', 'Leave it there')).posts('gate_warning')).toEqual([]);
  });

  it('warns at the gate of a correction that nobody made', () => {
    const thread = upTo('review')
      .say('ben', 'actually 5 minutes is too ambitious, make it 8')
      .say('ana', 'confirm all');
    expect([thread.question, thread.text]).toEqual(['gate_warning', expect.stringContaining('make it 8')]);
    expect(thread.click('ben', 'Address').shown).toContain('use 1 as');
  });

  it('keeps a line that leaves something open as an open question', () => {
    const thread = upTo('edge_cases.boundaries').say(
      'ana',
      'With no orders, the file has only its header\nwhat happens with refunds, does anyone know?',
    );
    expect([said(thread, 'edge_case').length, said(thread, 'question')]).toEqual([
      1,
      ['what happens with refunds, does anyone know?'],
    ]);
  });
});

describe('with no model, a correction lands where it was meant', () => {
  it('replaces the answer before it, even if its author has answered again since', () => {
    const thread = upTo('constraints.integrations')
      .say('ana', 'sorry, I meant Excel not PDF')
      .click('ana', 'Replace my last answer');
    thread.say('ana', 'It must work with Postgres').submit('ana', { words: 'No Excel export' });
    expect(said(thread, 'non_goal', 'integration')).toEqual([
      'No Excel export',
      'It must work with Postgres',
    ]);
  });

  it("changes its author's own line, and not a colleague's with the same words", () => {
    const thread = upTo('constraints.quality')
      .say('ana', 'Exports are kept for 30 days')
      .say('ben', 'Retry the export up to 30 times');
    expect(said(thread.say('ana', 'change 30 to 14'), 'quality', 'failure')).toEqual([
      'Exports are kept for 14 days',
      'Retry the export up to 30 times',
    ]);
  });

  it('moves a line that is named by its words', () => {
    expect(said(upTo('review').say('ben', 'move PDF export to stories'), 'story')).toContain('No PDF export');
  });

  it('takes a message that opens with an option for an answer', () => {
    const thread = upTo('scope.size').say('ben', 'minimal pls, we have like 2 weeks');
    expect([said(thread, 'size'), thread.question]).toEqual([['Minimal'], 'scope.out']);
  });
});

describe('with no model, a line that holds several things', () => {
  const LINE =
    'With no orders the file has only its header. refunded orders? no idea, need to ask finance. brb lunch';
  const filed = () => upTo('edge_cases.boundaries').say('ana', LINE).say('ana', 'use as answer');

  it('stays whole until a person splits it', () => {
    const thread = filed();
    expect(said(thread, 'edge_case')).toEqual([LINE]);
    thread.click('ben', 'Split it this way');
    expect(said(thread, 'edge_case', 'question')).toEqual([
      'With no orders the file has only its header.',
      'refunded orders? no idea, need to ask finance.',
    ]);
    expect(said(thread.say('ana', 'undo'), 'edge_case', 'question')).toEqual([LINE]);
  });

  it('goes with its message, in every part', () => {
    expect(said(filed().click('ana', 'Split it this way').delete(LINE), 'edge_case', 'question')).toEqual([
      'Which edge cases matter?',
    ]);
  });

  it('follows an edit of its message', () => {
    const thread = filed().click('ana', 'Split it this way').edit(LINE, 'With no orders the file is empty');
    expect(said(thread, 'edge_case', 'question')).toEqual(['With no orders the file is empty']);
  });
});
