import type { Amendment } from '../../../schemas/amendment.js';
import type { Reopening } from '../../../schemas/handoff-input.js';
import type { Change } from '../../../schemas/interview.js';
import type { JobInput } from '../../../schemas/job.js';
import type { HandedOff, SpecData } from '../../../schemas/spec-thread.js';
import { digestsOf } from '../../delivery/amend/digest.js';
import { Coverage } from '../../interview/coverage.js';
import { CATEGORIES, categoryOf } from '../../interview/topics.js';
import { renderDocuments } from '../../specification/documents/render.js';
import { traceabilityOf } from '../../specification/documents/traceability.js';
import { oneLine } from '../../text/lists.js';
import { dayOf } from '../../text/phrases.js';
import { type Difference, differencesOf, wordsToRemove } from './amend/differences.js';
import type { Context } from './context.js';
import { editionOf, ID_SUFFIX_CHARS, sessionIdOf } from './edition.js';
import { enter } from './phases.js';

function dialogueOf(data: SpecData): JobInput<'handoff'>['dialogue'] {
  const { turns, covered, asked } = new Coverage(data);
  return {
    turns,
    categoriesCovered: covered.map(({ id }) => id),
    categoriesRemaining: CATEGORIES.filter((category) => !covered.includes(category)).map(({ id }) => id),
    lastCategory: asked.map(({ topic }) => categoryOf(topic)).findLast(Boolean)?.id ?? null,
    warningShown: data.warned,
    autoCompleted: data.ended === 'limit',
  };
}

/** Whoever opened it and whoever confirmed it. Someone who took words back may have opened it only for that. */
function creditsOf(changes: Change[], owner: string): string[] {
  const namesOf = (kind: Change['kind']): string[] =>
    changes.flatMap((each) => (each.kind === kind ? each.by : []));
  const acts = namesOf('amendment');
  const opener = acts.slice(0, 1).filter((name) => !namesOf('revision').includes(name));
  return [...new Set([...opener, acts.at(-1) ?? owner].map(oneLine))];
}

function amendmentOf(
  { turn, data }: Context,
  { edition, documents, attached, changes }: HandedOff,
): Amendment {
  const differences = differencesOf(data);
  const ids = (kind: Difference['kind']): string[] =>
    differences.filter((each) => each.hasId && each.kind === kind).map(({ label }) => label);
  const topics = [...new Set(differences.flatMap(({ label, hasId }) => (hasId ? [] : [label])))];
  const removedFrom = topics.filter((topic) =>
    differences.every(({ label, kind }) => label !== topic || kind === 'removed'),
  );
  return {
    number: edition.amendments.length + 1,
    date: dayOf(turn.atMs),
    by: creditsOf(data.changes.slice(changes), turn.thread.owner.name),
    added: ids('added'),
    changed: ids('changed'),
    removed: ids('removed'),
    topics,
    ...(removedFrom.length > 0 && { removedFrom }),
    supersedes: [...new Set([...digestsOf(documents), ...attached])],
  };
}

function sessionFacts(context: Context, finishedAtMs: number) {
  const { turn, data } = context;
  const { repo, model } = turn.thread;
  const sessionId = sessionIdOf(context);
  return {
    repo,
    sessionId,
    slug: sessionId.slice(0, -ID_SUFFIX_CHARS - 1),
    config: data.request.config,
    startedAtMs: data.startedAtMs,
    finishedAtMs,
    dialogue: dialogueOf(data),
    ...(model && { usage: model.usage }),
  };
}

/** For a job that may find the session's branch gone. */
export function reopeningOf(context: Context): Reopening | undefined {
  if (!context.data.handedOff || !context.turn.thread.repo) return undefined;
  const { atMs, documents, traceability, edition } = context.data.handedOff;
  const { amendments } = edition;
  return { ...sessionFacts(context, atMs), documents, traceability, amendments, replaceStateFile: true };
}

/** Starts the handoff, or the amendment of a spec that was handed off before. */
export function startWriting(context: Context, replaceStateFile: boolean): void {
  const { turn, data } = context;
  const { handedOff: before } = data;
  const { repo } = turn.thread;
  const edition = editionOf(context);
  if (before) edition.amendments = [...edition.amendments, amendmentOf(context, before)];
  const written = {
    edition,
    documents: renderDocuments(edition),
    traceability: traceabilityOf(edition.spec),
  };
  const atMs = before?.atMs ?? turn.atMs;
  const input: JobInput<'handoff'> = { ...written, ...sessionFacts(context, atMs), replaceStateFile };
  enter(data, { name: 'writing', version: { ...written, atMs, attached: [], changes: data.changes.length } });
  turn.retire();
  if (!before)
    return void turn.run(
      'handoff',
      input,
      repo ? 'write the documents and the branch' : 'write the documents',
    );
  const { documents, traceability } = before;
  const amending = {
    before: { documents, traceability },
    specBefore: before.edition.spec,
    amendments: edition.amendments,
    atMs: turn.atMs,
    takenBack: wordsToRemove(data, written),
  };
  turn.run('amend', { ...input, ...amending, prefer: data.amendment?.prefer }, 'write the amendment');
}

/** What was being written is now what developers have. An amendment needs approvals of its own. */
export function finishWriting(data: SpecData, version: HandedOff): void {
  data.handedOff = version;
  delete data.amendment;
  if (data.signOff)
    data.signOff = { approvers: data.signOff.approvers, round: null, approvals: [], objectors: [] };
}
