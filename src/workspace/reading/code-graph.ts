// Reads the import graph. Only the `explore` profile asks for it.
import { LIMITS } from '../../model/limits.ts'
import { isModule, readModule } from '../../parse/imports.ts'
import { extensionOf } from '../../parse/languages.ts'
import { type CodeGraph, linkCode } from '../../rank/code-map.ts'
import { createImportResolver } from '../../rank/specifiers.ts'
import type { Files } from '../files/files.ts'
import type { Layout } from '../listing/layout.ts'
import { cached, type Parsing } from './parsed-files.ts'
import { createAliasResolver } from './tsconfig.ts'

export function readCodeGraph(files: Files, parsing: Parsing, layout: Layout): CodeGraph {
  const modules = layout.files.filter(isModule).flatMap((file) => {
    const purpose = `module ${extensionOf(file)}`
    const request = { file: layout.actual.get(file) ?? file, purpose, maxBytes: LIMITS.codeBytes }
    const result = parsing.read(request, (text = '') =>
      cached(parsing, `${purpose} ${text}`, () => readModule(file, text)),
    )
    return 'value' in result ? { ...result.value, file } : []
  })
  const projectFiles = new Set(layout.files)
  const has = (file: string) => projectFiles.has(file)
  return linkCode(modules, createImportResolver(has, createAliasResolver(files, has)))
}
