// Changes to the disk that either happen whole or not at all.
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCode } from '../model/error.ts'
import { stubborn, writeFileAtomic } from '../model/libraries.ts'
import { readIfThere, realPath, statIfThere } from './disk.ts'
import { findSharedFolder } from './own-folders.ts'
import { giveToFolderOwner, makeFolder } from './ownership.ts'

/** How long a failing rename is retried. A guess. */
const RETRY_MS = 2000

/** On Windows, a virus scanner or an indexer that has a file open makes a rename fail for a moment. */
function retryingRename(action: () => void): void {
  const isRetriable = (error: unknown) =>
    /^(EPERM|EBUSY|EACCES)$/.test(errorCode(error) ?? '') && (error as NodeJS.ErrnoException).syscall === 'rename'
  stubborn().retryifySync(action, { isRetriable })({ timeout: RETRY_MS })()
}

export const movePath = (from: string, to: string): void => retryingRename(() => renameSync(from, to))

/**
 * While `replaceFile` runs, a note file named by this prefix and the process ID holds the path that is being written.
 */
const NOTE_PREFIX = 'writing-'

interface ReplaceOptions {
  fsync?: boolean
  /** Called at the last moment, once the new content is on the disk. If it throws, the file stays as it is. */
  beforeRename?: () => void
}

/**
 * Replaces a file by writing a temporary one (the draft) and renaming it, so that a reader never sees half of it. The
 * file keeps its owner and mode.
 */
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
    // write-file-atomic 7.0 calls `writeSync` once and ignores its result (lib/index.js), so on a full disk it would
    // rename a truncated draft. It is therefore given no content, and this callback writes the draft instead.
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

/** Removes the drafts left by processes that were killed during `replaceFile`. Their notes say where to look. */
export function removeAbandonedDrafts(root: string): void {
  const notes = findSharedFolder(root)
  if (!notes) return
  for (const name of readdirSync(notes)) {
    if (!name.startsWith(NOTE_PREFIX) || isRunning(Number(name.slice(NOTE_PREFIX.length)))) continue
    const note = join(notes, name)
    const [path, since] = [readIfThere(note), statIfThere(note)?.mtimeMs ?? Infinity]
    const siblings =
      path && statIfThere(dirname(path)) ? readdirSync(dirname(path)).map((other) => join(dirname(path), other)) : []
    // write-file-atomic 7.0 names a draft `FILE.NUMBER` (`getTmpname` in lib/index.js). A user's own file with such a
    // name is recognised by being older than the note.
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
