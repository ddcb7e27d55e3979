// Which files changed together. Only search and `suggest` ask, and both do without.
import { getOrCreate } from '../model/maps.ts'
import type { Commit } from '../rank/co-change.ts'
import type { Files } from './files.ts'
import { spawnGit } from './git/run.ts'
import type { Project } from './project.ts'
import { openSearchCache } from './search-cache.ts'

const MAX_COMMITS = 2000
const TIMEOUT_MS = 10_000
/** How long a server goes without asking git again. Starting git would be a large part of each answer's time. */
const REUSE_MS = 30_000

/** One for each compiler, whose projects all share its `files`. */
const latest = new WeakMap<Files, { readAt: number; commits: Commit[] }>()

/** The latest commits, newest first. None without git, outside a repository, and before the first commit. */
export function readHistory({ root, files, readAt }: Project): Commit[] {
  const last = latest.get(files)
  if (last && readAt - last.readAt < REUSE_MS) return last.commits
  const commits = readCommits(root)
  latest.set(files, { readAt, commits })
  return commits
}

function askGit(root: string, args: string[]): string | undefined {
  // A partial clone would otherwise fetch what it lacks.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: '1' }
  const { status, stdout } = spawnGit(root, args, { env, timeout: TIMEOUT_MS })
  return status === 0 ? stdout.toString().normalize('NFC') : undefined
}

function readCommits(root: string): Commit[] {
  const head = askGit(root, ['rev-parse', '--is-shallow-repository', 'HEAD'])
  if (!head) return []
  const cache = openSearchCache<Commit[]>(root, 'search-history')
  const commits = getOrCreate(cache, head, () => {
    // The first commit, which is all that a shallow clone may have, adds everything at once.
    const format = ['--format=%x01', '--name-status', '-z', '--no-renames', '--no-show-signature', '--relative']
    const log = askGit(root, [
      'log',
      `--max-count=${MAX_COMMITS}`,
      '--no-merges',
      '--min-parents=1',
      ...format,
      'HEAD',
      '--',
    ])
    return (log ?? '')
      .split('\x01')
      .map(parseCommit)
      .filter(({ changed }) => changed.length > 0)
  })
  cache.save()
  return commits
}

function parseCommit(record: string): Commit {
  const changes = [...record.matchAll(/([AMT])\0([^\0]+)\0|\w\0[^\0]+\0/g)].filter(([, status]) => status)
  const filesOf = (rows: RegExpExecArray[]) => rows.map(([, , file]) => file!)
  return { changed: filesOf(changes), added: filesOf(changes.filter(([, status]) => status === 'A')) }
}
