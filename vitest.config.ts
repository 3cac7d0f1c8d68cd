import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...limits,
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{browser,install,warehouse}/**'],
        },
      },
      // On a busy CI machine a page can be caught between two states. Vitest reports each test that needed a second try.
      { test: { ...limits, name: 'browser', include: ['test/browser/**/*.test.ts'], retry: process.env.CI ? 1 : 0 } },
    ],
  },
});
