import type { Post } from '../../../../schemas/import.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { JobOutput } from '../../../../schemas/job.js';
import type { Situation } from '../../../../schemas/reading.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { outcomesOf } from '../../../interview/model/outcomes.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { remarkById, unreadIn } from '../../../interview/record.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { hasModel, takeResult } from '../../../runtime/thread/model.js';
import { commit, record } from '../changing/apply.js';
import type { Context } from '../context.js';
import { readPlainly } from '../hearing/plain.js';
import { isIdea } from '../hearing/words.js';
import { situationOf } from '../model/requests.js';
import { fileLabelled, isLabelled } from './filing.js';
import { comebacksOf } from './suggestions.js';

const STAGE = 'The interview has not begun. You are reading what the team wrote before it.';

/** Makes each message its author's remark, oldest first. A model also reads "agreed", which may settle a point. */
export function takePosts(context: Context, posts: Post[]): Remark[] {
  const hasSubstance = posts.some(({ text }) => !isChatter(text));
  return posts
    .toSorted((a, b) => Number(a.ts) - Number(b.ts))
    .map(({ ts, by, text, mentions = [] }) => {
      const isRead = hasSubstance && text !== '' && !text.trimStart().startsWith('//');
      return record(
        context,
        { by, ts, text },
        {
          atMs: Math.round(Number(ts) * 1000),
          state: isRead ? 'unread' : 'chatter',
          ...(mentions.length > 0 && { mentions }),
        },
      );
    });
}

/** An edit to a message that was read already waits for the interview's first turn. */
const withoutEdited = (data: SpecData): SpecData => ({
  ...data,
  remarks: data.remarks.filter(({ was }) => was === undefined),
});

/** A label is trusted, unless the talk after it comes back to its point. */
function readByStructure(context: Context, remarks: Remark[]): void {
  const { data } = context;
  if (remarks.length === 0) return;
  const comebacks = comebacksOf(data);
  const hasTalk = data.remarks.some(
    (each) => !isIdea(data, each) && !each.file && !isChatter(each.text) && !isLabelled(context, each),
  );
  for (const remark of remarks) {
    if (isIdea(data, remark)) readPlainly(context, remark);
    else if (isChatter(remark.text)) remark.state = 'chatter';
    else if (hasTalk && comebacks.get(remark)?.later.length) remark.state = 'unused';
    else fileLabelled(context, remark);
  }
}

/** Gives the model the next batch of these remarks, if there is one. With no model, only their labels are read. */
export function awaitsModel(context: Context, ids: number[]): boolean {
  const { turn } = context;
  const data = withoutEdited(context.data);
  const unread = unreadIn(data);
  if (!hasModel(turn)) readByStructure(context, unread);
  const left = unreadIn(data).filter(({ id }) => ids.includes(id)).length;
  if (left === 0) return false;
  // The last word on a point stands, whoever had the first.
  turn.run('read_discussion', { ...situationOf({ ...context, data }), stage: STAGE, editors: 'members' });
  turn.working(left < ids.length ? `reading, with ${left} of ${ids.length} messages to go` : 'reading that');
  return true;
}

/** The model has read a batch. What it couldn't place is left for a person, and nobody is asked about an old message. */
export function onBatchRead(
  context: Context,
  output: JobOutput<'read_discussion'>,
  situation?: Situation,
): void {
  const { turn, data } = context;
  const { value: reading, notice } = takeResult(turn, output);
  if (notice.length > 0) turn.post('notice', notice);
  if (!reading || !situation) {
    readByStructure(context, unreadIn(withoutEdited(data)));
    return;
  }
  const isCurrent = ({ id, text, state }: Remark): boolean =>
    remarkById(data, id)?.text === text && remarkById(data, id)?.state === state;
  // The spec or a message changed while the model read, so it reads again.
  if (situation.spec.version !== data.spec.version || !situation.remarks.every(isCurrent)) return;

  data.agenda = reading.agenda;
  const refused: Remark[] = [];
  for (const { remark: then, kind, result } of outcomesOf({ ...situation, spec: data.spec }, reading)) {
    const remark = remarkById(data, then.id);
    if (!remark) continue;
    if ('refusal' in result) refused.push(remark);
    else if (result.edits.length > 0) commit(context, remark, result, { kind: 'idea', isQuiet: true });
    else if (kind === 'dropped' || kind === 'erase') remark.state = 'chatter';
    // Any other that reads as a statement and left no trace is listed, whatever the model took it for.
    else if (sortMessage(remark.text, undefined, true).kind === 'answer') remark.state = 'unused';
    else remark.state = kind === 'chatter' ? 'chatter' : 'dealt_with';
  }
  // A message that is only quoted under another is used too, and an edit to it has to be followed.
  for (const { id } of data.spec.sources) {
    const remark = remarkById(data, id);
    if (remark && !data.changes.some((change) => change.remark === id))
      commit(context, remark, { spec: data.spec, edits: [] }, { kind: 'idea', isQuiet: true });
  }
  readByStructure(context, refused);
}
