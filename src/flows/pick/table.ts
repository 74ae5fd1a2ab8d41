import type { Offer, OfferPart, Part } from '../../../schemas/message.js';
import type { StandingSelection, Target } from '../../../schemas/ranking.js';
import { type Table, TARGETS_PER_PAGE } from '../../../schemas/pick-jobs.js';
import { formatScore } from './targets/rank.js';
import { bullets, join, md, note, type Rich, text } from '../../adapters/slack/markup.js';
import { counted, excerpt } from '../../text/phrases.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { buttons } from '../../runtime/thread/offers.js';

/** Within these limits, a page and its table fit one Slack message. */
const PROSE_CHARS = { rationale: 400, differentiation: 250, competition: 150 };
const NAME_CHARS = 80;
const MAX_WARNINGS = 3;
const NONE = '—';

export const SKIP: Offer = { id: 'skip', label: 'Skip', takesText: true, anytime: true };
export const DEFER: Offer = { id: 'defer', label: 'Defer', words: ['later'], anytime: true };
export const OTHER_RUNS: Offer = { id: 'runs', label: 'Other runs', words: ['another run', 'switch run'] };

const PROSE = [
  ['rationale', 'Why'],
  ['differentiation', 'Difference'],
  ['competition', 'Competition'],
] as const;

const pageCount = (table: Table): number => Math.ceil(table.candidates.length / TARGETS_PER_PAGE);

/** In the order that a Pick button counts them: by rank, and then the hidden ones. */
export const targetsOf = ({ candidates, hidden }: Table): Table['candidates'] => [...candidates, ...hidden];

export function targetName({ id, title }: Pick<Target, 'id' | 'title'>): Rich {
  return md`*${excerpt(title, NAME_CHARS)}* (\`${excerpt(id, NAME_CHARS)}\`)`;
}

const scoreOf = ({ score }: Target, { sortedBy }: Table): string =>
  sortedBy === 'score' ? (score === null ? 'unscored' : formatScore(score)) : NONE;

function factorLines({ confidence, factors: { iu, pop, ts }, score, surface }: Target): string[] {
  const factor = (name: string, value: typeof iu): string =>
    value ? `${value.weight} (${name} ${value.level})` : `? (no ${name})`;
  const product = [
    `${confidence} (confidence)`,
    factor('usage', iu),
    factor('size', pop),
    factor('shape', ts),
  ].join(' × ');
  return [
    `Score: ${score === null ? 'none' : formatScore(score)} = ${product}`,
    `Used internally: ${excerpt(surface, NAME_CHARS) || NONE}, ${iu?.level ?? NONE}`,
  ];
}

function grid(table: Table): Part {
  const isScored = table.sortedBy === 'score';
  // The figures come first, since a phone shows only the first few columns.
  const rows = table.shown.map((target) => [
    String(target.rank),
    excerpt(target.id, 40),
    scoreOf(target, table),
    target.confidence.toLocaleString('en', { minimumFractionDigits: 2 }),
    excerpt(target.title, 50),
    excerpt(target.kind, 20),
    ...(isScored ? [target.factors.ts?.level ?? '', target.factors.pop?.level ?? ''] : []),
  ]);
  const heading = ['#', 'Id', 'Score', 'Confidence', 'Title', 'Kind', ...(isScored ? ['Shape', 'Size'] : [])];
  return { kind: 'table', rows: [heading, ...rows] };
}

function entry(target: Target, table: Table): OfferPart {
  const prose = PROSE.map(
    ([field, label]) => md`_${label}:_ ${excerpt(target[field], PROSE_CHARS[field]) || NONE}`,
  );
  const lines = [
    md`${target.rank ?? ''}. ${targetName(target)}`,
    ...prose,
    ...(table.sortedBy === 'score' ? factorLines(target) : []),
  ];
  return { ...text(join(lines)), button: { id: `pick:${target.rank}`, label: 'Pick' } };
}

const isShortened = (target: Target): boolean =>
  Math.max(target.title.length, target.id.length) > NAME_CHARS ||
  PROSE.some(([field]) => target[field].length > PROSE_CHARS[field]);

export function describeSelection({ status, targetId, rationale, by, at }: StandingSelection): Rich {
  if (status === 'unreadable') return md`a \`selection.json\` that I can't read`;
  const what = status === 'skipped' ? md`a skip` : md`\`${excerpt(targetId ?? '', NAME_CHARS)}\``;
  return md`${what}${by ? `, by ${excerpt(by, NAME_CHARS)}` : ''}${at ? ` on ${at.slice(0, 10)}` : ''}${rationale ? ` (“${excerpt(rationale, 150)}”)` : ''}`;
}

function smallPrint(table: Table): Part[] {
  const { hidden, warnings, page } = table;
  const more = warnings.length - MAX_WARNINGS;
  const lines = [
    ...(pageCount(table) > 1 ? [md`Page ${page} of ${pageCount(table)}. Type \`page 2\` to jump.`] : []),
    ...(hidden.length > 0
      ? [
          md`${counted(hidden.length, 'target')} with confidence below 0.5 ${hidden.length === 1 ? 'is' : 'are'} hidden.`,
        ]
      : []),
    ...(table.shown.some(isShortened) ? [md`Long text is shortened. *Full text* attaches all of it.`] : []),
    ...(page === 1
      ? warnings.slice(0, MAX_WARNINGS).map((warning) => md`Warning: ${excerpt(warning, 200)}`)
      : []),
    ...(page === 1 && more > 0 ? [md`And ${counted(more, 'more warning')}, which *Full text* lists.`] : []),
    md`Pick one, or type its id. To add a note, type \`pick id: note\`.`,
  ];
  return [note(join(lines))];
}

export function tableParts(table: Table): OfferPart[] {
  const { page, company, candidates, selection } = table;
  const order =
    table.sortedBy === 'score'
      ? 'by score (confidence × internal usage × size × task shape)'
      : 'by confidence';
  const audience = table.mode === 'produce' ? ' The audience is external developers on the public API.' : '';
  const paging: Offer[] = [
    ...(page > 1 ? [{ id: `page:${page - 1}`, label: 'Previous', words: ['previous page', 'prev'] }] : []),
    ...(page < pageCount(table)
      ? [{ id: `page:${page + 1}`, label: 'Next', words: ['next page', 'more'] }]
      : []),
  ];
  return [
    text(
      md`*${excerpt(company, NAME_CHARS)}*: ${counted(candidates.length, 'candidate')}, ${order}.${audience}`,
    ),
    ...(selection ? [text(md`There is already a selection: ${describeSelection(selection)}.`)] : []),
    grid(table),
    ...table.shown.map((target) => entry(target, table)),
    ...smallPrint(table),
    buttons([...paging, SKIP, DEFER], [{ id: `full_text:${page}`, label: 'Full text' }, OTHER_RUNS, CANCEL]),
  ];
}

/** The page on screen with nothing shortened, as plain text. */
export function fullText(table: Table): string {
  const entries = table.shown.map((target) =>
    [
      `${target.rank}. ${target.title} (${target.id})`,
      ...PROSE.map(([field, label]) => `${label}: ${target[field] || NONE}`),
      ...(table.sortedBy === 'score' ? factorLines(target) : []),
    ].join('\n'),
  );
  const hidden = table.hidden.map(
    ({ id, title, confidence }) => `Hidden: ${title} (${id}), confidence ${confidence}`,
  );
  const warnings = table.warnings.map((warning) => `Warning: ${warning}`);
  return `${[...entries, hidden.join('\n'), warnings.join('\n')].filter(Boolean).join('\n\n')}\n`;
}

/** Why there is nothing to pick, or nothing if there is. */
export function closedParts(table: Table): Part[] | undefined {
  const company = excerpt(table.company, NAME_CHARS);
  const list = (label: string, lines: (string | Rich)[]): Part[] =>
    lines.length > 0 ? [text(md`${label}\n${bullets(lines)}`)] : [];
  if (table.verdict === 'SKIP') {
    return [
      text(md`*${company}*: the verdict is SKIP, so there is nothing to pick.\n${table.skipReason}`),
      ...list('What was searched:', table.searchAttempted),
    ];
  }
  if (table.verdict === 'AMBIGUOUS') {
    const brands = table.subBrands.map(({ name, hint }) => md`*${name}*${hint && `: ${hint}`}`);
    return [
      text(md`*${company}*: the verdict is AMBIGUOUS, so there is nothing to pick yet.\n${table.guidance}`),
      ...list('Sub-brands found:', brands),
      text(md`Run discovery again with \`parent/sub-brand\`.`),
    ];
  }
  if (table.candidates.length > 0) return undefined;
  const why =
    table.hidden.length > 0
      ? `No target has a confidence of 0.5 or more (${table.hidden.length} hidden)`
      : 'The file has no targets';
  return [text(md`*${company}*: ${why}, so there is nothing to pick.`)];
}
