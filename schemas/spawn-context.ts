import { z } from 'zod';

/** `.rat/state/spawn-context.json`. Another tool writes it, and its other keys are ignored. */
export const spawnContextSchema = z.object({
  project_root: z.string().trim().nullish(),
  plugin_root: z.string().trim().nullish(),
});
export type SpawnContext = z.infer<typeof spawnContextSchema>;
