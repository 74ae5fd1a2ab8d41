import { parseCommand } from '../../src/commands/parse.js';
import { SUBCOMMANDS } from '../../src/commands/registry.js';
import { isSmallTalk } from '../../src/commands/small-talk.js';
import { readSpecInput } from '../../src/commands/spec-input.js';
import { readTiming } from '../../src/digest/timing.js';
import { judgeCriterion } from '../../src/gate/criterion.js';
import { checkDocuments } from '../../src/gate/gate.js';
import { rewriteCriterion } from '../../src/gate/rewrite.js';
import { isNumericTarget } from '../../src/gate/target.js';
import { parseGoal, renderGoal } from '../../src/goal/document/index.js';
import { readGoal } from '../../src/goal/reading/index.js';
import { splitList } from '../../src/interview/lists.js';
import { isAddition, isDontKnow, isPuzzled } from '../../src/interview/replies.js';
import { inventedFigures, isQuoted } from '../../src/model/guards.js';
import { numbersIn } from '../../src/model/numbers.js';
import { redactSecrets } from '../../src/model/secrets.js';
import { Refusal } from '../../src/refusal.js';
import { redactCredentials } from '../../src/repo/credentials.js';
import { clipMarkup, splitMarkup } from '../../src/slack/fit.js';
import { escapeText, excerpt } from '../../src/slack/markup.js';
import { changeFromMessage } from '../../src/spec/amend/instructions.js';
import { claimOf, clashOf } from '../../src/spec/conflicts/clash.js';
import { withFigure } from '../../src/spec/conflicts/figures.js';
import { fenced, heading, paragraph, table } from '../../src/spec/documents/markdown.js';
import { slugOf } from '../../src/spec/documents/slug.js';
import { changeFromInstruction } from '../../src/spec/edit.js';
import { readBrief } from '../../src/spec/import/brief.js';
import { proposalIn, sortPost } from '../../src/spec/import/discussion.js';
import { readAnswer, readIdea } from '../../src/spec/reading/index.js';
import { isChatter } from '../../src/thread/chatter.js';
import { parseNames } from '../../src/tournament/names.js';
import { readings } from '../../src/tournament/numbers.js';
import { readDeadline } from '../../src/tournament/thread/deadline.js';
import { parseWeights } from '../../src/tournament/weights.js';
import { decodeText, mentionedIds } from '../../src/workspace/incoming-text.js';
import { ANSWERS, GOAL_ASPECTS, specInReview } from './turns.js';

type Parser = (text: string) => unknown;

const data = specInReview();
const named = (prefix: string, names: string[], parser: (name: string) => Parser): Record<string, Parser> =>
  Object.fromEntries(names.map((name) => [`${prefix} ${name}`, parser(name)]));
const claim = (text: string) => claimOf({ topic: 'constraints.quality', text });
const said = (text: string, id: string) => ({ text, by: { id } });
const goalWith = (text: string): string => `# Project Goal\n\n## PPA Target\n\n- **Clock target**: ${text}\n`;
const render = (text: string, existing: string | null) =>
  renderGoal({
    facts: readGoal({ text, asked: 'clock', known: [] }).facts,
    unknown: [],
    rounds: 1,
    existing,
  });

export const PARSERS: Record<string, Parser> = {
  command: (text) => [parseCommand(text, SUBCOMMANDS), isSmallTalk(text), readSpecInput(text)],
  'command times': (text) => [readTiming(text), readDeadline(text, 0, 'UTC')],
  'command names': parseNames,
  'command weights': parseWeights,
  'Slack text in': (text) => [mentionedIds(text), decodeText(text, new Map([['U1', 'Ana']]), 'UBOT')],
  'Slack text out': (text) => [
    splitMarkup(escapeText(text), 3000),
    clipMarkup(text, 3000),
    excerpt(text, 80),
  ],
  reply: (text) => [isChatter(text), isDontKnow(text), isPuzzled(text), isAddition(text)],
  criterion: (text) => [judgeCriterion(text), rewriteCriterion(text), isNumericTarget(text)],
  list: splitList,
  idea: readIdea,
  ...named(
    'spec',
    Object.keys(ANSWERS),
    (topic) => (text) => readAnswer({ topic, about: [], text, known: data.transcript.facts }),
  ),
  ...named('goal', GOAL_ASPECTS, (asked) => (text) => readGoal({ text, asked, known: [] })),
  edit: (text) => changeFromInstruction(data, 'stories', text),
  amendment: (text) => changeFromMessage(data, text),
  conflict: (text) => [clashOf(claim(text), claim(`${text} 2 s`)), withFigure(text, '5 s')],
  discussion: (text) => [proposalIn(text), sortPost(said(text, 'U2'), [said('Should we add PDF?', 'U1')])],
  brief: (text) => readBrief(Buffer.from(`## Requirements\n\n${text}`), 'brief.md'),
  PRD: (text) => checkDocuments({ prd: `## User Stories\n\n### US-001: Export\n\n- [ ] AC-001: ${text}` }),
  'goal.md read': (text) => parseGoal(goalWith(text)),
  'goal.md written': (text) => render(text, null),
  'goal.md edited': (text) => render('400 MHz', goalWith(text)),
  Markdown: (text) => [paragraph(text), heading(2, text), table(['a'], [[text]]), fenced(text), slugOf(text)],
  redaction: (text) => [redactSecrets(text), redactCredentials(text)],
  numbers: (text) => [numbersIn(text, { loose: true }), inventedFigures(text, [text]), readings(text)],
  quote: (text) => isQuoted(text.slice(-200), text),
};

/** A `Refusal` is a parser's way to say no. Any other error is a crash. */
export function unlessRefused(parser: Parser, text: string): void {
  try {
    parser(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
