import type { CodeFile } from '../../../../schemas/code.js';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { LookUp } from '../../../../schemas/looking.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { filesIn } from '../../../interview/model/code/find-files.js';
import { SEARCH, withSights } from '../../../interview/model/code/view.js';
import { hasModel, takeResult } from '../../../runtime/thread/model.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { type Context, tell } from '../context.js';
import { enter } from '../phases.js';
import { codeOf, keepView, wordsAbout } from './looking.js';

const FINDING = 'finding the files to change';
/** The rounds of a search that has an earlier list to start from. */
const LATER_ROUNDS = 2;

/** What calls for another search, if it is new. In a review, a criterion isn't worth the wait. */
function workIn({ spec, handedOff, looking }: SpecData): string[] {
  const work = statementsIn(
    spec,
    'story',
    'decision',
    ...(handedOff ? (['criterion', 'expected'] as const) : []),
  );
  const known = looking?.covered ?? [];
  return work
    .map(({ id }) => id)
    .filter((id) => !known.includes(id) && !(handedOff && statementById(handedOff.edition.spec, id)));
}

function look(context: Context, asked: { lookUps?: LookUp[]; files?: CodeFile[]; about?: string }): boolean {
  const code = codeOf(context);
  if (code) context.turn.run('look_for_files', { ...code, lookUps: [], files: [], ...asked });
  return code !== undefined;
}

/** Before the review, and again when the spec has grown, the model follows the change through the code. */
export function awaitsFiles(context: Context): boolean {
  const { turn, data } = context;
  if (!turn.isRunning('look_for_files') && !turn.isRunning('find_files')) {
    data.modelFiles &&= data.modelFiles.filter(
      ({ stories }) => stories.length === 0 || stories.some((id) => statementById(data.spec, id)),
    );
    const isFirst = !data.looking?.covered && !data.handedOff && data.confirmed.length === 0;
    const isDue = isFirst || data.looking?.search !== undefined || workIn(data).length > 0;
    if (!isDue || !hasModel(turn) || !look(context, { about: wordsAbout(data) })) return false;
    data.looking = { view: data.looking?.view, covered: data.spec.statements.map(({ id }) => id) };
  }
  enter(data, { name: 'reading' });
  turn.retire();
  turn.working(FINDING);
  return true;
}

/** Ends the search. The last list that was checked stands. */
export function stopSearch({ data }: Context): void {
  delete data.looking?.search;
}

export function onLookedForFiles(
  context: Context,
  input: JobInput<'look_for_files'>,
  output: JobOutput<'look_for_files'>,
): void {
  const { turn, data } = context;
  const { spec, repo, looking, modelFiles = [], request } = data;
  if (!output) keepView(data, null);
  if (!output || !looking || !repo) return stopSearch(context);
  if (input.files.length > 0) data.modelFiles = output.files;
  if (input.about === undefined && input.lookUps.length === 0) return stopSearch(context);

  const roundsLeft = modelFiles.length > 0 ? LATER_ROUNDS : SEARCH.rounds;
  const before = looking.search ?? { notes: [], seen: [], ...looking.view, map: output.map, roundsLeft };
  const code = withSights(before, output.sights, SEARCH.chars);
  looking.search = code;
  turn.run('find_files', { spec, repo, code, files: data.modelFiles ?? [], retries: request.config.retries });
  turn.working(FINDING);
}

/** Each round's list goes to be checked with its look-ups, so that a failure later on loses little. */
export function onFilesFound(
  context: Context,
  input: JobInput<'find_files'>,
  output: JobOutput<'find_files'>,
): void {
  const { turn, data } = context;
  const { value: answer, notice = [] } = output ? takeResult(turn, output) : {};
  tell(context, ...notice);
  const search = data.looking?.search;
  if (!answer || !search) return stopSearch(context);
  const lookUps = search.roundsLeft > 0 ? answer.lookUps.slice(0, SEARCH.lookUps) : [];
  search.roundsLeft -= 1;
  if (look(context, { lookUps, files: filesIn(input, answer) })) turn.working(FINDING);
  else stopSearch(context);
}
