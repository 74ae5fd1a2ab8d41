import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { textOf, type Forge, type Message } from '../../sandbox/index.js';
import { git } from '../../test/support/repo.js';
import { topicOf } from '../../test/support/talk.js';
import { itemsOf } from './items.js';
import type { Scenario } from './scenarios.js';
import { isPassingFailure, keyOf, type Team } from './team.js';

export const HARMS = {
  replies: 'Replies lost',
  lost: 'Clicks, posts or results lost',
  twice: 'Events applied twice',
  posts: 'Duplicate or misordered posts',
  stuck: 'Stuck conversations',
  away: 'Needless notes of being away',
  orphans: 'Orphaned worktrees',
  items: 'Doubled or missing items',
};

export interface Finding {
  harm: keyof typeof HARMS;
  detail: string;
  team?: Team;
}

export interface Played {
  scenario: Scenario;
  team: Team;
  result?: string;
  /** Why it didn't reach its end. */
  failure?: Finding;
}

const REPEAT_NOTICED = /changed nothing|crossed with|thread is in use|has already gone/;
/** Where the status stands depends on how many errors buried it. The others have counts of their own. */
const NOT_OUTLINED = new Set(['spec_status', 'builder_question', 'away']);
/** Its job runs beside the one that updates the tickets. */
const UNORDERED = 'pull_updated';
const inOrder = (topics: string[]): string => topics.filter((topic) => topic !== UNORDERED).join();
/** Whether it is said depends on which other specs were finished by then. */
const namesNeighbours = (post: Message): boolean =>
  topicOf(post) === 'notice' && textOf(post).startsWith('This is close to ');
/** A model reads replies in a row together or apart, as they reach it, so their receipts are counted by the word. */
function receiptsFor(team: Team, mark: string): Message[] {
  const receipt = new RegExp(`^From \\w+, under .*${mark}`, 'm');
  return team.messages().filter((post) => post.metadata && receipt.test(textOf(post)));
}
/** A slow upload is announced, and later posts pass it. The files must still come, once. */
const defersUpload = (post: Message): boolean => /^I haven't attached .* yet,/.test(textOf(post));
const isProgress = (post: Message): boolean => textOf(post).startsWith('Working:');

/** The items of `list` that `other` doesn't have as often. */
export function beyond<Item>(list: Item[], other: Item[]): Item[] {
  const left = [...other];
  return list.filter((item) => {
    const index = left.indexOf(item);
    if (index >= 0) left.splice(index, 1);
    return index < 0;
  });
}

const secondCopies = (messages: Message[]): Message[] =>
  messages.filter(
    (post, index) => post.metadata && messages.findIndex((other) => keyOf(other) === keyOf(post)) < index,
  );

/** The bot's side of the thread as topics and file names, without what is counted elsewhere. */
function outline(team: Team): string[] {
  const messages = [...team.messages(), ...team.directMessages()];
  const copies = secondCopies(messages);
  const receipts = team.inARow.flatMap((mark) => receiptsFor(team, mark));
  return messages
    .filter((post) => post.user === team.watch.slack.botUserId)
    .filter((post) => !copies.includes(post) && !isProgress(post) && !isPassingFailure(post))
    .filter((post) => !NOT_OUTLINED.has(topicOf(post)) && !namesNeighbours(post) && !defersUpload(post))
    .filter((post) => topicOf(post) !== 'notice' || !receipts.includes(post))
    .map((post) => (post.files ? `files ${post.files.map(({ name }) => name).join()}` : topicOf(post)));
}

/** How often each marked word stands in the attached documents. */
export function markCounts(team: Team): number[] {
  const documents = [...team.files().values()].join('\n').toLowerCase();
  return team.marks.map((mark) => documents.split(mark).length - 1);
}

/** What is wrong with a thread whatever was said in it. Keys end in a number that rises with each post. */
function* strayPosts(messages: Message[]): Generator<Finding> {
  const copies = secondCopies(messages);
  for (const post of copies) yield { harm: 'posts', detail: `${keyOf(post)} stands twice` };
  let highest = 0;
  for (const post of messages.filter((message) => message.metadata && !copies.includes(message))) {
    const number = Number(/\.(\d+)/.exec(keyOf(post) ?? '')?.[1] ?? highest);
    if (number < highest) yield { harm: 'posts', detail: `${keyOf(post)} stands after a later post` };
    if (isProgress(post)) yield { harm: 'posts', detail: `the progress note ${keyOf(post)} was left` };
    highest = Math.max(highest, number);
  }
}

function* differences({ team, result, failure }: Played, rehearsal: Played): Generator<Finding> {
  const [seen, expected] = [outline(team), outline(rehearsal.team)];
  const [extra, missing] = [beyond(seen, expected), beyond(expected, seen)];
  // If both of a person's two clicks get through, the second is told that the tickets are up to date.
  const echoes = team.messages().filter((post) => post.metadata && textOf(post).endsWith('are up to date.'));
  for (const post of beyond(extra, echoes.slice(0, team.repeated).map(topicOf)))
    yield { harm: post.startsWith('files') ? 'posts' : 'twice', detail: `an extra "${post}"` };
  for (const post of missing) yield { harm: 'lost', detail: `no "${post}"` };
  const isDeferred = team.messages().some(defersUpload);
  const orderOf = (topics: string[]) =>
    inOrder(topics.filter((topic) => !isDeferred || !topic.startsWith('files')));
  if (extra.length + missing.length === 0 && orderOf(seen) !== orderOf(expected))
    yield { harm: 'posts', detail: `the order is ${seen.join(' > ')}` };

  // An unfinished conversation has other documents, among them the audit that probed it.
  if (failure) return;
  const wanted = markCounts(rehearsal.team);
  for (const [index, count] of markCounts(team).entries()) {
    const detail = `"${team.marks[index]}" is in the documents ${count} times, not ${wanted[index]}`;
    if (count !== wanted[index]) yield { harm: count < (wanted[index] ?? 0) ? 'replies' : 'twice', detail };
  }
  for (const mark of team.inARow) {
    const { size } = new Set(receiptsFor(team, mark).map(keyOf));
    if (size !== 1) yield { harm: size ? 'twice' : 'replies', detail: `"${mark}" has ${size} receipts` };
  }
  if (result !== rehearsal.result) yield { harm: 'lost', detail: `the result is ${result?.slice(0, 200)}` };
}

/** A thread that was handed off shows where the spec stands in exactly one message. */
function* statuses({ team }: Played): Generator<Finding> {
  const posts = team.messages().filter(({ metadata }) => metadata);
  if (!posts.some((post) => topicOf(post) === 'spec_done')) return;
  const { length } = posts.filter((post) => textOf(post).includes('*Spec:* written'));
  if (length !== 1) yield { harm: 'posts', detail: `the status stands ${length} times` };
}

/** Each note that the bot was away needs something of its own that the bot missed. */
function* awayNotes({ team }: Played): Generator<Finding> {
  const notes = [...team.messages(), ...team.directMessages()].filter((post) => topicOf(post) === 'away');
  const missed = team.written.filter((sent) =>
    sent.some(({ deliveries }) => deliveries.some((delivery) => team.watch.missed.has(delivery))),
  );
  const { size } = new Set(notes.map(keyOf));
  if (size > missed.length)
    yield { harm: 'away', detail: `it said ${size} times that it was away, and missed ${missed.length}` };
}

function* items({ team, failure }: Played, rehearsal: Played, forge: Forge): Generator<Finding> {
  const [seen, expected] = [itemsOf(team, forge), itemsOf(rehearsal.team, forge)];
  for (const item of beyond(seen, expected)) yield { harm: 'items', detail: `${item} is one too many` };
  if (failure) return;
  for (const item of beyond(expected, seen)) yield { harm: 'items', detail: `${item} is missing` };
}

function* repeats({ team }: Played): Generator<Finding> {
  const threads = new Set(team.roots().map((root) => keyOf(root)?.split('.')[0] ?? root.ts));
  if (threads.size > 1 + team.restarted)
    yield { harm: 'twice', detail: `${threads.size} threads were opened` };
  if (new Set(team.messages().filter(namesNeighbours).map(keyOf)).size > 1)
    yield { harm: 'twice', detail: 'earlier specs were named twice' };
  // A private note can show twice, so equal ones count once.
  const notes = new Set(team.notes().map(textOf));
  const noticed = [...notes].filter((note) => REPEAT_NOTICED.test(note));
  for (const note of noticed.slice(team.repeated))
    yield { harm: 'twice', detail: `someone was told: ${note}` };
}

/** Every worktree, folder beside a repository, and `create/` branch must be one that a thread was told of. */
function* orphans(everyone: Played[]): Generator<Finding> {
  for (const [repo, here] of groupedByRepo(everyone)) {
    const handoffs = here.flatMap(({ team, scenario, failure }) => {
      const { state } = JSON.parse(team.files().get('handoff.json') ?? '{}');
      return state ? [{ ...state, isRemoved: scenario.cleansUp && !failure }] : [];
    });
    const expected = [
      repo,
      ...handoffs.filter(({ isRemoved }) => !isRemoved).map(({ worktree }) => worktree),
    ];
    const listing = git(repo, 'worktree', 'list', '--porcelain').split('\n\n');
    const pathOf = (entry: string) => /^worktree (.*)/.exec(entry)?.[1];
    const folders = readdirSync(dirname(repo)).map((name) => join(dirname(repo), name));
    const unclaimed = beyond([...new Set([...listing.map(pathOf), ...folders])], expected);
    const halfMade = listing.filter((entry) => /^(locked|prunable)/m.test(entry)).map(pathOf);
    for (const path of new Set([...unclaimed, ...halfMade]))
      yield { harm: 'orphans', detail: `${path} was left` };
    for (const path of beyond(expected, listing.map(pathOf)))
      yield { harm: 'lost', detail: `${path} is missing` };
    const branches = git(repo, 'branch', '--list', '--format=%(refname:short)', 'create/*')
      .split('\n')
      .filter(Boolean);
    for (const branch of beyond(
      branches,
      handoffs.map((handoff) => handoff.branch),
    ))
      yield { harm: 'orphans', detail: `the branch ${branch} was left` };
  }
}

function groupedByRepo(everyone: Played[]): [string, Played[]][] {
  const repos = new Set(everyone.map(({ team }) => team.place.repo));
  return [...repos].map((repo) => [repo, everyone.filter(({ team }) => team.place.repo === repo)]);
}

/**
 * Judges a run by what people can see: Slack, the forge and the repositories, and never Redis or the bot's log.
 * Each conversation is held against a rehearsal of its scenario that met no fault.
 */
export function judge(played: Played[], rehearsals: Played[], forge: Forge): Finding[] {
  const inThreads = played.flatMap((one) => {
    const { team, scenario, failure } = one;
    const rehearsal = rehearsals.find((other) => other.scenario === scenario);
    if (!rehearsal) throw new Error(`"${scenario.name}" wasn't rehearsed.`);
    const findings = [
      ...(failure ? [failure] : []),
      // What is missing from an unfinished conversation follows from its failure.
      ...[...differences(one, rehearsal)].filter(({ harm }) => !failure || harm === 'twice'),
      ...repeats(one),
      ...statuses(one),
      ...awayNotes(one),
      ...items(one, rehearsal, forge),
      ...team.roots().flatMap(({ channel, ts }) => [...strayPosts(team.watch.slack.thread(channel, ts))]),
      ...strayPosts(team.directMessages()),
      ...secondCopies(team.roots()).map((root): Finding => ({
        harm: 'posts',
        detail: `the root ${keyOf(root)} stands twice`,
      })),
    ];
    return findings.map((finding) => ({ ...finding, team, detail: `${scenario.name}: ${finding.detail}` }));
  });
  return [...inThreads, ...orphans([...rehearsals, ...played])];
}
