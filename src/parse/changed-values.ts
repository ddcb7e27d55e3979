// The numbers, strings and names that a change to a source file has replaced in place, as in `21` → `28`.
import { diff } from '../model/libraries.ts'
import { blankOut, findComments } from './comments.ts'
import type { Syntax } from './languages.ts'

type ValueKind = 'number' | 'string' | 'boolean' | 'name'

export interface ChangedValue {
  kind: ValueKind
  /** The value before and after the change. A string has no quotes, and a number no `_` separators. */
  old: string
  now: string
  /** In the new text, counted from 0. */
  line: number
  /** The names on the value's line. If `isAssigned`, the first is what it is assigned to, as `limit` in `limit: 5`. */
  names: string[]
  isAssigned: boolean
}

interface Token {
  kind: ValueKind | 'mark'
  text: string
}

const TOKEN = /(["'`])((?:\\.|(?!\1).)*)\1|(?<![\w.])(\d[\d_]*(?:\.\d+)*)(?![\w.])|([\p{L}_$][\p{L}\d_$]*)|\S/gu
// These three limits are guesses.
const MAX_LINE_LENGTH = 300
/** A diff takes time quadratic in its edits. A file with more than this counts as rewritten, and is skipped. */
const MAX_EDITS = 1000
const MAX_HUNK_LINES = 40
const TYPE_OR_KEYWORD =
  /^(const|let|var|val|export|pub|static|final|readonly|return|if|this|self|number|string|boolean|int|str|bool|[ui]\d+|usize)$/

function tokenize(line: string): Token[] {
  return Array.from(line.slice(0, MAX_LINE_LENGTH).matchAll(TOKEN), ([all, quote, string, number, name]): Token => {
    if (quote) return { kind: 'string', text: string! }
    if (number) return { kind: 'number', text: number.replaceAll('_', '') }
    return { kind: !name ? 'mark' : /^(true|false)$/i.test(name) ? 'boolean' : 'name', text: all }
  }).filter(({ kind, text }) => kind !== 'mark' || !',;'.includes(text))
}

/** Whether some code holds a value as a token of its own. */
export const holdsValue = (lines: string[], value: string): boolean =>
  lines.some(
    (line) =>
      line.replaceAll('_', '').includes(value.replaceAll('_', '')) && tokenize(line).some(({ text }) => text === value),
  )

export const withoutComments = (text: string, extension: string, syntax: Syntax | undefined): string[] =>
  (syntax ? blankOut(text, findComments(text, extension, syntax)) : text).split('\n').map((line) => line.trim())

/** The index of the only token in which two lines differ, if both are values of the same kind. */
function findDifference(old: Token[], now: Token[]): number | undefined {
  const differing = old.length === now.length ? old.flatMap(({ text }, at) => (text === now[at]!.text ? [] : at)) : []
  const [at] = differing
  return differing.length === 1 && old[at!]!.kind === now[at!]!.kind && old[at!]!.kind !== 'mark' ? at : undefined
}

/** The flag whose default a line sets, as in `.option('--port <n>', …, 80)` or Go's `Flags().Int("port", 80, …)`. */
function findFlag(before: Token[]): { text: string } | undefined {
  const call = before.findIndex(({ kind, text }) => kind === 'name' && /^(option|add_argument|\w*flags?)$/i.test(text))
  const strings = call < 0 ? [] : before.slice(call).filter(({ kind }) => kind === 'string')
  const name = strings.map(({ text }) => /^(?:-\w, )?(?:--)?([a-z][\w-]+)(?: [<[]|$)/.exec(text)?.[1]).find(Boolean)
  return name ? { text: `--${name}` } : undefined
}

function toChangedValue(old: Token, tokens: Token[], at: number, line: number): ChangedValue | [] {
  // In `"port": 80` and `PORT = 80`, the left side is a key, not a value.
  const isKey = (index: number) => /^[:=]$/.test(tokens[index + 1]?.text ?? '') && tokens[index + 2]?.text !== '='
  if (isKey(at) && old.kind !== 'number') return []
  const isName = ({ kind, text }: Token, index: number) =>
    kind === 'name' ? !TYPE_OR_KEYWORD.test(text) : kind === 'string' && isKey(index)
  const names = tokens.flatMap((token, index) =>
    index !== at && isName(token, index) ? { text: token.text, index } : [],
  )
  const key = findFlag(tokens.slice(0, at)) ?? names.findLast(({ index }) => index < at && isKey(index))
  return {
    ...{ kind: old.kind as ValueKind, old: old.text, now: tokens[at]!.text, line },
    ...{ names: [...(key ? [key] : []), ...names].map(({ text }) => text), isAssigned: key !== undefined },
  }
}

/** `before` and `after` are the lines of a file as `withoutComments` returns them. */
export function findChangedValues(before: string[], after: string[]): ChangedValue[] {
  const options = { context: 0, maxEditLength: MAX_EDITS }
  const patch = diff().structuredPatch('', '', `${before.join('\n')}\n`, `${after.join('\n')}\n`, '', '', options)
  return (patch?.hunks ?? []).flatMap(({ lines, newStart }) => {
    const [removed = [], added = []] = ['-', '+'].map((mark) =>
      lines.flatMap((line) => (line[0] === mark ? [tokenize(line.slice(1))] : [])),
    )
    if (Math.max(removed.length, added.length) > MAX_HUNK_LINES) return []
    const inPlace = removed.flatMap((old) => {
      const similarAdded = added.flatMap((now, row) => (findDifference(old, now) === undefined ? [] : row))
      // If several removed lines resemble the added one, or the reverse, as in a list of strings, the pairing is
      // unknown.
      const similarRemoved = removed.filter(
        (other) => findDifference(other, added[similarAdded[0]!] ?? []) !== undefined,
      )
      if (similarAdded.length !== 1 || similarRemoved.length !== 1) return []
      const [row] = similarAdded as [number]
      const at = findDifference(old, added[row]!)!
      return toChangedValue(old[at]!, added[row]!, at, newStart - 1 + row)
    })
    return inPlace.length > 0 ? inPlace : findSwappedNumber(removed, added, newStart - 1)
  })
}

/** For a hunk of up to three rewritten lines: if exactly one number was removed and one added, that is the change. */
function findSwappedNumber(removed: Token[][], added: Token[][], start: number): ChangedValue[] {
  const only = (lines: Token[][], others: Token[][]) => {
    const fresh = lines
      .flat()
      .filter(({ kind, text }) => kind === 'number' && !others.flat().some((other) => other.text === text))
    return fresh.length === 1 ? fresh[0] : undefined
  }
  const [old, now] = [only(removed, added), only(added, removed)]
  if (!old || !now || Math.max(removed.length, added.length) > 3) return []
  const row = added.findIndex((tokens) => tokens.includes(now))
  return [toChangedValue(old, added[row]!, added[row]!.indexOf(now), start + row)].flat()
}
