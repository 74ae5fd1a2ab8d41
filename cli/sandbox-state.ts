import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { Damaged, Journal, journalIn } from '../sandbox/saved/journal.js';
import { endServer, prepareHome } from '../src/adapters/redis/server.js';
import { Refusal } from '../src/refusal.js';
import type { Teardown } from './teardown.js';

/** A killed sandbox's lock runs out after this long, so a new one waits a little longer before it gives up. */
const LOCK_LIFE_MS = 5000;
const LOCK_POLL_MS = 200;

/** Going on would let the bot remember what the threads have lost. */
function stopAtOnce(reason: string): never {
  console.error(`The sandbox has stopped: ${reason}`);
  process.exit(1);
}

async function takeFolder(dataDir: string, stateDir: string): Promise<() => Promise<void>> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  return lock(stateDir, {
    realpath: false,
    stale: LOCK_LIFE_MS,
    update: 1000,
    retries: { retries: (LOCK_LIFE_MS + 2000) / LOCK_POLL_MS, minTimeout: LOCK_POLL_MS, factor: 1 },
    onCompromised: () => stopAtOnce(`${dataDir} was removed, or another sandbox took it over.`),
  }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ELOCKED') throw error;
    throw new Refusal(
      `${dataDir} is in use by another sandbox. Stop that one, or give this one its own DISCOVER_DATA_DIR and PORT.`,
    );
  });
}

/**
 * Takes the folder that holds the threads, the forge and the bot's Redis. These only make sense together, so
 * without the threads the rest goes too.
 */
export async function openState(
  dataDir: string,
  { fresh, teardown }: { fresh: boolean; teardown: Teardown },
): Promise<{ stateDir: string; journal: Journal }> {
  const stateDir = join(dataDir, 'state');
  teardown.add(await takeFolder(dataDir, stateDir));
  if (fresh) await rm(journalIn(stateDir), { force: true });
  if (!existsSync(journalIn(stateDir))) {
    // The Redis of a killed sandbox is still running.
    await endServer(await prepareHome(stateDir));
    await rm(stateDir, { recursive: true, force: true });
  }
  try {
    const journal = new Journal(stateDir, (error) =>
      stopAtOnce(`it can't save to ${stateDir} (${String(error)}). What it saved before is kept.`),
    );
    return { stateDir, journal };
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    throw new Refusal(
      `The sandbox can't open its saved threads. ${error.message} Mend that, or forget the threads with \`discover-bot sandbox --fresh\`.`,
    );
  }
}
