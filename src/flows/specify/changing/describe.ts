import type { Edit, Statement } from '../../../../schemas/spec.js';
import { join, md, type Rich } from '../../../adapters/slack/markup.js';
import { aimOfView, TAKE_OUT } from '../../../specification/disagreements.js';
import { labelOf, nounOf, prefixOf } from '../../../specification/sections.js';
import { authorsOf, isLooseAnswer, wordsOf } from '../../../specification/statements.js';
import { netOf } from '../../../specification/taking-back.js';
import { capped, counted, excerpt, listed } from '../../../text/phrases.js';
import type { Changed } from '../../../specification/draft.js';

const MAX_LINES = 6;
/** A goal has no review, so each field that changes is shown, with what it held. */
const MAX_GOAL_LINES = 30;
const MAX_LINE_CHARS = 170;
const MAX_GIST_CHARS = 80;
const MAX_IN_GIST = 2;
const MAX_IDS = 12;

/** One short line for each section. */
export function bySection(statements: Statement[]): Rich[] {
  return [...new Set(statements.map(({ section }) => section))].map((section) => {
    const own = statements
      .filter((each) => each.section === section)
      .map((each) => excerpt(wordsOf(each), MAX_GIST_CHARS));
    return md`• *${labelOf(section)}*: ${capped(own, MAX_IN_GIST).join(' · ')}`;
  });
}

/** Such as "AC-004 and AC-005 (Criteria), 1 line under Quality", with none of their words. */
export function placesOf(statements: Statement[]): string {
  return [...new Set(statements.map(({ section }) => section))]
    .map((section) => {
      const ids = statements.filter((each) => each.section === section).map(({ id }) => id);
      // The documents show no other ids.
      return prefixOf(section) === 'ST'
        ? `${counted(ids.length, 'line')} under ${labelOf(section)}`
        : `${listed(capped(ids, MAX_IDS))} (${labelOf(section)})`;
    })
    .join(', ');
}

function editLine({ before, after }: Edit, showsOld: boolean): Rich[] {
  const statement = after ?? before;
  if (!statement) return [];
  if (statement.section === 'dissent')
    return after ? [md`*Settled*: ${excerpt(after.text, 2 * MAX_LINE_CHARS)}`] : [];
  const story = statement.section === 'criterion' && statement.parent ? ` for ${statement.parent}` : '';
  const label = isLooseAnswer(statement) ? 'Answered questions' : labelOf(statement.section);
  const line = md`*${label}*${story}: ${excerpt(wordsOf(statement), MAX_LINE_CHARS)}`;
  if (after && (!before || wordsOf(before) === wordsOf(after))) return [line];
  if (after && before)
    return [
      showsOld ? md`${line}, in place of “${excerpt(before.text, MAX_LINE_CHARS)}”` : md`${line} _(changed)_`,
    ];
  // An open question that its answer closes needs no mention.
  if (statement.fields?.awaits || statement.section === 'objection') return [];
  return [md`${line} _(${statement.section === 'question' ? 'closed' : 'removed'})_`];
}

/** A statement that goes, and a new one at its place in the same section, read as one change. */
function paired(edits: Edit[]): Edit[] {
  const isReplacement = (gone: Edit | undefined, made: Edit | undefined): boolean =>
    !!gone && !!made && !gone.after && !made.before && gone.before?.section === made.after?.section;
  return edits.flatMap((edit, at) => {
    if (isReplacement(edit, edits[at + 1])) return [];
    return isReplacement(edits[at - 1], edit) ? { ...edit, before: edits[at - 1]?.before } : edit;
  });
}

/** What some edits come to, one statement a line. */
export function editLines(edits: Edit[], isGoal = false): (Rich | string)[] {
  const lines = (isGoal ? paired(netOf(edits)) : netOf(edits)).flatMap((edit) => editLine(edit, isGoal));
  const most = isGoal ? MAX_GOAL_LINES : MAX_LINES;
  // "and 1 more" would take as much room as the line.
  return lines.length === most + 1 ? lines : capped(lines, most);
}

/** Says where someone's words were filed, and how they now read. */
export function acknowledgement(name: string, { spec, edits }: Changed, isIdea: boolean): Rich {
  const named = edits.map(({ after, ...edit }) => ({
    ...edit,
    after: after?.text === TAKE_OUT ? { ...after, text: aimOfView(spec, after) } : after,
  }));
  const lines = editLines(named, spec.kind === 'goal');
  const [only] = lines;
  if (!only) return md`Noted, ${name}. That adds nothing to the ${nounOf(spec)}.`;
  const authors = authorsOf(spec, { evidence: edits.flatMap(({ after }) => after?.evidence ?? []) });
  const isOthers = authors.length > 0 && !authors.includes(name);
  const whose = isOthers ? md`${name} filed ${listed(authors)}'s words` : md`From ${name}`;
  if (lines.length === 1 && !isIdea) return md`${whose}${isOthers ? '' : ','} under ${only}`;
  return join([isIdea ? 'I already have:' : md`${whose}:`, ...lines.map((line) => md`• ${line}`)]);
}
