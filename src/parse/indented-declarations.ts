// Finds declarations by indentation, in every language but JavaScript and TypeScript. A declaration runs from its first
// line over all lines that are indented further, and over those at its own level that close or continue it.
import type { Declaration } from '../model/spans.ts'
import { isOnlyAttribute, readHead } from './symbols.ts'
import { startsWithTypes } from './typed-declarations.ts'

/** Replaces each character of a string literal, so that the indentation of a multi-line string is ignored. */
export const IN_STRING = '\0'

/**
 * A line that continues a block at the block's own indentation: a closing bracket, an opening brace, Rust's `where`,
 * Ruby's `end`, or a Go label.
 */
const CONTINUATION = /^(?:[)\]}>{]|(?:where|end|rescue|ensure)\b|\w+:$)/
const PREPROCESSOR = /^#(?!!?\[)/
/** In C++, `public:` and the like are indented no further than their class. */
const ACCESS_LABEL = /^(?:public|protected|private)(?: \w+)?:$/
/** Imports, package clauses and similar lines at the top of a file, which are not declarations. */
const PREAMBLE =
  /^(?:(?:pub(?:\(\w+\))? )?(?:use|mod \w+;)|import|from|package|using|require\w*|include|extern crate|declare|namespace [\w\\.]+;|#!\[|<\?php)(?!\w)/
const NESTED_IN_FUNCTION = /^(?:async )?(?:def|fn|func|function|class) \w/
/** A field, property or constant: the last name before `=` or the closing `;`. In a Go struct or group, the first. */
const STORED_VALUE = /^[^(=]*?(\w+) *(?:=(?![=>])|;$)/
const GO_MEMBER = /^(\w+) +[\w*[][^{]*$/

/** A block of lines whose end has not been seen yet. */
interface OpenBlock extends Declaration {
  indent: number
  isFunction: boolean
  /** So far the block has only attributes or decorators. */
  isPending: boolean
  isDeclaration: boolean
}

/** `lines` have no comments, and their strings are filled with `IN_STRING`. */
export function findIndentedDeclarations(lines: string[], extension: string): Declaration[] {
  const isTyped = startsWithTypes(extension)
  let nameLine = -1
  const blocks: OpenBlock[] = []
  const open: OpenBlock[] = []
  for (const [line, text] of lines.entries()) {
    const code = text.trim()
    if (!code || PREPROCESSOR.test(code) || (isTyped && ACCESS_LABEL.test(code))) continue
    const indent = text.length - text.trimStart().length
    const isOnlyString = !code.replaceAll(IN_STRING, '')
    const continues =
      line <= nameLine || text.startsWith(IN_STRING) || isOnlyString || (CONTINUATION.test(code) && !isKey(code, open))
    if (!text.startsWith(IN_STRING)) {
      const isOver = (block: OpenBlock) =>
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
const isKey = (code: string, open: OpenBlock[]): boolean => /^\w+:$/.test(code) && !open.at(-1)?.isFunction
