import type { ReplyEvent } from '../../../schemas/event.js';
import type { Remark } from '../../../schemas/interview.js';
import type { Part } from '../../../schemas/message.js';
import type { Statement } from '../../../schemas/spec.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { join, link, md, note, type Rich } from '../../adapters/slack/markup.js';
import { classify } from '../../interview/plain/classifier.js';
import { isSmallTalk, maySayMore, sortMessage } from '../../interview/plain/sorting.js';
import { linkWithin } from '../../runtime/conversation/link.js';
import { citedBy } from '../../specification/statements.js';
import { counted, excerpt } from '../../text/phrases.js';
import { sharedStems, stemsOf } from '../../text/words.js';
import { openQuestionLike } from './hearing/open-question.js';
import { oddsOfErasure, POSSIBLE } from '../../interview/plain/erasure.js';

const MAX_IN_REVIEW = 3;
export const HOW_TO_USE = md`Reply \`use 1 as non-goal\`, or as another topic, to add one, or \`dismiss 1\` to take it off the list.`;

/** The messages with words in them that nothing was done with: oldest first, but with what reads as small talk last. */
export function unusedIn({ remarks }: SpecData): Remark[] {
  const unused = remarks.filter(({ state, text }) => state === 'unused' && text !== '');
  const talk = unused.filter(({ text }) => classify(text).chatter > 0.5);
  return [...unused.filter((remark) => !talk.includes(remark)), ...talk];
}

/** Takes a message off the list once its words are back in the spec, as after Undo or a dropped amendment. */
export function unlistRestored(listed: Remark[], earlier: Statement[], statements: Statement[]): void {
  if (listed.length === 0) return;
  const [then, now] = [citedBy(earlier), citedBy(statements)];
  for (const remark of listed)
    if (remark.state === 'unused' && now.has(remark.id) && !then.has(remark.id)) remark.state = 'dealt_with';
}

/** The unused messages that may hold a requirement. The gate warns of them, and the PRD lists them. */
export function unfiledIn(data: SpecData): Remark[] {
  // Its author's next message was filed, and has most of its words.
  const isRestated = ({ id, by, text }: Remark): boolean => {
    const next = data.remarks.find((later) => later.id > id && later.id <= id + 2 && later.by.id === by.id);
    if (next?.state !== 'dealt_with') return false;
    const words = stemsOf(text);
    return sharedStems(words, stemsOf(next.text)) * 2 >= words.size;
  };
  const mayMatter = (remark: Remark): boolean => {
    const { kind, isSure } = sortMessage(remark.text);
    if (['answer', 'correct', 'undecided'].includes(kind)) return true;
    return (
      maySayMore(remark.text, { kind, isSure }) ||
      (kind !== 'question' && openQuestionLike(data, remark) !== undefined)
    );
  };
  // Whatever it was taken for, what may be a request to be erased is never quoted.
  const quotable = unusedIn(data).filter(({ text }) => oddsOfErasure(text) < POSSIBLE);
  return quotable.filter((remark) =>
    remark.atMs < data.startedAtMs ? !isSmallTalk(remark.text) : !isRestated(remark) && mayMatter(remark),
  );
}

/** A message of the thread. Without a `ts`, as for a slash command, it is the thread's root. */
export function permalinkOf({ spec }: SpecData, ts: ReplyEvent['ts'] | undefined): string | undefined {
  return spec.link && ts ? linkWithin(spec.link, ts) : spec.link;
}

export function unusedLines(data: SpecData): Rich[] {
  return unusedIn(data).map(
    ({ by, ts, text }, index) =>
      md`${index + 1}. ${link(permalinkOf(data, ts), by.name)}: “${excerpt(text, 60)}”`,
  );
}

/** Nothing if every message is used. */
export function unusedNote(data: SpecData, canUse = true): Part[] {
  const lines = unusedLines(data);
  if (lines.length === 0) return [];
  const more = lines.length - MAX_IN_REVIEW;
  return [
    note(
      join([
        `${counted(lines.length, 'message')} that no document uses:`,
        ...lines.slice(0, MAX_IN_REVIEW),
        ...(more > 0 ? [md`and ${more} more. Type \`unused\` to see them all.`] : []),
        ...(canUse ? [HOW_TO_USE] : []),
      ]),
    ),
  ];
}
