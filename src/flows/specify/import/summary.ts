import type { Importing } from '../../../../schemas/import.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import type { Spec } from '../../../../schemas/spec.js';
import { join, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { agreed, bothSides, disagreementsIn } from '../../../specification/disagreements.js';
import { citedBy, nameOf, statementsIn } from '../../../specification/statements.js';
import { capped, counted, excerpt, listed } from '../../../text/phrases.js';
import { bySection } from '../changing/describe.js';
import type { Context } from '../context.js';
import { offerToSort } from './sorting.js';

export const MAX_MESSAGES = 500;
const MAX_NAMED = 5;

const named = ({ name, access }: Person): string => (access === 'member' ? name : `${name}, ${access}`);

function few(items: string[]): string[] {
  const all = [...new Set(items)];
  return all.length > MAX_NAMED
    ? [...all.slice(0, MAX_NAMED - 1), `${all.length - MAX_NAMED + 1} more`]
    : all;
}

/** What rests on these remarks, a line for each section, with who said it. */
function understood(whole: Spec, remarks: Remark[]): Rich[] {
  const standing = agreed(whole).statements;
  const spec = { ...whole, statements: whole.statements.filter((each) => standing.includes(each)) };
  const sections = new Set(spec.statements.map(({ section }) => section));
  sections.delete('name');
  sections.delete('objection');
  return [...sections].flatMap((section) => {
    const statements = statementsIn(spec, section).filter(({ evidence }) =>
      remarks.some(({ id }) => evidence.some(({ source }) => source === id)),
    );
    const cited = citedBy(statements);
    const who = few(remarks.filter(({ id }) => cited.has(id)).map(({ by }) => named(by))).join(' · ');
    const isDiscussion = remarks.some(({ file }) => !file);
    return bySection(statements).map((line) => (isDiscussion ? md`${line} _(${who})_` : line));
  });
}

/** Both sides of what these remarks left in dispute. */
function disputed(spec: Spec, remarks: Remark[]): (Rich | string)[] {
  const lines = disagreementsIn(spec)
    .filter(({ objection }) =>
      objection.evidence.some(({ source }) => remarks.some(({ id }) => id === source)),
    )
    .map((each) => md`• *Not agreed*: ${bothSides(spec, each)}`);
  return capped(lines, MAX_NAMED);
}

/** Says what an import filed and what it left out, and offers the rest for sorting. */
export function showSummary(
  context: Context,
  { automatic, beyond }: Importing,
  taken: NonNullable<Importing['taken']>,
): void {
  const { turn, data } = context;
  const remarks = data.remarks.filter(({ id }) => taken.remarks.includes(id));
  const posts = remarks.filter(({ file }) => !file);
  const lines = [...understood(data.spec, remarks), ...disputed(data.spec, remarks)];
  const isAllRead = !remarks.some(({ state }) => state === 'unused' || state === 'unread');
  const dropped = posts.filter(({ state }) => state === 'chatter').length + automatic;
  const unread = few(taken.unread.map((heading) => excerpt(heading, 40)));
  const read = listed([
    ...(posts.length > 0 ? [counted(posts.length + automatic, 'message')] : []),
    ...taken.files,
  ]);
  const notes = [
    dropped > 0 && `I left out ${dropped} as chatter${hasModel(turn) ? ', overruled' : ''} or automatic.`,
    unread.length > 0 && `Sections I didn't use: ${listed(unread)}.`,
    data.phase.name === 'opening' &&
      statementsIn(data.spec, 'name').length > 0 &&
      `I call it “${nameOf(data.spec)}”; type “rename to …” to change that.`,
  ].filter(Boolean);
  const cut = `I stopped at my limit of ${MAX_MESSAGES} messages, so I haven't read the last ${beyond}. Repeat what matters from them.`;
  turn.post('import', [
    text(
      lines.length > 0
        ? join([md`I read ${read}, and will ask only about the gaps. I understood:`, ...lines])
        : md`I read ${read}${isAllRead ? ', and found nothing new for the spec' : ''}.`,
    ),
    ...(beyond > 0 ? [text(cut)] : []),
    ...(notes.length > 0 ? [note(notes.join(' '))] : []),
  ]);
  if (remarks.some(({ state }) => state === 'unused')) offerToSort(context);
}
