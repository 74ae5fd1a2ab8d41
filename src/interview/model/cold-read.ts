import { type Verdict, verdictSchema } from '../../../schemas/cold-read.js';
import type { JobInput } from '../../../schemas/job.js';
import type { Spec, Statement } from '../../../schemas/spec.js';
import type { ModelTask } from '../../adapters/model/task.js';
import { agreed } from '../../specification/disagreements.js';
import { citedBy, statementById, statementsIn, wordsOf } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';
import { describeRepo, placeOf } from './describe.js';
import { Pseudonyms } from './pseudonyms.js';

const MAX_QUOTE_CHARS = 400;
const ANSWER_TOKENS = 1500;
const TOKENS_A_CRITERION = 100;

const INSTRUCTIONS = `You are a tech lead who reads a draft spec cold, before its team reviews it. You weren't in the conversation. Each statement comes with the words that it rests on ("said"), and "questions" has what had last been asked when each message came, which it may or may not answer. You approve nothing and change nothing.

FINDINGS, the most serious first. Report only what you would really send back; a sound draft has few or none.
contradiction: statements that can't both hold.
overreach: a statement that claims something of substance that its evidence, read with its question, doesn't say. Clean wording is fine.
untestable: a criterion that two testers could judge differently, because its outcome is an opinion, an unstated standard, or a figure that measures nothing. Judge every criterion, and report each such one. One that names an observable outcome is testable, with or without a figure or a set-up.
gap: a costly thing that a builder would still have to guess, and that is no open question yet. Three at most. "unasked" has the interviewer's notes on what it had no time to ask.
For each: ids of the statements concerned; note, one plain sentence that may be printed in the spec, so say what is wrong with the statement and never speak of evidence, quotations or messages; question, the one concrete question of at most 25 words that would settle it; up to 4 likely answers as options, each under 60 characters; the nearest topic.

ASSUMPTIONS: up to 4 lines of design that follow from the draft and the repository, and that a builder would find useful: a record or field that must be stored, an endpoint, a cost of the chosen approach. The documents mark them as assumed. No product behaviour, no figure, no file's name, nothing that the draft says already. None is fine.

Write in the team's language.`;

function evidenceOf(spec: Spec, statement: Statement): string[] {
  return statement.evidence.flatMap(({ kind, source, text }) =>
    text === statement.text
      ? []
      : [
          `m${source}${kind === 'choice' ? " took up the interviewer's words" : ''}: ${excerpt(text, MAX_QUOTE_CHARS)}`,
        ],
  );
}

/** A call with no dialogue in it. */
export function coldReadTask({
  spec: whole,
  repo,
  agenda,
}: Pick<JobInput<'cold_read'>, 'spec' | 'repo' | 'agenda'>): ModelTask<Verdict> {
  const spec = agreed(whole);
  const names = Pseudonyms.forSpec(spec);
  const statements = spec.statements
    .filter(({ section }) => section !== 'dissent')
    .map((statement) => {
      const said = evidenceOf(spec, statement).map((line) => names.hide(line));
      const isDispute = statementById(whole, statement.id)?.section === 'objection';
      const words = isDispute ? 'The team has yet to settle a disagreement here.' : wordsOf(statement);
      return { statement: names.hide(`${placeOf(statement)}: ${words}`), ...(said.length > 0 && { said }) };
    });
  const cited = citedBy(spec.statements);
  const questions = spec.sources.flatMap(({ id, asked }) =>
    asked && cited.has(id) ? [`m${id} came after: ${asked}`] : [],
  );
  return {
    name: 'cold_read',
    instructions: INSTRUCTIONS,
    data: { repository: describeRepo(repo), questions, statements, unasked: agenda },
    schema: verdictSchema,
    maxOutputTokens: ANSWER_TOKENS + TOKENS_A_CRITERION * statementsIn(spec, 'criterion').length,
    check({ findings }) {
      const unknown = findings.flatMap(({ ids }) => ids).find((id) => !statementById(spec, id));
      return unknown && `there is no ${unknown}`;
    },
  };
}
