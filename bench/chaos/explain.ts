import { textOf, type Message } from '../../sandbox/index.js';
import { topicOf } from '../../test/support/talk.js';
import { beyond } from './oracle.js';
import { keyOf, type Team } from './team.js';
import type { Mishap } from './watch.js';

const LINE_CHARS = 130;
const COMPARED_CHARS = 40;
/** A fault this long before a thread's first message, or after its last, can still have touched it. */
const NEAR_MS = 5000;

const everything = (team: Team): Message[] => [...team.messages(), ...team.directMessages(), ...team.notes()];
const wordsOf = (message: Message): string =>
  (textOf(message) || String(message.files?.map(({ name }) => name))).replaceAll('\n', ' ');

function speakerOf(message: Message): string {
  if (message.visibleTo) return `only for ${message.visibleTo}`;
  return message.metadata ? `${keyOf(message)} ${topicOf(message)}` : message.user;
}

/** What a message has in common with its like in another conversation. */
const gistOf = ({ place }: Team, message: Message): string =>
  `${topicOf(message)} ${wordsOf(message).toLowerCase().replaceAll(place.tag, '…').slice(0, COMPARED_CHARS)}`;

function fateOf({ written, watch }: Team, { ts }: Message): string {
  const sent = written.flat().flatMap((each) => ('ts' in each && each.ts === ts ? each.deliveries : []));
  if (sent.some((delivery) => watch.gone.has(delivery))) return ' (outlived its retries)';
  return sent.some((delivery) => watch.missed.has(delivery)) ? ' (late)' : '';
}

function mishapsOf({ place, root, watch }: Team, fromMs: number, toMs: number): Mishap[] {
  const names = [place.tag, place.tag.toUpperCase(), root?.ts ?? place.tag];
  return watch.mishaps.filter(
    ({ atMs, about }) =>
      atMs > fromMs && atMs < toMs && (!about || names.some((name) => about.includes(name))),
  );
}

/** A conversation in order of time, with the faults that it met (!), and what its rehearsal lacks (+) or has more (-). */
export function explain(team: Team, rehearsal = team): string {
  const messages = everything(team);
  const gists = messages.map((message) => gistOf(team, message));
  const rehearsed = everything(rehearsal).map((message) => gistOf(rehearsal, message));
  const isExtra = (index: number) =>
    beyond(gists.slice(0, index + 1), rehearsed).length > beyond(gists.slice(0, index), rehearsed).length;
  const said = messages.map((message, index) => ({
    atMs: Number(message.ts) * 1000,
    line: `${isExtra(index) ? '+' : ' '} [${speakerOf(message)}]${fateOf(team, message)} ${wordsOf(message).slice(0, LINE_CHARS)}`,
  }));
  const times = said.map(({ atMs }) => atMs);
  const faults = mishapsOf(team, Math.min(...times) - NEAR_MS, Math.max(...times) + NEAR_MS).map(
    ({ atMs, what, about = '' }) => ({
      atMs,
      line: `! ${what} ${/"method":"(.*?)"/.exec(about)?.[1] ?? ''}`,
    }),
  );
  return [
    `  ${team.place.tag}`,
    ...[...said, ...faults]
      .sort((a, b) => a.atMs - b.atMs)
      .map(({ atMs, line }) => `  ${new Date(atMs).toISOString().slice(11, 23)} ${line}`),
    ...beyond(rehearsed, gists).map((gist) => `${' '.repeat(15)}- ${gist}`),
  ].join('\n');
}
