import type { Redis } from 'ioredis';
import type { Run } from '../schemas/tournament-jobs.js';
import { scoredSchema, type Entrant, type Scored } from '../schemas/tournament.js';
import { keys } from '../src/adapters/redis/keys.js';
import { inGroups } from '../src/text/groups.js';
import { shortHashOf } from '../src/text/hash.js';
import { Refusal } from '../src/refusal.js';
import { counted, excerpt, listed } from '../src/text/phrases.js';

const SEAL_LENGTH = 16;
const NAMES_SHOWN = 3;
/** Few enough that checking them doesn't hold up the event loop. */
const READ_AT_ONCE = 250;

const SAVE = `for i = 1, #ARGV, 2 do redis.call('HSETNX', KEYS[1], ARGV[i], ARGV[i + 1]) end`;

export const quoted = ({ name, row }: Entrant): string => `"${excerpt(name, 80)}" (row ${row})`;

/**
 * The scores of one input in one conversation. They outlast a job that stops, so that Retry finds them. Each is sealed
 * with a hash of its place and its text, so that a changed digit counts as damage although it still parses.
 */
export class Checkpoints {
  readonly #scores: string;
  /** The jobs that rely on the scores. */
  readonly #users: string;
  /** These two belong to one job. */
  readonly #stop: string;
  readonly #quiet: string;

  constructor(
    private readonly redis: Redis,
    private readonly run: Run,
  ) {
    const base = `${keys.record(run.conversation)}:run:${run.digest}`;
    this.#scores = `${base}:scores`;
    this.#users = `${base}:jobs`;
    this.#stop = `${base}:stop:${run.id}`;
    this.#quiet = `${base}:quiet:${run.id}`;
  }

  async open(): Promise<void> {
    await this.redis.sadd(this.#users, this.run.id);
  }

  /** The scores go with the last job that relies on them, unless that one leaves them for Retry. */
  async close({ keepScores }: { keepScores: boolean }): Promise<void> {
    await this.redis.eval(
      `redis.call('SREM', KEYS[1], ARGV[1])
       redis.call('DEL', KEYS[2], KEYS[3])
       if ARGV[2] == 'false' and redis.call('EXISTS', KEYS[1]) == 0 then redis.call('UNLINK', KEYS[4]) end`,
      4,
      this.#users,
      this.#stop,
      this.#quiet,
      this.#scores,
      this.run.id,
      String(keepScores),
    );
  }

  count(): Promise<number> {
    return this.redis.hlen(this.#scores);
  }

  async unscored(seeds: number[]): Promise<number[]> {
    const saved = await this.redis.hmget(this.#scores, ...seeds.map(String));
    return seeds.filter((_, index) => saved[index] === null);
  }

  /** The first score of a candidate stands. */
  async save(scored: Scored[]): Promise<void> {
    const sealed = scored.flatMap((one) => {
      const text = JSON.stringify(one);
      return [one.seed, this.#seal(one.seed, text) + text];
    });
    await this.redis.eval(SAVE, 1, this.#scores, ...sealed);
  }

  /** Every score, by seed. Those that fail their seal are named and discarded, so that the next job scores them. */
  async read(entrants: Entrant[]): Promise<Scored[]> {
    const scored: (Scored | undefined)[] = [];
    for (const seeds of inGroups([...entrants.keys()], READ_AT_ONCE)) {
      const saved = await this.redis.hmget(this.#scores, ...seeds.map(String));
      scored.push(...seeds.map((seed, index) => this.#unseal(seed, saved[index] ?? '')));
    }
    const sound = scored.filter((one) => one !== undefined);
    if (sound.length === entrants.length) return sound;

    const damaged = entrants.filter((_, seed) => !scored[seed]);
    const names = damaged.slice(0, NAMES_SHOWN).map(quoted);
    if (damaged.length > names.length) names.push(counted(damaged.length - names.length, 'other'));
    const [checkpoints, them] = damaged.length === 1 ? ['score', 'it'] : ['scores', 'them'];
    const why = await this.stop(
      `The saved ${checkpoints} of ${listed(names)} ${damaged.length === 1 ? 'is' : 'are'} corrupt or missing. ` +
        `Retry scores ${them} again, and keeps ${counted(sound.length, 'sound score')}.`,
    );
    await this.redis.hdel(this.#scores, ...scored.flatMap((one, seed) => (one ? [] : String(seed))));
    throw new Refusal(why);
  }

  /** For when the key holds something other than scores. */
  async assertReadable(): Promise<void> {
    if (['hash', 'none'].includes(await this.redis.type(this.#scores))) return;
    const why = 'The saved scores of this run are all corrupt. Retry scores every candidate again.';
    await this.redis.multi().set(this.#stop, why).del(this.#scores).exec();
    throw new Refusal(why);
  }

  /** Records why this job stops. The first reason stands, and is returned. */
  async stop(why: string): Promise<string> {
    await this.redis.set(this.#stop, why, 'NX');
    return (await this.whyStopped()) ?? why;
  }

  whyStopped(): Promise<string | null> {
    return this.redis.get(this.#stop);
  }

  /** True for one caller in each period, whichever process it is in. */
  async claimReport(periodMs: number): Promise<boolean> {
    return (await this.redis.set(this.#quiet, 1, 'PX', periodMs, 'NX')) !== null;
  }

  #seal(seed: number, text: string): string {
    return shortHashOf(`${this.run.digest}:${seed}:${text}`, SEAL_LENGTH);
  }

  #unseal(seed: number, saved: string): Scored | undefined {
    const text = saved.slice(SEAL_LENGTH);
    if (saved.slice(0, SEAL_LENGTH) !== this.#seal(seed, text)) return undefined;
    return scoredSchema.safeParse(JSON.parse(text)).data;
  }
}
