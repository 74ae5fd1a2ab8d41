import { posix } from 'node:path';
import type { Code } from '../../adapters/git/code.js';
import { escapeRegExp } from '../../text/words.js';
import { isSource, bareNameOf } from './kinds.js';
import type { Ranker, Ranking } from './likely.js';
import { filesEnding } from './paths.js';
import { declaredIn } from './terms.js';

const MAX_NAMES = 20;
const MAX_FILES_OPENED = 100;
/** A name that is in more files than this doesn't say where the work is. */
const MAX_FILES_PER_NAME = 3;
const FILE_NAME = /\w\.[A-Za-z]\w{0,7}$/;
const ROUTE = /^\/[A-Za-z][\w-]*(?:\/[^/?#]+)*/;
const LITERAL = /^[A-Za-z][\w.-]*$/;
/** A route's parameter as frameworks write it: `:id`, `<int:id>`, `{id}` or `[id]`. */
const PARAMETER = String.raw`[:<{[$][^/]*`;
const COMMENT = /^\s*(?:#\s|\/\/|\/?\*|<!--)/;
const TYPE = /^[\w\s]*?\b(?:class|struct|interface|enum|trait|model|type) ([A-Z]\w+)/;
/** Within a sentence, where the capital was chosen. */
const CAPITALISED = /(?<=[a-z,] )[A-Z][a-z]{2,30}(?![\w/-]|\.\w)/g;
const IDENTIFIER = /^(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$-]{2,})$/;
/** Prose has no such words, but for brands. */
const CODE_SHAPE = /[A-Za-z\d]_[A-Za-z\d]|[a-z][A-Z]|\(\)/;

export interface Name {
  text: string;
  /** It was typed as code. */
  isMarked: boolean;
}

export interface Place {
  path: string;
  line?: number;
}

/** What in a text may be a path, a file's name, a route or an identifier. */
export function namesIn(text: string): Name[] {
  const marked = [...text.matchAll(/(?<!`)`([^`\n]{3,200})`(?!`)/g)].map(([, name = '']) => name);
  const names = text
    .split(/[\s`]+/)
    .filter((word) => word.length <= 200 && !word.includes('://'))
    .map((word) => ({ word, bare: word.replace(/^[("'“‘*]+|(?:['’]s)?[()"'”’*.,;:!?]*$/g, '') }))
    .map(({ word, bare }) => ({ text: bare, isMarked: marked.includes(word) || word.includes('()') }))
    .filter(({ text: name, isMarked }) =>
      isMarked ? name.length > 2 : FILE_NAME.test(name) || ROUTE.test(name) || CODE_SHAPE.test(name),
    );
  const byText = new Map(
    names.toSorted((a, b) => +a.isMarked - +b.isMarked).map((name) => [name.text, name]),
  );
  return [...byText.values()].toSorted((a, b) => +b.isMarked - +a.isMarked).slice(0, MAX_NAMES);
}

interface Use extends Place {
  text: string;
  /** The nearest line above that is less indented. */
  within: string;
}

const indentOf = (line: string): number => line.search(/\S/);

/** For each file that has any, the lines that match and aren't comments. */
async function linesIn(code: Code, paths: string[], pattern: RegExp): Promise<Use[][]> {
  return [...(await code.rawTexts(paths.slice(0, MAX_FILES_OPENED)))]
    .map(([path, content]) =>
      content.split('\n').flatMap((text, at, all) => {
        if (!pattern.test(text) || COMMENT.test(text)) return [];
        const within = all.slice(0, at).findLast((above) => above.trim() && indentOf(above) < indentOf(text));
        return [{ path, line: at + 1, text, within: within ?? '' }];
      }),
    )
    .filter((lines) => lines.length > 0);
}

/** The source files with these words, likeliest first. */
async function sourcesWith(code: Code, words: string, ranking: Ranking): Promise<string[]> {
  return (await code.filesWith(words))
    .filter(isSource)
    .toSorted((a, b) => (ranking.get(b) ?? 0) - (ranking.get(a) ?? 0));
}

const firstOfEach = (uses: Place[][]): Place[] => uses.flatMap((lines) => lines.slice(0, 1));

/** The whole route is in a file's path, or in its text, where the first part of a long one may be mounted elsewhere. */
async function placesOfRoute(code: Code, route: string, ranking: Ranking): Promise<Place[]> {
  const parts = route.slice(1).split('/');
  const shapes = parts.map((part) => (LITERAL.test(part) ? escapeRegExp(part) : PARAMETER));
  const handler = new RegExp(`/${shapes.join('/')}(?:/(?:route|index|\\+?page|\\+server))?\\.\\w+$`);
  const byPath = [...(await code.files())].filter(
    (path) => /(?:^|\/)(?:app|pages|routes)\//.test(path) && isSource(path) && handler.test(path),
  );
  if (byPath.length > 0) return byPath.map((path) => ({ path }));
  const paths = await sourcesWith(code, parts.findLast((part) => LITERAL.test(part)) ?? '', ranking);
  const quoted = (own: string[]): Promise<Use[][]> =>
    linesIn(
      code,
      paths,
      new RegExp(`["'\`](?:[A-Z]+ )?/${own.length > 1 ? '?' : ''}${own.join('/')}/?["'\`]`),
    );
  const uses = await quoted(shapes);
  return firstOfEach(uses.length === 0 && parts.length > 2 ? await quoted(shapes.slice(1)) : uses);
}

/** The types that a text names by a capitalised word, such as "a date on Bookmark". */
export async function typesIn(code: Code, text: string, ranker: Ranker): Promise<Map<string, Place[]>> {
  const found = new Map<string, Place[]>();
  for (const word of new Set(text.match(CAPITALISED))) {
    const paths = ranker.declarersOf(word);
    if (paths.length === 0) continue;
    const uses = await linesIn(code, paths, new RegExp(`\\b${word}\\b`));
    found.set(
      word,
      firstOfEach(uses.map((lines) => lines.filter((use) => TYPE.exec(use.text)?.[1] === word))),
    );
  }
  return found;
}

/** Where a name is declared, or else used. Nothing if it isn't in the code. */
export async function placesOf(code: Code, { text, isMarked }: Name, ranking: Ranking): Promise<Place[]> {
  const files = await code.files();
  const byPath = FILE_NAME.test(text) || isMarked ? filesEnding(files, text) : [];
  if (byPath.length > 0) return byPath.map((path) => ({ path }));
  if (isSource(text) && posix.extname(text) && (text.includes('/') || !isMarked)) return [];
  const [route] = ROUTE.exec(text) ?? [];
  if (route) return placesOfRoute(code, route, ranking);
  const [, name] = IDENTIFIER.exec(text) ?? [];
  if (!name || !(isMarked || CODE_SHAPE.test(name))) return [];

  const whole = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
  const uses = await linesIn(code, await sourcesWith(code, name, ranking), whole);
  const field = new RegExp(`^[\\w\\s]*?${whole.source}(?:[?!]?:|\\s*[=;]|\\s+[\\w*[])`);
  const declares = ({ text: line, within }: Use): boolean =>
    declaredIn(line).includes(name) || (TYPE.test(within) && field.test(line));
  const declared = firstOfEach(uses.map((lines) => lines.filter(declares)));
  if (declared.length > 0) return declared;
  const namesakes = [...files].filter(
    (path) => path.includes(name) && bareNameOf(path) === name && isSource(path),
  );
  if (namesakes.length > 0) return namesakes.map((path) => ({ path }));
  const mayBeBrand = !isMarked && /^[a-z]?[A-Z][^_]*$/.test(name);
  return mayBeBrand ? [] : firstOfEach(uses);
}

export const isTelling = (places: Place[]): boolean => places.length <= MAX_FILES_PER_NAME;
