import type { ReplyEvent } from '../../../../schemas/event.js';
import { type Change, featureTopicSchema } from '../../../../schemas/interview.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import { type Section, sectionSchema, type Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { sectionFor } from '../../../interview/plain/reader.js';
import { answeredQuestions, questionById } from '../../../interview/record.js';
import { topicOf, TOPICS } from '../../../interview/topics.js';
import { buttons, offersIn, plainWords } from '../../../runtime/thread/offers.js';
import type { Operation } from '../../../specification/operation.js';
import { labelOf, sectionNamed, sectionsOf } from '../../../specification/sections.js';
import { statementsIn } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { advance } from '../advance.js';
import { type Actions, type Context, currentQuestion, tell } from '../context.js';
import { forgetNamed, movableIn, namedTo, otherAuthorOf, ownAnswer } from '../hearing/last-answer.js';
import { LATE_SLOT, MOVE_MINE } from '../offers.js';
import { apply, lastChange } from './apply.js';
import { reopenQuestion } from './undo.js';
import { makingRoom } from '../../../interview/goal/clerk.js';
import { gradeFor } from '../../../interview/goal/values.js';

const MAX_TARGETS = 4;
const WHOSE_SLOT = 'whose';
const TYPED = /^move (?:it |that |(mine|my (?:(.{1,60}) )?(?:answer|message|reply)) )?(?:to )?(.+)$/;

const lastToWrite = ({ changes }: SpecData, id: string | undefined): Change | undefined =>
  id ? changes.findLast(({ edits }) => edits.some(({ after }) => after?.id === id)) : undefined;

/** The change that last wrote the statement which the open "Where does it belong?" quotes. */
function askedAbout({ turn, data }: Context): Change | undefined {
  const [offer] = offersIn(turn.prompt(LATE_SLOT)?.parts ?? []);
  return lastToWrite(data, offer?.id.startsWith('move_to:') ? offer.id.split(':')[2] : undefined);
}

function movable({ turn, data }: Context, by: Person, change: Change | undefined): Statement[] {
  const made = movableIn(data, change);
  if (made.length > 0) return made;
  const how = ownAnswer(data, by) ? md` For your own last answer, type \`move mine\`.` : '';
  turn.whisper(by, md`The last thing filed added no statement, so there is nothing to move.${how}`);
  return [];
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
  const other = otherAuthorOf(data, change, by);
  const parts = [
    text(md`Where does ${other ? `${other}'s ` : ''}“${excerpt(first.text, 100)}” belong?`),
    buttons(targets),
    ...(other && ownAnswer(data, by) ? [buttons([MOVE_MINE])] : []),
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
  const other = otherAuthorOf(data, change, by);
  const room = makingRoom(data.spec, statements, section);
  const moves = operations.filter((each) => !room.disputing.some(({ id }) => 'id' in each && each.id === id));
  if (!apply(context, { by }, [...room.operations, ...moves], how)) return;
  forgetNamed(data, by);
  const old = room.replaced.map((each) => `, in place of “${excerpt(each.text, 170)}”`).join('');
  turn.retire(LATE_SLOT);
  turn.retire(`${WHOSE_SLOT}:${by.id}`);
  tell(
    context,
    note(
      md`${other ? `${by.name} moved ${other}'s answer` : 'Moved'} to *${labelOf(section)}*: ${excerpt(statements.map((each) => each.text).join(' · '), 170)}${old}`,
    ),
  );
  reopenQuestion(data, reopens);
  if (closes ?? reopens) advance(context);
}

function withOwn({ turn, data }: Context, by: Person, act: (own: Change) => void, words?: string): void {
  const own = ownAnswer(data, by, words) ?? ownAnswer(data, by);
  if (own) act(own);
  else turn.whisper(by, 'Nothing of yours is filed, so there is nothing to move.');
}

/** Asks first, if the answer at hand is a colleague's and this person may mean their own. */
function moveOrAskWhose(context: Context, section: Section, by: Person): void {
  const { turn, data } = context;
  const change = namedTo(data, by) ?? askedAbout(context) ?? lastChange(data);
  const other = otherAuthorOf(data, change, by);
  const [theirs] = movableIn(data, change);
  const [own] = other ? movableIn(data, ownAnswer(data, by)) : [];
  if (!other || !own || !theirs || own.section === section) return move(context, section, by, change);
  const parts = [
    text(
      md`Which goes to *${labelOf(section)}*?\n• Yours: “${excerpt(own.text, 100)}”\n• ${other}'s: “${excerpt(theirs.text, 100)}”`,
    ),
    buttons([
      { id: `move_to:${section}:${own.id}`, label: 'Mine' },
      { id: `move_to:${section}:${theirs.id}`, label: 'Theirs' },
    ]),
  ];
  turn.askPrivately(by, parts, WHOSE_SLOT);
}

export const MOVE_ACTIONS: Actions = {
  move: (context, { by, isTyped }) => offerMove(context, by, isTyped ? namedTo(context.data, by) : undefined),
  move_mine(context, { by, argument }) {
    // The message that the button came with only asked for this.
    const asking = context.data.remarks.findLast(({ ts, state }) => ts === argument && state === 'unused');
    if (asking) asking.state = 'chatter';
    withOwn(context, by, (own) => offerMove(context, by, own));
  },
  move_to(context, { by, argument }) {
    const [place, id] = argument.split(':');
    // Buttons of format 1 name a question.
    const question = questionById(context.data, place);
    const section = question ? sectionFor(question) : sectionSchema.safeParse(place).data;
    if (section) move(context, section, by, lastToWrite(context.data, id) ?? askedAbout(context));
    else offerMove(context, by);
  },
};

/** "move to non-goals", or "move my answer to problem". Anything else that starts with "move" is left to the readers. */
export function onTypedMove(context: Context, { text: typed, by }: ReplyEvent): boolean {
  const [, mine, words, name = ''] = TYPED.exec(plainWords(typed)) ?? [];
  const { spec } = context.data;
  const topic = spec.kind ? undefined : featureTopicSchema.safeParse(name).data;
  const section = topic ? TOPICS[topic].section : sectionNamed(name, spec);
  if (!section || by.access !== 'member') return false;
  if (mine)
    withOwn(context, by, (own) => move(context, section, by, own), words === 'last' ? undefined : words);
  else moveOrAskWhose(context, section, by);
  return true;
}
