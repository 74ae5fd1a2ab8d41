import { buttonsOf, textOf, type Attachment, type Message } from '../../sandbox/index.js';
import type { World } from './world.js';

export const topicOf = (message: Message) => String(message.metadata?.event_payload.topic);

/** Long enough that a reply isn't taken for one that crossed with the question. */
const READING_TIME_MS = 6000;

/**
 * One thread, as the people in it see it. Each act waits for the bot's next message that offers something (or has
 * the topic `until`), which becomes `last`. People are named as in the sandbox: `ana`, `ben`, `guest`.
 */
export class Talk {
  last: Message;

  constructor(
    readonly world: World,
    readonly root: Message,
  ) {
    this.last = root;
  }

  /** Runs `/discover <words>`, and waits for the first message with buttons. */
  static async start(world: World, words: string, { who = 'ana', channel = 'CGENERAL', until = '' } = {}) {
    return Talk.openedBy(world, () => world.slack.as(idOf(who)).command(channel, words), { channel, until });
  }

  /** Does something that makes the bot open a thread. */
  static async openedBy(
    world: World,
    act: () => Promise<unknown>,
    { channel = 'CGENERAL', until = '' } = {},
  ) {
    const { slack } = world;
    const before = new Set(slack.history(channel).map(({ ts }) => ts));
    await act();
    const talk = new Talk(
      world,
      await slack.until(() => slack.history(channel).find(({ ts }) => !before.has(ts))),
    );
    await talk.next(new Set(), until);
    return talk;
  }

  get topic() {
    return topicOf(this.last);
  }

  get text() {
    return textOf(this.last);
  }

  get buttons() {
    return buttonsOf(this.last);
  }

  messages() {
    return this.world.slack.thread(this.root.channel, this.root.ts);
  }

  /** The bot's messages, without uploads. */
  posts(topic?: string) {
    return this.messages().filter((message) => message.metadata && (!topic || topicOf(message) === topic));
  }

  /** The newest attachment of this name. */
  file(name: string) {
    const found = this.messages()
      .flatMap(({ files = [] }) => files)
      .findLast((file) => file.name === name);
    return found && this.world.slack.file(found.id)?.content.toString();
  }

  person(who: string) {
    return this.world.slack.as(idOf(who));
  }

  /** Sends a reply, and waits for nothing. */
  send(who: string, words: string, files?: Attachment[]) {
    return this.person(who).post(this.root.channel, words, { thread: this.root.ts, files });
  }

  say(who: string, words: string, until?: string) {
    this.world.slack.advance(READING_TIME_MS);
    return this.after(() => this.send(who, words), until);
  }

  click(who: string, label: string, until?: string) {
    return this.after(() => this.person(who).click(this.last, label), until);
  }

  /** Clicks a button that opens a form, and sends the form. */
  async fill(
    who: string,
    label: string,
    values: Parameters<ReturnType<Talk['person']>['submit']>[0],
    until?: string,
  ) {
    const person = this.person(who);
    await person.click(this.last, label);
    await this.world.slack.until(() => person.modal());
    return this.after(() => person.submit(values), until);
  }

  /** Does something, and gives the private note that it brings. */
  async whispered(who: string, act: () => Promise<unknown>) {
    const person = this.person(who);
    const seen = new Set(person.ephemerals().map(({ ts }) => ts));
    await act();
    return this.world.slack.until(() => person.ephemerals().find(({ ts }) => !seen.has(ts)));
  }

  async after(act: () => Promise<unknown>, until?: string) {
    const seen = new Set(this.messages().map(({ ts }) => ts));
    await act();
    return this.next(seen, until);
  }

  /** Answers by topic until a message comes that `answers` has nothing for. A list is used up in order. */
  async answer(answers: Record<string, string | string[]>, who = 'ana') {
    const left = structuredClone(answers);
    for (;;) {
      const entry = left[this.topic];
      const words = Array.isArray(entry) ? entry.shift() : entry;
      if (words === undefined) return;
      if (typeof entry === 'string') delete left[this.topic];
      await this.say(who, words);
    }
  }

  /** The thread as text, to show when a test fails. */
  toString() {
    const line = (message: Message) =>
      `[${message.metadata ? topicOf(message) : message.user}] ${textOf(message) || message.files?.map(({ name }) => name).join()}`;
    return this.messages().map(line).join('\n\n');
  }

  private async next(seen: Set<string>, until?: string) {
    const isAwaited = (message: Message) =>
      until
        ? topicOf(message) === until
        : buttonsOf(message).length > 0 || topicOf(message).endsWith('_done');
    this.last = await this.world.slack
      .until(() => this.posts().find((message) => !seen.has(message.ts) && isAwaited(message)), {
        timeoutMs: this.world.patienceMs,
      })
      .catch((cause: unknown) => {
        throw new Error(`The bot didn't answer. The thread:\n\n${this.toString()}`, { cause });
      });
    return this.last;
  }
}

const idOf = (who: string) => `U${who.toUpperCase()}`;
