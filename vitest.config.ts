import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The files in `test/` that are mostly about a browser, a bundler, an install, a watcher, a server or a process of the CLI. */
const END_TO_END = [
  ...['overlay*', 'playground', 'report*'],
  ...['bundlers', 'turborepo', 'vite-hosts', 'watch', 'incremental'],
  ...['package', 'released', 'tutorial'],
  ...['lsp*', 'mcp'],
  ...['concurrent-edits', 'disk-faults', 'large-projects', 'same-bytes', 'writing'],
].map((name) => `test/${name}.test.ts`)

export const COMMON = {
  setupFiles: ['test/support/seed.ts'],
  tags: [
    {
      name: 'e2e',
      description: 'Needs the build, a browser or many processes, so `npm run test:quick` leaves it out.',
    },
  ],
  // Tests often wait, for a watcher or an install. One more worker than cores keeps the cores busy meanwhile.
  maxWorkers: availableParallelism() + 1,
  // Whole-product tests start bundlers and a browser, on machines of any speed.
  testTimeout: 120_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
}

export const QUICK = {
  ...COMMON,
  name: 'quick',
  include: ['src/**/*.test.ts', 'test/*.test.ts'],
  exclude: END_TO_END,
  // Files share a process, and so load the source and the libraries once. A file that calls `vi.mock` can't be here.
  isolate: false,
}

export default defineConfig({
  test: { projects: [{ test: QUICK }, { test: { ...COMMON, name: 'e2e', include: END_TO_END } }] },
})
