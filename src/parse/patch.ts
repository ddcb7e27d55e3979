// Parses a git diff that has no context lines, and marks removed and added lines with < and > instead of - and +. With
// those marks, no line of a file can be mistaken for a `---` or `+++` header.
import type { Span } from '../model/artifact.ts'
import { append } from '../model/maps.ts'

/** Lines are counted from 0. */
export interface Hunk {
  /** The lines in the new file. Empty if lines were only removed. */
  span: Span
  /** The lines in the old file. */
  oldSpan: Span
  removed: string[]
  added: string[]
}

const toSpan = (start: string | undefined, count = '1'): Span =>
  count === '0' ? [Number(start), Number(start)] : [Number(start) - 1, Number(start) - 1 + Number(count)]

/** The hunks of each file, keyed by its new path, or by its old one if it was deleted. */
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
