// Adds to a JSON file, which may hold comments, and keeps what is there.
import type { Node, ParseError as JsonError } from 'jsonc-parser'
import { jsonc } from '../../model/libraries.ts'
import { spliceText } from '../../parse/text-edits.ts'
import { EditRefusal, lineEndOf } from '../../workspace/edits.ts'

export interface JsonAddition {
  /** The keys that lead to the value. Objects on the way are made as needed. */
  path: string[]
  value: unknown
  /** If given, the path leads to a list, which gains the value unless an item, as compact JSON, matches. */
  unlessItem?: RegExp
  /**
   * Gets an existing value or item as compact JSON. Returns its replacement if an earlier release of this tool wrote
   * it.
   */
  update?(json: string): unknown
}

/** The addition as a JSON document of its own. */
export const toJson = ({ path, value, unlessItem }: JsonAddition): unknown =>
  path.reduceRight((inner, key) => ({ [key]: inner }), unlessItem ? [value] : value)

/** Far more than settings need, and far less than overflows the parser's stack. */
const MAX_DEPTH = 200
/** A temporary prefix for each key that is repeated later in its object, removed again after the edit. */
const SHADOWED = 'contextia-shadowed-key:'

const lineAt = (text: string, { offset }: Pick<Node, 'offset'>): number => text.slice(0, offset).split('\n').length
const compact = (node: Node): string => JSON.stringify(jsonc().getNodeValue(node))

/** Undefined for a text of only comments and white space. */
function parse(text: string, allowsComments: boolean): Node | undefined {
  let depth = 0
  for (const [token] of text.matchAll(/"(?:[^"\\\n]|\\.)*"|[[\]{}]/g)) {
    if (token.length === 1) depth += '[{'.includes(token) ? 1 : -1
    if (depth > MAX_DEPTH) throw new EditRefusal(`It is nested more than ${MAX_DEPTH} levels deep.`)
  }
  const errors: JsonError[] = []
  const options = { disallowComments: !allowsComments, allowTrailingComma: allowsComments, allowEmptyContent: true }
  const tree = jsonc().parseTree(text, errors, options)
  if (errors[0]) throw new EditRefusal(`It is not valid JSON (line ${lineAt(text, errors[0])}).`)
  return tree
}

/** Parses a settings file. Throws an `EditRefusal` if it is not valid JSON. */
export function readJson(source = '', allowsComments = false): unknown {
  const tree = parse(source.replace(/^\uFEFF/, ''), allowsComments)
  return tree && jsonc().getNodeValue(tree)
}

/** Returns the text with the addition made. An existing value at that path is kept, unless `update` replaces it. */
export function addToJson(source: string | undefined, addition: JsonAddition, allowsComments = false): string {
  const saved = source?.trim() ? source : ''
  const text = saved.replace(/^\uFEFF/, '')
  const eol = lineEndOf(text)
  const whole = parse(text, allowsComments) ? text : `${text}${/(^|\n)$/.test(text) ? '' : eol}{}${eol}`
  const edited = addToObject(markShadowedKeys(whole, addition.path, allowsComments), addition, allowsComments)
  return saved.slice(0, saved.length - text.length) + edited.replaceAll(SHADOWED, '')
}

/**
 * Hides all but the last of a repeated key. Agents read the last, while jsonc-parser 3.3 finds and edits the first
 * (`findNodeAtLocation` in lib/esm/impl/parser.js).
 */
function markShadowedKeys(text: string, path: string[], allowsComments: boolean): string {
  const offsets: number[] = []
  let node = parse(text, allowsComments)
  for (const key of path) {
    const members = node?.type === 'object' ? node.children!.filter(({ children }) => children![0]!.value === key) : []
    node = members.pop()?.children![1]
    offsets.push(...members.map(({ offset }) => offset + 1))
  }
  return offsets.reduceRight((marked, offset) => spliceText(marked, offset, offset, SHADOWED), text)
}

function addToObject(text: string, addition: JsonAddition, allowsComments: boolean): string {
  const { applyEdits, findNodeAtLocation, getNodePath, modify } = jsonc()
  const { path, value, unlessItem } = addition
  const tree = parse(text, allowsComments)!
  for (const depth of path.keys()) {
    const parent = findNodeAtLocation(tree, path.slice(0, depth))
    if (parent && parent.type !== 'object') throw new EditRefusal(`Expected an object on line ${lineAt(text, parent)}.`)
  }
  const found = findNodeAtLocation(tree, path)
  if (found && unlessItem && found.type !== 'array')
    throw new EditRefusal(`Expected a list on line ${lineAt(text, found)}.`)

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const put = (place: (string | number)[], content: unknown) =>
    applyEdits(
      text,
      modify(text, place, content, {
        formattingOptions: { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: lineEndOf(text) },
        // Where comments are allowed, a new member goes first: at the end, it would separate the last one from its
        // comment.
        getInsertionIndex: (keys) => (allowsComments ? 0 : keys.length),
      }),
    )
  const present = (unlessItem ? found?.children : found && [found]) ?? []
  for (const node of present) {
    const updated = addition.update?.(compact(node))
    if (updated && JSON.stringify(updated) !== compact(node)) return put(getNodePath(node), updated)
  }
  if (present.some((node) => unlessItem?.test(compact(node)) ?? true)) return text
  return put(unlessItem ? [...path, -1] : path, value)
}
