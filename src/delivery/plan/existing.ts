import type { CodeMap } from '../../../schemas/code.js';
import type { Spec } from '../../../schemas/spec.js';
import type { Code } from '../../adapters/git/code.js';
import { isSource, isTest, bareNameOf } from '../../interview/code/kinds.js';
import { statementsIn, wordsOf } from '../../specification/statements.js';
import { stemsOf } from '../../text/words.js';

const MAX_NAME_WORDS = 3;
/** For `git grep -E`: a class, a type, a schema's model or a table, up to the end of its name. */
const DECLARATION = [
  '^[^[:alnum:]/#*]*([a-z()]+[[:space:]]+){0,3}(class|struct|interface|record|type|model)[[:space:]]+[A-Z][A-Za-z0-9_]*',
  '(CREATE TABLE|create table)( IF NOT EXISTS| if not exists)?[[:space:]]+["`.A-Za-z0-9_]+',
  '(create_table|[a-z]Table|[. ]model)[ (]+[:"\'][A-Za-z0-9_]+',
].join('|');
const SCREEN_FILE =
  /\.(?:[jt]sx|vue|svelte|astro|html?|tmpl|gohtml|templ|erb|haml|twig|cshtml|razor|hbs|ejs)$/i;
/** Such a file is named by its folder. */
const INDEX = /^\+?(?:index|page)$/;
/** What programmers add to the name of a model, and of a screen. */
const MODEL_SUFFIX = /(?<=.)_?(?:model|entity|schema|table)$/i;
const SCREEN_SUFFIX = /(?<=.)[_-]?(?:page|screen|view|dialog|modal)$/i;

/** A model, a table or a screen that the repository already has. */
export interface Existing {
  /** Without an ending such as Model or Page. */
  name: string;
  path: string;
}

/** What a planner knows of the code. */
export interface Codebase {
  /** The design's files that are used and not changed, which no task gets. */
  used: string[];
  /** The design's files. */
  files: CodeMap['files'];
  /** Every file of the repository. */
  paths: ReadonlySet<string>;
  /** By the words of the statement, on data or on a screen, that names it. */
  existing: ReadonlyMap<string, Existing>;
}

export const NO_CODEBASE: Codebase = { used: [], files: [], paths: new Set(), existing: new Map() };

const keyOf = (name: string): string => [...stemsOf(name.replaceAll('-', ' '))].join(' ');

/** The first of `things` that the text's first line names, in any case or number. A longer name wins. */
export function firstNamed(text: string, things: ReadonlyMap<string, Existing>): Existing | undefined {
  const words = [...stemsOf(text.split('\n')[0]?.replaceAll('-', ' ') ?? '')];
  for (const start of words.keys()) {
    for (let length = MAX_NAME_WORDS; length > 0; length -= 1) {
      const found = things.get(words.slice(start, start + length).join(' '));
      if (found) return found;
    }
  }
  return undefined;
}

/** Of several with one name: one in the design's files, then one in a file named after it, then any in source. */
export function byName(things: Existing[], files: CodeMap['files'] = []): Map<string, Existing> {
  const designed = new Set(files.map(({ path }) => path));
  const merit = ({ name, path }: Existing): number =>
    4 * Number(designed.has(path)) +
    2 * Number(keyOf(bareNameOf(path)) === keyOf(name)) +
    Number(isSource(path));
  const best = new Map<string, Existing>();
  for (const thing of things) {
    const key = keyOf(thing.name);
    const rival = best.get(key);
    if (!rival || merit(thing) > merit(rival)) best.set(key, thing);
  }
  return best;
}

async function modelsIn(code: Code): Promise<Existing[]> {
  return (await code.matches(DECLARATION))
    .filter(({ path }) => !isTest(path) && (isSource(path) || /migrat|\.sql$/i.test(path)))
    .map(({ path, text }) => ({ path, name: /(\w+)\W*$/.exec(text)?.[1]?.replace(MODEL_SUFFIX, '') ?? '' }));
}

function screensIn(paths: ReadonlySet<string>): Existing[] {
  return [...paths]
    .filter((path) => SCREEN_FILE.test(path) && isSource(path))
    .map((path) => {
      const name = bareNameOf(path).replace(SCREEN_SUFFIX, '');
      return { path, name: INDEX.test(name) ? (path.split('/').at(-2) ?? name) : name };
    });
}

/** Looks up the spec's data and screens. A design's file that has since gone, or come, is taken as it is now. */
export async function codebaseOf(
  code: Code | undefined,
  spec: Spec | undefined,
  map: CodeMap | undefined,
): Promise<Codebase> {
  if (!code || !spec) return NO_CODEBASE;
  const paths = await code.files();
  const files = (map?.files ?? [])
    .filter(({ path, isNew, isUsed }) => !isUsed && (isNew || paths.has(path)))
    .map((file) => ({
      ...file,
      isNew: !paths.has(file.path),
      tests: file.tests.filter((test) => paths.has(test)),
    }));
  const existing = new Map<string, Existing>();
  for (const section of ['data', 'screen'] as const) {
    const texts = statementsIn(spec, section).map(wordsOf);
    if (texts.length === 0) continue;
    const things = byName(section === 'data' ? await modelsIn(code) : screensIn(paths), files);
    for (const text of texts) {
      const found = firstNamed(text, things);
      if (found) existing.set(text, found);
    }
  }
  const used = (map?.files ?? []).filter(({ isUsed }) => isUsed).map(({ path }) => path);
  return { used, files, paths, existing };
}
