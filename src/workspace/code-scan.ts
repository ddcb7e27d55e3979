// Finds the annotations in all of a project's code.
import type { Annotation } from '../model/annotation.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Scanner } from '../parse/annotations.ts'
import type { Files } from './files.ts'
import type { Layout } from './layout.ts'
import { type Parsing, readAnnotations } from './parsed-files.ts'

/** Gives the annotations by file, for the files that have any. */
export type CodeScan = (
  layout: Pick<Layout, 'codeFiles' | 'actual'>,
  scanner: Scanner,
  diagnostics: Diagnostic[],
) => Map<string, Annotation[]>

/**
 * Nearly all files of a large project have no annotation. A later scan passes over those by their version alone, which
 * is several times as quick as finding them in the cache of scans.
 */
export function createCodeScan(
  files: Files,
  parsing: Parsing,
  onProgress?: (done: number, total: number) => void,
): CodeScan {
  /** The version of each file that had neither an annotation nor a diagnostic. */
  const plainVersions = new Map<string, string>()
  let scannerKey = ''

  return ({ codeFiles, actual }, scanner, diagnostics) => {
    if (scanner.key !== scannerKey) plainVersions.clear()
    scannerKey = scanner.key
    const annotations = new Map<string, Annotation[]>()
    let done = 0
    for (const file of codeFiles) {
      onProgress?.(++done, codeFiles.length)
      const path = actual.get(file) ?? file
      const info = files.info(path)
      if (info?.version && info.version === plainVersions.get(file)) continue
      const faults = diagnostics.length
      const found = readAnnotations(parsing, scanner, { file, actual: path, info }, diagnostics)
      if (found.length > 0) annotations.set(file, found)
      else if (info?.version && diagnostics.length === faults) plainVersions.set(file, info.version)
    }
    return annotations
  }
}
