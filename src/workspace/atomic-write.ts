// Changes to the disk that either happen whole or not at all.
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCode } from '../model/error.ts'
import { stubborn, writeFileAtomic } from '../model/libraries.ts'
import { readIfThere, realPath, statIfThere } from './disk.ts'
import { findSharedFolder } from './own-folders.ts'
import { giveToFolderOwner, makeFolder } from './ownership.ts'

const RETRY_MS = 2000

/** On Windows, a virus scanner or an indexer that has a file open makes a rename fail for a moment. */
function retryingRename(action: () => void): void {
  const isRetriable = (error: unknown) =>
    /^(EPERM|EBUSY|EACCES)$/.test(errorCode(error) ?? '') && (error as NodeJS.ErrnoException).syscall === 'rename'
  stubborn().retryifySync(action, { isRetriable })({ timeout: RETRY_MS })()
}

export const movePath = (from: string, to: string): void => retryingRename(() => renameSync(from, to))

const NOTE_PREFIX = 'writing-'

interface ReplaceOptions {
  fsync?: boolean
  /** Called at the last moment, once the new content is on the disk. If it throws, the file stays as it is. */
  beforeRename?: () => void
}

/** A reader sees the old content or the new, never half. The file keeps its owner and its mode. */
export function replaceFile(
  root: string,
  path: string,
  content: string | Buffer,
  { fsync = true, beforeRename }: ReplaceOptions = {},
): void {
  const notes = findSharedFolder(root)
  const note = notes && join(notes, NOTE_PREFIX + process.pid)
  try {
    if (note) writeFileSync(note, realPath(path))
    // write-file-atomic 7 calls `writeSync` once, and on a full disk would rename a draft that is cut short.
    const tmpfileCreated = (draft: string) => {
      writeFileSync(draft, content, { flush: fsync })
      giveToFolderOwner(draft)
      beforeRename?.()
    }
    retryingRename(() => writeFileAtomic().sync(path, '', { fsync: false, tmpfileCreated }))
  } finally {
    if (note) rmSync(note, { force: true })
  }
}

/** Removes the draft of each process that was killed in `replaceFile`, which its note leads to. */
export function removeAbandonedDrafts(root: string): void {
  const notes = findSharedFolder(root)
  if (!notes) return
  for (const name of readdirSync(notes)) {
    if (!name.startsWith(NOTE_PREFIX) || isRunning(Number(name.slice(NOTE_PREFIX.length)))) continue
    const note = join(notes, name)
    const [path, since] = [readIfThere(note), statIfThere(note)?.mtimeMs ?? Infinity]
    const siblings =
      path && statIfThere(dirname(path)) ? readdirSync(dirname(path)).map((other) => join(dirname(path), other)) : []
    // A draft has its file's name, a dot and a number. A file of the user's with such a name is older than the note.
    const isDraft = (other: string) =>
      other.replace(/\.\d{4,10}$/, '') === path && other !== path && statSync(other).mtimeMs >= since
    for (const draft of siblings.filter(isDraft)) rmSync(draft, { force: true })
    rmSync(note, { force: true })
  }
}

export function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) !== 'ESRCH'
  }
}

/** Throws `EEXIST` rather than replace a file. If the write fails, no file is left. */
export function createFile(path: string, content: Buffer): void {
  makeFolder(dirname(path))
  try {
    writeFileSync(path, content, { flag: 'wx' })
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') rmSync(path, { force: true })
    throw error
  }
  giveToFolderOwner(path)
}
