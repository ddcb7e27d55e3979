import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/vscode/*.test.ts'],
    // VS Code keeps several cores busy while it starts.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
})
