import { setTimeout as sleep } from 'node:timers/promises';
import {
  buttonsOf,
  textOf,
  type Change,
  type Message,
  type Outcome,
  type Person,
} from '../../sandbox/index.js';
import { topicOf } from '../../test/support/talk.js';
import type { Act, Cues } from './cues.js';
import type { Dice } from './dice.js';
import type { Watch } from './watch.js';

const THINKING_MS = 200;
const AGAIN_AFTER_MS = 1500;
const MAX_TRIES = 40;
const RETRY_IS_SAFE = /Everything said here is kept|Retry makes no ticket twice/;
/** A digest that is empty because a repository was slow says so, and is asked for again. */
const TOLD_TO_RETRY = /try (?:it |that )?again|couldn't read the runs/i;
/** Only a command, click or form is answered so. It can come late, and is then no reason to type a reply again. */
const NOT_ABOUT_TYPING = /couldn't save that|whether that was saved|didn't open the form/;

export const keyOf = (message: Message): string | undefined =>
  message.metadata && String(message.metadata.event_payload.key);

const offersRetry = (message: Message): boolean =>
  topicOf(message) === 'error' && RETRY_IS_SAFE.test(textOf(message));

/** A failure that the thread is told of, and that Retry or the bot's next try ends. */
export const isPassingFailure = (message: Message): boolean =>
  offersRetry(message) || (topicOf(message) === 'error' && textOf(message).includes("I'll keep trying"));

/** The receipt for a late answer has buttons too, but asks nothing. */
const isQuestion = (post: Message): boolean =>
  buttonsOf(post).length > 0 && !isPassingFailure(post) && topicOf(post) !== 'notice';

export class NoReaction extends Error {
  constructor(
    what: string,
    /** It was typed, and so stands in Slack for all to see. */
    readonly wasTyped = false,
  ) {
    super(`no reaction to ${what}`);
  }
}

export interface Place {
  /** A made-up word that only this conversation uses. */
  tag: string;
  channel: string;
  /** The channel holds no other conversation. */
  isOwnChannel: boolean;
  repo: string;
}

/**
 * Two people in one thread, who know only what Slack shows them. They do something again only if Slack showed
 * an error, or the bot said to try again.
 */
export class Team {
  readonly owner: Person;
  readonly colleague: Person;
  readonly marks: string[] = [];
  /** The marks of replies that were sent in a row. */
  readonly inARow: string[] = [];
  /** What they posted and edited, with the events that Slack made of it. Replies in a row are one entry. */
  readonly written: Outcome[][] = [];
  /** How often they did something again. The first try may have got through as well. */
  repeated = 0;
  /** As `repeated`, for the command that opened the thread. */
  restarted = 0;
  root: Message | undefined;
  private last: Message | undefined;
  /** For each failure that they retried: whether they have since been told to try again. */
  private readonly retried = new Map<string | undefined, () => boolean>();

  constructor(
    readonly watch: Watch,
    readonly place: Place,
    private readonly dice: Dice,
    private readonly cues: Cues,
  ) {
    const join = (name: string) =>
      watch.slack.as(watch.slack.addUser({ id: `U${name}${place.tag}`.toUpperCase(), name }).id);
    this.owner = join('Olga');
    this.colleague = join('Colm');
  }

  get topic(): string | undefined {
    return this.last && topicOf(this.last);
  }

  /** A word that is said once in the whole run, and must reach the documents. */
  mark(): string {
    const word = `${this.place.tag}x${String.fromCharCode(97 + this.marks.length)}`;
    this.marks.push(word);
    return word;
  }

  roots(): Message[] {
    const { channel, tag, isOwnChannel } = this.place;
    return this.watch.slack.history(channel).filter((root) => isOwnChannel || root.text.includes(tag));
  }

  messages(): Message[] {
    return this.root ? this.watch.slack.thread(this.root.channel, this.root.ts) : [];
  }

  directMessages(): Message[] {
    return this.watch.slack.history(this.watch.slack.dmWith(this.colleague.id));
  }

  /** The newest attachment of each name. */
  files(): Map<string, string> {
    const attached = this.messages().flatMap(({ files = [] }) => files);
    return new Map(attached.map(({ id, name }) => [name, String(this.watch.slack.file(id)?.content)]));
  }

  async command(words: string, until: string): Promise<void> {
    const run = () => this.owner.command(this.place.channel, words);
    await this.insist(run, () => this.roots()[0]);
    [this.restarted, this.repeated] = [this.repeated, 0];
    // A root can be a second copy that is about to be deleted, so the thread is the one that goes on.
    this.last = await this.sees(`/discover ${words}`, () => {
      for (const root of this.roots()) {
        this.root = root;
        const post = this.newPost(new Set(), until);
        if (post) return post;
      }
      return undefined;
    });
  }

  /** The bot catches up only in its own threads, so a mention that Slack gave up on is made again. */
  async mention(words: string, until: string): Promise<void> {
    const { watch, place } = this;
    for (; this.restarted < MAX_TRIES; this.restarted++) {
      await this.think('reply');
      const wasTold = this.listenForRetry();
      const root = await this.owner.post(place.channel, `<@${watch.slack.botUserId}> ${words}`);
      this.root = root;
      const isLost = () => wasTold() || root.deliveries.every((delivery) => watch.gone.has(delivery));
      await this.sees(`"${words}"`, () => this.newPost(new Set(), until) || isLost(), true);
      this.last = this.newPost(new Set(), until);
      if (this.last) return;
    }
    throw new NoReaction(`"${words}", tried ${MAX_TRIES} times`, true);
  }

  send(words: string, who = this.owner): Promise<Message & Outcome> {
    return who.post(this.place.channel, words, { thread: this.root?.ts });
  }

  say(words: string, until?: string, who = this.owner): Promise<void> {
    return this.react(words, until, async () => [await this.send(words, who)]);
  }

  /** Replies that don't wait for each other, and may reach the bot in any order. */
  async sayInARow(replies: ((mark: string) => string)[], until: string): Promise<void> {
    const marks = replies.map(() => this.mark());
    this.inARow.push(...marks);
    const all = () => Promise.all(replies.map((words, index) => this.send(words(marks[index] ?? ''))));
    await this.cues.before('several');
    await this.react('replies in a row', until, all);
    await this.sees('each of the replies in a row', () => marks.every((mark) => this.shows(mark)), true);
  }

  shows(words: string): boolean {
    const sought = words.toLowerCase();
    return this.messages().some((post) => post.metadata && textOf(post).toLowerCase().includes(sought));
  }

  /** Does something that Slack reports as events, and waits for the next question, or a post of topic `until`. */
  async react(what: string, until: string | undefined, act: () => Promise<Outcome[]>): Promise<void> {
    const seen = new Set(this.messages().map(keyOf));
    this.last = await this.write(what, act, () => this.newPost(seen, until));
  }

  async write<Value>(
    what: string,
    act: () => Promise<Outcome[]>,
    read: () => Value | false | undefined,
  ): Promise<Value> {
    await this.think('reply');
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const wasTold = this.listenForRetry(NOT_ABOUT_TYPING);
      this.written.push(await act());
      await this.sees(`"${what}"`, () => read() || wasTold(), true);
      const value = read() || (await sleep(AGAIN_AFTER_MS), read());
      if (value) return value;
      this.repeated += 1;
    }
    throw new NoReaction(`"${what}", tried ${MAX_TRIES} times`, true);
  }

  async click(label: string, until?: string, who = this.owner): Promise<void> {
    const seen = new Set(this.messages().map(keyOf));
    const shown = this.shown();
    const press = () => who.click(shown, label);
    this.last = await this.insist(press, () => this.newPost(seen, until));
  }

  /** Opens a form and sends it, until `isTaken` says so. */
  async fill(
    label: string,
    values: Record<string, string>,
    who: Person,
    isTaken: () => boolean,
  ): Promise<void> {
    const shown = this.shown();
    const submit = async () => {
      if (!who.modal())
        await this.insist(
          () => who.click(shown, label),
          () => who.modal(),
        );
      return who.submit(values);
    };
    await this.insist(submit, isTaken);
  }

  /** Gives a test of whether either of them has been told, from now on, to try again. */
  private listenForRetry(except?: RegExp): () => boolean {
    const earlier = new Set(this.notes().map(({ ts }) => ts));
    const isReason = (words: string) => TOLD_TO_RETRY.test(words) && !except?.test(words);
    return () => this.notes().some((note) => !earlier.has(note.ts) && isReason(textOf(note)));
  }

  notes(): Message[] {
    return [...this.owner.ephemerals(), ...this.colleague.ephemerals()];
  }

  async sees<Value>(what: string, read: () => Value | false | undefined, wasTyped = false): Promise<Value> {
    const concerns = (change: Change) => this.isConcerned(change);
    const value = await this.watch.until(() => (this.pressRetry(), read()), { concerns });
    if (value) return value;
    throw new NoReaction(what, wasTyped);
  }

  private isConcerned(change: Change): boolean {
    const isOurs = (user: string | undefined) => user === this.owner.id || user === this.colleague.id;
    if (change.type === 'view') return isOurs(change.user);
    if (!('message' in change)) return false;
    const { channel, thread_ts, visibleTo } = change.message;
    return isOurs(visibleTo) || (this.root ? thread_ts === this.root.ts : channel === this.place.channel);
  }

  private shown(): Message {
    if (!this.last) throw new Error('There is no message to click yet.');
    return this.last;
  }

  private newPost(seen: Set<string | undefined>, until: string | undefined): Message | undefined {
    return this.messages().find(
      (post) =>
        post.metadata &&
        !seen.has(keyOf(post)) &&
        !textOf(post).startsWith('Working:') &&
        (until ? topicOf(post) === until : isQuestion(post)),
    );
  }

  /** A job that has failed says so and offers Retry. That is no loss, as long as Retry works. */
  private pressRetry(): void {
    const isDue = (post: Message): boolean => {
      const wasTold = this.retried.get(keyOf(post));
      return !wasTold || (buttonsOf(post).length > 0 && wasTold());
    };
    const failure = this.messages().find((post) => offersRetry(post) && isDue(post));
    if (!failure) return;
    if (this.retried.has(keyOf(failure))) this.repeated += 1;
    this.retried.set(keyOf(failure), this.listenForRetry(NOT_ABOUT_TYPING));
    void this.send('Retry').then((sent) => this.written.push([sent]));
  }

  private async insist<Value>(
    act: () => Promise<Outcome & { errors?: object }>,
    read: () => Value | false | undefined,
  ): Promise<Value> {
    await this.think('click');
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const wasTold = this.listenForRetry();
      const { acked, errors } = await act();
      if (acked && !errors) await this.sees('a command, click or form', () => read() || wasTold());
      if (!read()) await sleep(AGAIN_AFTER_MS);
      const value = read();
      if (value) return value;
      this.repeated += 1;
    }
    throw new NoReaction(`a command, click or form, tried ${MAX_TRIES} times`);
  }

  private async think(act: Act): Promise<void> {
    await sleep(this.dice.below(THINKING_MS));
    await this.cues.before(act);
    this.watch.acts += 1;
  }
}
