// An index of what git history has removed: when a path or a name was removed, and where it went.
import posix from 'node:path/posix'
import { indexEndings } from '../../graph/mentions/paths.ts'
import type { Tree } from '../../graph/mentions/tree.ts'
import { append, groupBy, lazy } from '../../model/maps.ts'
import { foldersAbove } from '../../model/paths.ts'
import type { Removal } from '../../workspace/git/removals.ts'

export interface RemovedPath {
  path: string
  removal: Removal
  /** Where it is today, if it has only moved. */
  now: string | undefined
  /** The file itself, or those of a folder. */
  files: string[]
}

/** Where a name was defined until it was removed. `now` is its likely new name. */
export interface RemovedDefinition {
  removal: Removal
  file: string
  now: string | undefined
}

export interface History {
  findPath(path: string): RemovedPath | undefined
  /** The removed files and folders whose path ends in a given one. */
  endingIn(ending: string): string[]
  /** Every file that was deleted or moved, the latest first. */
  listFiles(): string[]
  findName(key: string): RemovedDefinition | undefined
  /** The paths that a file had, the latest first, each with the step that moved it from there. */
  formerPathsOf(file: string): { path: string; removal: Removal }[]
  /** The path that a file had just before a given step. */
  pathBefore(file: string, removal: Removal): string
}

/** The most moves that are followed, in case they form a cycle. */
const MAX_MOVES = 20

/** `removals` come newest first. */
export function indexHistory(removals: Removal[], tree: Tree): History {
  const ages = new Map(removals.map((removal, age) => [removal, age]))
  const all = lazy(() => removals.flatMap((removal) => removal.files.map(([from, to]) => ({ from, to, removal }))))
  const byOldPath = lazy(() => groupBy(all(), ({ from }) => from))
  const byNewPath = lazy(() => groupBy(all(), ({ to }) => to))
  const byFolder = lazy(() => {
    const folders = new Map<string, ReturnType<typeof all>>()
    for (const entry of all()) for (const folder of foldersAbove(entry.from)) append(folders, folder, entry)
    return folders
  })
  const names = lazy(() => {
    const latest = new Map<string, RemovedDefinition>()
    for (const removal of removals.toReversed()) {
      for (const [key, file, now] of removal.names) latest.set(key, { removal, file, now })
    }
    return latest
  })
  const endingIn = lazy(() => indexEndings(byOldPath().keys()))

  function follow(file: string): string | undefined {
    let path: string | undefined = file
    for (let moves = 0; path && !tree.has(path) && moves < MAX_MOVES; moves++) path = byOldPath().get(path)?.[0]!.to
    return path && tree.has(path) ? path : findWithOtherExtension(file, tree)
  }

  /** A folder has moved if most of the files that it last held lie in one new folder, under the same names. */
  function followFolder(folder: string, files: string[]): string | undefined {
    const places = files.flatMap((file) => {
      const [now, rest] = [follow(file), file.slice(folder.length)]
      return now?.endsWith(rest) ? now.slice(0, -rest.length) : []
    })
    return [...groupBy(places, (place) => place)].find(([, { length }]) => length * 2 > files.length)?.[0]
  }

  function formerPathsOf(file: string): { path: string; removal: Removal }[] {
    const former: { path: string; removal: Removal }[] = []
    for (let [path, age] = [file, -1]; ;) {
      const move = (byNewPath().get(path) ?? []).find(({ removal }) => ages.get(removal)! > age)
      if (!move) return former
      former.push({ path: (path = move.from), removal: move.removal })
      age = ages.get(move.removal)!
    }
  }

  return {
    findPath(path) {
      const [asFile] = byOldPath().get(path) ?? []
      if (asFile) return { path, removal: asFile.removal, now: follow(path), files: [path] }
      const inFolder = byFolder().get(path)
      if (!inFolder) return undefined
      const { removal } = inFolder[0]!
      const files = inFolder.flatMap((entry) => (entry.removal === removal ? entry.from : []))
      return { path, removal, now: followFolder(path, files), files }
    },
    endingIn: (ending) => endingIn()(ending),
    listFiles: () => [...byOldPath().keys()],
    findName: (key) => names().get(key),
    formerPathsOf,
    pathBefore: (file, removal) =>
      formerPathsOf(file).findLast((move) => ages.get(move.removal)! <= ages.get(removal)!)?.path ?? file,
  }
}

/** Extensions that one file may change between. */
const SAME_FORMAT = [
  ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  ['.yml', '.yaml'],
  ['.md', '.mdx'],
]

/**
 * Finds the same file with another extension, such as `a.ts` for `a.js`. git detects no rename if a port to TypeScript
 * has changed most lines.
 */
export function findWithOtherExtension(file: string, tree: Tree): string | undefined {
  const extension = posix.extname(file)
  const others = SAME_FORMAT.find((group) => group.includes(extension)) ?? []
  return others.map((other) => file.slice(0, -extension.length) + other).find((path) => tree.has(path))
}
