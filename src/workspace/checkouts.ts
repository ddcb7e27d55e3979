// A repository's other worktrees hold the same project, in another state.
import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { getOrCreate } from '../model/maps.ts'
import { findCommonFolder, findTop } from './git/run.ts'

/** Gives the project's root in the checkout that a path lies in. Nothing for a path outside its repository. */
export function createCheckoutFinder(root: string): (path: string) => string | undefined {
  const ownTop = findTop(root)
  const repositories = new Map<string, string | undefined>()
  const repositoryOf = (top: string) => getOrCreate(repositories, top, () => findCommonFolder(top))
  return (path) => {
    const top = findTop(path)
    if (!top || !ownTop) return undefined
    if (top === ownTop) return root
    const isSame = repositoryOf(top) !== undefined && repositoryOf(top) === repositoryOf(ownTop)
    const other = join(top, relative(ownTop, root))
    return isSame && existsSync(other) ? other : undefined
  }
}
