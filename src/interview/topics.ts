import {
  type FeatureTopic,
  type FixTopic,
  type Option,
  type Topic,
  topicSchema,
} from '../../schemas/interview.js';
import type { RepoContext } from '../../schemas/repo.js';
import type { Section } from '../../schemas/spec.js';
import { labelOf } from '../specification/sections.js';
import { listed } from '../text/phrases.js';
import { ASPECTS, byAspect } from './goal/aspects.js';

/** What a question can build on. */
export interface Known {
  name: string;
  /** The stories that the question is about. */
  stories: string[];
  repo: RepoContext | null;
}

interface About {
  /** Where the plain reader files its answers. */
  section: Section;
  /** How the documents put it while it is unanswered. */
  open: string;
  /** For someone who asks what is meant. */
  why: string;
  example: string;
  /** It has one answer, so a new one replaces the old when the topic is reopened. */
  single?: true;
  /** Code acts on its answer, which must be one of its options. */
  closed?: true;
  ask(known: Known): { text: string; options?: Option[] };
}

const options = (...labels: string[]): Option[] => labels.map((label) => ({ label }));
const NONE: Option = { label: 'None', words: ['no', 'nothing', 'nope', 'n/a'], none: true };
export const SCREENS: Option = { label: 'Screens', none: true };

function stackOf(repo: RepoContext | null): string[] {
  const stack = repo?.stack ?? [];
  const frameworks = stack.filter(({ role }) => role === 'framework' || role === 'store');
  return (frameworks.length > 0 ? frameworks : stack).slice(0, 3).map(({ name }) => name);
}

const FEATURE_TOPICS: Record<FeatureTopic, About> = {
  name: {
    section: 'name',
    open: 'What should this be called?',
    why: 'The name heads the documents and names the branch.',
    example: 'Order export',
    single: true,
    ask: () => ({ text: 'What should this be called? A few words will do.' }),
  },
  'purpose.problem': {
    section: 'problem',
    open: 'What problem does this solve?',
    why: 'Everything else is judged against the problem, so I want it in your words, apart from any solution.',
    example: 'Support copies orders into a spreadsheet by hand, which takes two hours every Monday.',
    single: true,
    ask: ({ name }) => ({ text: `“${name}”: what problem does that solve? Tell me what goes wrong today.` }),
  },
  'purpose.success': {
    section: 'metric',
    open: 'Which metric, with what target, will show success?',
    why: 'A number with a target lets anyone check later whether this worked. The spec needs one.',
    example: 'what: time to prepare the report; now: 2 hours; target: under 10 minutes',
    single: true,
    ask: () => ({
      text: 'How will you know that it worked? Name one thing you can measure, and its target.',
    }),
  },
  'purpose.kind': {
    section: 'kind',
    open: 'Is this a feature, an improvement, a fix or a refactor?',
    why: 'A fix or a refactor is planned differently from something new.',
    example: 'Improvement',
    single: true,
    closed: true,
    ask: () => ({
      text: 'What kind of work is this?',
      options: options('Feature', 'Improvement', 'Fix', 'Refactor'),
    }),
  },
  'users.who': {
    section: 'user',
    open: 'Who is this for?',
    why: 'Each story is written for someone. A role is enough.',
    example: 'Support agents, and sometimes their team lead.',
    ask: () => ({ text: 'Who will use it?' }),
  },
  'users.stories': {
    section: 'story',
    open: 'What must people be able to do?',
    why: 'Each thing that people must be able to do becomes a story, with tests of its own.',
    example: "Download last month's orders as a CSV file.",
    ask: () => ({ text: 'What must they be able to do? One thing a line.' }),
  },
  'users.level': {
    section: 'experience',
    open: 'How experienced are its users?',
    why: 'Beginners need guidance and safe defaults. Experts want speed and control.',
    example: 'At home in spreadsheets, but not in SQL.',
    single: true,
    ask: () => ({
      text: 'How experienced are its users with tools like this?',
      options: options('Beginners', 'Mixed', 'Experts'),
    }),
  },
  'users.frequency': {
    section: 'frequency',
    open: 'How often will it be used?',
    why: 'Something used all day must be quick. Something used once a year must explain itself.',
    example: 'Every Monday, and at the end of the month.',
    single: true,
    ask: () => ({ text: 'How often will people use it?', options: options('Daily', 'Weekly', 'Rarely') }),
  },
  'scope.size': {
    section: 'size',
    open: 'How big is the first version?',
    why: 'The size sets how much more I ask, and how long the documents get.',
    example: 'Minimal',
    single: true,
    closed: true,
    ask: () => ({
      text: 'How big is the first version? Minimal is the core only, standard adds the usual cases, and comprehensive covers everything.',
      options: options('Minimal', 'Standard', 'Comprehensive'),
    }),
  },
  'scope.out': {
    section: 'non_goal',
    open: 'What is out of scope?',
    why: 'Saying what is left out stops a developer, or a coding agent, from building it. The spec needs one.',
    example: 'No scheduled exports.',
    ask: () => ({
      text: 'What might people expect of it that you are leaving out for now? One thing a line.',
      options: [NONE],
    }),
  },
  'constraints.integrations': {
    section: 'integration',
    open: 'Which systems must it work with?',
    why: 'The systems that it has to fit narrow down how it can be built.',
    example: 'It must read from the orders database, and use our single sign-on.',
    ask({ repo }) {
      const stack = stackOf(repo);
      if (stack.length === 0)
        return { text: 'Which existing systems or services must it work with?', options: [NONE] };
      return {
        text: `This repository uses ${listed(stack)}. Must the feature stay on ${stack.length > 1 ? 'them' : 'it'}? Name any other system that it has to work with.`,
        options: [
          { label: `Stay on ${listed(stack)}`, words: ['yes', 'yep', 'yeah', 'sure', 'ok', 'stay'] },
          { label: 'No constraints', words: ['no', 'none'], none: true },
        ],
      };
    },
  },
  'constraints.quality': {
    section: 'quality',
    open: 'Are there requirements for speed, security or compliance?',
    why: 'Limits on speed, access and data are cheap to design for, and costly to add later.',
    example: 'Only admins see email addresses.',
    ask: () => ({
      text: 'Are there requirements for speed, security or compliance? Give figures where you have them.',
      options: [NONE],
    }),
  },
  'edge_cases.strategy': {
    section: 'failure',
    open: 'What should happen when something fails?',
    why: 'Fail fast stops with an error. Degrade goes on with less. Retry tries again at once. Queue does it later.',
    example: 'Retry twice, then show an error and keep what they typed.',
    single: true,
    ask: () => ({
      text: 'When something it depends on breaks, what should happen?',
      options: options('Fail fast', 'Degrade', 'Retry', 'Queue'),
    }),
  },
  'edge_cases.boundaries': {
    section: 'edge_case',
    open: 'Which edge cases matter?',
    why: 'Most bugs sit at the edges: nothing there, too much, or two people at once.',
    example: 'With no orders, the file has only its header.',
    ask: () => ({
      text: 'Which edge cases matter, and what should happen in each? Think of empty, huge, or two at once.',
      options: [NONE],
    }),
  },
  'design.decision': {
    section: 'decision',
    open: 'How will it be built, and why that way?',
    why: 'The approach and its reason go in the decision record, so that nobody has to guess later.',
    example: 'Stream the file from the existing API, because it needs no new service.',
    single: true,
    ask: () => ({
      text: 'How should this be built, and why that way? Put any way that you turned down on a line of its own, after “alternative:”.',
    }),
  },
  criteria: {
    section: 'criterion',
    open: 'How would a tester see that it works?',
    why: 'A criterion is something a tester can watch pass or fail: an action and its result, or a figure.',
    example: 'Given 3 orders in May, when I export May, then the file has 3 rows.',
    ask: ({ stories }) => ({
      text:
        stories.length > 1
          ? `How would a tester see that each of these works? One check a line, starting with its story's number, as in “2: …”.\n${stories.map((story, index) => `${index + 1}. ${story}`).join('\n')}`
          : `How would a tester see that ${stories[0] ? `“${stories[0]}”` : 'it'} works? One check a line.`,
    }),
  },
  'design.options': {
    section: 'alternative',
    open: 'Which other approaches were considered?',
    why: 'Writing down what you turned down saves the next person from proposing it again.',
    example: 'A nightly batch job, but the data would be a day old.',
    ask: () => ({ text: 'Which other ways to build it did you turn down, and why?', options: [NONE] }),
  },
  'design.data': {
    section: 'data',
    open: 'What data does it store or change?',
    why: 'Records and their fields become the data models in the design.',
    example: 'Export: id, requested by, date range, status.',
    ask({ repo }) {
      const store = repo?.stack.find(({ role }) => role === 'store');
      const text = `What does it store or change${store ? ` in ${store.name}` : ''}? One record a line, with its fields.`;
      return { text, options: [NONE] };
    },
  },
  'design.interface': {
    section: 'interface',
    open: 'Is it reached through an API, a command line or screens?',
    why: 'Screens get wireframes. Endpoints and commands get contracts.',
    example: 'GET /orders/export returns the file.',
    ask: () => ({
      text: 'How will people reach it? Name the endpoints or commands if you can. For wireframes, choose Screens.',
      options: [...options('API', 'Command line'), SCREENS],
    }),
  },
};

const FIX_TOPICS: Record<FixTopic, About> = {
  'fix.steps': {
    section: 'steps',
    open: 'Which steps reproduce the bug?',
    why: 'The steps become the test that fails before the fix and passes after it.',
    example: 'Export a month that has no orders.',
    single: true,
    ask: () => ({ text: 'How do I make it happen? One step a line.' }),
  },
  'fix.actual': {
    section: 'actual',
    open: 'What happens now?',
    why: 'The exact error shows a developer that they are looking at the same bug.',
    example: 'The page shows “500 Internal Server Error”.',
    ask: () => ({ text: 'What happens now? Paste any error or stack trace.' }),
  },
  'fix.expected': {
    section: 'expected',
    open: 'What should happen instead?',
    why: 'With the steps, this is the criterion by which the fix is done. The spec needs it.',
    example: 'The file downloads with only its header.',
    ask: () => ({ text: 'What should happen instead?' }),
  },
  'fix.unchanged': {
    section: 'unchanged',
    open: 'What must the fix leave as it is?',
    why: 'A fix can break what stands next to it. What you name here gets a test too.',
    example: 'The order of the columns.',
    ask: () => ({ text: 'What works today that the fix must not change?', options: [NONE] }),
  },
};

export const TOPICS: Record<Topic, About> = {
  ...FEATURE_TOPICS,
  ...FIX_TOPICS,
  ...byAspect((section): About => {
    const { question: text, why, example, waiver } = ASPECTS[section];
    const waiving = waiver ? [{ label: waiver, words: NONE.words }] : [];
    return { section, open: text, why, example, ask: () => ({ text, options: waiving }) };
  }),
};

export const topicLabel = (topic: Topic): string => labelOf(TOPICS[topic].section);

export function topicOf(section: Section): Topic | undefined {
  return topicSchema.options.find((topic) => TOPICS[topic].section === section);
}

export interface Category {
  id: string;
  label: string;
  /** What people may call it in "that's enough for …". */
  words: string[];
  /** The first two are needed. */
  topics: Topic[];
}

export const CATEGORIES: Category[] = [
  {
    id: 'purpose',
    label: 'Purpose',
    words: ['problem'],
    topics: ['purpose.problem', 'purpose.success', 'purpose.kind'],
  },
  {
    id: 'users',
    label: 'Users',
    words: ['user'],
    topics: ['users.who', 'users.stories', 'users.level', 'users.frequency'],
  },
  { id: 'scope', label: 'Scope', words: [], topics: ['scope.size', 'scope.out'] },
  {
    id: 'constraints',
    label: 'Constraints',
    words: ['constraint'],
    topics: ['constraints.integrations', 'constraints.quality'],
  },
  {
    id: 'edge_cases',
    label: 'Edge cases',
    words: ['edge case', 'edge-cases', 'edges', 'errors'],
    topics: ['edge_cases.strategy', 'edge_cases.boundaries'],
  },
];

export const categoryOf = (topic: Topic): Category | undefined =>
  CATEGORIES.find(({ topics }) => topics.includes(topic));

/** How many questions a feature of each size should take. Topics that aren't needed fill what is left. */
export const QUESTION_BUDGET = { minimal: 12, standard: 15, comprehensive: Infinity };
