import { parseCommand } from '../../src/text/command.js';
import { SUBCOMMANDS } from '../../src/app/commands/registry.js';
import { isGreeting } from '../../src/app/commands/greeting.js';
import { readSpecInput } from '../../src/app/commands/spec-input.js';
import { readTiming } from '../../src/flows/digest/timing.js';
import { judgeCriterion } from '../../src/specification/check-documents/criterion.js';
import { checkDocuments, checkDocumentsIsolated } from '../../src/specification/check-documents/gate.js';
import { rewriteCriterion } from '../../src/specification/check-documents/rewrite.js';
import { isNumericTarget } from '../../src/specification/check-documents/target.js';
import { parseGoal, renderGoal } from '../../src/flows/goal/document/index.js';
import { goalLines } from '../../src/interview/goal/clerk.js';
import { spotted } from '../../src/interview/goal/units.js';
import { aspectSchema } from '../../schemas/spec.js';
import { isAddition, isDontKnow, isPuzzled } from '../../src/interview/typed-words.js';
import { inventedFigures, isQuoted } from '../../src/text/quotation.js';
import { numbersIn } from '../../src/text/numbers.js';
import { redactSecrets } from '../../src/text/secrets/redact.js';
import { Refusal } from '../../src/refusal.js';
import { redactCredentials } from '../../src/adapters/git/credentials.js';
import { clipMarkup, splitMarkup } from '../../src/adapters/slack/fit.js';
import { escapeText } from '../../src/adapters/slack/markup.js';
import { excerpt } from '../../src/text/phrases.js';
import { fenced, heading, paragraph, table } from '../../src/text/markdown.js';
import { slugOf } from '../../src/text/slug.js';
import { readBrief, readBriefIsolated } from '../../src/flows/specify/import/brief.js';
import { isChatter } from '../../src/runtime/thread/chatter.js';
import { parseNames } from '../../src/flows/tournament/names.js';
import { readings } from '../../src/flows/tournament/numbers.js';
import { readDeadline } from '../../src/flows/tournament/thread/deadline.js';
import { parseWeights } from '../../src/flows/tournament/weights.js';
import { asTyped, mentionedIds } from '../../src/adapters/slack/incoming-text.js';
import { readInstruction } from '../../src/flows/specify/changing/instructions.js';
import { disputeOf } from '../../src/flows/specify/disagreements/raising.js';
import { fillBlanks } from '../../src/interview/plain/forms.js';
import { likeliestSection } from '../../src/interview/plain/likeliest.js';
import { readIdea, readInto } from '../../src/interview/plain/reader.js';
import { sortMessage } from '../../src/interview/plain/sorting.js';
import { citable } from '../../src/interview/record.js';
import type { Citable, Operation } from '../../src/specification/operation.js';
import { applyOperations } from '../../src/specification/operations.js';
import { upTo } from '../spec/thread.js';
import { PEOPLE } from '../support/play.js';
import { GOAL_ASPECTS } from './turns.js';

type Parser = (text: string) => unknown;

const { data } = upTo('review');
const { spec } = data;
const named = (prefix: string, names: string[], parser: (name: string) => Parser): Record<string, Parser> =>
  Object.fromEntries(names.map((name) => [`${prefix} ${name}`, parser(name)]));
const said = (text: string) => citable(data, { id: 99, by: PEOPLE.ben, atMs: 0, text, state: 'unused' });
const speaker = { ...PEOPLE.ben, isOwner: false, isEditor: true };
/** Reads a message, and checks and applies what comes of it. */
const filing =
  (read: (message: Citable) => Operation[]): Parser =>
  (text) => {
    const message = said(text);
    return applyOperations(spec, read(message), { speaker, messages: [message], atMs: 0 });
  };
const edit = filing((message) => {
  const result = readInstruction({ spec, page: spec.statements, home: 'story' }, message);
  return Array.isArray(result) ? result : [];
});
const goalWith = (text: string): string => `# Project Goal\n\n## PPA Target\n\n- **Clock target**: ${text}\n`;
const briefWith = (text: string): Buffer => Buffer.from(`## Requirements\n\n${text}`);
const prdWith = (text: string) => ({ prd: `## User Stories\n\n### US-001: Export\n\n- [ ] AC-001: ${text}` });
const render = (text: string, existing: string | null) =>
  renderGoal({
    facts: [{ topic: 'clock', text }],
    unknown: [],
    rounds: 1,
    existing,
  });

export const PARSERS: Record<string, Parser> = {
  command: (text) => [parseCommand(text, SUBCOMMANDS), isGreeting(text), readSpecInput(text)],
  'command times': (text) => [readTiming(text), readDeadline(text, 0, 'UTC')],
  'command names': parseNames,
  'command weights': parseWeights,
  'Slack text in': (text) => [mentionedIds(text), asTyped(text, new Map([['U1', 'Ana']]), 'UBOT')],
  'Slack text out': (text) => [
    splitMarkup(escapeText(text), 3000),
    clipMarkup(text, 3000),
    excerpt(text, 80),
  ],
  reply: (text) => [isChatter(text), isDontKnow(text), isPuzzled(text), isAddition(text)],
  criterion: (text) => [judgeCriterion(text), rewriteCriterion(text), isNumericTarget(text)],
  sorting: (text) => sortMessage(text),
  blanks: (text) => fillBlanks('It loads within ___ seconds for ___% of users', text),
  'spec idea': filing((message) => readIdea(spec, message)),
  'spec criteria': filing((message) => readInto(spec, message, 'criterion')),
  'spec screens': filing((message) => readInto(spec, message, 'screen')),
  ...named('goal', GOAL_ASPECTS, (asked) => (text) => goalLines(said(text), aspectSchema.parse(asked))),
  'goal units': (text) => aspectSchema.options.map((aspect) => spotted(aspect, text)),
  edit,
  'edit of words': (text) => [
    edit(`change ${text.slice(0, 900)} to x`),
    edit(`change orders to ${text.slice(0, 900)}`),
  ],
  disagreement: (text) =>
    spec.statements.slice(0, 3).map((each) => disputeOf(said('5 s'), { ...each, text }, '5 s')),
  discussion: likeliestSection,
  brief: (text) => readBrief(briefWith(text), 'brief.md'),
  PRD: (text) => checkDocuments(prdWith(text)),
  'goal.md read': (text) => parseGoal(goalWith(text)),
  'goal.md written': (text) => render(text, null),
  'goal.md edited': (text) => render('400 MHz', goalWith(text)),
  Markdown: (text) => [paragraph(text), heading(2, text), table(['a'], [[text]]), fenced(text), slugOf(text)],
  redaction: (text) => [redactSecrets(text), redactCredentials(text)],
  numbers: (text) => [numbersIn(text, { loose: true }), inventedFigures(text, [text]), readings(text)],
  quote: (text) => isQuoted(text.slice(-200), text),
};

/** The same parsers as the product calls them, in a worker thread. */
export const ISOLATED_PARSERS: Partial<Record<string, (text: string) => Promise<unknown>>> = {
  brief: (text) => readBriefIsolated(briefWith(text), 'brief.md'),
  PRD: (text) => checkDocumentsIsolated(prdWith(text)),
};

/** A `Refusal` is a parser's way to say no. Any other error is a crash. */
export function unlessRefused(parser: Parser, text: string): void {
  try {
    parser(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
