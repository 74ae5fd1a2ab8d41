import type { Form } from '../../../../schemas/message.js';
import type { Section, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { INPUT_CHARS } from '../../../adapters/slack/form.js';
import { typedStatement } from '../../../interview/plain/forms.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import { readInto } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { topicOf } from '../../../interview/topics.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Operation } from '../../../specification/operation.js';
import { labelOf } from '../../../specification/sections.js';
import { excerpt } from '../../../text/phrases.js';
import { sharedStems, stemsOf } from '../../../text/words.js';
import { record } from '../changing/apply.js';
import { edit } from '../changing/editing.js';
import { rewording } from '../changing/instructions.js';
import { pairUp } from '../changing/pairing.js';
import type { Context } from '../context.js';
import { linesOn, sectionsOn } from './pages.js';

const MAX_FIELDS = 50;

/** The lines of one section, or of one story's criteria. */
interface Group {
  id: string;
  label: string;
  section: Section;
  story?: string;
  lines: Statement[];
}

/** A section that has no question of its own gets a field only once it has a line. */
function groupsOf({ spec }: SpecData, part: string): Group[] {
  const all = linesOn(spec, part);
  return sectionsOn(spec, part).flatMap((section, index): Group[] => {
    const lines = all.filter((each) => each.section === section);
    if (section !== 'criterion') {
      const isShown =
        index === 0 ||
        lines.length > 0 ||
        (topicOf(section) && !['experience', 'frequency', 'kind', 'size'].includes(section));
      return isShown ? [{ id: topicOf(section) ?? section, label: labelOf(section), section, lines }] : [];
    }
    return all
      .filter((each) => each.section === 'story')
      .map(({ id, text, fields }) => ({
        id: `criteria-${id}`,
        label: `Criteria for ${excerpt(fields?.title ?? text, 60)}`,
        section,
        story: id,
        lines: lines.filter(({ parent }) => parent === id),
      }));
  });
}

const initialOf = ({ lines }: Group): string => lines.map(typedStatement).join('\n');

/** Nothing if a field wouldn't hold its text. The edit is then typed. */
export function editForm(data: SpecData, part: string): Form | undefined {
  const fields = groupsOf(data, part).map((group) => ({
    id: group.id,
    label: group.label,
    kind: group.section === 'name' ? ('line' as const) : ('lines' as const),
    initial: initialOf(group),
    optional: group.section !== 'name' || group.lines.length === 0,
  }));
  if (fields.length > MAX_FIELDS || fields.some(({ initial }) => initial.length > INPUT_CHARS))
    return undefined;
  return { title: 'Edit', submit: 'Save', fields };
}

export function applyForm(context: Context, part: string, { by, ts, values = {} }: Action): void {
  const { turn, data } = context;
  const all = groupsOf(data, part);
  const entered = Object.values(values).join('\n');
  if (Object.keys(values).some((id) => !all.some((group) => group.id === id)))
    return turn.whisper(
      by,
      `This section changed while your form was open, so I changed nothing.\nYou entered:\n${entered}`,
    );

  // Developers know the ids by now, so a line that has nothing in common with the old one doesn't inherit its id.
  const fit = (old: { text: string }, now: { text: string }): boolean =>
    !data.handedOff || sharedStems(stemsOf(old.text), stemsOf(now.text)) > 0;
  const groups = all
    .filter((group) => (values[group.id] ?? initialOf(group)).trim() !== initialOf(group).trim())
    .map((group) => {
      const olds = group.lines.map((line) => ({ line, text: typedStatement(line) }));
      const news = piecesOf(values[group.id] ?? '', group.section === 'screen').map(({ text, section }) => ({
        text,
        section: section ?? group.section,
      }));
      return { group, ...pairUp(olds, news, (old, now) => now.section === group.section && fit(old, now)) };
    });
  const written = groups.flatMap(({ changed, added }) => [...changed.map(([, now]) => now), ...added]);
  const remark = record(
    context,
    { by, ts, text: written.map(({ text }) => text).join('\n') },
    { clicked: true },
  );
  const message = citable(data, remark);
  // Criteria come first, because a story that goes takes its own along.
  const operations = groups
    .toReversed()
    .flatMap(({ group, changed, gone, added }): Operation[] => [
      ...changed.map(([{ line }, { text }]) => rewording(message, line, text)),
      ...gone.map(({ line }): Operation => ({ op: 'remove', id: line.id, evidence: [] })),
      ...added.flatMap(({ text, section }) =>
        readInto(data.spec, message, section, group.story ? [group.story] : [], text),
      ),
    ]);
  edit(context, remark, operations);
}
