// Applies edits to a file's text. Their positions refer to the normalised text (see `normalizeText`), but the file must
// keep its byte order mark, line ends and decomposed accents.
import type { TextEdit } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { magicString } from '../model/libraries.ts'
import { normalizeText } from './encoding.ts'
import { escapeRegExp } from './languages.ts'

/**
 * `text` is the file as saved. Returns the new text, and the edits as applied: sorted, without repeats, and with the
 * position at which each was found.
 */
export function applyTextEdits(text: string, wanted: TextEdit[]): { text: string; edits: TextEdit[] } {
  const lines = [...text.matchAll(/(?<=^\uFEFF|^(?!\uFEFF)|\n|\r(?!\n))[^\r\n]*/g)]
  const edits = locateEdits(normalizeText(text), wanted)
  const result = new (magicString().default)(text)
  for (const { line, column, from, to } of edits) {
    const { 0: saved, index } = lines[line - 1]!
    result.update(index + offsetIn(saved, column - 1), index + offsetIn(saved, column - 1 + from.length), to)
  }
  return { text: result.toString(), edits }
}

/** Replaces the text from `start` to `end`, which may be empty. */
export function spliceText(text: string, start: number, end: number, replacement: string): string {
  return new (magicString().default)(text).remove(start, end).appendLeft(start, replacement).toString()
}

/** Converts an offset in the NFC-normalised form of a line to the offset in the line itself. */
export function offsetIn(line: string, length: number): number {
  if (line === line.normalize()) return length
  let [low, high] = [0, line.length]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (line.slice(0, middle).normalize().length <= length) low = middle
    else high = middle - 1
  }
  return low
}

/**
 * Corrects the position of each edit whose text is not exactly there. A YAML value may start later than its recorded
 * position: after `!` or `./`, or further down in a value of several lines.
 */
export function locateEdits(text: string, edits: TextEdit[]): TextEdit[] {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]
  const offsetOf = ({ line, column }: TextEdit) => (starts[line - 1] ?? text.length) + column - 1
  const isExact = (edit: TextEdit) => text.startsWith(edit.from, offsetOf(edit))
  // The same text may be edited twice, through a YAML alias or a symlinked file. Such edits must agree.
  const distinct = new Map<number, TextEdit>()
  for (const edit of edits) {
    if ((distinct.get(offsetOf(edit))?.to ?? edit.to) !== edit.to) {
      throw new ContextiaError(
        `${edit.from} is read from two places, which need different links. Change it by hand.`,
        edit,
      )
    }
    distinct.set(offsetOf(edit), edit)
  }

  const located = new Map([...distinct].filter(([, edit]) => isExact(edit)))
  for (const [offset, edit] of [...distinct].filter(([, edit]) => !isExact(edit))) {
    const [block = ''] = text.slice(offset).split(/\n(?:---|\.\.\.)/, 1)
    const word = new RegExp(`(?<![\\w-])${edit.from.split('/').map(escapeRegExp).join('[\\\\/]')}(?![\\w-])`, 'g')
    const match = [...block.matchAll(word)].find(({ index }) => !located.has(offset + index))
    if (!match)
      throw new ContextiaError(`${edit.from} is not spelled out here. Write it plainly, then run this again.`, edit)
    const at = offset + match.index
    const line = starts.findLastIndex((start) => start <= at) + 1
    located.set(at, { ...edit, line, column: at - starts[line - 1]! + 1, from: match[0] })
  }
  return [...located].sort(([a], [b]) => a - b).map(([, edit]) => edit)
}
