import type { ReplyEvent } from '../../../../schemas/event.js';
import { type Change, featureTopicSchema } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import { type Section, sectionSchema, type Statement } from '../../../../schemas/spec.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { sectionFor } from '../../../interview/plain/reader.js';
import { answeredQuestions, questionById } from '../../../interview/record.js';
import { topicOf, TOPICS } from '../../../interview/topics.js';
import { buttons, offersIn, plainWords } from '../../../runtime/thread/offers.js';
import type { Operation } from '../../../specification/operation.js';
import { labelOf, OPEN_SECTIONS, sectionNamed, sectionsOf } from '../../../specification/sections.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { netOf } from '../../../specification/taking-back.js';
import { excerpt } from '../../../text/phrases.js';
import { advance } from '../advance.js';
import { type Actions, type Context, currentQuestion, tell } from '../context.js';
import { forgetNamed, namedTo } from '../hearing/last-answer.js';
import { LATE_SLOT } from '../offers.js';
import { apply, lastChange } from './apply.js';
import { reopenQuestion } from './undo.js';
import { makingRoom } from '../../../interview/goal/clerk.js';
import { gradeFor } from '../../../interview/goal/values.js';

const MAX_TARGETS = 4;

/** The change that last wrote the statement which the open "Where does it belong?" quotes. */
function askedAbout({ turn, data }: Context): Change | undefined {
  const [offer] = offersIn(turn.prompt(LATE_SLOT)?.parts ?? []);
  const id = offer?.id.startsWith('move_to:') ? offer.id.split(':')[2] : undefined;
  return id ? data.changes.findLast(({ edits }) => edits.some(({ after }) => after?.id === id)) : undefined;
}

/** What an answer put in the spec. A criterion that came with its story moves as a line of its own. */
function movable({ turn, data }: Context, by: Person, change: Change | undefined): Statement[] {
  const made = netOf(change?.kind === 'skip' ? [] : (change?.edits ?? []))
    .filter(({ before }) => !before || change?.kind === 'move')
    .flatMap(({ after }) => statementById(data.spec, after?.id) ?? [])
    .filter(({ section }) => OPEN_SECTIONS.includes(section));
  if (made.length === 0)
    turn.whisper(by, 'The last thing filed added no statement, so there is nothing to move.');
  return made;
}

function offerMove(context: Context, by: Person, change = lastChange(context.data)): void {
  const { turn, data } = context;
  const [first] = movable(context, by, change);
  if (!first) return;
  const current = currentQuestion(data);
  const recent = [...(current ? [current] : []), ...answeredQuestions(data).toReversed()].map(sectionFor);
  const targets = [...new Set([...recent, ...context.kind.places])]
    .filter((section) => section !== first.section)
    .slice(0, MAX_TARGETS)
    .map((section): Offer => ({
      id: `move_to:${section}:${first.id}`,
      label: labelOf(section),
      choice: true,
    }));
  const labels = sectionsOf(data.spec)
    .filter(topicOf)
    .map((section) => labelOf(section).toLowerCase());
  const parts = [
    text(md`Where does “${excerpt(first.text, 100)}” belong?`),
    buttons(targets),
    note(md`Or type \`move to\` and one of: ${labels.join(', ')}.`),
  ];
  turn.ask('notice', parts, LATE_SLOT);
}

export function move(
  context: Context,
  section: Section,
  by: Person,
  change = lastChange(context.data),
): void {
  const { turn, data } = context;
  const statements = movable(context, by, change);
  if (statements.length === 0) return;
  const current = currentQuestion(data);
  const from = questionById(data, change?.question);
  const parentSection = section === 'criterion' ? 'story' : section === 'reason' ? 'decision' : undefined;
  const parents = parentSection
    ? statementsIn(data.spec, parentSection).filter((each) => !statements.includes(each))
    : [];
  const parent = (parents.find(({ id }) => current?.about.includes(id)) ?? parents.at(-1))?.id;
  const children = statements.filter((each) => statements.some(({ id }) => id === each.parent));
  const operations = [...children, ...statements.filter((each) => !children.includes(each))].map(
    ({ id, text: words }): Operation => ({
      op: 'move',
      id,
      section,
      parent,
      fields: gradeFor(section, words),
    }),
  );
  // The model's question was answered all the same: it only chose the wrong section.
  const reopens = from && !from.byModel && sectionFor(from) !== section ? from : undefined;
  const closes = current && !current.byModel && sectionFor(current) === section ? current : undefined;
  const how = { kind: 'move', question: closes?.id, reopens: reopens?.id, isQuiet: true } as const;
  const room = makingRoom(data.spec, statements, section);
  const moves = operations.filter((each) => !room.disputing.some(({ id }) => 'id' in each && each.id === id));
  if (!apply(context, { by }, [...room.operations, ...moves], how)) return;
  forgetNamed(data, by);
  const old = room.replaced.map((each) => `, in place of “${excerpt(each.text, 170)}”`).join('');
  turn.retire(LATE_SLOT);
  tell(
    context,
    note(
      md`Moved to *${labelOf(section)}*: ${excerpt(statements.map((each) => each.text).join(' · '), 170)}${old}`,
    ),
  );
  reopenQuestion(data, reopens);
  if (closes ?? reopens) advance(context);
}

export const MOVE_ACTIONS: Actions = {
  move: (context, { by, isTyped }) => offerMove(context, by, isTyped ? namedTo(context.data, by) : undefined),
  move_to(context, { by, argument }) {
    const [place] = argument.split(':');
    // Buttons of format 1 name a question.
    const question = questionById(context.data, place);
    const section = question ? sectionFor(question) : sectionSchema.safeParse(place).data;
    if (section) move(context, section, by, askedAbout(context));
    else offerMove(context, by);
  },
};

/** "move to non-goals". Anything else that starts with "move" is left to the readers. */
export function onTypedMove(context: Context, { text: typed, by }: ReplyEvent): boolean {
  const name = /^move (?:it |that )?(?:to )?(.+)$/.exec(plainWords(typed))?.[1] ?? '';
  const { spec } = context.data;
  const topic = spec.kind ? undefined : featureTopicSchema.safeParse(name).data;
  const section = topic ? TOPICS[topic].section : sectionNamed(name, spec);
  if (!section || by.access !== 'member') return false;
  move(context, section, by, askedAbout(context) ?? namedTo(context.data, by));
  return true;
}
