import { FILES_LINE, type Hit } from '../schemas/memory.js';
import type { Situation } from '../schemas/reading.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import type { Encoder } from '../src/adapters/model/encoder.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { type About, lookInSpec, type Memory, type Search } from '../src/delivery/memory/memory.js';
import { worthQuoting } from '../src/delivery/memory/neighbours.js';
import type { RepoSpecs } from '../src/delivery/memory/repo-specs.js';
import { within } from '../src/delivery/memory/within.js';
import { unreadIn } from '../src/interview/record.js';
import { nameOf } from '../src/specification/statements.js';
import type { MayShowCode } from './looking.js';
import { placeNow } from './place.js';
import type { JobContext, Processor, Processors } from './processor.js';

const MAX_NEIGHBOURS = 3;
/** Nobody asked for neighbours, so they must be nearer than a search's hits. */
const NEIGHBOUR_SCORE = 0.45;
/** In a spec that is near, a non-goal or a decision may be a little further off. */
const AROUND = { minScore: NEIGHBOUR_SCORE * 0.85, linesPerSpec: 10, limit: 60 };
const ENCODING_PATIENCE_MS = 5000;
/** The model's question waits for this. */
const REPO_PATIENCE_MS = 500;
const MAX_ANSWER_LINES = 3;
const MAX_LINES_FOR_MODEL = 12;

interface Dependencies {
  memory: Memory;
  encoder: Encoder;
  mayShowCode: MayShowCode;
  repoSpecs: RepoSpecs;
  repositories: Repositories;
  directory: Directory;
}

/** What may be posted in a channel: threads that all its members can read, and the files of this repository. */
async function postable({ directory, repositories }: Dependencies, repo: string | null, place: JobContext) {
  const { channel, shared } = await placeNow(directory, place);
  const isAllowed = repositories.allowedIn({ channel, shared }).some(({ name }) => name === repo);
  return {
    isAllowed,
    where: (spec: About) => spec.channel !== undefined || (isAllowed && spec.repo === repo),
    mayRead: async (id: string) => id === channel || (!shared && directory.canAllSee(channel, id)),
  };
}

export function memoryProcessors(
  parts: Dependencies,
): Pick<Processors, 'neighbours' | 'look_in_spec' | 'may_list_files'> {
  const { memory, encoder, repoSpecs, directory } = parts;
  const mayList = async (repo: string, place: JobContext) => (await postable(parts, repo, place)).isAllowed;
  const quotable = async (search: Search): Promise<Hit[]> => {
    const { hits } = await memory.search(search);
    return hits.length > 0 ? worthQuoting(hits, (await memory.search({ ...search, ...AROUND })).hits) : [];
  };
  return {
    async neighbours({ idea, owner, repo, commit }, place) {
      if (repo && commit) await repoSpecs.refresh(repo, place, commit);
      await within(ENCODING_PATIENCE_MS, memory.encodeAll());
      const near = { words: idea, limit: MAX_NEIGHBOURS, linesPerSpec: 1, minScore: NEIGHBOUR_SCORE };
      const here = await postable(parts, repo, place);
      const forAll = await quotable({ ...near, ...here });
      const forOwner = await quotable({
        ...near,
        where: ({ channel }) => channel !== undefined,
        mayRead: async (id) => (await directory.canSee(owner, id)) && !(await here.mayRead(id)),
      });
      return { forAll, forOwner };
    },
    async look_in_spec({ spec, question, filesOf }, place) {
      const more = filesOf && (await mayList(filesOf, place)) ? [FILES_LINE] : [];
      return lookInSpec(spec, question, MAX_ANSWER_LINES, encoder, more);
    },
    may_list_files: ({ repo }, place) => mayList(repo, place),
  };
}

const forModel = ({ spec, line }: Hit): string =>
  `${spec.name} (${[spec.path, line?.id].filter(Boolean).join(' ')}) ${line?.label}: ${line?.text}`;

async function earlierFor(parts: Dependencies, situation: Situation, place: JobContext): Promise<string[]> {
  const { spec, repo } = situation;
  if (repo?.commit)
    await within(
      REPO_PATIENCE_MS,
      parts.repoSpecs.refresh(repo.name, place, repo.commit).catch(() => undefined),
    );
  const { where, mayRead } = await postable(parts, repo?.name ?? null, place);
  const mayShowFiles = repo !== null && (await parts.mayShowCode(repo.name, place));
  const words = [
    spec.statements.length > 0 ? nameOf(spec) : '',
    ...unreadIn(situation).map(({ text }) => text),
  ];
  const { hits } = await parts.memory.search({
    words: words.join('\n'),
    limit: MAX_LINES_FOR_MODEL,
    where: (other) =>
      where(other) && (mayShowFiles || !other.path) && (other.link === undefined || other.link !== spec.link),
    mayRead,
  });
  return hits.map(forModel);
}

/** Gives the model what other specs say about the new messages. It is looked up each turn, so no thread keeps a copy. */
export function withEarlierSpecs(parts: Dependencies, read: Processor<'read'>): Processor<'read'> {
  return async (situation, place) => {
    const isWorthIt = !situation.spec.kind && unreadIn(situation).length > 0;
    // The interview goes on without them.
    const otherSpecs = isWorthIt ? await earlierFor(parts, situation, place).catch(() => []) : [];
    return read(otherSpecs.length > 0 ? { ...situation, otherSpecs } : situation, place);
  };
}
