// Finds the same project in the repository's other git worktrees.
import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { getOrCreate } from '../model/maps.ts'
import { realPath } from './disk.ts'
import { findCommonFolder } from './git/run.ts'
import { findCheckoutTop } from './root.ts'

/**
 * Returns a function that maps a path to the project's root in that path's worktree, or to undefined if the path is not
 * in this repository.
 */
export function createCheckoutFinder(root: string): (path: string) => string | undefined {
  const ownTop = findCheckoutTop(realPath(root))
  const repositories = new Map<string, string | undefined>()
  const repositoryOf = (top: string) => getOrCreate(repositories, top, () => findCommonFolder(top))
  return (path) => {
    const top = findCheckoutTop(realPath(path))
    if (!top || !ownTop) return undefined
    if (top === ownTop) return root
    const isSame = repositoryOf(top) !== undefined && repositoryOf(top) === repositoryOf(ownTop)
    const other = join(top, relative(ownTop, root))
    return isSame && existsSync(other) ? other : undefined
  }
}
