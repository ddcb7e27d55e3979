import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { ContextiaError } from '../model/error.ts'
import { realPath, statIfThere } from './disk.ts'

export function* foldersUpFrom(folder: string): Generator<string> {
  for (; ; folder = dirname(folder)) {
    yield folder
    if (dirname(folder) === folder) return
  }
}

/**
 * The top folder of the git checkout that holds a folder. It does not resolve symlinks, and does not run git, which may
 * be missing or distrust the folder.
 */
export const findCheckoutTop = (start: string): string | undefined =>
  [...foldersUpFrom(start)].find((folder) => existsSync(join(folder, '.git')))

/**
 * The nearest folder with a `.contextia/`, looking no higher than git's top level. Failing that, git's top level, or
 * else `start`.
 */
export function findRoot(start: string): string {
  const from = realPath(resolve(start))
  for (const folder of foldersUpFrom(from)) {
    if (statIfThere(join(folder, CONTEXTIA_FOLDER))?.isDirectory() || existsSync(join(folder, '.git'))) return folder
  }
  return from
}

/** The root that the user named, or else the one that `findRoot` finds. */
export function resolveRoot(named: string | undefined, start: string = process.cwd()): string {
  if (named === undefined) return findRoot(start)
  const root = realPath(resolve(start, named))
  if (!statIfThere(root)?.isDirectory()) throw new ContextiaError(`The root ${named} is not a folder.`)
  return root
}
