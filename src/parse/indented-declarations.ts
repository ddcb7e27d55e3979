// Declarations in a language for which there is no parser here. The one rule: a declaration runs from its first line
// over all that is indented further, and over the lines at its own level that close or continue it.
import type { Declaration } from '../model/spans.ts'
import { isOnlyAttribute, readHead } from './symbols.ts'
import { startsWithTypes } from './typed-declarations.ts'

/** Stands for each character of a string, whose lines say nothing by their indentation. */
export const IN_STRING = '\0'

/** A closing bracket, a brace on a line of its own, Rust's `where`, Ruby's `end`, or a label that Go sets further left. */
const CONTINUATION = /^(?:[)\]}>{]|(?:where|end|rescue|ensure)\b|\w+:$)/
const PREPROCESSOR = /^#(?!!?\[)/
/** C++ sets these as far left as their class. */
const ACCESS_LABEL = /^(?:public|protected|private)(?: \w+)?:$/
/** What stands at the top of a file and declares nothing of its own. */
const PREAMBLE =
  /^(?:(?:pub(?:\(\w+\))? )?(?:use|mod \w+;)|import|from|package|using|require\w*|include|extern crate|declare|namespace [\w\\.]+;|#!\[|<\?php)(?!\w)/
const NESTED_IN_FUNCTION = /^(?:async )?(?:def|fn|func|function|class) \w/
/** A field, property or constant: the last name before `=` or the closing `;`. In a Go struct or group, the first. */
const STORED_VALUE = /^[^(=]*?(\w+) *(?:=(?![=>])|;$)/
const GO_MEMBER = /^(\w+) +[\w*[][^{]*$/

interface Open extends Declaration {
  indent: number
  isFunction: boolean
  /** Only attributes or decorators have been seen of it so far. */
  isPending: boolean
  isDeclaration: boolean
}

/** `lines` have no comments, and their strings are filled with `IN_STRING`. */
export function findIndentedDeclarations(lines: string[], extension: string): Declaration[] {
  const isTyped = startsWithTypes(extension)
  let nameLine = -1
  const blocks: Open[] = []
  const open: Open[] = []
  for (const [line, text] of lines.entries()) {
    const code = text.trim()
    if (!code || PREPROCESSOR.test(code) || (isTyped && ACCESS_LABEL.test(code))) continue
    const indent = text.length - text.trimStart().length
    const isOnlyString = !code.replaceAll(IN_STRING, '')
    const continues =
      line <= nameLine || text.startsWith(IN_STRING) || isOnlyString || (CONTINUATION.test(code) && !isKey(code, open))
    if (!text.startsWith(IN_STRING)) {
      const isOver = (block: Open) =>
        block.indent > indent || (block.indent === indent && !continues && !block.isPending)
      while (open.length > 0 && isOver(open.at(-1)!)) open.pop()
    }

    let block = open.at(-1)
    if (!continues && !(block?.isPending && block.indent <= indent)) {
      const isFunction = block?.isFunction ?? false
      block = { name: undefined, span: [line, line], indent, isFunction, isPending: true, isDeclaration: false }
      blocks.push(block)
      open.push(block)
    }
    if (block?.isPending && block.indent === indent && !continues && !isOnlyAttribute(code)) {
      const head = readHead(lines, line, extension)
      const { signature } = head
      nameLine = head.nameLine
      block.isPending = false
      block.name = head.name ?? (STORED_VALUE.exec(signature) ?? (isTyped ? null : GO_MEMBER.exec(signature)))?.[1]
      block.receiver = head.receiver
      block.isDeclaration = block.isFunction ? NESTED_IN_FUNCTION.test(code) : !PREAMBLE.test(code)
      block.isFunction ||= head.isFunction
    }
    for (const around of open) around.span[1] = line + 1
  }
  return blocks
    .filter(({ isDeclaration }) => isDeclaration)
    .map(({ name, receiver, span }) => ({ name, receiver, span }))
}

/** `name:` is a label only within a function. Elsewhere, as in YAML, it opens a block of its own. */
const isKey = (code: string, open: Open[]): boolean => /^\w+:$/.test(code) && !open.at(-1)?.isFunction
