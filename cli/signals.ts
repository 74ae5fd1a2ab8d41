const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;
/** Within the 30 seconds that orchestrators usually allow. What is unfinished then is in Redis, and is recovered. */
const GRACE_MS = 25_000;

/** Starts something, and stops it cleanly at a signal, even at one that comes while it is starting. */
export async function runUntilSignal(start: () => Promise<{ stop(): Promise<void> }>): Promise<void> {
  // The handlers stay, because under npm one Ctrl-C arrives twice.
  const signalled = new Promise<void>((resolve) => {
    for (const signal of SIGNALS) process.on(signal, () => resolve());
  }).then(() => void setTimeout(giveUp, GRACE_MS).unref());
  const running = await start();
  await signalled;
  await running.stop();
}

function giveUp(): void {
  console.error(`Still busy after ${GRACE_MS / 1000} seconds. The next start picks up what was left.`);
  process.exit(1);
}
