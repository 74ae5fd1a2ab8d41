import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import type { Card, Hit, Line } from '../../../schemas/memory.js';
import type { Spec } from '../../../schemas/spec.js';
import type { Encoder } from '../../adapters/model/encoder.js';
import { ENCODER } from '../../adapters/model/search-models.js';
import { PREFIX } from '../../adapters/redis/keys.js';
import { ownerOf } from '../../runtime/backup/keyspace.js';
import { CardStore } from './card-store.js';
import { cardLines } from './cards.js';
import { type Query, Ranking, termsByLine } from './ranking.js';
import { RERANKED, reranked } from './rerank.js';
import { vectorsOf } from './vectors.js';
import { within } from './within.js';

/** Below this, a line has too little to do with the words to be shown. */
const MIN_SCORE = 0.15;
/** Enough for the encoder to start. One that takes longer is still being downloaded, and is done without. */
const ENCODER_PATIENCE_MS = 5000;
const RERANKER_PATIENCE_MS = 4000;
const THREAD_PATIENCE_MS = 20_000;
/** After this long, a channel that hasn't been asked about counts as unreadable. */
const PATIENCE_MS = 1000;

export type About = Omit<Card, 'lines'>;
interface Known extends About {
  key: string;
}

type Found = Hit & { score: number };

export interface Search {
  /** With none, the newest specs are listed. */
  words: string;
  limit: number;
  /** Someone asked for this, so the best lines are worth the reranker's time. */
  isAsked?: boolean;
  /** Default: any number. */
  linesPerSpec?: number;
  minScore?: number;
  /** Only specs of these repositories, and only threads of these channels. Default: all. */
  repos?: readonly string[];
  channels?: readonly string[];
  /** Any other condition. */
  where?: (spec: About) => boolean;
  /** Asked once of each channel that has a hit. Only `true` shows its specs. */
  mayRead: (channel: string) => Promise<boolean | undefined>;
}

/** Searches one team's finished specs. The index is in the process, and catches up with Redis before each search. */
export class Memory {
  readonly #store: CardStore;
  readonly #known = new Map<string, Known>();
  /** Ours by session id, so that a merged spec isn't shown beside its own thread. */
  readonly #threads = new Map<string | undefined, Known>();
  readonly #oneAtATime = pLimit(1);
  readonly #ranking = new Ranking<Known>();
  /** The keys of cards that have no vectors yet. */
  readonly #unencoded = new Set<string>();
  #encoding: Promise<void> | undefined;
  #change = '0';

  constructor(
    redis: Redis,
    private readonly team: string,
    private readonly encoder: Encoder,
  ) {
    this.#store = new CardStore(redis);
  }

  /** `isPartial` when Slack didn't say in time who may read a channel that has a hit. */
  async search(search: Search): Promise<{ hits: Hit[]; isPartial: boolean }> {
    const { words, limit, isAsked } = search;
    await this.catchUp();
    const hasWork = words !== '' && this.#known.size > 0;
    const vector = hasWork ? await within(ENCODER_PATIENCE_MS, this.encoder.encode(words)) : undefined;
    // A failure here leaves the cards waiting for the next search.
    if (vector) this.encodeAll().catch(() => undefined);
    const reranks = isAsked && vector;
    const wider = { ...search, limit: reranks ? Math.max(limit, RERANKED) : limit };
    const { found, isPartial } = await this.#find(wider, { words, vector });
    const better = reranks && (await within(RERANKER_PATIENCE_MS, reranked(found, words, this.encoder)));
    return { hits: (better || found).slice(0, limit).map(({ spec, line }) => ({ spec, line })), isPartial };
  }

  async #find(search: Search, query: Query): Promise<{ found: Found[]; isPartial: boolean }> {
    const { repos, channels, where, mayRead } = search;
    const readable = new Map<string, boolean | undefined>();
    const isWanted = (spec: Known): boolean => {
      const { repo, channel, id } = spec;
      if ((repos && !repos.includes(repo ?? '')) || where?.(spec) === false) return false;
      if (channel !== undefined)
        return (
          (channels?.includes(channel) ?? true) && (!readable.has(channel) || readable.get(channel) === true)
        );
      const thread = id === undefined ? undefined : this.#threads.get(id);
      return !thread || !isWanted(thread);
    };
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      const change = this.#change;
      const best = this.#best(search, query, isWanted);
      const unasked = new Set(
        best.flatMap(({ spec }) => spec.channel ?? []).filter((id) => !readable.has(id)),
      );
      const isLate = readable.size > 0 && performance.now() > deadline;
      await Promise.all(
        [...unasked].map(async (id) => readable.set(id, isLate ? undefined : await mayRead(id))),
      );
      if (!best.every(({ spec }) => isWanted(spec))) continue;

      // What is shown comes from Redis, so a spec that another process has deleted never is.
      const stored = await this.#store.read(best.map(({ spec }) => spec.key));
      const found = best.flatMap(({ spec: { key }, at, score = 0 }, index): Found[] => {
        const card = stored[index]?.card;
        if (!card) {
          this.#forget(key);
          return [];
        }
        const { lines, ...spec } = card;
        return [{ spec, line: at === undefined ? undefined : lines[at], score }];
      });
      if (found.length === best.length && change === this.#change)
        return { found, isPartial: [...readable.values()].includes(undefined) };
    }
  }

  /** The specs that were made in threads, each with its conversation. */
  async threads(where: (spec: About) => boolean): Promise<{ id?: string; conversation: string }[]> {
    await this.catchUp();
    return [...this.#known.values()].flatMap((spec) => {
      const conversation = where(spec) && ownerOf(spec.key.slice(PREFIX.length));
      return conversation ? [{ id: spec.id, conversation }] : [];
    });
  }

  catchUp(): Promise<void> {
    return this.#oneAtATime(async () => {
      for (;;) {
        const changes = await this.#store.changesAfter(this.#change);
        if (changes.length === 0) return;
        for (const { key, change, stored } of changes) {
          this.#change = change;
          this.#forget(key);
          if (stored?.card.team !== this.team) continue;
          const { lines: _, ...about } = stored.card;
          const spec = { ...about, key };
          this.#known.set(key, spec);
          if (spec.channel !== undefined) this.#threads.set(spec.id, spec);
          const base64 = stored.vectors[ENCODER.name];
          const vectors = base64 === undefined ? undefined : new Int8Array(Buffer.from(base64, 'base64'));
          if (!vectors) this.#unencoded.add(key);
          this.#ranking.add(spec, stored.terms, vectors);
        }
      }
    });
  }

  /** Gives vectors to the cards that lack them. Until then, those are found by their words. */
  encodeAll(): Promise<void> {
    const work = async (): Promise<void> => {
      await this.catchUp();
      for (const key of this.#unencoded) {
        if (!(await this.#store.addVectors(key, this.encoder))) return;
        this.#unencoded.delete(key);
        await this.catchUp();
      }
    };
    return (this.#encoding ??= work().finally(() => (this.#encoding = undefined)));
  }

  #best(
    search: Search,
    query: Query,
    isWanted: (spec: Known) => boolean,
  ): { spec: Known; at?: number; score?: number }[] {
    const { words, limit, linesPerSpec = limit, minScore = MIN_SCORE } = search;
    if (words.trim() === '') {
      const specs = [...this.#known.values()].filter(isWanted).toReversed();
      const newest = specs.toSorted((a, b) => (b.date ?? '').localeCompare(a.date ?? ''));
      return newest.slice(0, limit).map((spec) => ({ spec }));
    }
    const shown = new Map<Known, number>();
    return this.#ranking
      .rank(query, isWanted)
      .filter(({ spec, score }) => {
        const count = (shown.get(spec) ?? 0) + 1;
        shown.set(spec, count);
        return score >= minScore && count <= linesPerSpec;
      })
      .slice(0, limit);
  }

  #forget(key: string): void {
    const spec = this.#known.get(key);
    if (!spec) return;
    this.#ranking.remove(spec);
    this.#unencoded.delete(key);
    this.#known.delete(key);
    if (this.#threads.get(spec.id) === spec) this.#threads.delete(spec.id);
  }
}

/** The lines of one spec that best answer a question. */
export async function lookInSpec(
  spec: Spec,
  words: string,
  limit: number,
  encoder: Encoder,
  more: Line[] = [],
): Promise<Line[]> {
  const lines = [...cardLines(spec), ...more];
  const card = { name: '', lines };
  const vectors = await within(THREAD_PATIENCE_MS, vectorsOf(card, encoder));
  const ranking = new Ranking<Spec>();
  ranking.add(spec, termsByLine(card), vectors);
  return ranking
    .rank({ words, vector: vectors && (await encoder.encode(words)) })
    .filter(({ score }, _, [best]) => score >= Math.max(MIN_SCORE, (best?.score ?? 0) * 0.7))
    .slice(0, limit)
    .flatMap(({ at }) => lines[at] ?? []);
}
