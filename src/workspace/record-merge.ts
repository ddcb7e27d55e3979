// The versions of a record that a merge has left in conflict.
import { join } from 'node:path'
import { CONFLICT_MARKER } from '../parse/yaml.ts'
import { readIfThere } from './disk.ts'
import { readConflictStages } from './git/objects.ts'

export interface Sides<T> {
  /** What both started from. Only git knows it, and only until the file is added. */
  base: T | undefined
  ours: T
  theirs: T
}

/** The text of each side. Nothing if there are no conflict markers. */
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

/** `parse` is given the empty text for a base in which the file did not exist. */
export function readSides<T>(root: string, file: string, parse: (text: string) => T): Sides<T> {
  const [base, ours, theirs] = readConflictStages(root, file)
  if (ours !== undefined && theirs !== undefined)
    return { base: parse(base ?? ''), ours: parse(ours), theirs: parse(theirs) }
  const [upper = '', lower = ''] = splitConflict(readIfThere(join(root, file)) ?? '') ?? []
  return { base: undefined, ours: parse(upper), theirs: parse(lower) }
}
