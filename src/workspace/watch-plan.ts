// Which folders a watcher has to cover for a layout.
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { lazy, toSet } from '../model/maps.ts'
import { isOutside, parentOf } from '../model/paths.ts'
import { isNeverListed } from './file-list.ts'
import type { Layout } from './layout.ts'

export interface WatchPlan {
  /**
   * Whether the watch on the root covers a folder's entries. It does unless the folder is known to be left out, so a
   * new folder is covered from the moment that it is made.
   */
  isUnderRootWatch: (folder: string) => boolean
  /** The folders that are read but not covered by that: sources outside the root, or within an ignored folder. */
  otherFolders: string[]
  /** The `.gitignore` files above the root. They need not exist. */
  outerGitignores: string[]
  /** Whether the compiler may read a file's content, or a folder's entries. */
  isRead: (path: string) => boolean
}

const OUTER_GITIGNORE = /^(\.\.\/)+\.gitignore$/

/** For a project that has no layout yet, because its config is broken. */
export const CONFIG_ONLY: WatchPlan = {
  isUnderRootWatch: (folder) => folder === '' || folder === `${CONTEXTIA_FOLDER}/`,
  otherFolders: [],
  outerGitignores: [],
  isRead: () => true,
}

export function planWatches(layout: Layout): WatchPlan {
  const skipped = new Set(layout.skippedFolders)
  function isWalked(folder: string): boolean {
    if (folder === '') return true
    const parent = parentOf(folder)
    return !skipped.has(folder) && !isNeverListed(folder.slice(parent.length, -1)) && isWalked(parent)
  }
  const listed = toSet(layout.folders)
  // A listed folder can lie within a skipped one: that of a user's own files among the output. It is rare, and slow to find.
  const hasGaps = layout.folders.some((folder) => !listed.has(parentOf(folder)))
  const isUnderRootWatch = (folder: string) =>
    (!hasGaps && listed.has(folder)) || (!isOutside(folder) && isWalked(folder))
  const others = [...(hasGaps ? layout.folders : []), ...layout.sourceFolders].filter(
    (folder) => !isUnderRootWatch(folder),
  )
  const actual = lazy(() => new Set(layout.actual.values()))
  return {
    isUnderRootWatch,
    otherFolders: [...new Set(others)].sort(),
    outerGitignores: [...layout.states.keys()].filter((path) => OUTER_GITIGNORE.test(path)),
    isRead: (path) => toSet(layout.files).has(path) || layout.states.has(path) || actual().has(path),
  }
}
