// The steps that build an artifact from a file. Files in `.contextia/` and the presets' files share them.
import { type Artifact, type ArtifactType, KINDS } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { stemOf } from '../model/paths.ts'
import { fromParseError } from './diagnostics.ts'
import type { Frontmatter } from './frontmatter.ts'
import { readOutline } from './outline.ts'
import { ParseError } from './yaml-node.ts'

export function blankArtifact(file: string, type: ArtifactType, { body, bodyLine }: Frontmatter): Artifact {
  const lists = { links: [], paths: [], tags: [], triggers: [], keys: [], custom: [] }
  const outline = { headings: [], sections: [], start: 0, blockEnds: [] }
  const idAt = { line: 1, column: 1 }
  return { id: '', type, title: '', file, idAt, always: false, required: false, ...lists, body, bodyLine, outline }
}

/**
 * Sets the artifact's outline and title. Returns false if the file has no title, so that its name had to serve as one.
 */
export function addOutline(artifact: Artifact): boolean {
  // A log or another tool's file may open with its first part, such as "## Purpose", rather than with a title.
  const mayLackTitle = KINDS[artifact.type].informal || artifact.preset
  const isHeadingTitle = !mayLackTitle || /^\s*(?:<!--[^>]*>\s*)*(?:# |\S.*\n=)/.test(artifact.body)
  artifact.outline = readOutline(artifact.body, artifact.title || (isHeadingTitle ? undefined : ''))
  const title = artifact.title || (isHeadingTitle && artifact.outline.headings[0]?.text)
  artifact.title = title || stemOf(artifact.file)
  return Boolean(title)
}

/**
 * Runs `read`, and turns a `ParseError` into a diagnostic, so that one bad field does not stop the others being read.
 */
export function catchParseError(file: string, diagnostics: Diagnostic[], read: () => unknown): void {
  try {
    read()
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    diagnostics.push(fromParseError(file, error))
  }
}

/** Keeps an artifact whose frontmatter can't be read, so that one mistake doesn't break every link to it. */
export function markDamaged(artifact: Artifact, text: string): void {
  artifact.damaged = true
  artifact.id ||= /^id:[ \t]*["']?([^\s"']+)/im.exec(text)?.[1] ?? ''
}
