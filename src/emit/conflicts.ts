// What stands in the way of the output.
import { lstatSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { ContextiaError } from '../model/error.ts'
import { lazy } from '../model/maps.ts'
import { foldersAbove, isOutside } from '../model/paths.ts'
import { fromRoot, realPath, statIfThere } from '../workspace/files/disk.ts'
import { diskFiles, type FolderEntry } from '../workspace/files/files.ts'

/** Makes a root-relative or absolute folder absolute, and refuses one where writing would do harm. */
export function resolveOutDir(root: string, outDir: string): string {
  const folder = resolve(root, outDir)
  const real = realPath(folder)
  const holds = (outer: string, inner: string) => !isOutside(fromRoot(outer, inner))
  if (holds(real, root))
    throw new ContextiaError(`The output folder ${outDir} may not be the project's root or hold it.`)
  if (holds(realPath(join(root, CONTEXTIA_FOLDER)), real)) {
    throw new ContextiaError(`The output folder ${outDir} may not lie in ${CONTEXTIA_FOLDER}/.`)
  }
  return folder
}

/** Why something that exists can't be the output folder. */
export function findFolderConflict(folder: string): string | undefined {
  const stats = statIfThere(dirname(folder))?.isDirectory() ? lstatSync(folder, { throwIfNoEntry: false }) : undefined
  if (!stats || stats.isDirectory()) return undefined
  return stats.isSymbolicLink() ? 'it is a symlink' : 'it is not a folder'
}

/** What lies where this tool writes, by name within the output folder. Symlinks are listed, not followed. */
export function listPresent(folder: string): Map<string, FolderEntry> {
  const present = new Map<string, FolderEntry>()
  const files = diskFiles(folder)
  const pending = ['']
  for (const inner of pending) {
    for (const entry of files.list(inner)) {
      present.set(inner + entry.name, entry)
      const mayBeWrittenTo = inner !== '' || /^(tasks|paths|index\.\w+|catalog\.md)$/i.test(entry.name)
      if (entry.isDirectory() && mayBeWrittenTo) pending.push(`${inner}${entry.name}/`)
    }
  }
  return present
}

/** For each entry that is in the way of one of `names`, why. Letter case is ignored, as some systems do. */
export function findConflicts(
  names: string[],
  own: Set<string>,
  present: Map<string, FolderEntry>,
): Map<string, string> {
  const conflicts = new Map<string, string>()
  const byLowerCase = lazy(() => new Map([...present].map(([name, entry]) => [name.toLowerCase(), { name, entry }])))
  const holdsOnlyOurs = (folder: string) =>
    [...present].every(([name, entry]) => !name.startsWith(`${folder}/`) || entry.isDirectory() || own.has(name))

  for (const name of present.size > 0 ? names : []) {
    if (own.has(name) && present.get(name)?.isFile()) continue
    for (const path of [...foldersAbove(name), name]) {
      const { entry, name: other = '' } = byLowerCase().get(path.toLowerCase()) ?? {}
      if (!entry) break
      if (entry.isSymbolicLink()) conflicts.set(other, 'it is a symlink')
      else if (entry.isDirectory() ? path === name && !holdsOnlyOurs(other) : !own.has(other)) {
        conflicts.set(other, 'Contextia did not write it')
      }
    }
  }
  return conflicts
}
