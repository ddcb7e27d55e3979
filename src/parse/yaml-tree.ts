import type { Document, Node } from 'yaml'
import type { Position } from '../model/diagnostic.ts'
import { yaml } from '../model/libraries.ts'
import { LIMITS } from '../model/limits.ts'
import { maskLines, unmask } from './yaml-mask.ts'
import { type Field, LimitError, ParseError, toName, type YamlMap, type YamlNode } from './yaml-node.ts'

const TOO_DEEP = `The YAML is nested over ${LIMITS.frontmatterLevels} levels deep`
const CAUSES: Record<string, string> = {
  BAD_INDENT: 'The indentation does not match the lines before',
  BLOCK_AS_IMPLICIT_KEY: 'A key is indented under a line that already has a value',
  MULTILINE_IMPLICIT_KEY: 'This line is neither "key: value" nor a list item',
  MULTIPLE_DOCS: 'There is more than one YAML document',
  TAB_AS_INDENT: 'A line is indented with a tab',
}

/** Parses with the `yaml` library, and converts its document to nodes that know their line and column. */
export function readYamlTree(lines: string[], firstLine: number): YamlMap {
  const { LineCounter, parseDocument } = yaml()
  const start = { line: firstLine, column: 1 }
  const text = maskLines(lines, firstLine).join('\n')
  // Deep nesting makes the `yaml` library slow and overflows its stack, so it is refused before parsing.
  if (nestsTooDeep(text)) throw new LimitError(start, TOO_DEEP)

  const lineCounter = new LineCounter()
  const locate = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset)
    return { line: firstLine + Math.max(1, line) - 1, column: col || 1 }
  }
  let document: Document
  try {
    document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter })
  } catch (error) {
    throw error instanceof RangeError ? new LimitError(start, TOO_DEEP) : error
  }
  const [error] = document.errors
  if (error?.code === 'RESOURCE_EXHAUSTION') throw new LimitError(start, TOO_DEEP)
  if (error) throw new ParseError(locate(error.pos[0]), CAUSES[error.code] ?? `Invalid YAML: ${unmask(error.message)}`)
  if (!document.contents) return { kind: 'map', fields: [], ...start }

  const root = convert(document, locate)
  if (root.kind !== 'map') throw new ParseError(root, 'Expected lines of the form "key: value"')
  return root
}

function nestsTooDeep(masked: string): boolean {
  const max = LIMITS.frontmatterLevels
  return new RegExp(`(?:[[{][^[\\]{}]{0,200}){${max + 1}}|(?:[-?] +){${max + 1}}`).test(masked)
}

function convert(document: Document, locate: (offset: number) => Position): YamlNode {
  const { isAlias, isMap, isScalar, isSeq } = yaml()
  let aliases = 0

  function toNode(node: unknown, parent: Position, level: number): YamlNode {
    const range = (node as Node | null)?.range
    const at = range && range[1] > range[0] ? locate(range[0]) : parent
    if (isAlias(node)) {
      if (++aliases > LIMITS.frontmatterAliases) {
        throw new LimitError(at, `The YAML uses over ${LIMITS.frontmatterAliases} aliases`)
      }
      const anchored = node.resolve(document)
      if (!anchored) throw new ParseError(at, `*${node.source} is read as a YAML alias`, 'Put it in quotes.')
      return toNode(anchored, at, level)
    }
    const tag = (node as Node | null)?.tag
    if (tag?.startsWith('!')) throw new ParseError(at, `${tag} is read as a YAML tag`, 'Put it in quotes.')
    if (!isSeq(node) && !isMap(node)) {
      const quoted = isScalar(node) && /^QUOTE/.test(node.type ?? '')
      const value = isScalar(node) ? unmask(node.source ?? '') : ''
      return { kind: 'text', value, quoted, line: at.line, column: at.column + Number(quoted) }
    }
    if (level > LIMITS.frontmatterLevels) throw new LimitError(at, TOO_DEEP)
    if (isSeq(node)) return { kind: 'list', items: node.items.map((item) => toNode(item, at, level + 1)), ...at }

    const fields = new Map<string, Field>()
    for (const pair of node.items) {
      const keyNode = toNode(pair.key, at, level + 1)
      if (keyNode.kind !== 'text') throw new ParseError(keyNode, 'A key must be plain text')
      const { value: key, line, column } = keyNode
      if (key === '<<') throw new ParseError(keyNode, 'A merge key (<<) is not read', 'Write the keys out.')
      const name = toName(key)
      const earlier = fields.get(name)
      if (earlier) throw new ParseError(keyNode, `The key "${key}" repeats line ${earlier.line}`, 'Merge the two.')
      fields.set(name, { key, name, line, column, value: toNode(pair.value, { line, column }, level + 1) })
    }
    return { kind: 'map', fields: [...fields.values()], ...at }
  }
  return toNode(document.contents, locate(0), 1)
}
