// The steps of `init` and `sync`. A file that can't be changed becomes a conflict, and the other steps still go ahead.
import { lstatSync, readlinkSync, rmdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { describeError, errorCode } from '../model/error.ts'
import { isOutside } from '../model/paths.ts'
import { normalizeText } from '../parse/encoding.ts'
import { fromRoot, realPath, statIfThere } from '../workspace/disk.ts'
import {
  applyChange,
  ConcurrentChange,
  EditRefusal,
  type FileChange,
  type FileEdit,
  planChange,
} from '../workspace/edits.ts'

/** A file that was left alone, and why. */
export interface Conflict {
  file: string
  message: string
}

export type Step = FileChange | Conflict

export const isChange = (step: Step): step is FileChange => 'after' in step

/** The most symlinks that are followed, in case they form a cycle. */
const MAX_LINKS = 20

/**
 * The root-relative path that a write to `file` would reach, following symlinks, even one whose target does not exist
 * yet.
 */
export function resolveWritePath(root: string, file: string): string {
  let path = realPath(join(root, file))
  for (let links = 0; links < MAX_LINKS && isSymlink(path); links++) {
    path = realPath(resolve(dirname(path), readlinkSync(path)))
  }
  return fromRoot(root, path)
}

const isSymlink = (path: string): boolean =>
  statIfThere(dirname(path))?.isDirectory() === true &&
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true

/** Whether a root-relative path lies outside the project, or inside `.git`. */
export const isOutsideOrInGit = (file: string): boolean => isOutside(file) || /(^|\/)\.git(\/|$)/i.test(file)

/**
 * Plans one edit, or none if only line ends would change, which git may have converted. If the edit is refused, the
 * result is a conflict whose message ends with `advice`.
 */
export function planEdit(root: string, name: string, edit: FileEdit, advice = ''): Step[] {
  try {
    const file = resolveWritePath(root, name)
    if (isOutsideOrInGit(file)) throw new EditRefusal('A symlink leads out of the project.')
    const change = planChange(root, file, (before) => {
      const after = edit(before)
      return before !== undefined && after !== undefined && normalizeText(before) === normalizeText(after)
        ? before
        : after
    })
    return change.after === change.before ? [] : [change]
  } catch (error) {
    if (!(error instanceof EditRefusal) && !errorCode(error)) throw error
    const cause = error instanceof EditRefusal ? error.reason : `It cannot be read: ${describeError(error)}.`
    return [{ file: name, message: `${cause} ${advice}`.trim() }]
  }
}

export const applySteps = (root: string, steps: Step[]): Step[] =>
  steps.map((step) => {
    try {
      if (isChange(step)) apply(root, step)
      return step
    } catch (error) {
      if (error instanceof ConcurrentChange) return { file: step.file, message: error.reason }
      if (!errorCode(error)) throw error
      return { file: step.file, message: `It cannot be written: ${describeError(error)}.` }
    }
  })

function apply(root: string, change: FileChange): void {
  applyChange(root, change)
  try {
    if (!change.after && change.file.includes('/')) rmdirSync(dirname(join(root, change.file)))
  } catch {
    // Not empty.
  }
}
