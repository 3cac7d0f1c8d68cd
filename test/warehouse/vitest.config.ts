import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    root: join(import.meta.dirname, '..'),
    include: [mode === 'bench' ? 'bench/staging/*.bench.ts' : 'warehouse/*.test.ts'],
    globalSetup: 'warehouse/setup.ts',
    // One Spark serves them all. Most of its work is planning, which two sessions can do at once.
    maxWorkers: 2,
    pool: 'forks',
    testTimeout: 600_000,
    hookTimeout: 120_000,
  },
}));
