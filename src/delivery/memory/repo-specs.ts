import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import { nothingIfRefused } from '../../refusal.js';
import type { Place, Repositories } from '../../adapters/git/repositories.js';
import { keys } from '../../adapters/redis/keys.js';
import { shortHashOf } from '../../text/hash.js';
import { CardStore } from './card-store.js';
import { isSpecFile, readSpecFileIsolated } from './spec-files.js';

const MAX_FILES = 2000;
/** No path holds this character. */
const COMMIT_FIELD = '\0commit';

/** Keeps a card for each spec file at a repository's base. */
export class RepoSpecs {
  readonly #oneAtATime = pLimit(1);

  constructor(
    private readonly redis: Redis,
    private readonly repositories: Repositories,
    private readonly team: string,
  ) {}

  /** It reads only files that changed. With the base's `commit` it takes no lock and fetches nothing. */
  async refresh(repo: string, place: Place, commit?: string): Promise<void> {
    const { redis, team } = this;
    const code = await this.repositories.code(repo, place, commit);
    const record = keys.repoSpecs(team, repo);
    const keyOf = (path: string): string => `${record}:${shortHashOf(path)}`;
    await this.#oneAtATime(async () => {
      if (!code || (await redis.hget(record, COMMIT_FIELD)) === code.commit) return;
      const store = new CardStore(redis);
      const before = new Map(Object.entries(await redis.hgetall(record)));
      const files = new Map((await code.objects(isSpecFile)).slice(0, MAX_FILES));
      for (const [path, object] of files) {
        if (before.get(path) === object) continue;
        const card = await readSpecFileIsolated(path, await code.bytes(object), { team, repo }).catch(
          nothingIfRefused,
        );
        await (card ? store.put(keyOf(path), card) : store.remove([keyOf(path)]));
        await redis.hset(record, path, object);
      }
      const gone = [...before.keys()].filter((path) => !files.has(path));
      await store.remove(gone.map(keyOf));
      await redis.hdel(record, COMMIT_FIELD, ...gone);
      await redis.hset(record, COMMIT_FIELD, code.commit);
    });
  }
}
