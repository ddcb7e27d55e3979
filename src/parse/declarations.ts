// Where the declarations of a source file start and end, and which of them an annotation belongs to.
import type { Declaration } from '../model/spans.ts'
import { blankOut, findComments, findStrings } from './comments.ts'
import { findIndentedDeclarations, IN_STRING } from './indented-declarations.ts'
import type { Syntax } from './languages.ts'
import { findScriptDeclarations } from './script-declarations.ts'

export interface SourceOutline {
  /** Each span includes the comments right above the declaration. An outer declaration comes before those within it. */
  declarations: Declaration[]
  /** What a comment on this line is about: a declaration, the whole file, or undefined if that is unclear. */
  subjectAt(line: number): Declaration | 'file' | undefined
}

export function readSourceOutline(text: string, extension: string, syntax: Syntax): SourceOutline {
  const lines = text.split('\n')
  const comments = findComments(text, extension, syntax)
  const code = blankOut(text, comments).split('\n')
  const fromTree = syntax === 'script' ? findScriptDeclarations(text, extension) : undefined
  // A docstring, or Rust's `//!`, describes the declaration around it. Other comments describe what follows them.
  const innerDocs = comments.filter(
    ({ from }) => /^(["']|\/[/*]!)/.test(text.slice(from, from + 3)) && syntax !== 'script',
  )
  const strings = syntax === 'script' ? [] : findStrings(text, syntax)
  const maskedLines = () =>
    blankOut(blankOut(blankOut(text, comments), strings, IN_STRING), innerDocs, IN_STRING).split('\n')
  const found = fromTree ?? findIndentedDeclarations(maskedLines(), extension)

  const withoutInnerDocs = blankOut(text, innerDocs).split('\n')
  const isLeadingComment = (line: number) => !code[line]!.trim() && Boolean(withoutInnerDocs[line]!.trim())
  const declarations = found.map(({ span: [start, end], ...names }): Declaration => {
    while (start > 0 && isLeadingComment(start - 1)) start--
    return { ...names, span: [start, end] }
  })
  const startingAt = new Map(found.map(({ span }, index) => [span[0], declarations[index]!] as const).reverse())

  return {
    declarations,
    subjectAt(line) {
      if (line < (declarations[0]?.span[0] ?? lines.length)) return 'file'
      let next = line
      while (next < lines.length && !code[next]!.trim()) next++
      const below = isLeadingComment(line) ? startingAt.get(next) : undefined
      return below ?? declarations.findLast(({ span }) => span[0] <= line && line < span[1])
    },
  }
}
