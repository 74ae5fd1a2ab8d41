import { type Answer, answerSchema } from '../../../schemas/answering.js';
import type { JobInput } from '../../../schemas/job.js';
import type { ModelTask } from '../../adapters/model/task.js';
import { agreed } from '../../specification/disagreements.js';
import { isAssumption, statementById, wordsOf } from '../../specification/statements.js';
import { Citations, unseen } from './code/citations.js';
import { lookUpRules, shownCode, TURN } from './code/view.js';
import { placeOf } from './describe.js';
import { Pseudonyms } from './pseudonyms.js';

const ANSWER_TOKENS = 1200;
const PRINTED_ID = /\b(?:US|AC|NG|OQ)-\d+\b/g;

const INSTRUCTIONS = `You interviewed a team, and their spec is finished. Someone has written "message" in its thread; "earlier" has your last exchanges there. You change nothing, decide nothing and promise nothing.

KIND. question: they want to know something about the spec, the code or the work, however long or loosely put, and even if it supposes something ("so if I do this, does that happen?"). change: they want the spec to say something new or different, even if they ask politely. both: a question, and a change besides. chatter: colleagues talking among themselves. erase: its author wants all that they said here deleted or forgotten. Or they ask the bot for a step. pull_request: open one for the spec. tickets: create or update them. jira: the tickets as a file, or in Jira. plan: break the work into tasks. verify: check the code or its tests against the spec. export: the spec as files or in another format. status: where the plan, the pull request, its review or a ticket stands, or a link to one. ask_team: they want a question put to the people of the team. For a change, chatter, erase or a step, leave the reply empty: the bot offers the amendment or the step itself.

REPLY. Answer each part of the question, the answer first, in up to five plain sentences in the asker's language. Use only the spec, the files to change, and lines of code that you have read. Keep what the spec asks for apart from what the code does today. A non_goal is ruled out, an alternative was rejected, a question is undecided, and nobody said a line that is marked as assumed. Where the spec is silent, say so, and never guess what the team would want.
ids: up to 4 statements that the reply rests on. Code quotes them under it and adds their authors, so don't mention authors or the quotes, even if asked who said it: give what was said. Don't repeat them at length, and write no id in the reply but those like US-001.
isCovered: false if they ask what is to be built and the spec leaves any part of that unsaid. True for a question that is only about the code.

CODE. With no "code" you can't read any: give no lookUps, and say so if the question needs it. ${lookUpRules(TURN.lookUps)}
An answer with lookUps is used for nothing else. Look when the question is about the code, or when how it works today would help where the spec is silent. Give each claim about the code its \`whole/path:line\`. If you looked and didn't find it, say that. Every path and line is checked, and a reply with one that you weren't shown is not posted.`;

type Input = JobInput<'answer_question'>;

export function citationsIn({ code, spec, files, message, earlier }: Input): Citations {
  return new Citations(code ?? { map: [], seen: [], notes: [], roundsLeft: 0 }, [
    message,
    ...earlier.flatMap((each) => [each.message, each.reply]),
    ...spec.statements.map(wordsOf),
    ...files.flatMap(({ path, tests }) => [path, ...tests]),
  ]);
}

export const lookUpsFor = ({ code }: Input, { lookUps }: Answer): Answer['lookUps'] =>
  code && code.roundsLeft > 0 ? lookUps.slice(0, TURN.lookUps) : [];

/** The statements that an answer names, in its list or its words. */
export const idsIn = ({ ids, reply }: Answer): string[] => [
  ...new Set([...ids, ...(reply.match(PRINTED_ID) ?? [])]),
];

/** Why an answer can't be posted, in words for the model. */
export function faultIn(input: Input, answer: Answer): string | undefined {
  if (lookUpsFor(input, answer).length > 0 || (answer.kind !== 'question' && answer.kind !== 'both')) return;
  if (answer.reply.trim() === '') return 'a question needs a reply';
  const spec = agreed(input.spec);
  const unknown = idsIn(answer).find(
    (id) => !statementById(spec, id) && (answer.ids.includes(id) || !input.message.includes(id)),
  );
  if (unknown !== undefined) return `there is no ${unknown}`;
  const citation = citationsIn(input).falseIn(answer.reply);
  return citation && unseen(citation);
}

/** One round of answering a message under a finished spec. */
export function answerTask(input: Input): ModelTask<Answer> {
  const { message, earlier, people, spec, files, code } = input;
  const names = new Pseudonyms(people);
  return {
    name: 'answer_question',
    instructions: INSTRUCTIONS,
    data: {
      spec: agreed(spec).statements.map((statement) =>
        names.hide(
          `${placeOf(statement)}${isAssumption(statement) ? ' (assumed)' : ''}: ${wordsOf(statement)}`,
        ),
      ),
      filesToChange: files.map(({ path, isNew, isUsed, basis, why, tests }) => ({
        path,
        isNew,
        isOnlyUsed: isUsed,
        isGuess: basis === 'likely',
        why: why && names.hide(why),
        tests,
      })),
      code: code && shownCode(code),
      earlier: earlier.map((each) => ({ message: names.hide(each.message), reply: names.hide(each.reply) })),
      message: names.hide(message),
    },
    schema: answerSchema,
    maxOutputTokens: ANSWER_TOKENS,
    check: (answer) => faultIn(input, answer),
  };
}
