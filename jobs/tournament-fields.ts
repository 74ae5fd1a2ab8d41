import { stat } from 'node:fs/promises';
import type { Redis } from 'ioredis';
import type { DiscoverySource } from '../schemas/pick-jobs.js';
import { storedFieldSchema, type StoredField } from '../schemas/tournament-jobs.js';
import { keys } from '../src/adapters/redis/keys.js';
import { type Discoveries, rankIsolated } from '../src/flows/pick/targets/store.js';
import { storeUpload } from '../src/flows/pick/targets/uploads.js';
import { decodeText, readTextFile } from '../src/adapters/files/read.js';
import { shortHashOf } from '../src/text/hash.js';
import { Refusal } from '../src/refusal.js';
import { confine } from '../src/adapters/git/confine.js';
import type { Place, Repositories } from '../src/adapters/git/repositories.js';
import type { SlackClient } from '../src/adapters/slack/client.js';
import type { Reading } from '../src/flows/tournament/backlog.js';
import { FIELD_FILE } from '../src/flows/tournament/thread/entry.js';
import { readFieldIsolated } from '../src/flows/tournament/field.js';

export interface FieldsOptions {
  redis: Redis;
  repositories: Repositories;
  discoveries: Discoveries;
  slack: Pick<SlackClient, 'downloadFile'>;
  dataDir: string;
}

const keyOf = (conversation: string, handle: string): string =>
  `${keys.record(conversation)}:field:${handle}`;

const isDiscovery = (reading: Reading): boolean =>
  reading.kind === 'field' && reading.field.scorer.kind === 'discovery';

/** The files of candidates that a channel may reach, and the copy that a conversation keeps of each. */
export class Fields {
  constructor(private readonly deps: FieldsOptions) {}

  async read(source: DiscoverySource, place: Place): Promise<{ file: StoredField; reading: Reading }> {
    const { slack, discoveries, dataDir } = this.deps;
    if (source.kind === 'upload') {
      const { name, bytes } = await slack.downloadFile(source.file);
      const text = decodeText(bytes, name);
      const reading = await readFieldIsolated(text, name);
      if (!isDiscovery(reading)) return { file: { name, text, location: null }, reading };
      // Kept as a file too, so that its winner can be picked.
      const path = await storeUpload(dataDir, place, (await rankIsolated(bytes, name)).company, bytes);
      return { file: { name, text, location: { repo: null, path } }, reading };
    }
    if (source.kind === 'named' && source.repo !== null) {
      const name = source.name.trim();
      const text = await this.#readPath(source.repo, name, place);
      if (text !== undefined) {
        const reading = await readFieldIsolated(text, name);
        if (!isDiscovery(reading)) return { file: { name, text, location: null }, reading };
      }
    }
    const { location, bytes } = await discoveries.read(source, place);
    const text = decodeText(bytes, location.path);
    const reading = await readFieldIsolated(text, location.path);
    return { file: { name: location.path, text, location: isDiscovery(reading) ? location : null }, reading };
  }

  /** Gives the handle, which is a hash of what is stored. */
  async keep(conversation: string, file: StoredField): Promise<string> {
    const stored = JSON.stringify(file);
    const handle = shortHashOf(stored);
    await this.deps.redis.set(keyOf(conversation, handle), stored);
    return handle;
  }

  async load(conversation: string, handle: string): Promise<StoredField> {
    const stored = await this.deps.redis.get(keyOf(conversation, handle));
    if (stored !== null && shortHashOf(stored) === handle) return storedFieldSchema.parse(JSON.parse(stored));
    throw new Refusal(
      "My copy of the candidates is corrupt or missing, and Retry can't mend that. Start a new tournament with the file.",
    );
  }

  /** Nothing for a name that may be a slug or a run's folder. */
  #readPath(repoName: string, name: string, place: Place): Promise<string | undefined> {
    return this.deps.repositories.use(repoName, place, async ({ root }) => {
      const path = await confine(root, name);
      const found = await stat(path).catch(() => undefined);
      if (found?.isDirectory()) return undefined;
      if (FIELD_FILE.test(path)) return readTextFile(path, name);
      if (found)
        throw new Refusal(`I read candidates from .csv, .tsv, .json and .txt files, not from ${name}.`);
      return undefined;
    });
  }
}
