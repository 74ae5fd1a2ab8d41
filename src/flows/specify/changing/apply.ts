import type { Change, Remark } from '../../../../schemas/interview.js';
import type { Situation } from '../../../../schemas/reading.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { addRemark, citable, questionById } from '../../../interview/record.js';
import { speakerOf } from '../../../interview/speaker.js';
import type { Changed } from '../../../specification/draft.js';
import type { Operation } from '../../../specification/operation.js';
import { applyOperations } from '../../../specification/operations.js';
import { citedBy } from '../../../specification/statements.js';
import { type Context, type Said, tell } from '../context.js';
import { acknowledgement } from './describe.js';
import { explainPaste } from './pasted.js';

/** The words that a change comes from, or only the person if they pressed a button. */
type Origin = Remark | Pick<Remark, 'by'>;

type How = Pick<Change, 'kind' | 'question' | 'reopens'> & {
  /** The caller says what changed. */
  isQuiet?: boolean;
};

/** Who may change what others said by talking: the owner, once a draft is up for confirming, and any member in an amendment. */
export function editorsOf({ handedOff, ended }: SpecData): Situation['editors'] {
  return handedOff ? 'members' : ended ? 'owner' : 'nobody';
}

/** Keeps someone's words. They count as unused until something is done with them. */
export function record({ turn, data }: Context, { by, ts, text }: Said, more: Partial<Remark> = {}): Remark {
  // Someone whom Slack didn't name just now would stand in the documents as an id, beside their own name.
  const known = by.unverified
    ? [turn.thread.owner, ...data.remarks.map((remark) => remark.by)].find(
        ({ id, unverified }) => id === by.id && !unverified,
      )
    : undefined;
  return addRemark(data, {
    by: { ...by, name: (known ?? by).name },
    ts,
    text,
    atMs: turn.atMs,
    state: 'unused',
    ...more,
  });
}

/** Lists as unused the messages of others that went only because what they hung on did, such as a story's criteria. */
function listSweptAway(data: SpecData, { by }: Origin, edits: Changed['edits'], kind: Change['kind']): void {
  const gone = edits.flatMap(({ before, after }) => (before && !after ? [before] : []));
  // A ruling first drops the view that it is about.
  const swept = citedBy(
    gone.slice(kind === 'ruling' ? 1 : 0).filter(({ parent }) => gone.some(({ id }) => id === parent)),
  );
  if (swept.size === 0) return;
  const cited = citedBy(data.spec.statements);
  for (const remark of data.remarks)
    if (
      swept.has(remark.id) &&
      !cited.has(remark.id) &&
      remark.by.id !== by.id &&
      remark.state === 'dealt_with'
    )
      remark.state = 'unused';
}

/** Makes a checked change the thread's own. */
export function commit(
  context: Context,
  from: Origin,
  { spec, edits }: Changed,
  { isQuiet, ...how }: How,
): void {
  const { data } = context;
  data.spec = spec;
  const wasListed =
    'id' in from && from.state === 'unused' && from.atMs < context.turn.atMs && how.kind === 'edit';
  data.changes.push({
    ...how,
    by: from.by.name,
    ...('id' in from && { remark: from.id }),
    ...(wasListed && { wasListed }),
    edits,
  });
  if ('id' in from) from.state = 'dealt_with';
  listSweptAway(data, from, edits, how.kind);
  const isOpening = how.kind === 'idea' && data.changes.at(-2)?.kind !== 'idea';
  if (!isQuiet) tell(context, note(acknowledgement(from.by.name, { spec, edits }, isOpening)));
  const opened = edits.find(({ before, after }) => !before && after?.section === 'question')?.after;
  if (opened && !isQuiet && !spec.kind) tell(context, note(md`To answer it, reply \`${opened.id}: …\`.`));
  if ('id' in from) explainPaste(context, from, edits);
}

/** A refusal for a person to read, without the number of the operation. */
export const whyRefused = ({ refusal }: { refusal: string }): string => refusal.replace(/^.*?\): /, '');

/** Checks a person's operations, and tells them of a refusal. A member's explicit edit may change anyone's statement. */
export function attempt(
  { turn, data }: Context,
  from: Origin,
  operations: Operation[],
  kind: Change['kind'],
): Changed | undefined {
  // The bot has asked for another wording, so giving one is no disagreement.
  const isAskedFor = 'id' in from && questionById(data, from.question)?.kind === 'challenge';
  // A goal has no review in which to notice that one's value was edited.
  const isEdit = kind === 'edit' && !data.spec.kind;
  const editors = isEdit || kind === 'move' || isAskedFor ? 'members' : editorsOf(data);
  const speaker = speakerOf(from.by, { owner: turn.thread.owner, editors });
  const messages = 'id' in from ? [citable(data, from)] : [];
  const result = applyOperations(data.spec, operations, { speaker, messages, atMs: turn.atMs });
  if (!('refusal' in result)) return result;
  turn.whisper(from.by, md`I changed nothing: ${whyRefused(result)}.`);
  return undefined;
}

/** Applies a person's operations, or tells them why not. */
export function apply(context: Context, from: Origin, operations: Operation[], how: How): boolean {
  const result = attempt(context, from, operations, how.kind);
  if (result) commit(context, from, result, how);
  return result !== undefined;
}

/** Adds the bot's own assumptions and open questions. */
export function draft({ turn, data }: Context, operations: Operation[]): void {
  const result = applyOperations(data.spec, operations, {
    speaker: undefined,
    messages: [],
    atMs: turn.atMs,
  });
  if (!('refusal' in result)) data.spec = result.spec;
}

/** What Undo and Move act on. A change to a message is taken back by changing the message. */
export function lastChange({ changes, handedOff }: SpecData): Change | undefined {
  const isLive = ({ kind, edits, question, reopens }: Change): boolean =>
    kind === 'enough' || edits.length > 0 || (question ?? reopens) !== undefined;
  return changes.slice(handedOff?.changes).findLast((change) => change.kind !== 'idea' && isLive(change));
}
