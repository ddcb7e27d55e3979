// Reads a diff from git that has no context lines, and marks its lines with < and >. With those in place of - and +,
// no line of a file can pass for a header.
import type { Span } from '../model/artifact.ts'
import { append } from '../model/maps.ts'

/** Lines are counted from 0. */
export interface Hunk {
  /** The lines on the disk. Where lines were only removed, it is empty. */
  span: Span
  /** The lines that stood there before, and their text. */
  oldSpan: Span
  removed: string[]
  added: string[]
}

const toSpan = (start: string | undefined, count = '1'): Span =>
  count === '0' ? [Number(start), Number(start)] : [Number(start) - 1, Number(start) - 1 + Number(count)]

/** By each file's new name, or its old one if it was deleted. */
export function parsePatch(patch: string): Map<string, Hunk[]> {
  const hunks = new Map<string, Hunk[]>()
  let file = ''
  let hunk: Hunk | undefined
  for (const line of patch.split('\n')) {
    if (line[0] === '<') hunk?.removed.push(line.slice(1))
    else if (line[0] === '>') hunk?.added.push(line.slice(1))
    else if (/^(---|\+\+\+) (?!\/dev\/null$)/.test(line))
      file = line.slice('+++ '.length).replace(/\t$/, '').normalize()
    else {
      const [, oldStart, oldCount, start, count] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(line) ?? []
      if (!start) continue
      hunk = { span: toSpan(start, count), oldSpan: toSpan(oldStart, oldCount), removed: [], added: [] }
      append(hunks, file, hunk)
    }
  }
  return hunks
}
