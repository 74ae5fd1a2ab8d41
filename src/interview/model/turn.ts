import type { Ask, Remark } from '../../../schemas/interview.js';
import {
  featureReadingSchema,
  fixReadingSchema,
  goalReadingSchema,
  lookingFixReadingSchema,
  lookingReadingSchema,
  type Reading,
  type Situation,
} from '../../../schemas/reading.js';
import type { Spec } from '../../../schemas/spec.js';
import type { ModelTask } from '../../adapters/model/task.js';
import { viewOf } from '../../specification/disagreements.js';
import { authorsOf, wordsOf } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';
import { chosenOptions } from '../plain/options.js';
import { spoken } from '../plain/pieces.js';
import { questionById, unreadIn } from '../record.js';
import { unseen } from './code/citations.js';
import { citationsFor, CODE_INSTRUCTIONS, lookUpsIn, NO_CODE, wordsAsked } from './code/turn.js';
import { shownCode } from './code/view.js';
import { describeRepo, placeOf } from './describe.js';
import { outcomesOf } from './outcomes.js';
import { Pseudonyms } from './pseudonyms.js';
import { TURN_INSTRUCTIONS } from './turn-instructions.js';
import { GOAL_INSTRUCTIONS } from '../goal/instructions.js';
import { FIX_INSTRUCTIONS, IS_BUG_INSTRUCTIONS } from '../fix/instructions.js';
import { isFix } from '../../specification/fix.js';

const MAX_EARLIER_CHARS = 400;
const MAX_STATEMENT_CHARS = 600;
const MAX_QUESTION_CHARS = 400;
const MAX_OPTIONS = 4;
const MAX_OPTION_CHARS = 140;
const ANSWER_TOKENS = 2000;
const NOTES_TOKENS = 1000;
const MAX_ANSWER_TOKENS = 16_000;

function specLines(spec: Spec, names: Pseudonyms): string[] {
  return spec.statements
    .filter(({ section }) => section !== 'dissent')
    .map((statement) => {
      const who = authorsOf(spec, statement).map((name) => names.of(name));
      const notes = (['title', 'grade'] as const).map((name) =>
        statement.fields?.[name] ? ` (${name}: ${statement.fields[name]})` : '',
      );
      const words = excerpt(
        (statement.section === 'objection' ? viewOf(statement) : wordsOf(statement)).replaceAll('\n', ' / '),
        MAX_STATEMENT_CHARS,
      );
      return names.hide(`${placeOf(statement)} [${who.join(' ') || 'nobody'}]: ${words}${notes.join('')}`);
    });
}

/** What stays the same comes first, so that a vendor can cache it. */
function dataOf(situation: Situation): unknown {
  const { spec, remarks, questions, agenda, stage, needs, closed, questionsLeft, owner, repo } = situation;
  const names = new Pseudonyms(situation.people);
  const unread = unreadIn(situation);
  const shown = (remark: Remark) => {
    const question = questionById(situation, remark.question);
    const chose = question ? chosenOptions(question, remark.text).map(({ label }) => label) : [];
    const text = names.hide(spoken(remark.text, questions));
    return {
      id: remark.id,
      from: names.of(remark.by.name),
      under: remark.question,
      ...(chose.length > 0
        ? { chose }
        : { text: remark.state === 'unread' ? text : excerpt(text, MAX_EARLIER_CHARS) }),
      youSaid: remark.reply && names.hide(remark.reply),
      ...(remark.was !== undefined && {
        edited: true,
        supports: spec.statements.flatMap(({ id, evidence }) =>
          evidence.some(({ source }) => source === remark.id) ? [id] : [],
        ),
      }),
    };
  };
  return {
    repository: situation.project ?? describeRepo(repo),
    owner: names.of(owner.name),
    code: situation.code && shownCode(situation.code),
    asked: questions.map(({ id, text, options, outcome }) => {
      const isLive =
        id === questions.at(-1)?.id || outcome === 'open' || unread.some(({ question }) => question === id);
      const offered = isLive ? options.map(({ label }, index) => ` ${index + 1}) ${label}`).join('') : '';
      return names.hide(`${id} (${outcome}): ${text}${offered}`);
    }),
    spec: specLines(spec, names),
    raw: situation.raw,
    agenda,
    earlier: remarks.filter((remark) => !unread.includes(remark)).map(shown),
    otherSpecs: situation.otherSpecs?.map((line) => names.hide(line)),
    new: unread.map(shown),
    stage,
    needs,
    closed,
    questionsLeft,
  };
}

function schemaFor({ spec, code }: Situation): ModelTask<Reading>['schema'] {
  if (spec.kind === 'goal') return goalReadingSchema;
  if (isFix(spec)) return code ? lookingFixReadingSchema : fixReadingSchema;
  return code ? lookingReadingSchema : featureReadingSchema;
}

/** What the check would refuse, in words for the model. */
function problemsIn(situation: Situation, reading: Reading): string | undefined {
  if (lookUpsIn(situation, reading).length > 0) return undefined;
  const problems = outcomesOf(situation, reading).flatMap(({ remark, result }) =>
    'refusal' in result ? [`message ${remark.id}, ${result.refusal}`] : [],
  );
  const cited = citationsFor(situation)?.falseIn(reading.reply, ...wordsAsked(reading));
  if (cited) problems.push(unseen(cited));
  if (reading.lookUps?.length) problems.push('no look-ups are left, so take the turn with what you have');
  return problems.length > 0 ? new Pseudonyms(situation.people).hide(problems.join('; ')) : undefined;
}

/** A turn's one call, or its next after a round of look-ups. */
export function readingTask(situation: Situation): ModelTask<Reading> {
  const isGoal = situation.spec.kind === 'goal';
  const unreadChars = unreadIn(situation).reduce((sum, { text }) => sum + text.length, 0);
  return {
    name: 'read',
    instructions: isGoal
      ? GOAL_INSTRUCTIONS
      : `${TURN_INSTRUCTIONS}${isFix(situation.spec) ? FIX_INSTRUCTIONS : IS_BUG_INSTRUCTIONS}\n\n${situation.code ? CODE_INSTRUCTIONS : NO_CODE}`,
    data: dataOf(situation),
    schema: schemaFor(situation),
    // A statement and its quotation each repeat the message.
    maxOutputTokens: Math.min(
      ANSWER_TOKENS + (situation.code ? NOTES_TOKENS : 0) + unreadChars,
      MAX_ANSWER_TOKENS,
    ),
    check: (reading) => problemsIn(situation, reading),
  };
}

/** A question of the model's, within the bounds of one that reads well on a phone. */
export function askOf(
  given: Pick<Ask, 'topic' | 'kind' | 'about' | 'text' | 'several'> & { options: string[] },
  people: string[] = [],
): Ask {
  const names = new Pseudonyms(people);
  const labels = given.options.map((label) => excerpt(names.show(label), MAX_OPTION_CHARS)).filter(Boolean);
  const options = [...new Set(labels)].slice(0, MAX_OPTIONS).map((label) => ({ label }));
  return { ...given, text: excerpt(names.show(given.text), MAX_QUESTION_CHARS), options, byModel: true };
}
