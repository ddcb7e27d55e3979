// The places of edits refer to the normalized text, which has lost the byte order mark, the line ends and the
// decomposed accents that the file must keep.
import type { TextEdit } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { magicString } from '../model/libraries.ts'
import { normalizeText } from './encoding.ts'
import { escapeRegExp } from './languages.ts'

/** `text` is the file's as it was saved. Also gives the edits as they were made: in order, once each, and where their text was found. */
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

/** Where in a line the first `length` characters of its composed form end. */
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

/** A YAML value may stand later than its place says: after `!` or `./`, or further down in a value of several lines. */
export function locateEdits(text: string, edits: TextEdit[]): TextEdit[] {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]
  const offsetOf = ({ line, column }: TextEdit) => (starts[line - 1] ?? text.length) + column - 1
  const isExact = (edit: TextEdit) => text.startsWith(edit.from, offsetOf(edit))
  // An alias repeats a value, and a symlink a whole file.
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
