import type { Documents } from '../graph/targets.ts'
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { memoizeWeakly, toSet } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { isWithin } from '../model/paths.ts'
import { isArtifactName, opaqueDocument, parseArtifact, type Parsed, parseDocument } from '../parse/artifact.ts'
import { presetOf } from '../sources/presets.ts'
import type { Files } from './files.ts'
import { explainAbsence, type Layout } from './layout.ts'
import { type Parsing, readMarkdown } from './parsed-files.ts'

export interface ArtifactFiles {
  /** Those under `.contextia/` and those of the sources, sorted by path. */
  artifacts: Artifact[]
  /** Other Markdown is read only when a link names it. */
  documents: Documents
  /** One for each file that has been read so far. */
  digests: string[]
  /** Whether `whyAbsent` has been called. The result then depends on more than the project's files. */
  hasLookedOutside: () => boolean
}

const listOwnArtifacts = memoizeWeakly((files: string[]) =>
  files.filter((file) => isWithin(file, CONTEXTIA_FOLDER) && isArtifactName(file)),
)

/** Reads all artifacts. Errors in a file are added to `diagnostics` when it is read, which for a document is later. */
export function readArtifacts(
  files: Files,
  parsing: Parsing,
  layout: Layout,
  diagnostics: Diagnostic[],
): ArtifactFiles {
  const digests: string[] = []
  function read(file: string, purpose: string, parse: (text: string) => Parsed): Artifact | undefined {
    const parsed = readMarkdown(parsing, { file, actual: layout.actual.get(file) ?? file }, purpose, parse)
    diagnostics.push(...parsed.diagnostics)
    digests.push(parsed.digest)
    return parsed.artifact
  }

  const own = listOwnArtifacts(layout.files).map((file) => read(file, 'artifact', (text) => parseArtifact(file, text)))
  const fromSources = layout.presetFiles.map((place) =>
    read(place.file, JSON.stringify(place), (text) => presetOf(place.source).parse(text, place)),
  )
  const readDocument = (file: string) =>
    read(file, 'document', (text) => ({ artifact: parseDocument(file, text), diagnostics: [] }))

  let hasLookedOutside = false
  const projectFiles = toSet(layout.files)
  return {
    artifacts: [...own, ...fromSources]
      .filter((artifact) => artifact !== undefined)
      .sort((a, b) => byCodeUnit(a.file, b.file)),
    documents: {
      has: (file) => projectFiles.has(file),
      read: (file) => (isMarkdown(file) && readDocument(file)) || opaqueDocument(file),
      whyAbsent(path) {
        hasLookedOutside = true
        return explainAbsence(files, path)
      },
    },
    digests,
    hasLookedOutside: () => hasLookedOutside,
  }
}
