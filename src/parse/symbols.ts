// Reads the name of a declaration from its first lines, by pattern. An annotation's symbol comes from here, and so do
// the names in the outline of a file that Babel does not parse.
import { blankOut } from './comments.ts'
import type { Comment } from './script-comments.ts'
import { isReturnType, readTypedName, startsWithTypes, type TypedName } from './typed-declarations.ts'

const NAME = '([\\p{L}_$][\\p{L}\\p{N}_$]*)'
const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|static|public|private|protected|internal|readonly|override|final|open|' +
  'sealed|data|suspend|unsafe|extern|partial|virtual|inline|get|set|const(?= (?:fn|enum) )|pub(?:\\([\\w: ]+\\))?) )*'
const KEYWORD =
  '(?:function ?\\*? ?|func \\([^()]*\\) |(?:class|interface|type|enum|namespace|module|const|let|var|val|def|fn|func|fun|' +
  'struct|trait|mod|protocol|object|record|union|static(?= (?:mut )?\\w+:)) (?:mut |self\\.)?)'

/** Patterns for a line of code that declares a name, tried in order. They are heuristics, not a grammar. */
const DECLARATIONS = [
  new RegExp(`^${MODIFIERS}${KEYWORD}${NAME}`, 'u'),
  new RegExp(`^impl(?:<[^>]*>)? (?:[\\w:<>]+ for )?${NAME}`, 'u'),
  new RegExp(`^create (?:or replace )?(?:table|view|function|index) (?:if not exists )?${NAME}`, 'iu'),
  // A method or a C-style function, with a body or a return type
  new RegExp(
    `^${MODIFIERS}(?:[\\w<>[\\],.?*&:]+ ){0,3}[*&]?${NAME}(?:<[^()]*>)?\\((?:(?!['"]|.*=>|.*function).*\\)[^()]*\\{$|[^()]*\\):)`,
    'u',
  ),
  new RegExp(`^${MODIFIERS}${NAME}\\??: `, 'u'),
]
const STATEMENT = /^(if|else|for|while|switch|match|return|await|throw|new|catch|case|import|default|function|extends)$/
const ONLY_ATTRIBUTES = /^(?:@(?!interface\b)[\w.]+(?: @[\w.]+)*(?:\(.*\))?|#\[.*\]|\[\w.*\])$/
const LEADING_ANNOTATIONS = /^(?:@(?!interface\b)[\w.]+(?:\([^()]*\))? +)+/
const HOLDS_MEMBERS = /^(?:pub\([^)]*\) )?[^(]*\b(?:class|record|struct|enum|trait|impl|mod)\b|^(?:const|var|type) \(/
const RECEIVER = /^func \((?:\w+ )?\*?(\w+)/
// Limits on how much text is read for one declaration, so that generated code stays quick. All are guesses.
const MAX_SIGNATURE_LINES = 20
const MAX_ATTRIBUTE_LINES = 100
const MAX_LINE_LENGTH = 200
const LOOK_AHEAD = 2000

/** The name that a line of code declares, if it looks like a declaration. */
export function nameDeclaredBy(code: string): string | undefined {
  const [written = '', name] = DECLARATIONS.map((form) => form.exec(code)).find(Boolean) ?? []
  // After a keyword any word is a name, as in Rust's `fn new`.
  const followsKeyword = /\b(fn|def|func|fun) \S+$|\) \S+$/.test(written)
  return name && (followsKeyword || !STATEMENT.test(name)) ? name : undefined
}

/** Whether a line holds only an attribute or decorator, so that the declaration itself starts on a later line. */
export const isOnlyAttribute = (code: string): boolean =>
  /^(?:@(?!interface\b)[\w.]+|#\[|\[\w)/.test(code) && !/^(?:@[\w.]+(?:\([^()]*\))?|\[[^[\]]*\]) +\w.*[;{}]$/.test(code)

/** The start of a declaration: its name and signature. */
export interface Head extends Partial<TypedName> {
  /** The text before the body, joined into one line. */
  signature: string
  /** The line that has the name, which in C may be below the return type. */
  nameLine: number
  /** A function's body holds statements; any other declaration's body holds members. */
  isFunction: boolean
}

const indentOf = (line: string): number => line.length - line.trimStart().length
const countOf = (text: string, character: string): number => text.split(character).length - 1

/** The first line from `start` on that is no attribute or decorator, and no part of one. */
function skipAttributes(lines: string[], start: number): number {
  let [next, attribute] = [start, '']
  for (let at = start; at < lines.length; at++) {
    attribute += lines[at]!.trim()
    if (!/^[@#[]/.test(attribute)) break
    if (countOf(attribute, '(') > countOf(attribute, ')') && at - next < MAX_ATTRIBUTE_LINES) continue
    if (!ONLY_ATTRIBUTES.test(attribute)) break
    ;[next, attribute] = [at + 1, '']
  }
  return next
}

function readSignature(lines: string[], start: number, nameLine: number): string {
  let signature = ''
  for (let at = start; at < Math.min(lines.length, start + MAX_SIGNATURE_LINES); at++) {
    signature += ` ${lines[at]!.trim().slice(0, MAX_LINE_LENGTH)}`
    if (at < nameLine || countOf(signature, '(') > countOf(signature, ')')) continue
    if (!(signature.endsWith(')') && /^\s*(?:\{|: |throws\b)/.test(lines[at + 1] ?? ''))) break
  }
  return signature.trim().replace(LEADING_ANNOTATIONS, '')
}

/** `typedef struct { … } loan;` has its name at the end. */
function findTypedefName(lines: string[], start: number): string | undefined {
  const indent = indentOf(lines[start]!)
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at]!
    if (indentOf(line) <= indent && /^\s*[\w}]/.test(line)) return /^\s*\} *(\w+)/.exec(line)?.[1]
  }
  return undefined
}

/** Reads the declaration that starts at a line, if it is one. `lines` have no comments. */
export function readHead(lines: string[], start: number, extension: string): Head {
  if (!startsWithTypes(extension)) {
    const signature = readSignature(lines, start, start)
    const [name, receiver] = [nameDeclaredBy(signature), RECEIVER.exec(signature)?.[1]]
    const isFunction = signature.includes('(') && !HOLDS_MEMBERS.test(signature)
    return { signature, nameLine: start, isFunction, receiver, ...(name && { name }) }
  }
  let nameLine = start
  const goesOn = (next = '') => /^\s*[\w*]/.test(next) && indentOf(next) === indentOf(lines[start]!)
  const isOver = () => nameLine - start >= MAX_SIGNATURE_LINES
  while (!isOver() && isReturnType(lines[nameLine]!.trim().slice(0, MAX_LINE_LENGTH)) && goesOn(lines[nameLine + 1]))
    nameLine++
  const signature = readSignature(lines, start, nameLine)
  const alias = /^typedef (?:struct|union|enum)\b[^;]*$/.test(signature) && findTypedefName(lines, start)
  const named = alias ? { name: alias, holdsMembers: true } : readTypedName(signature)
  return { ...named, signature, nameLine, isFunction: named ? !named.holdsMembers : signature.includes('(') }
}

/**
 * Returns a function from a comment's index to the name declared right below that comment, skipping further comments
 * and attributes. Call it with ascending indexes.
 */
export function findSymbols(text: string, extension: string, comments: Comment[]): (comment: number) => string | null {
  let runEnd = -1
  let symbol: string | null = null
  return (comment) => {
    if (comment <= runEnd) return symbol
    const gap = () => text.slice(comments[runEnd]!.to, comments[runEnd + 1]!.from)
    for (runEnd = comment; runEnd + 1 < comments.length && /^[ \t]*(\n[ \t]*)?$/.test(gap());) runEnd++

    const { from, to } = comments[runEnd]!
    // A docstring describes what stands above it.
    if (text[from] === '"' || text[from] === "'") return (symbol = null)
    const later = []
    for (let next = runEnd + 1; next < comments.length && comments[next]!.from < to + LOOK_AHEAD; next++)
      later.push({ from: comments[next]!.from - to, to: comments[next]!.to - to })
    const lines = blankOut(text.slice(to, to + LOOK_AHEAD), later).split('\n')
    const start = skipAttributes(lines, lines[0]!.trim() ? 0 : 1)
    return (symbol = (lines[start]?.trim() && readHead(lines, start, extension).name) || null)
  }
}
