import { resolve } from 'node:path'
import type { Diagnostic } from '../model/diagnostic.ts'
import { describeError, errorCode } from '../model/error.ts'
import { fastGlob } from '../model/libraries.ts'
import { CACHE_NAME } from '../model/output.ts'
import { skippedFile, unreadableFile } from '../parse/diagnostics.ts'
import { checkDeadline } from './deadline.ts'
import { fromRoot } from './disk.ts'
import type { Files, FolderEntry } from './files.ts'

/** Gives the entries of a folder that are to be kept. The walk enters the folders among them. */
export type EntryFilter = (folder: string, entries: FolderEntry[]) => FolderEntry[]

/** The plain files below a folder, in no fixed order. Symlinks are not followed. */
export function walk(files: Files, start: string, filter: EntryFilter, diagnostics: Diagnostic[] = []): string[] {
  const cwd = resolve(files.root, start)

  // fast-glob reads no .gitignore, but it lists each folder with the `readdirSync` of its `fs` option, and so never enters
  // a folder that is left out here (fast-glob 3.3: "fs" in its README, and providers/sync.js of @nodelib/fs.scandir).
  function readFolder(path: string): FolderEntry[] {
    checkDeadline()
    const inner = fromRoot(cwd, path)
    const folder = inner ? `${start}${inner}/` : start
    let entries: FolderEntry[] = []
    try {
      entries = files.list(folder)
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') diagnostics.push(unreadableFile(folder || '.', describeError(error)))
      else if (hasUndecodableName(folder)) diagnostics.push(skippedForName(folder))
    }
    return filter(folder, entries)
  }

  const fs = { readdirSync: readFolder as never }
  return fastGlob()
    .sync('**/*', { cwd, fs, dot: true, followSymbolicLinks: false, unique: false })
    .map((file) => start + file)
}

/** The files below a folder, also those that git ignores. The folders that were entered are added to `into`. */
export function listBelow(
  files: Files,
  start: string,
  into?: { folders: string[]; diagnostics: Diagnostic[] },
): string[] {
  const filter: EntryFilter = (folder, entries) => {
    into?.folders.push(folder)
    return entries.filter(
      (entry) =>
        !entry.name.startsWith('.#') &&
        !(entry.isDirectory() && ['.git', 'node_modules', 'scratch', CACHE_NAME].includes(entry.name)),
    )
  }
  return walk(files, start, filter, into?.diagnostics)
}

/** Node gives U+FFFD for each byte of a name that is not UTF-8, and then finds no file of that name. */
export const hasUndecodableName = (path: string): boolean => path.includes('\uFFFD')

export const skippedForName = (path: string): Diagnostic =>
  skippedFile(path, 'has a name that is not UTF-8', 'Rename it, or add it to check.ignore_patterns.')
