import type { Event } from '../../../schemas/event.js';
import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import type { Gone } from '../../../schemas/privacy.js';
import { join, md, note, text } from '../../adapters/slack/markup.js';
import { DELETED } from '../../text/marks.js';
import { excerpt, listed } from '../../text/phrases.js';
import { dropQuotations, isSparing, notIn, printsOf, sparing } from '../../text/prints.js';
import { buttons } from './offers.js';
import type { Action, Saying, Script } from './script.js';
import type { Turn } from './turn.js';
import type { Person } from '../../../schemas/person.js';
import { removesWords } from '../../text/removal.js';

const TOPIC = 'erase_words';
/** Someone who deletes several messages in a row is told once. */
const TELL_AGAIN_MS = 10 * 60_000;
/** Stands before the `ts` in an offer to erase one message. */
const ONE = 'one:';
const PURGING = 'remove my copies of those words';

export const HOW_TO_ERASE = md`\`erase my words\` takes back all that you said here.`;

export const HOW_TO_TAKE_BACK =
  'To take back one message or part of it, delete or edit it in Slack, and I drop those words too.';

export const ERASE_WORDS: Offer = {
  id: 'erase_words',
  label: 'Erase my words',
  words: ['erase my answers', 'erase my data', 'delete my words', 'delete my answers', 'forget my words'],
  who: 'anyone',
  anytime: true,
};
export const ERASE_FOR_GOOD: Offer = {
  id: 'erase_words:yes',
  label: 'Erase for good',
  who: 'anyone',
  style: 'danger',
};
const KEEP: Offer = { id: 'erase_words:no', label: 'Keep my words', who: 'anyone' };

const isOf = (gone: Gone, { user, ts }: Pick<Saying, 'user' | 'ts'>): boolean =>
  'ts' in gone ? ts === gone.ts : user === gone.user;

/** Whether an event that waits somewhere is, or changes, what is gone. */
export function isEventOf(gone: Gone, event: Event): boolean {
  if (event.type !== 'reply' && event.type !== 'edited' && event.type !== 'click') return false;
  return isOf(gone, { user: event.by.id, ts: event.type === 'click' ? event.values?.directTs : event.ts });
}

/** A cancelled thread asks nothing, so of what `change` does only the state and the jobs count. */
function quietIfCancelled(turn: Turn, change: () => void): void {
  const { thread, effects } = turn;
  if (!thread.cancelled) return change();
  const [prompts, earlier] = [thread.prompts.map((prompt) => ({ ...prompt })), effects.length];
  change();
  thread.prompts = prompts;
  effects.push(...effects.splice(earlier).filter(({ type }) => type === 'job'));
}

/** Words that the bot said first, such as an option that someone chose, aren't theirs to take back. */
function printsIn(sayings: Saying[]): number[] {
  return [...new Set(sayings.map(({ earlier }) => earlier))].flatMap((earlier) => {
    const prints = sayings
      .filter((saying) => saying.earlier === earlier)
      .flatMap((saying) => [...printsOf(saying.text), ...(saying.formerPrints ?? [])]);
    return [...notIn(prints, earlier?.() ?? [])];
  });
}

/** Takes every quotation of the words out of the thread, but for what `standing` or a waiting message says too. */
function unquote<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  words: number[],
  standing: Saying[],
): number[] {
  const { thread } = turn;
  const kept = [
    ...standing.filter(({ isPast }) => !isPast),
    ...thread.held,
    ...(thread.withheld?.events ?? []),
  ];
  const prints = notIn(words, [
    ...thread.labels,
    ...kept.flatMap((each) => ('text' in each ? each.text : [])),
  ]);
  if ([...prints].every(isSparing)) return [];
  if (!thread.cancelled) script.takenBack?.(turn, data, prints);
  for (const prompt of thread.prompts) {
    const { key, topic, parts, onlyFor } = prompt;
    const isPosted = turn.info.postedTs(key) !== undefined;
    if (dropQuotations(prompt, prints) && isPosted && !onlyFor) turn.update(key, { topic, parts });
  }
  dropQuotations([thread, data, turn.effects], prints);
  return [...prints];
}

/** Lets `change` take words out of the flow's data, then takes every quotation of them out of all else. */
function forget<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  { gone, known = [], isTold }: { gone: Gone; known?: number[] | undefined; isTold: boolean },
  change: () => void,
): void {
  const { thread } = turn;
  const said = (script.sayings?.(data) ?? []).filter((saying) => isOf(gone, saying));
  const isOther = (event: Event): boolean => !isEventOf(gone, event);
  thread.held = thread.held.filter(isOther);
  if (thread.withheld) thread.withheld.events = thread.withheld.events.filter(isOther);
  quietIfCancelled(turn, change);

  const others = (script.sayings?.(data) ?? []).filter((saying) => !isOf(gone, saying));
  const prints = unquote(
    script,
    turn,
    data,
    [...notIn(known, said[0]?.earlier?.() ?? []), ...printsIn(said)],
    others,
  );
  const author = 'user' in gone ? gone.user : said[0]?.user;
  turn.run('purge_words', { gone, prints, ...(isTold && { author }) }, PURGING);
}

/** An edit that only adds words or mends a typo takes nothing back. */
export function onEdited<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  event: Extract<Event, { type: 'edited' }>,
): void {
  const { thread } = turn;
  const said = (script.sayings?.(data) ?? []).filter(({ ts }) => ts === event.ts);
  if (said[0] && removesWords(said[0].text, event.text)) {
    // A word that one edit keeps may be the very one that another takes out.
    const others = thread.editedOut?.filter((print) => !isSparing(print)) ?? sparing(event.text);
    thread.editedOut = [...others, ...notIn(printsIn(said), [event.text])];
  }
  script.messageChanged?.(turn, data, event);
}

/** Spares the words that are still in the flow's wording of the edited message, as its own words are spared. */
function sparedByWording(sayings: Saying[], editedOut: number[]): number[] {
  const spared = new Set(editedOut.filter(isSparing));
  const edited = sayings.find(({ text, formerPrints }) => {
    const own = new Set(formerPrints ? sparing(text) : []);
    return own.size > 0 && own.size === spared.size && [...own].every((print) => spared.has(print));
  });
  return sayings.flatMap(({ ts, isPast, text }) => (ts && ts === edited?.ts && !isPast ? sparing(text) : []));
}

/** Waits for the flow to take edits in, since what it keeps of the old words must stay. */
export function settleEdits<Data>(script: Script<Data>, turn: Turn, data: Data): void {
  const { editedOut } = turn.thread;
  if (!editedOut || script.isReading?.(data)) return;
  delete turn.thread.editedOut;
  const sayings = script.sayings?.(data) ?? [];
  const prints = unquote(script, turn, data, [...editedOut, ...sparedByWording(sayings, editedOut)], sayings);
  if (prints.length > 0) turn.run('purge_words', { prints }, PURGING);
}

export function onDeleted<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  event: Extract<Event, { type: 'deleted' }>,
): void {
  forget(script, turn, data, { gone: { ts: event.ts }, known: event.prints, isTold: true }, () =>
    script.messageChanged?.(turn, data, event),
  );
}

/** `isTold`: they asked for it themselves, here. An operator's request has nobody to tell. */
export function eraseWordsOf<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  user: string,
  isTold = false,
): void {
  forget(script, turn, data, { gone: { user }, isTold }, () => script.eraseWords?.(turn, data, user));
}

/** As if its author had deleted the message. */
function eraseMessage<Data>(script: Script<Data>, turn: Turn, data: Data, by: Person, ts: string): void {
  if (!script.sayings?.(data).some((said) => said.ts === ts && said.user === by.id && said.text !== ''))
    return turn.whisper(by, 'That message is gone already.');
  forget(script, turn, data, { gone: { ts }, isTold: false }, () =>
    script.messageChanged?.(turn, data, { type: 'deleted', atMs: turn.atMs, ts }),
  );
  const beyond = listed(['Slack, where only you can delete it', ...(script.copies?.(data) ?? []), 'backups']);
  turn.whisper(by, md`I'm erasing my copies of that message. It may still be in ${beyond}.`);
}

/** Takes any offer to erase, or to keep. */
export function onEraseOffer<Data>(script: Script<Data>, turn: Turn, data: Data, action: Action): void {
  const { argument, by } = action;
  if (argument === 'no') return turn.whisper(by, 'Nothing changed.');
  if (argument === 'yes') return eraseWordsOf(script, turn, data, by.id, true);
  if (argument.startsWith(ONE)) return eraseMessage(script, turn, data, by, argument.slice(ONE.length));
  if (!script.sayings)
    return turn.whisper(
      by,
      'This thread takes no answers. Its owner can type `delete data` to remove all of it.',
    );
  askToErase(turn, by);
}

/** `others` are for a message that may have meant something else. Each of `messages` can be erased alone. */
export function askToErase(
  turn: Turn,
  by: Person,
  others: Offer[] = [],
  messages: Pick<Saying, 'ts' | 'text'>[] = [],
): void {
  const lines = messages.map((each, at) => md`${at + 1}. “${excerpt(each.text, 100)}”`);
  const singles = messages.map(({ ts }, at): Offer => ({
    id: `${ERASE_WORDS.id}:${ONE}${ts}`,
    label: `Erase message ${at + 1}`,
    who: 'anyone',
  }));
  const parts = [
    ...(singles.length > 0
      ? [text(join([md`*Erase one message?* That can't be undone.`, ...lines])), buttons(singles)]
      : []),
    text(md`*Erase all that you said in this conversation?* That can't be undone.\n${HOW_TO_TAKE_BACK}`),
    text(
      md`*Goes:* my copy of your words, statements that rest only on them, my quotations of them, and attached documents that hold them.\n*Stays:* what others said, and your own messages in Slack, which only you can delete.`,
    ),
    text(
      md`*Your name stays* in my earlier messages, such as “From ${by.name}: ${DELETED}”, and on your votes and decisions, also in the documents and the audit. I'll tell the thread what changed, but not who asked. People may still work that out.`,
    ),
    buttons([ERASE_FOR_GOOD, KEEP, ...others]),
  ];
  turn.askPrivately(by, parts, TOPIC);
}

export function onPurged<Data>(
  script: Script<Data>,
  turn: Turn,
  data: Data,
  { gone, author, prints }: JobInput<'purge_words'>,
  { files }: JobOutput<'purge_words'>,
): void {
  if (files.length > 0) {
    const names = listed([...new Set(files)]);
    turn.post(TOPIC, [
      note(md`I removed ${names} from this thread, for quoting words that were taken back.`),
    ]);
  }
  const copies = prints.length > 0 ? (script.copies?.(data) ?? []) : [];
  if (!author || !gone) return;
  if ('ts' in gone) {
    const told = turn.thread.toldOfErasure;
    if (prints.length === 0 || (told?.user === author && turn.atMs - told.atMs < TELL_AGAIN_MS)) return;
    turn.thread.toldOfErasure = { user: author, atMs: turn.atMs };
  }
  const what =
    'ts' in gone
      ? 'what you deleted, as I do with any message of yours that you delete here'
      : 'what you said here';
  const beyond = [...copies, 'backups'].map((place) => md`• ${place}`);
  turn.whisperParts(
    { id: author },
    [
      text(md`I've erased my copies of ${what}.`),
      text(join(["The words may still be in these places, which I can't reach:", ...beyond])),
      note(
        "This bot's operator can help with those. The words leave my database's files within minutes, if its host allows that.",
      ),
    ],
    TOPIC,
  );
}
