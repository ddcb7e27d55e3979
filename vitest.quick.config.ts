// `npm run test:quick`: the project `quick`, on the source instead of `dist/`, without its tests that are tagged `e2e`.
import { defineConfig } from 'vitest/config'
import { QUICK } from './vitest.config.ts'

export default defineConfig({
  test: {
    ...QUICK,
    tagsFilter: ['!e2e'],
    globalSetup: 'test/support/source-cli.ts',
    setupFiles: [...QUICK.setupFiles, 'test/support/without-dist.cjs'],
  },
})
