import { LIMITS } from '../model/limits.ts'
import { LimitError, ParseError, toName, type YamlMap } from './yaml-node.ts'
import { readYamlTree } from './yaml-tree.ts'

export const CONFLICT_MARKER = /^(<{7}|={7}|>{7})( |$)/

export const conflictError = (line: number): ParseError =>
  new ParseError({ line, column: 1 }, 'A merge conflict is not resolved', 'Keep one side and remove the markers.')

/**
 * Parses a YAML map, tolerating unquoted globs and colons. Throws a `ParseError` if it can't. With `only`, all other
 * top-level keys are skipped, and errors in them are ignored.
 */
export function readYaml(text: string, firstLine: number, only?: string[]): YamlMap {
  if (Buffer.byteLength(text) > LIMITS.frontmatterBytes) {
    throw new LimitError({ line: firstLine, column: 1 }, 'The YAML is over 64 KB')
  }
  const all = mendSpaces(text).split('\n')
  const conflict = all.findIndex((line) => CONFLICT_MARKER.test(line))
  if (conflict >= 0) throw conflictError(firstLine + conflict)

  const lines = only ? blankOtherKeys(all, only) : all
  const map = readYamlTree(lines, firstLine)
  return only ? { ...map, fields: map.fields.filter(({ name }) => only.includes(name)) } : map
}

/** Text pasted from a web page has no-break spaces, which YAML would take as part of a key. */
const mendSpaces = (text: string): string =>
  text.replace(/^[ \u00a0-]*(?:\w[\w-]*:[ \u00a0]*)?/gm, (opening) => opening.replaceAll('\u00a0', ' '))

function blankOtherKeys(lines: string[], only: string[]): string[] {
  const first = lines.find((line) => /^\s*[^\s#]/.test(line)) ?? ''
  const margin = first.search(/\S/)
  if (first[margin] === '{') return lines
  let wanted = false
  return lines.map((line) => {
    const key = line.search(/\S/) <= margin && /^\s*["']?([^\s#:"'\]}-][^:"']*)["']?:/.exec(line)?.[1]
    if (key) wanted = only.includes(toName(key.trim()))
    return wanted ? line : ''
  })
}
