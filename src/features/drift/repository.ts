// The git queries of `drift`. Each may come back empty: a project may have no git, no commit, or only part of its
// history.
import { digest } from '../../model/digest.ts'
import { ContextiaError } from '../../model/error.ts'
import { getOrCreate, lazy } from '../../model/maps.ts'
import { plural } from '../../model/wording.ts'
import { decode } from '../../parse/encoding.ts'
import { type Cache, openCache } from '../../workspace/cache.ts'
import { cacheFolder, localFolder } from '../../workspace/own-folders.ts'
import type { Progress } from '../../workspace/project.ts'
import { FETCH_HISTORY } from '../../workspace/git/base.ts'
import { readBlobsThatExist } from '../../workspace/git/objects.ts'
import { listSteps, type Removal, type Removed, readRemovals, readUncommitted } from '../../workspace/git/removals.ts'
import type { Step } from '../../workspace/git/removals.ts'
import { tryGit, runGit, toFields } from '../../workspace/git/run.ts'

export interface Repository {
  /** Newest first, starting with what is not committed. */
  removals(): Removal[]
  /** The latest steps that changed a file, newest first. */
  stepsOf(file: string): Step[]
  /** Each file as a commit had it. */
  readVersions(versions: { commit: string; file: string }[]): (string | undefined)[]
  /** The files that git has and the disk lacks, in a sparse checkout. */
  skippedFiles(): string[]
  remotes(): string[]
  /** Caches a result until HEAD or `key` changes. Nothing is cached in a shallow clone, which may gain history. */
  remember<T>(key: string, find: () => T): T
  /** Messages about what could not be checked. The other methods add to them. */
  notes: string[]
  save(): void
}

/**
 * How many commits are read, and below, how many versions of one document. Both are guesses at how long a document may
 * stay wrong, weighed against the time that the first run takes.
 */
const MAX_COMMITS = 5000
const MAX_VERSIONS = 40

const ONLY_LINKS = 'so only links and imports were checked'

/** With `base`, only the commits since that one count. */
export function openRepository(root: string, base: string | undefined, onProgress: Progress | undefined): Repository {
  const notes: string[] = []
  const head = findHead(root, notes)
  const caches: Cache<unknown>[] = []
  const open = <V>(name: string, spare: number, folderOf = cacheFolder) =>
    lazy(() => {
      const cache = openCache<V>(root, name, spare, folderOf(root))
      caches.push(cache)
      return cache
    })
  // With `--since`, a separate small cache is used, so that the whole history need not be loaded.
  const commits = open<Removed>(base ? 'drift-branch' : 'drift-history', base ? 200 : MAX_COMMITS)
  // These results are cached for this checkout only, since another clone may lack file contents and get different ones.
  const answers = open<[unknown]>(base ? 'drift-branch-answers' : 'drift-answers', 0, localFolder)
  const remember = <T>(key: string, find: () => T) =>
    head && !head.isShallow
      ? (getOrCreate(answers(), digest(`${head.id} ${base} ${key}`), (): [T] => [find()])[0] as T)
      : find()
  // On the main line, a merge commit represents its whole branch. Within a branch, merges are skipped, since they bring
  // in other people's changes.
  const range = base ? ['--no-merges', `${base}..HEAD`] : ['--first-parent', 'HEAD']

  function readAll(): Removal[] {
    if (!head) return []
    const steps = remember('steps', () => listSteps(root, [`--max-count=${MAX_COMMITS + 1}`, ...range]))
    const onBatch = (done: number, total: number) => onProgress?.(done, total, 'Reading history')
    const { removals, unread } = readRemovals(root, steps.slice(0, MAX_COMMITS), commits(), onBatch)
    const unfound = 'Paths, commands and identifiers that went'
    if (steps.length > MAX_COMMITS)
      notes.push(`${unfound} before the latest ${plural(MAX_COMMITS, 'commit')} were not looked for.`)
    else if (head.isShallow && !base)
      notes.push(`${unfound} before this clone's first commit were not found. ${FETCH_HISTORY}`)
    if (unread > 0) {
      notes.push(
        `This clone lacks file contents of ${plural(unread, 'commit')}, so some findings may be missing. A clone without --filter has them.`,
      )
    }
    return [readUncommitted(root, head.id), ...removals]
  }

  return {
    ...{ notes, remember },
    removals: lazy(readAll),
    stepsOf: (file) =>
      head ? [{ parent: head.id }, ...listSteps(root, [`--max-count=${MAX_VERSIONS}`, ...range], file)] : [],
    readVersions(versions) {
      const names = versions.map(({ commit, file }) => `${commit}:./${file}`)
      return readBlobsThatExist(root, names).map((bytes) => bytes && decode(bytes))
    },
    skippedFiles: () =>
      head && tryGit(root, 'config', '--bool', 'core.sparseCheckout') === 'true'
        ? toFields(runGit(root, ['ls-files', '-z', '-t'])).flatMap((row) => (row.startsWith('S ') ? row.slice(2) : []))
        : [],
    remotes: () => tryGit(root, 'remote', 'get-url', 'origin')?.split('\n') ?? [],
    save: () => caches.forEach((cache) => cache.save()),
  }
}

function findHead(root: string, notes: string[]): { id: string; isShallow: boolean } | undefined {
  const [isShallow, id] =
    tryGit(root, 'rev-parse', '--is-shallow-repository', '--verify', '--quiet', 'HEAD')?.split('\n') ?? []
  if (id) return { id, isShallow: isShallow === 'true' }
  try {
    runGit(root, ['rev-parse', '--git-dir'])
    notes.push(`This repository has no commit yet, ${ONLY_LINKS}.`)
  } catch (error) {
    if (!(error instanceof ContextiaError)) throw error
    notes.push(`There is no git history to read, ${ONLY_LINKS}. (${error.message})`)
  }
  return undefined
}
