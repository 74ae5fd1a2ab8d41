import { describe, expect, it } from 'vitest';
import { ANSWER_THRESHOLD, classify, type Talk } from '../../src/interview/plain/classifier.js';
import { IDEAS, LINES, REQUESTS, TALK as KINDS, VALUES } from '../../src/interview/plain/labels.js';
import sectionWeights from '../../src/interview/plain/section-weights.json' with { type: 'json' };
import valueWeights from '../../src/interview/plain/value-weights.json' with { type: 'json' };
import weights from '../../src/interview/plain/weights.json' with { type: 'json' };
import { erasureExamples, fingerprintOf, readExamples } from '../../training/examples.js';
import requestWeights from '../../src/interview/plain/request-weights.json' with { type: 'json' };
import erasureWeights from '../../src/interview/plain/erasure-weights.json' with { type: 'json' };
import ideaWeights from '../../src/interview/plain/idea-weights.json' with { type: 'json' };

/** Messages that were once filed as answers. Many are among the examples, so this guards them and measures nothing. */
const TALK: Record<Exclude<Talk, 'answer'>, string[]> = {
  steer: [
    'go back',
    'undo that',
    'skip this question',
    "I'm done, wrap it up",
    'move to non goals',
    'skip',
    'proceed',
    'draft now',
    'Skip the printer one?',
  ],
  question: [
    'Can I change my answers later?',
    'doesnt feeds already have a disabled flag?',
    'wait how does the billing job pick who to charge today?',
    'Is 50k gates realistic?',
  ],
  agree: ['what she said', 'yes, go ahead', 'approved', 'yep', 'Looks good to me, thanks!', 'sounds good'],
  hold: [
    "I don't know yet, let me check with finance",
    'Not my area, ask <@U0BEN>',
    'Let me ask the architect',
    "I don't really care about that",
  ],
  correct: [
    'actually no scratch that, pref is global',
    'oh and actually make the max 2 months not 3',
    'No, every agent must be allowed to',
    "Fair enough, let's go with 10 MB",
    'Change the algorithm to bicubic',
  ],
  chatter: ['brb lunch'],
  refer: ['all three of those'],
  undecided: ["We haven't decided between polling and webhooks"],
};

const ANSWERS = [
  'thinking they could pause for 1-3 months from the account page',
  'gift subs are a mess so lets stay away from those',
  'yeah obviously. pref goes in localStorage',
  'manual refresh should still work. brb lunch',
  'No mobile app, web only',
  'snooze a feed for 1, 7 or 30 days',
  'Vets chase unpaid invoices',
  'Conversion goes up 5% within 6 weeks of launch',
  'Sell 500 gift cards a month',
  'Customers should be able to track their coffee deliveries',
  'Only admins may export',
  'UART with 16-byte FIFO at 115200 baud',
];

describe.each([
  { file: 'ideas.jsonl', labels: IDEAS, fingerprint: ideaWeights.fingerprint },
  { file: 'messages.jsonl', labels: KINDS, fingerprint: weights.fingerprint },
  { file: 'requests.jsonl', labels: REQUESTS, fingerprint: requestWeights.fingerprint },
  { file: 'sections.jsonl', labels: LINES, fingerprint: sectionWeights.fingerprint },
  { file: 'values.jsonl', labels: VALUES, fingerprint: valueWeights.fingerprint },
])('the weights from $file', ({ file, labels, fingerprint }) => {
  it('are those of the examples and the feature code', () => {
    expect(fingerprint, 'Run `npm run train`.').toBe(fingerprintOf(readExamples(file, labels)));
  });

  it('come from examples that each appear once', () => {
    const texts = readExamples(file, labels).map(({ text }) => text);
    expect(texts.filter((text, at) => text === texts[at + 1])).toEqual([]);
  });
});

describe.each(Object.entries(TALK))('talk of the kind %s', (kind, messages) => {
  it.each(messages)('%s', (text) => {
    const [likeliest] = Object.entries(classify(text)).sort(([, one], [, other]) => other - one);
    expect(likeliest?.[0]).toBe(kind);
  });
});

describe('an answer is filed with no click', () => {
  it.each(ANSWERS)('%s', (text) => {
    expect(classify(text).answer).toBeGreaterThanOrEqual(ANSWER_THRESHOLD);
  });
});

it.each([
  ['nothing', ''],
  ['half a character', '\ud83d'],
  ['the name of a built-in property', '__proto__ constructor'],
  ['a pasted document', 'word '.repeat(100_000)],
])('the probabilities for %s add up to 1', (_, text) => {
  expect(Object.values(classify(text)).reduce((sum, each) => sum + each)).toBeCloseTo(1);
});

it('the weights from erasure.jsonl are those of the examples and the feature code', () => {
  expect(erasureWeights.fingerprint, 'Run `npm run train`.').toBe(fingerprintOf(erasureExamples()));
});
