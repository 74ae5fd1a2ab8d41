import { posix } from 'node:path';

const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kts?|scala|groovy|rb|erb|haml|slim|rake|php|twig|cs|cshtml|razor|fs|vb|swift|mm?|[ch]|cc|[ch]pp|cxx|hh|dart|exs?|heex|eex|erl|hs|elm|ml|clj[sc]?|lua|pl|pm|r|jl|zig|nim|sh|ps1|sql|prisma|graphql|proto|tf|s?v|vhdl?|html?|tmpl|tpl|gohtml|templ|jinja2?|j2|hbs|ejs|pug|njk|liquid|s?css|sass|less)$/i;
const TEST_FOLDER =
  /(?:^|\/)(?:_*tests?_*|specs?|e2e|cypress|testing|[\w.]+[.-]tests?|tests?[_-]\w+|e2e[_-]tests?|(?:android|integration)Test)\//i;
const TEST_NAME =
  /^(?:e2e[_-])?test[_-]|(?:[._-](?:tests?|spec|cy|e2e)|(?<=[a-z\d])(?:Tests?|Spec)|^tests?)(?=\.\w+$)/;
const NOT_WRITTEN_BY_HAND =
  /(?:^|\/)(?:\.[^/]+|dist|generated|third[_-]party|docs?|examples?|_*(?:fixtures|mocks|snapshots)_*|testdata|migrate|\w*migrations)\/|[.-](?:min|bundle|pb|gen|generated|g|stories)\.\w+$|_pb2\.py$/i;
const TRANSLATIONS = /(?:^|\/)(?:locales?|langs?|i18n|l10n|intl|translations?|messages)\//i;
const ENGLISH = /(?:^|[/._])en(?:[-_](?:US|GB))?[/.]/;
const LOCALE = /(?:^|[/._])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:\.\w+$|\/)/;

export const isTest = (path: string): boolean =>
  SOURCE.test(path) && (TEST_FOLDER.test(path) || TEST_NAME.test(posix.basename(path)));

function isTranslation(path: string): boolean {
  const folder = TRANSLATIONS.exec(path);
  return folder !== null && LOCALE.test(path.slice(folder.index + folder[0].length));
}

/** The English wording of the product, by key. */
export const isWording = (path: string): boolean =>
  isTranslation(path) && ENGLISH.test(path) && /\.(?:json|ya?ml|properties|ini|[jt]s)$/.test(path);

/** Code that people change. Tests, docs, translations, past migrations and what a tool wrote aren't. */
export const isSource = (path: string): boolean =>
  SOURCE.test(path) && !isTest(path) && !NOT_WRITTEN_BY_HAND.test(path) && !isTranslation(path);

/** A file's name without its folder, its ending and the mark of a test. */
export const bareNameOf = (path: string): string =>
  posix
    .basename(path)
    .replace(TEST_NAME, '')
    .replace(/\.\w+$/, '');
