// Edits YAML text in place, keeping every other character. Not every YAML layout is handled, so the caller must parse
// the result to check it.
import type { Node, Pair, YAMLSeq } from 'yaml'
import { yaml } from '../model/libraries.ts'
import { spliceText } from '../parse/text-edits.ts'
import { lineEndOf } from './edits.ts'

/** `yaml` 2.9 does not treat a lone CR as a line end, so it becomes LF. Offsets stay the same. */
const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, '\n')

export function findKey(text: string, key: string): Pair<Node, Node | null> | undefined {
  const { isMap, isScalar, parseDocument } = yaml()
  const { contents } = parseDocument(withLineFeeds(text))
  if (!isMap(contents)) return undefined
  return contents.items.find((pair) => isScalar(pair.key) && String(pair.key.value).toLowerCase() === key)
}

/** Appends `items`, which are YAML in flow style, to the list under `key`. Adds the key if it is missing. */
export function addItems(text: string, key: string, items: string[]): string {
  const { isMap, isScalar, isSeq, parseDocument } = yaml()
  const eol = lineEndOf(text)
  const splice = (start: number, end: number, added: string) => spliceText(text, start, end, added)
  const rows = (indent: string) => items.map((item) => `${eol}${indent}- ${item}`).join('')
  const inline = items.join(', ')

  const node = findKey(text, key)?.value
  if (!node) {
    const { contents } = parseDocument(text)
    if (isMap(contents) && contents.flow) {
      const inside = contents.range[0] + 1
      return splice(inside, inside, ` ${key}: [${inline}]${contents.items.length > 0 ? ',' : ' '}`)
    }
    const gap = /(^\uFEFF?|[\r\n])$/.test(text) ? '' : eol
    return `${text}${gap}${key}:${inline.startsWith('{') ? rows('  ') : ` [${inline}]`}${eol}`
  }
  if (items.length === 0) return text
  const [start, end] = node.range!
  if (isScalar(node)) {
    if (node.value !== null) return splice(end, end, `, ${inline}`)
    const colon = text.lastIndexOf(':', start) + 1
    return splice(colon, start === end ? colon : end, ` [${inline}]`)
  }
  if (!isSeq<Node>(node)) return text

  const last = node.items.at(-1)
  if (!last) return splice(start + 1, start + 1, inline)
  const lastEnd = text.slice(0, last.range![1]).trimEnd().length
  if (node.flow) return splice(lastEnd, lastEnd, `, ${inline}`)
  const lineEnd = lastEnd + text.slice(lastEnd).search(/[\r\n]|$/)
  return splice(lineEnd, lineEnd, rows(text.slice(withLineFeeds(text).lastIndexOf('\n', start) + 1, start)))
}

export function setValue(text: string, key: string, value: string): string {
  // `addItems` can add a key in any layout, so a missing key is added as an empty list and then given its value.
  const withKey = findKey(text, key) ? text : addItems(text, key, [])
  const [start, end] = findKey(withKey, key)?.value?.range ?? []
  if (start === undefined) return text
  if (start !== end) return spliceText(withKey, start, end!, value)
  const afterColon = withKey.lastIndexOf(':', start) + 1
  return spliceText(withKey, afterColon, afterColon, ` ${value}`)
}

export function removeItem(text: string, { items, flow }: YAMLSeq<Node>, index: number): string {
  const [start, valueEnd] = items[index]?.range ?? [0, 0]
  const end = text.slice(0, valueEnd).trimEnd().length
  const lineStart = text.slice(0, start).search(/[^\r\n]*$/)
  const [restOfLine] = /^[^\r\n]*(\r\n?|\n)?/.exec(text.slice(end))!
  const hasOwnLines = /^\s*(- +)?$/.test(text.slice(lineStart, start)) && /^ *,? *(#.*)?\s*$/.test(restOfLine)
  if (hasOwnLines || !flow) return spliceText(text, lineStart, end + restOfLine.length, '')
  const [comma = ''] = /^ *, */.exec(text.slice(end)) ?? []
  return comma
    ? spliceText(text, start, end + comma.length, '')
    : spliceText(text, text.slice(0, start).search(/(, *)?$/), end, '')
}
