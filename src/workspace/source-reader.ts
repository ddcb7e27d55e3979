// Reads what implicit links need from source files (citations in comments, declared names), and the tests in them.
// A file is read only when it is asked for.
import type { SourceReader } from '../graph/implicit-links.ts'
import type { Config } from '../model/config.ts'
import { LIMITS } from '../model/limits.ts'
import { memoize } from '../model/maps.ts'
import type { Test } from '../model/test.ts'
import { findCitations, findCitationShapes, findDeclaredNames } from '../parse/citations.ts'
import { isModule } from '../parse/imports.ts'
import { extensionOf, syntaxOf } from '../parse/languages.ts'
import { findTests } from '../parse/tests/tests.ts'
import type { Layout } from './layout.ts'
import type { Reader } from './reader.ts'

export function createSourceReader(
  read: Reader,
  layout: Layout,
  { commentSyntax }: Config,
): SourceReader & { testsIn: (file: string) => Test[] } {
  function parse<T>(file: string, purpose: string, use: (text: string) => T): T {
    const request = { file: layout.actual.get(file) ?? file, purpose, maxBytes: LIMITS.codeBytes }
    const result = read(request, (text = '') => use(text))
    return 'value' in result ? result.value : use('')
  }
  const namesIn = memoize((file: string) =>
    parse(file, 'names', (text) => [findCitationShapes(text), findDeclaredNames(text, isModule(file))] as const),
  )
  return {
    files: layout.codeFiles,
    shapesIn: (file) => namesIn(file)[0],
    declaredIn: (file) => namesIn(file)[1],
    testsIn: memoize((file: string) => {
      const extension = extensionOf(file)
      const syntax = syntaxOf(extension)
      return syntax ? parse(file, 'tests', (text) => findTests(text, extension, syntax)) : []
    }),
    citationsIn(file) {
      const extension = extensionOf(file)
      const purpose = `citations ${JSON.stringify(commentSyntax)}`
      return parse(file, purpose, (text) => findCitations(text, extension, syntaxOf(extension, commentSyntax)!))
    },
  }
}
