// The compiler's only access to the file system, so that it can also run on text that is not on the disk.
import { readdirSync, readFileSync, type Stats } from 'node:fs'
import { isAbsolute } from 'node:path'
import { decode } from '../parse/encoding.ts'
import { checkDeadline } from './deadline.ts'
import { fromRoot, realPath, statIfThere } from './disk.ts'

export interface FolderEntry {
  name: string
  isFile(): boolean
  isDirectory(): boolean
  isSymbolicLink(): boolean
}

export interface FileInfo {
  kind: 'file' | 'folder' | 'other'
  size: number
  /** Changes whenever the content does. Nothing for a file written so recently that a second write might not change it. */
  version: string | undefined
}

/** Paths are root-relative. A folder's ends in `/`, and the root's is empty. `read` and `list` throw as `fs` does. */
export interface Files {
  root: string
  read: (file: string) => Buffer
  list: (folder: string) => FolderEntry[]
  /** Follows symlinks. */
  info: (path: string) => FileInfo | undefined
  /** The path with its symlinks followed. */
  resolve: (path: string) => string
}

export function diskFiles(root: string): Files {
  const absolute = (path: string) => (isAbsolute(path) ? path : `${root}/${path}`)
  return {
    root,
    read: (file) => readFileSync(absolute(file)),
    list: (folder) => readdirSync(absolute(folder), { withFileTypes: true }),
    info(path) {
      const stats = statIfThere(absolute(path))
      const kind = stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : 'other'
      return stats && { kind, size: stats.size, version: versionOf(stats) }
    },
    resolve: (path) => fromRoot(root, realPath(absolute(path))),
  }
}

/**
 * A tool can restore a file's size and modification time, but not its change time. That comes from a clock which ticks
 * every few milliseconds, or in whole seconds on some file systems, so a second write within one tick would not show.
 * A file therefore has no version until a tick has passed. The lengths of a tick here are guesses on the safe side.
 *
 * @spec SPEC-FRESH#versions
 */
function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20
  return Date.now() - ctimeMs > tick ? `${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined
}

/** Nothing if the file is missing, unreadable, binary or larger than `limit`. */
export function readText(files: Files, file: string, limit = Infinity): string | undefined {
  checkDeadline()
  try {
    const info = files.info(file)
    return info?.kind === 'file' && info.size <= limit ? decode(files.read(file)) : undefined
  } catch {
    return undefined
  }
}
