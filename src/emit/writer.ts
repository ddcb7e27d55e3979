import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { outputConflict } from '../checks/output.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { type Content, INDEX_FILE, MANIFEST_FILE, STAGING_NAME } from '../model/output.ts'
import { foldersAbove } from '../model/paths.ts'
import { movePath, removeAbandonedDrafts, replaceFile } from '../workspace/writing/atomic-write.ts'
import { fromRoot, removeEmptyFolders, statIfThere } from '../workspace/files/disk.ts'
import { diskFiles, type FolderEntry } from '../workspace/files/files.ts'
import { listOwnFiles } from '../workspace/listing/output-files.ts'
import { makeFolder, writeOwnFile } from '../workspace/writing/ownership.ts'
import { findConflicts, findFolderConflict, listPresent } from './conflicts.ts'
import { wasWrittenSince } from './last-output.ts'
import { printManifest, withManifest } from './manifest.ts'
import { reuseBundles } from './reuse.ts'

export interface Written {
  /** If there are any, nothing was written or removed. */
  conflicts: Diagnostic[]
  changed: number
}

export interface Writer {
  /** The caller holds the folder's lock. Throws the error of a system call that fails. */
  write(folder: string, files: Map<string, Content>): Written
  /** Whether another process has written the folder since a time, in milliseconds since the epoch. */
  wasOverwritten(folder: string, since: number): boolean
}

/** @spec SPEC-WRITING#order */
export function createWriter(root: string): Writer {
  let last: { folder: string; files: Map<string, Content>; indexId?: string | undefined } | undefined

  /** The index is written last and replaced whole, so this changes with every write by anyone. */
  function identifyIndex(folder: string): string | undefined {
    const stats = statIfThere(join(folder, INDEX_FILE))
    return stats && `${stats.ino} ${stats.ctimeMs}`
  }
  const isAsLastWritten = (folder: string) =>
    last?.folder === folder && last.indexId !== undefined && last.indexId === identifyIndex(folder)

  const refuse = (folder: string, conflicts: Map<string, string>): Written => ({
    conflicts: [...conflicts].map(([name, cause]) => outputConflict(fromRoot(root, join(folder, name)), cause)),
    changed: 0,
  })

  function write(folder: string, given: Map<string, Content>): Written {
    const folderConflict = findFolderConflict(folder)
    if (folderConflict) return refuse(folder, new Map([['', folderConflict]]))
    makeFolder(folder)
    removeAbandonedDrafts(root)

    const files = withManifest(given)
    const present = listPresent(folder)
    const isPresent = (name: string) => present.get(name)?.isFile() === true
    const isOnDisk = (name: string, content: Content) =>
      readFileSync(`${folder}/${name}`).equals(Buffer.from(content.join('')))
    const earlier = last?.folder === folder ? last.files : new Map<string, Content>()
    // If index.json is still the one that this writer wrote, the other files need not be read to be compared.
    const isUntouched = isAsLastWritten(folder)
    const own = new Set(isUntouched ? earlier.keys() : listOwnFiles(diskFiles(folder)))
    // A tool that cleans the folder during a write may take the manifest, and leave files that it listed.
    for (const [name, content] of earlier)
      if (!own.has(name) && isPresent(name) && isOnDisk(name, content)) own.add(name)

    const conflicts = findConflicts([...files.keys()], own, present)
    if (conflicts.size > 0) return refuse(folder, conflicts)
    const isCurrent = (name: string, content: Content) =>
      isPresent(name) && (isUntouched ? hasSamePieces(earlier.get(name), content) : isOnDisk(name, content))
    const changed = new Map([...files].filter(([name, content]) => !isCurrent(name, content)))
    const stale = [...own].filter((name) => !files.has(name) && isPresent(name))

    last = { folder, files }
    updateFolder(root, folder, { names: [...files.keys()], changed, stale, present })
    last.indexId = identifyIndex(folder)
    return { conflicts: [], changed: changed.size + stale.length }
  }

  return {
    write,
    wasOverwritten: (folder, since) => !isAsLastWritten(folder) && wasWrittenSince(folder, since),
  }
}

/** The same text in other pieces counts as changed, which only costs a write. */
const hasSamePieces = (a: Content | undefined, b: Content): boolean =>
  a === b || (a?.length === b.length && a.every((piece, index) => piece === b[index]))

interface Update {
  /** Of all the new files. */
  names: string[]
  changed: Map<string, Content>
  stale: string[]
  present: Map<string, FolderEntry>
}

function updateFolder(root: string, folder: string, { names, changed, stale, present }: Update): void {
  function put(name: string, text: string): void {
    const path = join(folder, name)
    if (present.get(name)?.isDirectory()) rmSync(path, { recursive: true, force: true })
    makeFolder(dirname(path))
    replaceFile(root, path, text, { fsync: false })
  }

  const staging = join(folder, STAGING_NAME)
  if (present.has(STAGING_NAME)) rmSync(staging, { recursive: true, force: true })
  // Old and new names go on record first, so that the next run can put an interrupted one right.
  if (changed.has(MANIFEST_FILE)) put(MANIFEST_FILE, printManifest([...stale, ...names].sort()))
  for (const name of stale) {
    rmSync(join(folder, name), { force: true })
    removeEmptyFolders(folder, name)
  }

  const others = [...changed].filter(([name]) => name !== INDEX_FILE && name !== MANIFEST_FILE)
  for (const [top, files] of groupBy(others, ([name]) => foldersAbove(name)[0])) {
    if (top && !existsSync(join(folder, top))) {
      const contents = new Map(files.map(([name, content]) => [name.slice(top.length + 1), content]))
      writeNewFolder(root, join(folder, top), staging, contents)
    } else for (const [name, content] of files) put(name, content.join(''))
  }
  if (stale.length > 0) put(MANIFEST_FILE, printManifest(names.toSorted()))
  if (changed.has(INDEX_FILE)) put(INDEX_FILE, changed.get(INDEX_FILE)!.join(''))
}

/** One rename makes all of a new folder appear at once, in a fraction of the time of an atomic write for each file. */
function writeNewFolder(root: string, folder: string, staging: string, contents: Map<string, Content>): void {
  try {
    const reused = reuseBundles(root, folder, staging, contents)
    const missing = [...contents].filter(([name]) => !reused.has(name))
    for (const inner of new Set(missing.map(([name]) => dirname(name)))) makeFolder(join(staging, inner))
    for (const [name, content] of missing) writeOwnFile(`${staging}/${name}`, content.join(''))
    movePath(staging, folder)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}
