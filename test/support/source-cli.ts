// For `npm run test:quick`. Node 20 runs no TypeScript, so the CLI's source is joined into one temporary script.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'esbuild'

export default async function setup(project) {
  // From here, the script finds the installed packages.
  mkdirSync('node_modules/.cache', { recursive: true })
  const folder = mkdtempSync(resolve('node_modules/.cache/source-cli-'))
  const outfile = (process.env.SOURCE_CLI = join(folder, 'cli.cjs'))
  const write = async () =>
    void (await build({
      entryPoints: ['src/cli.ts'],
      outfile,
      bundle: true,
      packages: 'external',
      platform: 'node',
      target: 'node20',
      define: { 'import.meta.url': '__filename' },
      banner: { js: `'use strict';require(${JSON.stringify(resolve('test/support/without-dist.cjs'))});` },
    }))
  await write()
  project.onTestsRerun(write)
  return () => rmSync(folder, { recursive: true, force: true })
}
