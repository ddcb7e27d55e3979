// Reads both sides of a merge conflict in the baseline or the review record.
import { join } from 'node:path'
import { CONFLICT_MARKER } from '../parse/yaml.ts'
import { readIfThere } from './disk.ts'
import { readConflictStages } from './git/objects.ts'

export interface Sides<T> {
  /** The common ancestor. Only git's index has it, and only until `git add` marks the conflict as resolved. */
  base: T | undefined
  ours: T
  theirs: T
}

/** The text of each side. Undefined if there are no conflict markers. */
export function splitConflict(text: string): [ours: string, theirs: string] | undefined {
  const lines = text.split('\n')
  if (!lines.some((line) => CONFLICT_MARKER.test(line))) return undefined
  // Each line belongs to the part that the last marker opened: `<` ours, `|` the base, `=` theirs, `>` both.
  let part = '>'
  const parts = lines.map((line) => {
    const marker = /^([<|=>])\1{6}( |$)/.exec(line)?.[1]
    part = marker ?? part
    return marker ? undefined : part
  })
  const side = (marker: string) => lines.filter((_, at) => parts[at] === marker || parts[at] === '>').join('\n')
  return [side('<'), side('=')]
}

/**
 * Reads the sides from git's index, or else from the conflict markers. A base that lacked the file is parsed as `''`.
 */
export function readSides<T>(root: string, file: string, parse: (text: string) => T): Sides<T> {
  const [base, ours, theirs] = readConflictStages(root, file)
  if (ours !== undefined && theirs !== undefined)
    return { base: parse(base ?? ''), ours: parse(ours), theirs: parse(theirs) }
  const [upper = '', lower = ''] = splitConflict(readIfThere(join(root, file)) ?? '') ?? []
  return { base: undefined, ours: parse(upper), theirs: parse(lower) }
}
