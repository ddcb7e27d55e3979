// Plans and applies changes to the user's files. A change is worked out in full before the disk is touched.
import { lstatSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { placeIn, type Position } from '../model/diagnostic.ts'
import { ContextiaError, describeError, errorCode } from '../model/error.ts'
import type { Change } from '../model/paths.ts'
import { decodeExactly, detectEncoding, encodeExactly } from '../parse/encoding.ts'
import { createFile, movePath, removeAbandonedDrafts, replaceFile } from './atomic-write.ts'
import { removeEmptyFolders, statIfThere } from './disk.ts'
import { makeFolder } from './ownership.ts'
import { takeTurn } from './turns.ts'

export interface FileChange {
  /** Root-relative, as the disk spells it. */
  file: string
  /** The file's bytes before and after. Undefined means that the file does not exist. */
  before: Buffer | undefined
  after: Buffer | undefined
}

/** Maps a file's exact text to its new text; undefined stands for no file. It may throw an `EditRefusal`. */
export type FileEdit = (text: string | undefined) => string | undefined

/** Why a file is left alone. */
export class EditRefusal extends ContextiaError {}

/** Someone else has saved the file since it was read, and writing it would lose their work. */
export class ConcurrentChange extends ContextiaError {
  constructor(file: string) {
    super('It was changed while this command ran. Run the command again.', placeIn(file))
  }
}

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n'

export const planChange = (root: string, file: string, edit: FileEdit, at?: Position): FileChange =>
  planChangeOf(file, readBytes(join(root, file)), edit, at)

/**
 * Plans an edit of the given bytes. The file keeps its encoding, so bytes outside the edit stay as they are. `at` is
 * the position to report if the edit is refused.
 */
export function planChangeOf(file: string, before: Buffer | undefined, edit: FileEdit, at?: Position): FileChange {
  const refuse = (cause: string) => new EditRefusal(cause, placeIn(file, at))
  const encoding = before ? detectEncoding(before) : 'utf-8'
  if (!encoding) throw refuse('It is not a text file.')
  const text = before && decodeExactly(before, encoding)
  const edited = edit(text)
  if (edited === undefined) return { file, before, after: undefined }
  if (edited === text) return { file, before, after: before }
  if (before && !encodeExactly(text!, encoding).equals(before)) throw refuse('Its encoding is not known.')
  try {
    return { file, before, after: encodeExactly(edited, encoding) }
  } catch {
    throw refuse('This file is in Windows-1252, which cannot hold the new text. Save it as UTF-8 first.')
  }
}

export function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

/**
 * Throws a `ConcurrentChange` if the file is no longer what was read, or `EEXIST` if one to be created has appeared.
 */
export function applyChange(root: string, change: FileChange): void {
  const { file, before, after } = change
  const path = join(root, file)
  const endTurn = takeTurn(root)
  try {
    removeAbandonedDrafts(root)
    if (!after) {
      requireAsRead(root, change)
      rmSync(path)
    } else if (before) replaceFile(root, path, after, { beforeRename: () => requireAsRead(root, change) })
    else createFile(path, after)
  } catch (error) {
    // A failed `write` call names no file.
    if (errorCode(error) && error instanceof Error && !('path' in error)) error.message += ` '${path}'`
    throw error
  } finally {
    endTurn()
  }
}

function requireAsRead(root: string, { file, before }: FileChange): void {
  const now = readBytes(join(root, file))
  if (now && before ? !now.equals(before) : now !== before) throw new ConcurrentChange(file)
}

/** A project's root, and the time at which its files were read, in milliseconds since the epoch. */
export interface ProjectSnapshot {
  root: string
  readAt: number
}

/**
 * Throws if the file has been saved since the project was read. A change's `before` is read later than the project, so
 * comparing bytes would miss a save in between. A time in the future comes from another machine's clock, and is
 * ignored.
 */
function requireUnsavedSince({ root, readAt }: ProjectSnapshot, { file }: FileChange): void {
  const changedAt = Math.floor(statIfThere(join(root, file))?.ctimeMs ?? 0)
  if (changedAt > readAt && changedAt <= Date.now()) throw new ConcurrentChange(file)
}

/** Makes all the changes and then the moves, or none: if a step fails, those before it are undone. */
export function applyAll(reading: ProjectSnapshot, changes: FileChange[], moves: Change[] = []): void {
  const { root } = reading
  const undos: { file: string; undo: () => void }[] = []
  const endTurn = takeTurn(root)
  let current = ''
  try {
    for (const change of changes) requireUnsavedSince(reading, change)
    for (const change of changes) {
      const { file, before, after } = change
      current = file
      applyChange(root, change)
      undos.push({ file, undo: () => applyChange(root, { file, before: after, after: before }) })
    }
    for (const { from, to } of moves) {
      current = from
      undos.push({ file: to, undo: () => removeEmptyFolders(root, to) })
      moveToFreePlace(root, from, to)
      undos.push({ file: to, undo: () => moveToFreePlace(root, to, from) })
    }
    for (const { from } of moves) removeEmptyFolders(root, from)
  } catch (error) {
    const kept = new Set(undos.reverse().flatMap(({ file, undo }) => (succeeds(undo) ? [] : file)))
    if (!errorCode(error) && !(error instanceof ConcurrentChange)) throw error
    const cause =
      error instanceof ConcurrentChange ? error.message : `${current} cannot be changed: ${describeError(error)}.`
    const outcome =
      kept.size > 0
        ? `All was taken back except in ${[...kept].join(', ')}, to lose nothing there.`
        : 'Nothing was changed.'
    throw new ContextiaError(`${cause} ${outcome}`)
  } finally {
    endTurn()
  }
}

function succeeds(action: () => void): boolean {
  try {
    action()
    return true
  } catch {
    return false
  }
}

/** Moves a file unless the destination exists, which the system's `rename` would overwrite. */
function moveToFreePlace(root: string, from: string, to: string): void {
  const [source, target] = [join(root, from), join(root, to)]
  makeFolder(dirname(target))
  const found = lstatSync(target, { throwIfNoEntry: false })
  // On a case-insensitive file system, a change of letter case finds the file itself at the destination.
  if (found && found.ino !== lstatSync(source).ino) throw new ConcurrentChange(to)
  movePath(source, target)
}
