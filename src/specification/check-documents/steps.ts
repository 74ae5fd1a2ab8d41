import { flatten, leaf, type Part, STEP } from './outline.js';
import { isStoryTitle, sectionKind } from './sections.js';

export const CRITERION_ID =
  /^[[(]?((?:AC|FR|NFR|RN?F|SC|REQ)(?:-[A-Z]{1,8})?[-_ ]?#?\d+[a-z]?(?:[.-]\d+)*)\b[\])]?[ :.–—-]*/i;
const SCENARIO = /^(?:scenario|example)\b/i;
const CELL_BULLET = /^(?:[-*•]|\d+[.)]) /;

/** A part's words after others, with a mark between them where one bullet ended and the next began. */
function followedBy(words: string, part: Part, mark: string): string {
  const isBullet = (part.type === 'item' || part.type === 'row') && !STEP.test(part.text);
  return `${words}${isBullet && !/[:;,.!?]$/.test(words) ? mark : ''} ${wholeText(part)}`;
}

/** A part with all that is nested under it, on one line. */
export const wholeText = ({ text, children }: Part): string =>
  children.reduce(
    (words, child, index) => followedBy(words, child, children[index - 1]?.type === child.type ? ';' : ':'),
    text,
  );

export const isScenario = ({ text, shape }: Part): boolean =>
  shape === 'scenario' || (/^(?:given|when|scenario)\b/i.test(text) && /\bthen\b/i.test(text));

/** Whether all that stands under this heading is one scenario, as in OpenSpec and Gherkin. */
export function headsScenario({ type, text, children }: Part): boolean {
  return (
    type === 'heading' &&
    /^scenario\b/i.test(text) &&
    (/^scenario:/i.test(text) || children.some((child) => STEP.test(child.text))) &&
    children.length > 0 &&
    children.filter(isScenario).length <= 1 &&
    !children.some(({ kind }) => kind === 'criteria')
  );
}

/** Makes one part of a scenario that is spread over lines or bullets. Its title isn't part of what it asserts. */
export function joinSteps(siblings: Part[]): Part[] {
  const joined: Part[] = [];
  let open: Part | undefined;
  let hasOutcome = false;
  let isListing = false;
  for (const part of siblings) {
    const steps = part.kind ? [] : flatten(part.children);
    const holdsSteps =
      part.type === 'item' &&
      !isStoryTitle(part.text) &&
      steps.length > 0 &&
      steps.every(({ text }) => STEP.test(text));
    const text = holdsSteps ? wholeText(part) : part.text;
    // A step may end in a list ("Then it shows:").
    isListing &&=
      (part.type === 'item' || part.type === 'row') && part.type !== open?.type && !STEP.test(text);
    const continues = hasOutcome
      ? /^(?:and|but|then)\b/i.test(text) &&
        !(part.isNumbered && open?.isNumbered && /^and\b/i.test(text) && isScenario(siblings[0] ?? part))
      : STEP.test(text) &&
        !(/^when\b/i.test(text) && /^when\b/i.test(open?.text ?? '')) &&
        !(/^(?:given|when)\b.*\bthen\b/i.test(text) && !/^(?:given|scenario)/i.test(open?.text ?? ''));
    if (open && (isListing || continues)) {
      open.text = followedBy(open.text, part, ';');
      hasOutcome ||= !isListing && /\bthen\b/i.test(text);
      isListing ||= text.endsWith(':');
      continue;
    }
    const opening = text.replace(CRITERION_ID, '');
    const isWhole = holdsSteps || (part.type === 'item' && /^given\b/i.test(opening) && !holdsMany(part));
    const copy = isWhole ? { ...part, text: wholeText(part), children: [] } : { ...part };
    const opens =
      copy.children.length === 0 && part.type !== 'heading' && (STEP.test(opening) || SCENARIO.test(opening));
    open = opens ? copy : undefined;
    // "When X, Y" and "WHEN X the system SHALL Y" are whole without a "then".
    hasOutcome = /\bthen\b|^and\b|^when\b(?:[^,]*,.|.*\bshall\b)/i.test(isWhole ? copy.text : opening);
    isListing = text.endsWith(':') && !SCENARIO.test(opening);
    joined.push(copy);
  }
  return joined;
}

/** Whether what stands under this part is several statements, each with an id or a scenario of its own. */
export function holdsMany({ children }: Part): boolean {
  const below = flatten(children);
  return (
    below.some(({ text }) => CRITERION_ID.test(text)) ||
    below.filter(({ text }) => /^(?:given|when)\b.*\bthen\b|^then\b/i.test(text)).length > 1
  );
}

/** A table that traces stories or criteria holds only their numbers. */
export const isReference = (cell: string): boolean =>
  !/\p{L}/u.test(cell.replace(/\b(?:[A-Z][A-Z-]{0,12}|Stor(?:y|ies))[_ ]?#?\d\w*/g, ''));

export function rowCriteria(cells: NonNullable<Part['cells']>, listed: boolean): string[] {
  const id = cells.find(({ text }) => text !== '' && text.replace(CRITERION_ID, '') === '');
  const prefix = id ? `${id.text}: ` : '';
  const steps = cells.filter(({ column, text }) => STEP.test(column) && text);
  if (steps.some(({ column }) => /^then/i.test(column))) {
    return [
      prefix + steps.map(({ column, text }) => (STEP.test(text) ? text : `${column} ${text}`)).join(' '),
    ];
  }
  const others = cells.filter((cell) => cell !== id);
  const column = (name: RegExp): (typeof cells)[number] | undefined =>
    others.find((cell) => name.test(cell.column));
  const labelled = others.find((cell) => sectionKind(cell.column, 'loose') === 'criteria');
  const cell = listed
    ? (labelled ??
      column(/expected|outcome/i) ??
      column(/criteri|description|requirement/i) ??
      others.toSorted((a, b) => b.text.length - a.text.length)[0])
    : labelled;
  if (!cell || isReference(cell.text)) return [];
  return joinSteps(cellLines(cell.text)).map(({ text }, index) => (index === 0 ? prefix : '') + text);
}

/** A cell's lines. Exports write its bullets as `<br>* …`. */
export function cellLines(cell: string): Part[] {
  return cell
    .replace(/• \s*/g, '• ')
    .split('\u2028')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => leaf(CELL_BULLET.test(line) ? 'item' : 'text', line.replace(CELL_BULLET, ''), 0));
}
