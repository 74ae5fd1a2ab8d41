import { z } from 'zod';
import { compiled } from '../../../schemas/compiled.js';
import type { Effect } from '../../../schemas/effect.js';
import {
  FORMAT_VERSION,
  postedSchema,
  progressSchema,
  recordSchema,
  type Aside,
  type ConversationRecord,
  type Posted,
  type Progress,
} from '../../../schemas/stored.js';
import type { Summary } from '../../../schemas/summary.js';
import { inGroups } from '../../text/groups.js';
import { indexChanges } from './indexes.js';
import { POSTED_FIELD } from '../../adapters/redis/keys.js';
import type { Lease } from './lease.js';
import type { Recent } from './recent.js';
import { applyChanges, changedFields, STATE_FIELD, stateFieldsIn, type StateFields } from './state-fields.js';
import type { Argument, Script, Store } from './store.js';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;

const [string, number] = [z.string(), z.number()];

const workSchema = z.union([
  z
    .tuple([z.enum(['send', 'step']), string, string, progressSchema, string, number, number, number])
    .transform(([kind, item, revision, progress, thread, tries, attempted, inboxLength]) => ({
      kind,
      item,
      revision,
      progress,
      thread,
      tries,
      /** An earlier try may have reached Slack. */
      attempted: attempted === 1,
      inboxLength,
    })),
  z
    .tuple([z.literal('rest'), number, number, string])
    .transform(([kind, waitMs, chores, revision]) => ({ kind, waitMs, hasChores: chores === 1, revision })),
  z
    .tuple([z.literal('lost')])
    .transform(() => ({ kind: 'rest' as const, waitMs: 0, hasChores: false, revision: '' })),
]);
const acquiredSchema = z.tuple([workSchema, z.array(string), number]);
const deliveredSchema = z.tuple([workSchema, string]);

/** What Redis hands the lease's holder next: an effect to send, an event to step, or the lease's end. */
export type Work = z.infer<typeof workSchema>;
export type Rest = Extract<Work, { kind: 'rest' }>;
export type Task = Exclude<Work, Rest>;

export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** A conversation whose lease this process holds. Every write is a compare-and-set on the lease and revision. */
export class LeasedConversation {
  readonly id: string;
  readonly record: ConversationRecord;
  readonly state: StateFields;
  /** What `state` holds, if this process has written it. */
  parsed: unknown;
  readonly posted: Map<string, Posted>;
  readonly #store: Store;
  readonly #lease: Lease;
  #task: Task;

  private constructor(store: Store, lease: Lease, task: Task, hash: string[], recent?: Recent) {
    this.posted = recent?.posted ?? new Map();
    const fields = inGroups(hash, 2).map(([field = '', value = '']) => [field, value] as const);
    for (const [field, value] of fields) {
      if (field.startsWith(POSTED_FIELD))
        this.posted.set(field.slice(POSTED_FIELD.length), postedSchema.parse(value));
    }
    this.id = lease.id;
    const byName = Object.fromEntries(fields);
    this.record = compiled(recordSchema).parse(byName);
    this.state = recent?.state ?? stateFieldsIn(byName);
    this.parsed = recent?.parsed;
    this.#store = store;
    this.#lease = lease;
    this.#task = task;
  }

  /** A `Rest` when there is nothing to do, or another process is doing it. */
  static async acquire(store: Store, lease: Lease): Promise<LeasedConversation | Rest> {
    const { id, token, lengthMs } = lease;
    const recent = store.recent.peek(id);
    const [work, hash, isUnchanged] = compiled(acquiredSchema).parse(
      await store.run(
        'acquire',
        id,
        token,
        lengthMs,
        recent?.proof ?? '',
        recent?.state.get(STATE_FIELD) ?? '',
      ),
    );
    if (work.kind === 'rest') return work;
    // Only a turn that ends well puts it back.
    store.recent.delete(id);
    return new LeasedConversation(store, lease, work, hash, isUnchanged ? recent : undefined);
  }

  get task(): Task {
    return this.#task;
  }

  /** The wait after this try of the task, which doubles with each. */
  get backoffMs(): number {
    return Math.min(FIRST_BACKOFF_MS * 2 ** (this.#task.tries - 1), MAX_BACKOFF_MS);
  }

  /** Stores the outcome of the event, and takes the event off the inbox. */
  commit(flow: string, state: unknown, summary: Summary, effects: Effect[]): Promise<Work> {
    const people = [...new Set([...this.record.people, summary.owner, ...summary.waitingOn])];
    const indexes = indexChanges(this.id, this.record, summary, people);
    const changed = changedFields(this.state, state, this.parsed);
    const fields = {
      version: FORMAT_VERSION,
      flow,
      summary: JSON.stringify(summary),
      people: JSON.stringify(people),
      reported: '0',
    };
    Object.assign(this.record, { version: FORMAT_VERSION, flow, summary, people, reported: false });
    applyChanges(this.state, changed);
    this.parsed = state;
    return this.#commit({ pop: true, indexes, fields, changed, effects });
  }

  setEventAside(aside: Aside, effects: Effect[]): Promise<Work> {
    return this.#commit({ pop: true, aside, effects });
  }

  /** Leaves the state and the inbox as they are. */
  reportUnreadable(notice: Effect): Promise<Work> {
    this.record.reported = true;
    return this.#commit({ pop: false, fields: { reported: '1' }, effects: [notice] });
  }

  /** Checks the lease before a send, and saves how far the effect has got. `root` is the key about to be the root. */
  async mark(progress: Progress = this.#task.progress, root = ''): Promise<void> {
    if ((await this.#run('mark', JSON.stringify(progress), root)) !== 1) throw new LeaseLost();
    this.#task.progress = progress;
  }

  /** Records a page that isn't the last of its effect. */
  async notePosted(key: string, posted: Posted): Promise<Posted> {
    const standing = await this.#store.record(this.id, key, posted);
    this.posted.set(key, standing);
    return standing;
  }

  /** Takes the effect off the outbox, and records its last post in the same step. */
  async delivered({ last, aside }: { last?: Posted & { key: string }; aside?: Aside } = {}): Promise<Work> {
    const post = last ? [last.key, last.channel, last.ts] : [];
    const storing = this.#run('delivered', aside ? JSON.stringify(aside) : '', ...post).then((reply) => {
      const [work, standing] = compiled(deliveredSchema).parse(reply);
      if (last) this.posted.set(last.key, postedSchema.parse(standing));
      return work;
    });
    // Slack's event for the post can come before Redis's answer.
    if (last) {
      const standing = storing.then(() => this.posted.get(last.key)).catch(() => undefined);
      this.#store.recorded.set(last.key, standing);
    }
    return this.#follow(await storing);
  }

  /** `unsent`: this try is known to have left nothing in Slack that isn't recorded. */
  postpone(waitMs: number, { wholeChannel = false, unsent = false }): Promise<Work> {
    return this.#next('postpone', Math.ceil(waitMs), wholeChannel, unsent && !this.#task.attempted);
  }

  /** Keeps everything, and does nothing more until the conversation's next event. */
  pause(): Promise<Work> {
    return this.#next('pause', this.#task.inboxLength, !this.#task.attempted);
  }

  /** Takes a conversation with no thread off all lists. Deletes it, unless it is set aside. */
  abandon(aside?: Aside): Promise<Work> {
    const indexes = indexChanges(this.id, this.record, undefined, this.record.people);
    return this.#next('abandon', JSON.stringify(indexes), aside ? JSON.stringify(aside) : '');
  }

  #commit(change: {
    pop: boolean;
    effects: Effect[];
    indexes?: string[][];
    fields?: Record<string, string>;
    changed?: StateFields;
    aside?: Aside;
  }): Promise<Work> {
    const fields = [...Object.entries(change.fields ?? {}), ...(change.changed ?? [])].flat();
    return this.#next(
      'commit',
      change.pop,
      JSON.stringify(change.indexes ?? []),
      change.aside ? JSON.stringify(change.aside) : '',
      fields.length,
      ...fields,
      // The scripts know an update by how its JSON starts.
      ...change.effects.map(({ type, ...rest }) =>
        JSON.stringify({ type, ...('key' in rest && { key: rest.key }), ...rest }),
      ),
    );
  }

  async #next(script: Script, ...args: Argument[]): Promise<Work> {
    return this.#follow(compiled(workSchema).parse(await this.#run(script, ...args)));
  }

  #follow(work: Work): Work {
    if (work.kind !== 'rest') {
      this.#task = work;
      this.record.thread = work.thread || undefined;
    } else if (work.revision !== '' && this.parsed !== undefined) {
      const { id, state, parsed, posted } = this;
      this.#store.recent.set(id, { proof: `${this.#lease.token} ${work.revision}`, state, parsed, posted });
    }
    return work;
  }

  #run(script: Script, ...args: Argument[]): Promise<unknown> {
    return this.#store.run(
      script,
      this.id,
      this.#lease.token,
      this.#lease.lengthMs,
      this.#task.revision,
      ...args,
    );
  }
}
