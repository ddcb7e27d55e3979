// Two texts compared line by line.
import { diff } from '../../model/libraries.ts'

/** A diff takes time quadratic in its edits. Beyond this many, all of the text counts as changed. A guess. */
const MAX_EDITS = 2000
const LONG_LINE = 160

/** Splits text into lines, and long lines into sentences, so that a change in a one-line paragraph stands out. */
const toLines = (text: string): string[] =>
  (text ? text.split('\n') : []).flatMap((line) =>
    line.length > LONG_LINE && !line.startsWith('|') ? line.split(/(?<=[a-z`)][.!?]) (?=[\p{Lu}`])|(?<=。)/u) : line,
  )

/** As in a unified diff, but with a bare `@@` between hunks. */
export function printDiff(before: string, after: string): string[] {
  const [old, now] = [toLines(before), toLines(after)]
  const join = (lines: string[]) => lines.map((line) => `${line}\n`).join('')
  const patch = diff().structuredPatch('', '', join(old), join(now), '', '', { context: 2, maxEditLength: MAX_EDITS })
  if (patch) return patch.hunks.flatMap(({ lines }, index) => (index > 0 ? ['@@', ...lines] : lines))
  return [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)]
}
