import { defineConfig } from 'vitest/config';

/** Apart from `npm test`, since these checks need the npm registry and Docker Compose. */
export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    testTimeout: 900_000,
    hookTimeout: 120_000,
  },
});
