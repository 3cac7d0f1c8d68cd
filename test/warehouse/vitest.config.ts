import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    root: join(import.meta.dirname, '..'),
    include: [mode === 'bench' ? 'bench/staging/*.bench.ts' : 'warehouse/*.test.ts'],
    globalSetup: 'warehouse/setup.ts',
    // One Spark serves them all. Three sessions keep two cores busy, since each waits now and then.
    maxWorkers: 3,
    pool: 'forks',
    testTimeout: 600_000,
    hookTimeout: 120_000,
  },
}));
