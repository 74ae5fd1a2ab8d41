import { posix } from 'node:path';
import type { CodeFile } from '../../../schemas/code.js';
import type { Plan, Task, TaskFile } from '../../../schemas/plan.js';
import { isTest } from '../../interview/code/kinds.js';
import { endsIn, testFinder } from '../../interview/code/paths.js';
import { sharedStems, stemsOf } from '../../text/words.js';
import type { Codebase } from './existing.js';

/** A word with an ending, perhaps in folders. A URL or a route starts with a slash, and isn't one. */
const PATH = /(?<![\w./@:+[\])-]|\/\()(?:\.\/)?([\w.@+[\]-][\w.@+[\]()/-]*\.[a-z]\w{0,7})(?![\w/])/g;

const pathsIn = (text: string): string[] => [...text.matchAll(PATH)].map(([, path = '']) => path);
export const withoutPaths = (text: string): string => text.replace(PATH, ' ');

/** The paths in a text that neither the repository, the design's files nor the `sources` have. */
export function falsePaths(text: string, { files, paths }: Codebase, sources: string[]): string[] {
  const known = [...paths, ...files.map(({ path }) => path), ...sources.flatMap(pathsIn)];
  const endings = new Set(known.filter((path) => path.includes('/')).map((path) => posix.extname(path)));
  // Neither `order.total` nor Node.js is a file.
  const isPath = (word: string): boolean =>
    word.includes('/') || (endings.has(posix.extname(word)) && !/^[A-Z]\w*\.js$/.test(word));
  return pathsIn(text).filter((word) => isPath(word) && !known.some((path) => endsIn(path, word)));
}

/** The design's files that a text names, and any other of the repository's that it names in full. */
export function filesNamedIn(text: string, { files, paths, used }: Codebase): CodeFile[] {
  return [...new Set(pathsIn(text))].flatMap((word) => {
    const designed = files.filter(({ path }) => (paths.has(word) ? path === word : endsIn(path, word)));
    if (designed.length > 0 || !paths.has(word) || used.includes(word)) return designed;
    // A test that the design gives for a file is no guess.
    const basis = files.some(({ tests }) => tests.includes(word)) ? 'named' : 'likely';
    return [{ path: word, isNew: false, basis, lines: [], stories: [], tests: testFinder(paths)(word) }];
  });
}

const stemsOfFile = ({ path, why = '', lines }: CodeFile): Set<string> =>
  stemsOf(
    [path.replace(/\.\w+$/, '').replace(/[/-]/g, ' '), why, ...lines.map(({ text }) => text)].join(' '),
  );

/** A task that meets criteria takes its stories' files. Other work takes those of them that share its words, if any do. */
function filesFor(task: Task, files: CodeFile[]): CodeFile[] {
  const { user_stories } = task.traces_to;
  const own = files.filter(
    ({ stories }) =>
      stories.length === 0 || user_stories.length === 0 || stories.some((id) => user_stories.includes(id)),
  );
  if (task.acceptance_criteria.length > 0 && own.length > 0) return own;
  const stems = stemsOf(`${task.title} ${task.objective}`);
  const close = (own.length > 0 ? own : files).filter((file) => sharedStems(stems, stemsOfFile(file)) > 0);
  return close.length > 0 ? close : own;
}

const entryOf = ({ path, isNew, basis, tests }: CodeFile): TaskFile => ({
  path,
  is_new: isNew,
  is_guess: basis === 'likely',
  tests,
});

const writesTest = ({ task_type }: Task): boolean =>
  task_type === 'add_test' || task_type === 'integration_test';

/** A task that writes a test starts in a test file: that of its surest file, or else one that the design lists. */
function testFileOf(task: Task, files: CodeFile[]): CodeFile[] {
  if (!writesTest(task)) return [];
  const [surest] = files;
  const [path] = surest?.tests ?? [];
  return surest && path
    ? [{ ...surest, path, isNew: false, tests: [] }]
    : files.filter((file) => isTest(file.path));
}

function assigned(tasks: Task[], filesOf: (task: Task, index: number) => CodeFile[]): Plan {
  return {
    tasks: tasks.map((task, index) => {
      const files = new Map(filesOf(task, index).map((file) => [file.path, entryOf(file)]));
      return files.size > 0 ? { ...task, code_files: [...files.values()] } : task;
    }),
  };
}

/** Gives each of a model's tasks the files that it names. A test that names no test file gets that of what it tests. */
export function withNamedFiles({ tasks }: Plan, codebase: Codebase): Plan {
  const namedBy = ({ title, objective }: Task): CodeFile[] => filesNamedIn(`${title} ${objective}`, codebase);
  return assigned(tasks, (task, index) => {
    // A file is new until a task has made it. A test of it doesn't.
    const made = tasks
      .slice(0, index)
      .flatMap((earlier) => namedBy(earlier).filter(({ path }) => !writesTest(earlier) || isTest(path)));
    const own = namedBy(task).map((file) =>
      made.some(({ path }) => path === file.path) ? { ...file, isNew: false } : file,
    );
    if (own.some(({ path }) => isTest(path))) return own;
    const tested =
      own.length > 0 ? own : tasks.filter(({ id }) => task.depends_on.includes(id)).flatMap(namedBy);
    return [
      ...testFileOf(
        task,
        tested.filter(({ tests }) => tests.length > 0),
      ),
      ...own,
    ];
  });
}

/** Gives each task the files that it names, or else its share of the design's. None of those is left without a task. */
export function withFiles({ tasks }: Plan, codebase: Codebase): Plan {
  const named = tasks.map((task) => filesNamedIn(`${task.title} ${task.objective}`, codebase));
  const shares = tasks.map((task) => filesFor(task, codebase.files));
  const first = tasks.map((_, index) => {
    const [own = [], share = []] = [named[index], shares[index]];
    // A new file alone changes nothing: something must call it.
    return own.every(({ isNew }) => isNew) ? [...own, ...share] : own;
  });
  const taken = new Set(first.flat().map(({ path }) => path));
  return assigned(tasks, (task, index) => {
    const left = (shares[index] ?? []).filter(({ path }) => !taken.has(path));
    const own = [...(first[index] ?? []), ...left];
    return [...testFileOf(task, own), ...own];
  });
}
