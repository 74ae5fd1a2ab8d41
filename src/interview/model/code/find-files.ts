import type { CodeFile } from '../../../../schemas/code.js';
import type { JobInput } from '../../../../schemas/job.js';
import { type FilesAnswer, filesAnswerSchema } from '../../../../schemas/looking.js';
import type { ModelTask } from '../../../adapters/model/task.js';
import { agreed } from '../../../specification/disagreements.js';
import { statementById, wordsOf } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { describeRepo, placeOf } from '../describe.js';
import { Pseudonyms } from '../pseudonyms.js';
import { Citations } from './citations.js';
import { lookUpRules, SEARCH, shownCode } from './view.js';

const MAX_FILES = 10;
const MAX_LINES = 3;
const MAX_WHY_CHARS = 160;
const ANSWER_TOKENS = 2000;

const INSTRUCTIONS = `You are a senior engineer, new to this repository, who must tell a builder which files to change for this spec. A file that you miss costs far more than one too many.

${lookUpRules(SEARCH.lookUps)}

Find the existing feature that is most like this one: a sibling field, setting, option, button or command. Search for its identifier, in each spelling that the layers use (snake_case, camelCase), because the files that name it are the files that this change needs. A label on screen leads to its translation key, and the key to the component. Follow the change through every layer that it crosses: storage and the list of migrations, model and types, validation, logic, API and its client, routes and registries, forms, state, components or templates and the parents that pass them data, styles, settings. Check for a second way in, such as create beside edit, import beside export, or the API beside the screen. For a bug, find the cause, and then its callers. Read a file only if a search leaves its part in doubt. Use several look-ups a round, and give none once you are sure.

FILES is your best list so far, in every answer: at most ${MAX_FILES}, the surest first. "listed" has your last one. Leave out tests, docs, translations and generated files. Put existing files before new ones, and add a new one only where the repository's habits call for it. With room left, add the files that will probably change too, and begin their why with "Probably". Never add one that is merely related, or that is only called or reused as it is. A file that the spec names and you leave out is shown as used, not changed, so list each named file that does change.
path: the whole path. isNew: it doesn't exist yet. why: what changes there, in at most 15 words in the team's language, with no new figure. lines: up to ${MAX_LINES} numbers of lines that you were shown, where the change goes. stories: the ids of the stories that need it.`;

type Input = JobInput<'find_files'>;

/** One round of the search for the files that a spec will change. */
export function findFilesTask({ spec, repo, code, files }: Input): ModelTask<FilesAnswer> {
  const names = Pseudonyms.forSpec(spec);
  return {
    name: 'find_files',
    instructions: INSTRUCTIONS,
    data: {
      repository: describeRepo(repo),
      spec: agreed(spec)
        .statements.filter(({ section }) => section !== 'dissent')
        .map((statement) => names.hide(`${placeOf(statement)}: ${wordsOf(statement)}`)),
      code: shownCode(code),
      listed: files.map(({ path, isNew, why, lines, stories }) => ({
        path,
        isNew,
        why: why && names.hide(why),
        lines: lines.map(({ line }) => line),
        stories,
      })),
    },
    schema: filesAnswerSchema,
    maxOutputTokens: ANSWER_TOKENS,
  };
}

/** The model's list, with only lines that it read and stories that exist. Its paths are still to be checked. */
export function filesIn({ spec, code, files: before }: Input, { files }: FilesAnswer): CodeFile[] {
  if (files.length === 0) return before;
  const citations = new Citations(code, [...spec.statements.map(wordsOf), ...files.map(({ path }) => path)]);
  const read = [...citations.lines, ...before.flatMap(({ lines }) => lines)];
  return files
    .filter(({ path }, index) => files.findIndex((other) => other.path === path) === index)
    .slice(0, MAX_FILES)
    .map(({ path, isNew, why, lines, stories }) => ({
      path,
      isNew,
      basis: 'model',
      ...(why.trim() &&
        !citations.falseIn(why) && { why: excerpt(Pseudonyms.forSpec(spec).show(why), MAX_WHY_CHARS) }),
      lines: [...new Set(lines)]
        .flatMap((number) => read.find((each) => each.path === path && each.line === number) ?? [])
        .slice(0, MAX_LINES),
      stories: stories.filter((id) => statementById(spec, id)?.section === 'story'),
      tests: [],
    }));
}
