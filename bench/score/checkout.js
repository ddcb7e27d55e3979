// A scratch clone of the repository that is scored, and the built CLI run in it.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { writeFile } from '../workload/project.js'

const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url))
const SOURCE = 'js jsx mjs cjs ts tsx mts cts vue svelte astro rs py go php java kt swift rb cs c h cpp hs'.split(' ')
/** Only these are checked out. A copy of a repository may lack its large files, and nothing here reads them. */
const TEXT = [...SOURCE, ...'md mdx json toml yaml yml css html sh sql gitignore'.split(' ')]

const OPENSPEC_CONFIG = 'sources:\n  - { preset: openspec, path: openspec }\n'

/** OpenSpec records a change to a spec as a delta, which holds only the requirements that it changes. */
export const specOfDelta = (file) => file.replace(/^openspec\/changes\/.+?\/specs\//, 'openspec/specs/')

export const SOURCE_FILE = new RegExp(`\\.(${SOURCE.join('|')})$`)

/** The clone has no files until `switchTo`, and is removed when the process ends. */
export function createCheckout(repository, revision, patterns = TEXT.map((extension) => `*.${extension}`)) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'contextia-score-')))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
  process.on('SIGINT', () => process.exit(130))

  const root = join(folder, 'clone')
  // A project without a package.json has its caches in the temporary folder.
  const options = { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe', env: { ...process.env, TMPDIR: folder } }
  const gitIn = (cwd, args) => execFileSync('git', ['-c', 'core.quotePath=false', ...args], { ...options, cwd })
  const git = (...args) => gitIn(root, args)
  const commit = gitIn(folder, ['-C', resolve(repository), 'rev-parse', '--verify', `${revision}^{commit}`]).trim()
  gitIn(folder, ['clone', '--shared', '--no-checkout', resolve(repository), root])
  git('sparse-checkout', 'set', '--no-cone', ...patterns)

  return {
    root,
    commit,
    git,
    switchTo(target) {
      git('checkout', '--force', '--detach', target)
      git('clean', '-fdx', '--exclude=node_modules')
      if (existsSync(join(root, 'openspec/specs'))) writeFile(root, '.contextia/config.yaml', OPENSPEC_CONFIG)
    },
    contextia: (...args) => execFileSync(process.execPath, [CLI, ...args], { ...options, cwd: root }),
  }
}
