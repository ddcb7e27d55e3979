// Records what a compile has read, so that a late or repeated event from the watcher does not cause a needless second
// compile.
import { digest } from '../model/digest.ts'
import type { FileInfo, Files, FolderEntry } from './files.ts'

export interface ReadLog {
  /** The files to compile from. Every access through it is recorded. */
  files: Files
  clear(): void
  /** Whether anything that was looked at since `clear` is different now. */
  hasChanged(): boolean
}

const describeFolder = (entries: FolderEntry[]): string =>
  entries.map((entry) => `${entry.name} ${entry.isDirectory()} ${entry.isFile()}`).join('\0')

/**
 * A file that was saved a moment ago has no version yet, since another save could leave the same timestamp. Only its
 * bytes tell whether it has changed again.
 */
const hasNoVersion = (info: FileInfo | undefined): boolean => info?.kind === 'file' && info.version === undefined

export function createReadLog(disk: Files): ReadLog {
  /** For each path, a test of whether it is still as it was first seen. */
  const tests = new Map<string, () => boolean>()
  // Files without a version whose bytes have not been read. They can't be compared, so they count as changed.
  const unread = new Set<string>()
  const note = (key: string, isSame: () => boolean) => tests.has(key) || tests.set(key, isSame)

  const files: Files = {
    root: disk.root,
    info(path) {
      const info = disk.info(path)
      const describe = (now: FileInfo | undefined) => (now?.kind === 'folder' ? disk.resolve(path) : now?.version)
      const seen = describe(info)
      if (!hasNoVersion(info)) {
        note(`info ${path}`, () => {
          const now = disk.info(path)
          return now?.kind === info?.kind && describe(now) === seen
        })
      } else if (!tests.has(`read ${path}`)) unread.add(path)
      return info
    },
    read(file) {
      const bytes = disk.read(file)
      if (unread.delete(file)) {
        const seen = digest(bytes)
        note(`read ${file}`, () => digest(disk.read(file)) === seen)
      }
      return bytes
    },
    list(folder) {
      const entries = disk.list(folder)
      note(`list ${folder}`, () => describeFolder(disk.list(folder)) === describeFolder(entries))
      return entries
    },
    resolve(path) {
      const real = disk.resolve(path)
      note(`resolve ${path}`, () => disk.resolve(path) === real)
      return real
    },
  }

  return {
    files,
    clear() {
      tests.clear()
      unread.clear()
    },
    hasChanged() {
      try {
        return unread.size > 0 || ![...tests.values()].every((isSame) => isSame())
      } catch {
        // It has been removed, or can no longer be read.
        return true
      }
    },
  }
}
