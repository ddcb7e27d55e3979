// File operations on absolute paths of the real disk. The compiler reads through `Files` instead.
import { readFileSync, realpathSync, rmdirSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { foldersAbove } from '../model/paths.ts'
import { decode } from '../parse/encoding.ts'

export const toPosix = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'))

/** The root-relative form of an absolute path. It starts with `..` if that lies outside. */
export const fromRoot = (root: string, path: string): string => toPosix(relative(root, path))

/** Follows the symlinks in as much of a path as exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
  }
}

export function statIfThere(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Only a regular file is opened: reading a named pipe or a device may never end. */
export function readBytesIfThere(path: string): Buffer | undefined {
  try {
    return statIfThere(path)?.isFile() ? readFileSync(path) : undefined
  } catch {
    return undefined
  }
}

export function readIfThere(path: string): string | undefined {
  const bytes = readBytesIfThere(path)
  return bytes && decode(bytes)
}

/** Removes the folders above a file that are now empty, innermost first. */
export function removeEmptyFolders(root: string, file: string): void {
  try {
    for (const folder of foldersAbove(file).reverse()) rmdirSync(join(root, folder))
  } catch {
    // Not empty.
  }
}
