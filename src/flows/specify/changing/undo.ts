import type { Change, Question } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { spoken } from '../../../interview/plain/pieces.js';
import { answersTo, questionById, remarkById, unreadIn } from '../../../interview/record.js';
import { topicLabel } from '../../../interview/topics.js';
import { revert, withIdsFreed } from '../../../specification/taking-back.js';
import { excerpt } from '../../../text/phrases.js';
import { type Context, currentQuestion, tell } from '../context.js';
import { forgetNamed } from '../hearing/last-answer.js';
import { enter } from '../phases.js';
import { leaveQuestion } from '../questions/next.js';
import { lastChange } from './apply.js';
import { forget, listOrphans } from './forgetting.js';
import { staleIn } from './rereading.js';

const NAMES: Partial<Record<Change['kind'], string>> = { enough: 'word', ruling: 'decision' };

function nameOfChange({ kind, edits }: Change): string {
  const askedOf = edits.find(({ before, after }) => !before && after?.fields?.askedOf)?.after?.fields
    ?.askedOf;
  return askedOf ? `question to ${askedOf}` : (NAMES[kind] ?? kind);
}

const quoted = (words = ''): string => words && `: “${excerpt(words, 100)}”`;

/** Puts a question back on screen if it has lost its only answer. */
export function reopenQuestion(data: SpecData, question: Question | undefined): void {
  if (!question || answersTo(data, question).length > 0) return;
  const current = currentQuestion(data);
  data.queue = data.queue.filter(({ kind }) => kind === 'again');
  if (current?.kind === 'again' && current !== question) data.queue.unshift(current);
  if (question.kind !== 'again' && data.ended !== 'asked' && !data.handedOff && !data.coldRead)
    data.ended = null;
  enter(data, { name: 'asking', question: question.id });
}

/** Takes back the last thing said, even if the model has yet to read it. False if there is nothing. */
export function undo(context: Context, by: Person, before = Infinity, named?: Change): boolean {
  const { turn, data } = context;
  const unread = unreadIn(data).findLast(({ id, was }) => id < before && id > 1 && was === undefined);
  const change = named ?? lastChange(data);
  forgetNamed(data, by);
  if (unread && !named) {
    unread.state = 'dealt_with';
    reopenQuestion(data, questionById(data, unread.question));
    tell(context, note(md`Took back ${unread.by.name}'s message${quoted(unread.text)}`));
  } else if (change) {
    const earlier = data.spec;
    const { spec } = revert(earlier, change.edits);
    data.spec = data.handedOff ? spec : withIdsFreed(spec, change.edits);
    data.changes = data.changes.filter((other) => other !== change);
    listOrphans(data, earlier, change.remark);
    const remark = remarkById(data, change.remark);
    if (remark && change.wasListed) remark.state = 'unused';
    if (remark?.was !== undefined) {
      // Its edit no longer needs reading.
      Object.assign(remark, { was: undefined, state: 'dealt_with' });
      forget(data, staleIn(data, remark));
    }
    const question = questionById(data, change.question);
    if (change.kind === 'enough') leaveQuestion(context);
    reopenQuestion(data, question);
    const topic = question && !question.byModel ? md` on *${topicLabel(question.topic)}*` : '';
    const words = quoted(remark && spoken(remark.text, data.questions));
    const who = change.by === by.name ? 'Took back' : `${by.name} took back`;
    tell(context, note(md`${who} ${change.by}'s ${nameOfChange(change)}${topic}${words}`));
  } else {
    const inAmendment =
      'This amendment has no change to take back. What was handed off changes only by an edit.';
    turn.whisper(by, data.handedOff ? inAmendment : 'There is no answer to undo.');
  }
  return (unread ?? change) !== undefined;
}
