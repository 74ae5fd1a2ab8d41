/** Finds which messages of a discussion may be on one point. It can't tell what they settled, so a person is shown both. */
import { quantitiesIn } from '../../text/numbers.js';
import { sharedStems, stemsOf, tally } from '../../text/words.js';
import { sortMessage } from './sorting.js';

/** A word is rare in up to this many messages, or in this share of a long thread's. */
const RARE = 3;
const RARE_SHARE = 0.04;
/** A reply this near needn't name its subject. */
const NEAR = 3;

interface Traits<Message> {
  message: Message;
  at: number;
  words: Set<string>;
  values: Set<string>;
  units: Set<string>;
  hasBareFigure: boolean;
  corrects: boolean;
}

function traitsOf<Message extends { text: string }>(message: Message, at: number): Traits<Message> {
  const figures = quantitiesIn(message.text);
  const units = figures.map(({ unit }) => (/^[%\p{Sc}]$/u.test(unit) ? unit : [...stemsOf(unit)][0]));
  return {
    message,
    at,
    words: new Set([...stemsOf(message.text)].filter((word) => !/^\p{Nd}/u.test(word))),
    values: new Set(figures.map(({ value }) => value)),
    units: new Set(units.filter((unit) => unit !== undefined)),
    hasBareFigure: units.includes(undefined),
    corrects: sortMessage(message.text).kind === 'correct',
  };
}

/** How many signs there are that the later message is about the earlier. */
function signsOf<Message>(early: Traits<Message>, late: Traits<Message>): number {
  const distance = late.at - early.at;
  const bargains =
    early.values.size > 0 && (distance === 1 ? late.values.size > 0 : distance <= NEAR && late.hasBareFigure);
  // Small numbers turn up everywhere.
  const repeated = [...early.values].filter((value) => value.length > 1 && late.values.has(value));
  return (
    sharedStems(early.words, late.words) +
    sharedStems(early.units, late.units) +
    repeated.length +
    Number(bargains) +
    Number(late.corrects && distance < NEAR)
  );
}

export interface Comebacks<Message> {
  /** The later messages that may come back to it, likeliest first. */
  later: Message[];
  /** It may take up an earlier message, and so not stand alone. */
  isReply: boolean;
}

/** For messages in the order in which they were sent. */
export function comebacksIn<Message extends { text: string }>(
  messages: Message[],
): Map<Message, Comebacks<Message>> {
  const all = messages.map((message, at) => traitsOf(message, at));
  const counts = tally(all.flatMap(({ words }) => [...words]));
  const most = Math.max(RARE, all.length * RARE_SHARE);
  for (const { words } of all)
    for (const word of words) if ((counts.get(word) ?? 0) > most) words.delete(word);

  return new Map(
    all.map((own) => {
      const later = all
        .slice(own.at + 1)
        .map((late) => ({ late, signs: signsOf(own, late) }))
        .filter(({ signs }) => signs > 0)
        .toSorted((a, b) => b.signs - a.signs)
        .map(({ late }) => late.message);
      const isReply = all.slice(0, own.at).some((early) => signsOf(early, own) > 0);
      return [own.message, { later, isReply }];
    }),
  );
}
