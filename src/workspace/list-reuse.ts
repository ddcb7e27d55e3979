// After a change, only the folders on the way to it are walked again. The rest is copied from the earlier list of files.
import { foldersAbove, parentOf } from '../model/paths.ts'

/** What a walk of the project has found. A folder's path ends in `/`, unless it is the root. */
export interface WalkResult {
  /** Root-relative, with composed accents. */
  files: string[]
  /** Where a file is read from, if not at its own name: behind a symlink, or spelled otherwise on disk. */
  actual: Map<string, string>
  symlinks: string[]
  /** Each of the project's folders whose entries were read. */
  folders: string[]
  /** The folders that were seen and left out, such as ignored ones and those of the output. */
  skippedFolders: string[]
  /** The folders with a `.contextia` of their own, in which nothing is listed. */
  nestedProjects: string[]
}

export interface ListReuse {
  /** If a folder and all below it are as they were, notes that it is reused and returns true. The walk then skips it. */
  tryFolder(folder: string): boolean
  /** Whether a path is a reused folder, or lies within one. */
  isReused: (path: string) => boolean
  /** Adds what the earlier walk found within the reused folders. */
  copyInto(result: WalkResult): void
}

/** These decide what is ignored in the whole project. */
const AFFECTS_ALL = /^(\.\.\/)*\.git(ignore)?$/

/** `changed` must hold each folder whose entries have changed, and each file that the walk has read or would read now. */
export function planListReuse(earlier: WalkResult, changed: string[]): ListReuse | undefined {
  // A project with too many files has an empty list too.
  if (earlier.files.length === 0 || changed.some((path) => AFFECTS_ALL.test(path))) return undefined
  // The earlier list has these under other names than the walk finds, so it can't stand in for the walk there.
  const renamed = [...earlier.symlinks, ...[...earlier.actual].filter(([file, actual]) => file !== actual).flat()]
  const toWalk = new Set([...changed, ...renamed].flatMap(foldersAbove))
  const withNewRules = changed.filter((path) => path.endsWith('/.gitignore')).map(parentOf)
  const known = new Set(earlier.folders)
  const reused = new Set<string>()

  function isReused(path: string): boolean {
    for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
      if (reused.has(path.slice(0, end + 1))) return true
    return false
  }

  return {
    isReused,
    tryFolder(folder) {
      const isSame =
        known.has(folder) && !toWalk.has(folder.slice(0, -1)) && !withNewRules.some((above) => folder.startsWith(above))
      if (isSame) reused.add(folder)
      return isSame
    },
    copyInto(result) {
      for (const key of ['files', 'folders', 'skippedFolders', 'nestedProjects'] as const)
        result[key] = earlier[key].filter(isReused).concat(result[key])
    },
  }
}
