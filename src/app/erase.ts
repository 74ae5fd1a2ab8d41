import type { Redis } from 'ioredis';
import { z } from 'zod';
import { storedInputSchema } from '../../schemas/command.js';
import { asideSchema, json } from '../../schemas/stored.js';
import { announce, ERASED } from '../adapters/redis/broadcast.js';
import { keys, PREFIX } from '../adapters/redis/keys.js';
import { requestRewrite } from '../adapters/redis/rewrite.js';
import { snoozedKey } from '../flows/digest/schedules.js';
import { joinState, stateFieldsIn } from '../runtime/conversation/state-fields.js';
import { SpecStore } from '../delivery/spec-store.js';
import { Store } from '../runtime/conversation/store.js';
import { removeUpload, uploadsNamedIn } from '../flows/pick/targets/uploads.js';
import { ownerOf, runAll, scanNames } from '../runtime/backup/keyspace.js';
import { inGroups } from '../text/groups.js';
import { isKeptInputs } from './commands/ledger.js';

const AT_ONCE = 500;
const fieldsSchema = z.array(z.array(z.string().nullable()));

/** Removes the job that a key under `jobs:` belongs to, or empties it if it is running. */
export type RemoveJobs = (names: string[], conversation: string) => Promise<void>;

/** Deletes all that is stored of a conversation. Nothing indexes that, so it scans. It is safe to run again. */
export class Eraser {
  constructor(
    private readonly redis: Redis,
    private readonly dataDir: string,
    private readonly removeJobs: RemoveJobs,
  ) {}

  /**
   * False if there was no such conversation. What a late job left of one is still removed, and `jobResult` is
   * that job's result. The record goes after whatever is found only through it, so that a second run finds the rest.
   */
  async erase(id: string, jobResult = ''): Promise<boolean> {
    const { redis } = this;
    const record = await redis.hgetall(keys.record(id));
    const names = await this.#scan(
      (name) => name.includes(id) || isKeptInputs(name) || /^(?:c:[^:]+$|direct:)/.test(name),
    );
    const own = names.filter((name) => ownerOf(name) === id).map((name) => PREFIX + name);
    const said = [joinState(stateFieldsIn(record)), jobResult, ...(await this.#outsideState(id, own))].join(
      '\n',
    );

    const others = await this.#neighbours(names, id, record.channel);
    // A digest holds the titles of what it listed, and is only a view of other conversations.
    for (const other of others.filter(({ flow }) => flow === 'digest')) {
      if ((await this.#stateOf(other.id)).includes(`"key":"${id}`)) await this.erase(other.id);
    }
    for (const path of uploadsNamedIn(said)) {
      if (!(await this.#isNamedByAny(others, path))) await removeUpload(this.dataDir, path);
    }
    await this.#forgetKept(names, id, said);
    await this.#forgetSnoozes(id, record);

    // The list of its specs outlasts the record, so that one that a job saves meanwhile is found too.
    const gone = own.filter((key) => key !== keys.specsOf(id));
    const existed = (await new Store(redis).run('erase', id, ...gone)) === 1;
    await announce(redis, ERASED, id);
    await new SpecStore(redis).erase(id);
    await this.#forgetDirect(names, id);
    // Only now can the conversation start no more jobs.
    await this.removeJobs(
      await this.#scan((name) => name.startsWith('jobs:') && name.includes(`${id}.`)),
      id,
    );
    await requestRewrite(redis);
    return existed;
  }

  async #scan(wanted: (name: string) => boolean): Promise<string[]> {
    const found = new Set<string>();
    for await (const names of scanNames(this.redis)) for (const name of names.filter(wanted)) found.add(name);
    return [...found];
  }

  /** Its queued events, effects and tournament fields, as stored. */
  async #outsideState(id: string, own: string[]): Promise<string[]> {
    const lists = ['inbox', 'held', 'outbox', 'aside'].map((box) =>
      this.redis.lrange(`${keys.record(id)}:${box}`, 0, -1),
    );
    const fields = own
      .filter((key) => key.includes(':field:'))
      .map(async (key) => (await this.redis.get(key)) ?? '');
    // What was set aside is JSON within JSON.
    const items = (await Promise.all(lists))
      .flat()
      .map((entry) => json(asideSchema).safeParse(entry).data?.item ?? entry);
    return [...items, ...(await Promise.all(fields))];
  }

  /** The other conversations of its channel, or of any channel once its own isn't known. */
  async #neighbours(names: string[], id: string, channel?: string): Promise<{ id: string; flow: string }[]> {
    const ids = names.flatMap((name) => /^c:([^:]+)$/.exec(name)?.[1] ?? []).filter((other) => other !== id);
    const found: { id: string; flow: string }[] = [];
    for (const group of inGroups(ids, AT_ONCE)) {
      const read = this.redis.pipeline(
        group.map((other) => ['hmget', keys.record(other), 'channel', 'flow']),
      );
      for (const [index, [place, flow]] of fieldsSchema.parse(await runAll(read)).entries()) {
        if (flow && (channel === undefined || place === channel))
          found.push({ id: group[index] ?? '', flow });
      }
    }
    return found;
  }

  async #stateOf(id: string): Promise<string> {
    return joinState(stateFieldsIn(await this.redis.hgetall(keys.record(id))));
  }

  async #isNamedByAny(conversations: { id: string }[], path: string): Promise<boolean> {
    for (const { id } of conversations) if ((await this.#stateOf(id)).includes(path)) return true;
    return false;
  }

  /** The command that started it, or a reply that went to it, kept while a button asked what was meant. */
  async #forgetKept(names: string[], id: string, said: string): Promise<void> {
    for (const name of names.filter(isKeptInputs)) {
      for (const entry of await this.redis.lrange(PREFIX + name, 0, -1)) {
        const { data } = json(storedInputSchema).safeParse(entry);
        const isOurs = data?.id === id || (data?.held.kind === 'reply' && said.includes(data.held.event.ts));
        if (isOurs) await this.redis.lrem(PREFIX + name, 0, entry);
      }
    }
  }

  async #forgetSnoozes(id: string, { team, channel }: Record<string, string>): Promise<void> {
    const key = snoozedKey(team ?? '', channel ?? '');
    const items = (await this.redis.zrange(key, '0', '-1')).filter((item) => item.startsWith(id));
    if (items.length > 0) await this.redis.zrem(key, items);
  }

  async #forgetDirect(names: string[], id: string): Promise<void> {
    const direct = names.filter((name) => name.startsWith('direct:')).map((name) => PREFIX + name);
    for (const group of inGroups(direct, AT_ONCE)) {
      const values = await this.redis.mget(group);
      const ours = group.filter((_, index) => values[index]?.startsWith(`${id}.`));
      if (ours.length > 0) await this.redis.del(ours);
    }
  }
}
