import type { Effect } from '../../../schemas/effect.js';
import type { StartEvent } from '../../../schemas/event.js';
import type { Person } from '../../../schemas/person.js';
import type { Summary } from '../../../schemas/summary.js';
import type { State } from '../../../src/runtime/thread/define-flow.js';
import type { Handlers, Stage } from './stage.js';
import type { Post } from './transcript.js';

/** What can be read of a conversation that is played in memory. */
export class View<Data> {
  constructor(
    protected readonly stage: Stage<Data>,
    protected readonly people: Record<string, Person>,
  ) {}

  /** Add or delete one to change which jobs run by themselves. */
  get handlers(): Handlers {
    return this.stage.handlers;
  }

  get atMs(): number {
    return this.#atRest.atMs;
  }

  /** A fresh copy of what is stored. */
  get state(): State<Data> {
    return this.#atRest.state;
  }

  get data(): Data {
    return this.state.data;
  }

  get summary(): Summary {
    return this.stage.flow.summarize(this.state);
  }

  /** The newest message in the thread that came with offers or ended the flow. */
  get last(): Post {
    return this.#atRest.transcript.last;
  }

  get topic(): string {
    return this.last.topic;
  }

  get text(): string {
    return this.last.text;
  }

  get buttons(): string[] {
    return this.last.buttons;
  }

  /** The topic of the main question while it is open, whatever has been offered beside it since. */
  get question(): string | undefined {
    return this.state.thread.prompts.find(({ slot }) => slot === 'main')?.topic;
  }

  /** All that the last act caused, with the jobs that followed it. */
  get effects(): Effect[] {
    return this.#atRest.effects;
  }

  /** What the last act made the bot post for all to see. */
  get shown(): string {
    return this.#caused(this.posts());
  }

  /** What the last act made the bot say privately, by note or direct message: to anyone, or to `who`. */
  told(who?: string): string {
    const isPrivate = ({ kind, user }: Post) =>
      (kind === 'whisper' || kind === 'direct') && (!who || user === this.person(who).id);
    return this.#caused(this.messages().filter(isPrivate));
  }

  /** The conversations that this one has opened. */
  get started(): StartEvent[] {
    return this.#atRest.started;
  }

  /** Everyone's messages, the private ones too. */
  messages(): Post[] {
    return [...this.#atRest.transcript.posts];
  }

  /** The bot's messages in the thread, without uploads. */
  posts(topic?: string): Post[] {
    return this.messages().filter((post) => post.kind === 'post' && (!topic || post.topic === topic));
  }

  notes(who: string): Post[] {
    return this.messages().filter(({ kind, user }) => kind === 'whisper' && user === this.person(who).id);
  }

  directs(who: string): Post[] {
    return this.messages().filter(({ kind, user }) => kind === 'direct' && user === this.person(who).id);
  }

  /** A person's message, by its `ts` or its words. Default: the newest. */
  said(message?: string): Post {
    const found = this.messages().findLast(
      ({ kind, ts, text }) => kind === 'said' && (message === undefined || [ts, text].includes(message)),
    );
    if (!found) throw this.failure(`Nobody said "${message}"`);
    return found;
  }

  /** The newest attachment of this name. */
  file(name: string): string | undefined {
    const files = this.messages().flatMap((post) => post.files);
    return files.findLast((file) => file.name === name)?.content;
  }

  /** The permalink of a message, or of the thread. */
  link(ts?: string): string | undefined {
    return this.stage.info.link(ts);
  }

  /** By name, as in `people`, or by id. */
  person(who: string): Person {
    const person = this.people[who] ?? Object.values(this.people).find(({ id }) => id === who);
    if (!person) throw new Error(`Nobody here is called ${who}.`);
    return person;
  }

  toString(): string {
    return this.stage.transcript.toString();
  }

  protected failure(what: string): Error {
    return new Error(`${what}. The thread:\n\n${this.toString()}`);
  }

  get #atRest(): Stage<Data> {
    if (this.stage.isBusy) throw new Error('A job is running. Await `settled()` first.');
    return this.stage;
  }

  #caused(posts: Post[]): string {
    const keys = new Set(
      this.effects.flatMap((effect) => (effect.type !== 'update' && 'key' in effect ? effect.key : [])),
    );
    return posts.flatMap(({ key, text }) => (keys.has(key) ? text : [])).join('\n');
  }
}
