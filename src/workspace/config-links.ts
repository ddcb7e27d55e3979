// Takes a path or a target out of the config's `links`, and keeps every other character.
import type { Node, YAMLSeq } from 'yaml'
import { ContextiaError } from '../model/error.ts'
import { yaml } from '../model/libraries.ts'
import { normalizeText } from '../parse/encoding.ts'
import { normalizePath } from '../parse/globs.ts'
import { spliceText } from '../parse/text-edits.ts'
import { findKey } from './config-lists.ts'
import { parseConfig } from './config.ts'

type Key = 'paths' | 'specs'
type Links = Record<Key, string[]>[]

function readLinks(text: string): Links | undefined {
  try {
    const valuesOf = (entries: { value: string }[]) => entries.map(({ value }) => value)
    return parseConfig(normalizeText(text)).config.links.map(({ paths, specs }) => ({
      paths: valuesOf(paths),
      specs: valuesOf(specs),
    }))
  } catch (error) {
    if (error instanceof ContextiaError) return undefined
    throw error
  }
}

/** An entry that is left with no path or no target goes too. Nothing if the YAML has a layout that this can't edit. */
export function dropFromLinks(text: string, key: Key, value: string): string | undefined {
  const { isMap, isScalar, isSeq } = yaml()
  const links = readLinks(text) ?? []
  const index = links.findIndex((link) => link[key].includes(value))
  // It has gone with its entry.
  if (index < 0) return text

  const rest = links[index]![key].toSpliced(links[index]![key].indexOf(value), 1)
  const isEmptied = rest.every((other) => other.startsWith('!'))
  const expected = isEmptied ? links.toSpliced(index, 1) : links.with(index, { ...links[index]!, [key]: rest })

  const list = findKey(text, 'links')?.value
  const entry = isSeq<Node>(list) ? list.items[index] : undefined
  const values = isMap(entry) ? entry.get(key) : undefined
  const isMeant = (node: Node) =>
    isScalar(node) && [String(node.value), normalizePath(String(node.value))].includes(value)
  const edited = isEmptied
    ? isSeq<Node>(list) && removeItem(text, list, index)
    : isSeq<Node>(values) && removeItem(text, values, values.items.findIndex(isMeant))
  // YAML has more layouts than `removeItem` knows, so the result is read back.
  return edited !== false && JSON.stringify(readLinks(edited)) === JSON.stringify(expected) ? edited : undefined
}

function removeItem(text: string, { items, flow }: YAMLSeq<Node>, index: number): string {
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
