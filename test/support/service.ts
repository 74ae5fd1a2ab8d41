import { onTestFinished } from 'vitest';
import { openWorld, type World, type WorldOptions } from './world.js';

export { MAIN, type World, type WorldOptions } from './world.js';

/** `openWorld` inside a test: it stops when the test ends, and fails the test if the bot broke one of Slack's rules. */
export async function startWorld(options: WorldOptions = {}): Promise<World> {
  const world = await openWorld(options);
  onTestFinished(world.stop);
  return world;
}
