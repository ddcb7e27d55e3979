// Reads from git which files changed together. Only search and `suggest` use this, and both work without it.
import type { Commit } from '../../rank/co-change.ts'
import type { Files } from '../files.ts'
import type { Project } from '../project.ts'
import { openSearchCache } from '../search-cache.ts'
import { tryGit, spawnGit } from './run.ts'

// Both limits are guesses.
const MAX_COMMITS = 2000
const TIMEOUT_MS = 10_000
/**
 * After this many failures of `git log` in a row, it is not run again for `PAUSE_MS`, or every answer would wait for
 * it. Both are guesses.
 */
const MAX_FAILURES = 3
const PAUSE_MS = 10 * 60_000
/** How long a server reuses the history, since starting git would be a large part of each answer's time. A guess. */
const REUSE_MS = 30_000

/** The last history read, for each compiler. The key is `files`, which all projects loaded by one compiler share. */
const latest = new WeakMap<Files, { readAt: number; commits: Commit[] }>()

/** The latest commits, newest first. None without git, outside a repository, and before the first commit. */
export function readHistory({ root, files, readAt }: Project): Commit[] {
  const last = latest.get(files)
  if (last && readAt - last.readAt < REUSE_MS) return last.commits
  const commits = readCommits(root, readAt)
  latest.set(files, { readAt, commits })
  return commits
}

interface Log {
  /** After a failure, those that git had printed by then. */
  commits: Commit[]
  /** How many tries in a row have failed. */
  failures: number
  readAt: number
}

// `--min-parents=1` skips the first commit, which adds all files at once. A shallow clone may have no other.
const LOG = [
  ...['log', `--max-count=${MAX_COMMITS}`, '--no-merges', '--min-parents=1', '--format=%x01', '--name-status', '-z'],
  ...['--no-renames', '--no-show-signature', '--relative', 'HEAD', '--'],
]

function readCommits(root: string, readAt: number): Commit[] {
  const head = tryGit(root, 'rev-parse', '--is-shallow-repository', 'HEAD')
  if (!head) return []
  const cache = openSearchCache<Log>(root, 'search-history')
  const last = cache.get(head)
  const isPaused = last && last.failures >= MAX_FAILURES && Math.abs(readAt - last.readAt) < PAUSE_MS
  if (last && (last.failures === 0 || isPaused)) return last.commits

  const { status, stdout } = spawnGit(root, LOG, { timeout: TIMEOUT_MS })
  const commits = String(stdout)
    .normalize('NFC')
    .split('\x01')
    .map(parseCommit)
    .filter(({ changed }) => changed.length > 0)
  cache.set(head, { commits, readAt, failures: status === 0 ? 0 : (last?.failures ?? 0) + 1 })
  cache.save()
  return commits
}

function parseCommit(record: string): Commit {
  const changes = [...record.matchAll(/([AMT])\0([^\0]+)\0|\w\0[^\0]+\0/g)].filter(([, status]) => status)
  const filesOf = (rows: RegExpExecArray[]) => rows.map(([, , file]) => file!)
  return { changed: filesOf(changes), added: filesOf(changes.filter(([, status]) => status === 'A')) }
}
