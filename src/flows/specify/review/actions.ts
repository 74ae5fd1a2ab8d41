import type { ReplyEvent } from '../../../../schemas/event.js';
import type { Topic } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import type { Phase } from '../../../../schemas/spec-thread.js';
import { askAgain } from '../../../interview/plain/agenda.js';
import { readInto } from '../../../interview/plain/reader.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { citable, unreadIn } from '../../../interview/record.js';
import { wasShown } from '../../../runtime/thread/match.js';
import { hasModel } from '../../../runtime/thread/model.js';
import type { Action } from '../../../runtime/thread/script.js';
import { failuresOf, untestedStories } from '../../../specification/gate.js';
import { statementsIn } from '../../../specification/statements.js';
import { listed } from '../../../text/phrases.js';
import { advance } from '../advance.js';
import { record } from '../changing/apply.js';
import { edit, obey } from '../changing/editing.js';
import type { Actions, Context } from '../context.js';
import { editInWords } from '../hearing/plain.js';
import { applyForm } from './edit-form.js';
import { unconfirmedPages } from './pages.js';
import { askForEdit } from './show.js';

const MAX_ASSENT_WORDS = 8;
/** The questions behind each part. */
const REVISITED: Record<string, Topic[]> = {
  fix: ['fix.steps', 'fix.actual', 'fix.expected', 'fix.unchanged'],
  problem: ['purpose.problem', 'users.who'],
  goals: ['purpose.success', 'scope.out'],
  stories: ['users.stories', 'criteria'],
  decision: ['design.decision', 'design.options'],
  architecture: ['design.interface', 'edge_cases.strategy', 'edge_cases.boundaries'],
  data: ['design.data'],
  wireframes: ['design.interface'],
};

type Review = Extract<Phase, { name: 'review' }>;

/** For Confirm or Proceed, typed when neither is on offer. */
export function explainWhyNot({ turn, data }: Context, by: Person): void {
  const lacks = data.ended ? failuresOf(data.spec).map(({ message }) => message) : [];
  const why =
    lacks.length > 0
      ? `I can't hand this off yet: the spec needs ${listed(lacks)}.`
      : 'There is nothing to confirm just now.';
  turn.whisper(by, `${why}${data.ended ? '' : ' To stop the questions, type Draft now.'} Nothing changed.`);
}

function inReview(act: (context: Context, review: Review, action: Action) => void): Actions[string] {
  return (context, action) => {
    const { phase } = context.data;
    if (phase.name === 'review') act(context, phase, action);
    else explainWhyNot(context, action.by);
  };
}

function confirm(context: Context, by: Person, only?: string): void {
  const { turn, data } = context;
  const pages = unconfirmedPages(data).filter(({ digest }) => (only ?? digest) === digest);
  data.confirmed.push(...pages.map(({ digest }) => ({ digest, by: by.name, person: by })));
  turn.audit.confirmed(by, `Confirm: ${pages.map(({ title }) => title).join('; ')}`);
  advance(context);
}

/** The owner's plain yes confirms a page. The last one leads to the handoff, so there the bot asks to be sure. */
export function confirmsPage(context: Context, { text, by, ts }: ReplyEvent): boolean {
  const { turn, data } = context;
  const { phase } = data;
  const key = turn.prompt()?.key;
  if (phase.name !== 'review' || phase.editing || by.id !== turn.thread.owner.id || !key) return false;
  const { kind, isSure } = sortMessage(text);
  const isYes = kind === 'agree' && isSure && text.split(/\s+/).length <= MAX_ASSENT_WORDS;
  if (
    !isYes ||
    !wasShown(turn.info, key, ts) ||
    unreadIn(data).length > 0 ||
    unconfirmedPages(data).length < 2
  )
    return false;
  turn.outcome = `${by.name} confirmed`;
  confirm(context, by, phase.digest);
  return true;
}

/** The Edit button, with a form's values or typed words, or with neither. */
export function editPart(context: Context, part: string, action: Action): void {
  if (action.values) return applyForm(context, part, action);
  if (!action.text) return askForEdit(context, part);
  const remark = record(context, action);
  if (obey(context, remark)) return;
  if (hasModel(context.turn)) remark.state = 'unread';
  else editInWords(context, remark, part);
}

export const REVIEW_ACTIONS: Actions = {
  confirm: inReview((context, { digest }, { by }) => confirm(context, by, digest)),
  confirm_all: inReview((context, _, { by }) => confirm(context, by)),
  edit: inReview((context, { section }, action) => editPart(context, section, action)),
  revisit: inReview((context, { section }) => {
    const { data } = context;
    const untested = untestedStories(data.spec);
    const stories = untested.length > 0 ? untested : statementsIn(data.spec, 'story');
    data.queue = (REVISITED[section] ?? []).map((topic) =>
      askAgain(data, topic, topic === 'criteria' ? stories : []),
    );
    advance(context);
  }),
  back: (context) => advance(context),
  rename(context, action) {
    const { turn, data } = context;
    if (!action.text) return turn.whisper(action.by, 'Say what to call it, as in: rename to Order export');
    const remark = record(context, action);
    edit(context, remark, readInto(data.spec, citable(data, remark), 'name'));
  },
};
