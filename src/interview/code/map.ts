import { posix } from 'node:path';
import { isolated } from '../../adapters/process/isolated.js';
import {
  type CodeFile,
  type CodeLine,
  type Mapped,
  type MapRequest,
  MAX_CODE_FILES,
} from '../../../schemas/code.js';
import { Code, type CodeAddress } from '../../adapters/git/code.js';
import { isSource } from './kinds.js';
import { Ranker, type Ranking } from './likely.js';
import { isTelling, namesIn, type Place, placesOf, typesIn } from './names.js';
import { endsIn, filesEnding } from './paths.js';
import { testsOf } from './tests.js';
import { ownWords, resolveFrames, splitTrace } from './trace.js';

/** So that a long trace, or names that are all over the code, leave room for the rest. */
const MAX_TRACE_FILES = 4;
const MAX_NAMED_FILES = 8;
const GUESSES_BESIDE_TRACE = 2;
const MAX_LINES = 3;
const FILES_PER_STORY = 3;
const MAX_STORIES = 30;
/** A guess that scores less than this share of the best isn't worth a look. */
const MIN_SHARE = 0.3;

const fileAt = (path: string, basis: CodeFile['basis'], lines: CodeLine[] = []): CodeFile => ({
  path,
  isNew: false,
  basis,
  lines,
  stories: [],
  tests: [],
});

function strongIn(ranking: Ranking): string[] {
  const [best = 0] = ranking.values();
  return [...ranking].filter(([, score]) => score >= best * MIN_SHARE).map(([path]) => path);
}

async function namedAt(code: Code, { path, line }: Place): Promise<CodeFile> {
  const lines = line === undefined ? [] : ((await code.lines(path)) ?? []);
  return fileAt(
    path,
    'named',
    lines.filter((each) => each.line === line),
  );
}

/** A path that git doesn't have, and that could be made. */
async function canBeCreated(code: Code, path: string): Promise<boolean> {
  const isPlain = /^[^/.][^\p{Cc}\\:]*\.\w+$/u.test(path) && posix.normalize(path) === path;
  return isPlain && !(await code.has(path));
}

/** The files that people added to the list. A whole path that isn't there is a new file. */
async function addedFiles(code: Code, added: string[], unknown: string[]): Promise<CodeFile[]> {
  const found: CodeFile[] = [];
  for (const name of added) {
    const [path, other] = filesEnding(await code.files(), name).filter((file) => endsIn(file, name));
    if (path && !other) found.push(fileAt(path, 'named'));
    else if (!path && name.includes('/') && (await canBeCreated(code, name)))
      found.push({ ...fileAt(name, 'named'), isNew: true });
    else unknown.push(name);
  }
  return found;
}

/** The files of the names in the spec. A source file's path in a folder that exists is a new file. */
async function namedFiles(
  code: Code,
  prose: string,
  request: MapRequest,
  ranker: Ranker,
  ranking: Ranking,
  unknown: string[],
) {
  const paths = [...(await code.files())];
  const found: CodeFile[][] = [];
  const storiesWith = (name: string): string[] =>
    request.stories.filter((story) => story.text.includes(name)).map(({ id }) => id);
  for (const name of namesIn(prose)) {
    const { text } = name;
    const places = await placesOf(code, name, ranking);
    const files = isTelling(places) ? await Promise.all(places.map((place) => namedAt(code, place))) : [];
    const isPath = text.includes('/') && isSource(text);
    if (places.length === 0) {
      const hasFolder = isPath && paths.some((path) => path.startsWith(`${posix.dirname(text)}/`));
      if (hasFolder && (await canBeCreated(code, text)))
        files.push({ ...fileAt(text, 'named'), isNew: true });
      else if (isPath || name.isMarked) unknown.push(text);
    }
    found.push(files.map((file) => ({ ...file, stories: storiesWith(text) })));
  }
  const types = [...(await typesIn(code, prose, ranker)).values()].filter((places) => places.length === 1);
  const declaring = await Promise.all(types.flat().map((place) => namedAt(code, place)));
  return [...found.toSorted((a, b) => a.length - b.length).flat(), ...declaring];
}

/** One entry for each path, with all that is known of it. */
function merged(files: CodeFile[]): CodeFile[] {
  const byPath = new Map<string, CodeFile>();
  for (const file of files) {
    const first = byPath.get(file.path) ?? file;
    // Lines that are shown as a trace's must be in it.
    const more = first.basis === 'trace' ? [] : file.lines;
    const lines = new Map([...first.lines, ...more].map((line) => [line.line, line]));
    byPath.set(file.path, {
      ...first,
      why: first.why ?? file.why,
      lines: [...lines.values()].slice(0, MAX_LINES),
      stories: [...new Set([...first.stories, ...file.stories])],
    });
  }
  return [...byPath.values()];
}

/** The model's files as they stand at this commit, which may not be the one that it read. */
async function modelFilesIn(code: Code, { modelFiles, stories }: MapRequest): Promise<CodeFile[]> {
  const found: CodeFile[] = [];
  for (const file of modelFiles) {
    const lines = await code.lines(file.path);
    if (!lines && !(file.isNew && (await canBeCreated(code, file.path)))) continue;
    found.push({
      ...file,
      isNew: !lines,
      lines: file.lines.filter(({ line, text }) => lines?.[line - 1]?.text === text),
      stories: file.stories.filter((id) => stories.some((story) => story.id === id)),
    });
  }
  return found;
}

/** Where a spec's work falls in the code: what people named, their traces, the model's files, and then guesses. */
async function mapAt(address: CodeAddress, request: MapRequest): Promise<Mapped> {
  const code = Code.at(address);
  const { text, added, removed } = request;
  const { frames, prose } = splitTrace(text);
  const ranker = await Ranker.for(code, prose, 'thorough');
  const ranking = ranker.rank(prose);
  const isKept = (path: string): boolean => !removed.includes(path);
  const stories = request.stories.slice(0, MAX_STORIES).map(({ id, text: own }) => ({
    id,
    likely: strongIn(ranker.rank(own)).filter(isKept),
  }));
  const guesses = strongIn(ranking).filter(isKept);
  // A story's own best file comes early, so that a small story isn't crowded out by a large one.
  const ofStories = stories
    .flatMap(({ likely }) => likely.slice(0, 1))
    .filter((path) => guesses.includes(path));

  const unknown: string[] = [];
  const chosen = await addedFiles(code, added, unknown);
  const traced = [...(await resolveFrames(code, frames))].map(([path, lines]) =>
    fileAt(path, 'trace', lines),
  );
  const named = merged(await namedFiles(code, ownWords(text), request, ranker, ranking, unknown));
  const ofModel = await modelFilesIn(code, request);
  // The model lists only source files, so its silence on any other says nothing.
  const isUsed = ({ path, basis, isNew }: CodeFile): boolean =>
    basis === 'named' &&
    !isNew &&
    isSource(path) &&
    ofModel.length > 0 &&
    !ofModel.some((file) => file.path === path);
  const sure = merged([
    ...traced.slice(0, MAX_TRACE_FILES),
    ...named.slice(0, MAX_NAMED_FILES),
    ...ofModel,
  ]).map((file) => (isUsed(file) ? { ...file, isUsed: true } : file));
  // The model has read the trace, so a frame that it passed over comes last.
  const isMereFrame = ({ path, basis }: CodeFile): boolean =>
    basis === 'trace' && ofModel.length > 0 && ![...ofModel, ...named].some((file) => file.path === path);
  const room = ofModel.length > 0 ? 0 : traced.length > 0 ? GUESSES_BESIDE_TRACE : Infinity;
  const likely = new Set([
    ...guesses.slice(0, MAX_CODE_FILES / 2),
    ...ofStories,
    ...guesses.slice(0, MAX_CODE_FILES),
  ]);
  const suggested = [
    ...sure.toSorted((a, b) => +isUsed(a) - +isUsed(b) || +isMereFrame(a) - +isMereFrame(b)),
    ...[...likely]
      .filter((path) => !sure.some((file) => file.path === path))
      .slice(0, room)
      .map((path) => fileAt(path, 'likely')),
  ];
  const files = merged([...chosen, ...suggested.filter(({ path }) => isKept(path))]).slice(0, request.limit);

  const listed = stories.map(({ id, likely }) => ({
    id,
    likely: likely.filter((path) => files.some((file) => file.path === path)),
  }));
  /** The stories that rank it among their first, or failing that the one that ranks it highest. */
  const storiesOf = (path: string): string[] => {
    const places = listed
      .map(({ id, likely }) => ({ id, at: likely.indexOf(path) }))
      .filter(({ at }) => at >= 0);
    const last = Math.max(FILES_PER_STORY - 1, Math.min(...places.map(({ at }) => at)));
    return places.filter(({ at }) => at <= last).map(({ id }) => id);
  };
  const tests = await testsOf(
    code,
    files.map(({ path }) => path),
  );
  return {
    commit: code.commit,
    files: files.map((file) => ({
      ...file,
      stories: file.stories.length > 0 || file.basis === 'model' ? file.stories : storiesOf(file.path),
      tests: tests.get(file.path) ?? [],
    })),
    unknown,
  };
}

const mapIsolated = isolated(import.meta.url, mapAt, {
  doing: () => 'Looking for the files to change',
  advice: 'Name the files yourself.',
  seconds: 120,
  isSmall: ({ isSmall }) => isSmall,
});

export const mapCode = async (code: Code, request: MapRequest): Promise<Mapped> =>
  mapIsolated(await code.address(), request);
