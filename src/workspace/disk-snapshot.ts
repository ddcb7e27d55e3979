// Keeps folder listings and file versions in memory while a watcher runs, so that a compile asks the disk only about
// the paths that were reported as changed.
import { parentOf } from '../model/paths.ts'
import type { FileInfo, Files, FolderEntry } from './files.ts'

/** @spec SPEC-FRESH#while-watching */
export interface DiskSnapshot {
  /** Answers from memory where it can, and otherwise from the disk. A file's content always comes from the disk. */
  files: Files
  /** Sets the folders whose entries may be kept in memory. At first there are none. */
  limitTo(isWatched: (folder: string) => boolean): void
  /** Drops what a change to a file or folder makes uncertain. `path` has no closing slash. */
  forget(path: string): void
  clear(): void
  /** The paths in memory that `forget` would drop, or all of them. A folder's ends in `/`. */
  listKept(path?: string): string[]
  /** Compares one of those paths with the disk. If they differ, drops it and returns true. */
  dropIfChanged(path: string): boolean
}

interface Listing {
  entries: FolderEntry[]
  /** The paths of the entries, but for symlinks. A folder's ends in `/`. */
  paths: Set<string>
  /** The folder has to be read again. Until then, `paths` still tells what is kept below it. */
  isOutdated: boolean
}

const describeEntries = (entries: FolderEntry[]): string =>
  entries.map((entry) => `${entry.name} ${entry.isDirectory()} ${entry.isFile()}`).join('\0')

/**
 * Only what a watcher reports under the very same path is kept. That rules out symlinks and all behind them, names
 * that are spelled otherwise on the disk, and files that don't exist.
 */
export function createDiskSnapshot(disk: Files): DiskSnapshot {
  const listings = new Map<string, Listing>()
  const infos = new Map<string, FileInfo>()
  let isWatched: (folder: string) => boolean = () => false

  const mayKeep = (folder: string) => isWatched(folder) && (folder === '' || isListed(folder))

  function list(folder: string): FolderEntry[] {
    const earlier = listings.get(folder)
    if (earlier && !earlier.isOutdated) return earlier.entries
    const entries = disk.list(folder)
    if (!mayKeep(folder)) return entries

    const paths = new Set<string>()
    for (const entry of entries) {
      if (entry.isDirectory()) paths.add(`${folder}${entry.name}/`)
      else if (entry.isFile()) paths.add(folder + entry.name)
    }
    for (const path of earlier?.paths ?? []) if (!paths.has(path)) drop(path)
    listings.set(folder, { entries, paths, isOutdated: false })
    return entries
  }

  /** Whether a path is a plain entry of a folder whose listing is in memory. Reads that listing if need be. */
  function isListed(path: string): boolean {
    const folder = parentOf(path)
    if (!listings.has(folder) && !mayKeep(folder)) return false
    try {
      list(folder)
    } catch {
      return false
    }
    return listings.get(folder)?.paths.has(path) === true
  }

  function info(path: string): FileInfo | undefined {
    const kept = infos.get(path)
    if (kept) return kept
    const found = disk.info(path)
    if (found?.kind === 'file' && found.version && isListed(path)) infos.set(path, found)
    return found
  }

  function read(file: string): Buffer {
    const kept = infos.get(file)
    // The file has changed, and the event is still on its way. Whoever holds `kept` must not cache the new content
    // under the old version: a folder that is moved away and back brings that version back.
    if (kept && kept.version !== disk.info(file)?.version) {
      kept.version = undefined
      infos.delete(file)
    }
    return disk.read(file)
  }

  function listKeptBelow(path: string): string[] {
    const listing = listings.get(path)
    return listing ? [path, ...[...listing.paths].flatMap(listKeptBelow)] : infos.has(path) ? [path] : []
  }

  /** For a folder, with all that is below it. */
  function drop(path: string): void {
    for (const kept of listKeptBelow(path)) {
      listings.delete(kept)
      infos.delete(kept)
    }
  }

  /** A watcher may report a file in a new folder without reporting the folder. */
  function findKeptParent(path: string): string {
    const parent = parentOf(path)
    return parent === '' || listings.has(parent) ? parent : findKeptParent(parent)
  }

  function isSameOnDisk(folder: string, { entries }: Listing): boolean {
    try {
      return describeEntries(disk.list(folder)) === describeEntries(entries)
    } catch {
      return false
    }
  }

  return {
    files: { ...disk, list, info, read },
    limitTo(isWatchedNow) {
      isWatched = isWatchedNow
      for (const folder of listings.keys()) if (!isWatched(folder)) drop(folder)
    },
    forget(path) {
      drop(path)
      drop(`${path}/`)
      const parent = listings.get(findKeptParent(path))
      if (parent) parent.isOutdated = true
    },
    clear() {
      listings.clear()
      infos.clear()
    },
    listKept: (path) =>
      path === undefined
        ? listKeptBelow('')
        : [findKeptParent(path), ...listKeptBelow(path), ...listKeptBelow(`${path}/`)],
    dropIfChanged(path) {
      const listing = listings.get(path)
      if (listing) return !listing.isOutdated && (listing.isOutdated = !isSameOnDisk(path, listing))
      return infos.has(path) && infos.get(path)!.version !== disk.info(path)?.version && infos.delete(path)
    },
  }
}
