// Reads a field as text, a list, a flag or a date, in any of the usual spellings. Throws a `ParseError` if it can't.
import type { Entry } from '../model/artifact.ts'
import { readDate } from './dates.ts'
import { type Field, ParseError, type YamlNode, type YamlText } from './yaml-node.ts'

export function isEmpty(node: YamlNode): boolean {
  if (node.kind === 'text') return !node.value.trim() || (!node.quoted && /^(~|null)$/i.test(node.value))
  return (node.kind === 'list' ? node.items : node.fields).length === 0
}

/** Any value as one line of text, for display. */
export function flatten(node: YamlNode): string {
  if (node.kind === 'text') return node.value.replace(/\s+/g, ' ').trim()
  if (node.kind === 'list') return `[${node.items.map(flatten).join(', ')}]`
  return `{${node.fields.map(({ key, value }) => `${key}: ${flatten(value)}`).join(', ')}}`
}

/** Word processors and chat tools curl quotes, which YAML then takes as part of the value. */
const stripCurlyQuotes = (text: string): string => text.replace(/^[“‘„](.+)[”’“]$/, '$1')

export function asEntry({ key, value }: Field): Entry {
  if (value.kind !== 'text') throw new ParseError(value, `"${key}" takes one value, not a ${value.kind}`)
  return { value: stripCurlyQuotes(flatten(value)), line: value.line, column: value.column }
}

export const asText = (field: Field): string => asEntry(field).value

/** A list, one value, or `a, b`. */
export function asEntries({ key, value }: Field): Entry[] {
  if (isEmpty(value)) return []
  return (value.kind === 'list' ? value.items : [value]).flatMap((item) => {
    if (item.kind !== 'text')
      throw new ParseError(item, `"${key}" takes a list of plain values, but this is a ${item.kind}`)
    if (isEmpty(item)) return []
    const isWhole = item.quoted && value.kind === 'list'
    return isWhole ? [{ value: item.value.trim(), line: item.line, column: item.column }] : splitAtCommas(item)
  })
}

export const asTexts = (field: Field): string[] => asEntries(field).map(({ value }) => value)

/** Commas within braces belong to a glob. */
function splitAtCommas({ value, line, column }: YamlText): Entry[] {
  const entries: Entry[] = []
  let start = 0
  let depth = 0
  for (let index = 0; index <= value.length; index++) {
    const char = value[index]
    if (char === '{') depth++
    else if (char === '}' && depth > 0) depth--
    else if (char === undefined || char === '\n' || (char === ',' && depth === 0)) {
      const part = value.slice(start, index)
      const text = stripCurlyQuotes(part.trim()).replace(/^(["'])(.*)\1$/, '$2')
      if (text) entries.push({ value: text, line, column: column + start + part.indexOf(text) })
      start = index + 1
    }
  }
  return entries
}

export function asFlag(field: Field): boolean {
  const text = asText(field)
  if (/^(true|yes|on)$/i.test(text)) return true
  if (/^(false|no|off)$/i.test(text)) return false
  throw new ParseError(field.value, `"${field.key}" must be true or false, not "${text}"`)
}

export function asDate(field: Field): Entry & { time?: string } {
  const entry = asEntry(field)
  const date = readDate(entry.value)
  if (typeof date === 'string')
    throw new ParseError(entry, `The date "${entry.value}" ${date}`, 'Write it as YYYY-MM-DD.')
  return { ...entry, value: date.day, ...(date.time && { time: date.time }) }
}
