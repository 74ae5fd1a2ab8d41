import { MAX_CODE_FILES } from '../../../../schemas/code.js';
import type { JobInput } from '../../../../schemas/job.js';
import type { Section, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { criteriaOf, partsOf, statementsIn } from '../../../specification/statements.js';
import { shortHashOf } from '../../../text/hash.js';
import type { Context } from '../context.js';
import { enter } from '../phases.js';

/** What isn't to be built, and what the bot words the same for any spec. */
const NOT_THE_WORK: Section[] = [
  'non_goal',
  'unchanged',
  'alternative',
  'question',
  'objection',
  'dissent',
  'kind',
  'size',
  'experience',
  'frequency',
];

/** A model may have reworded a name away, so the words that it rests on count too. */
function searchWords(statement: Statement): string[] {
  const quotes = statement.evidence.filter(({ kind }) => kind === 'quote').map(({ text }) => text);
  return [...partsOf(statement), ...quotes.filter((quote) => !statement.text.includes(quote))];
}

export const mappingOf = (data: SpecData): NonNullable<SpecData['mapping']> =>
  (data.mapping ??= { added: [], removed: [] });

/** Nothing without a commit to read: no repository, an empty one, or a thread of format 1. */
function mapRequest({ turn, data }: Context): JobInput<'map_code'> | undefined {
  const { spec, repo, request, modelFiles = [] } = data;
  if (!repo?.commit || !turn.thread.repo) return undefined;
  const { added, removed } = mappingOf(data);
  const work = spec.statements.filter(({ section }) => !NOT_THE_WORK.includes(section));
  return {
    repo: turn.thread.repo,
    commit: repo.commit,
    text: [...new Set([request.prompt, ...work.flatMap(searchWords)])].join('\n'),
    stories: statementsIn(spec, 'story').map((story) => ({
      id: story.id,
      text: [story, ...criteriaOf(spec, story)].flatMap(searchWords).join('\n'),
    })),
    modelFiles,
    added,
    removed,
    // Taking a file out brings no weaker guess in.
    limit: Math.min(MAX_CODE_FILES, Math.max(1, MAX_CODE_FILES - removed.length) + added.length),
  };
}

/** Makes the list of files again, unless it was made from the spec as it stands. */
export function startMapping(context: Context): void {
  const { turn, data } = context;
  const request = mapRequest(context);
  if (!request) return;
  const stamp = shortHashOf(JSON.stringify(request));
  if (mappingOf(data).stamp === stamp) return;
  mappingOf(data).stamp = stamp;
  turn.forget('map_code');
  turn.run('map_code', request);
  turn.working('looking for the files');
}

/** Before the gate, so that the documents have the files of the spec as it was confirmed. */
export function awaitsMap(context: Context): boolean {
  const { turn, data } = context;
  // The approvers have the documents.
  if (data.signOff?.round?.key) return false;
  startMapping(context);
  if (!turn.isRunning('map_code')) return false;
  enter(data, { name: 'checking' });
  turn.retire();
  return true;
}

/** Before the review. An edit there doesn't wait for a new list. */
export function awaitsFirstMap(context: Context): boolean {
  const { phase, handedOff, confirmed } = context.data;
  return !handedOff && confirmed.length === 0 && phase.name !== 'review' && awaitsMap(context);
}
