import { type Artifact, ARTIFACT_TYPES, type ArtifactType, CONTEXTIA_FOLDER, KINDS } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { stemOf } from '../model/paths.ts'
import { addOutline, blankArtifact, catchParseError, markDamaged } from './artifact-steps.ts'
import { withoutCode } from './blocks.ts'
import { fromParseError, missingField, unknownType } from './diagnostics.ts'
import { readField } from './fields.ts'
import { type Frontmatter, splitFrontmatter } from './frontmatter.ts'
import { flatten, isEmpty } from './values.ts'
import { conflictError } from './yaml.ts'

export interface Parsed {
  artifact?: Artifact
  diagnostics: Diagnostic[]
}

export const isArtifactName = (file: string): boolean =>
  /\.(md|markdown)$/i.test(file) && !/(^|\/)(_[^/]*|readme\.[a-z]+)$/i.test(file)

/** Reads a Markdown file that lies in a `.contextia/` folder. */
export function parseArtifact(file: string, text: string): Parsed {
  const split = splitFrontmatter(text)
  const fields = (split.map?.fields ?? []).filter(({ value }) => !isEmpty(value))
  const inferred = inferFromPath(file)
  const declared = fields.find(({ name }) => name === 'type')
  const type =
    ARTIFACT_TYPES.find((name) => name !== 'doc' && declared && name === flatten(declared.value).toLowerCase()) ??
    inferred.type
  if (!type) return { diagnostics: [split.error ? fromParseError(file, split.error) : unknownType(file)] }

  const artifact = blankArtifact(file, type, split)
  const found: Diagnostic[] = []
  const task = type === 'plan' ? stemOf(file) : inferred.task
  if (task) artifact.task = task
  artifact.keys = fields.map(({ name }) => name)

  // `ttl` counts from `date`, wherever that stands.
  for (const field of fields.toSorted((a, b) => Number(a.name === 'ttl') - Number(b.name === 'ttl'))) {
    catchParseError(file, found, () => readField(artifact, field, found))
  }
  const conflict = findConflict(split)
  const error = split.error ?? (conflict && conflictError(conflict))
  if (error) found.push(fromParseError(file, error))
  if (split.error) markDamaged(artifact, text)

  if (type === 'identity') artifact.id = 'identity'
  else if (KINDS[type].informal) artifact.id ||= file
  const isTitled = addOutline(artifact)
  if (!split.error && !KINDS[type].informal) {
    const missing = [artifact.keys.includes('id') ? [] : ['id'], isTitled ? [] : ['title']].flat()
    found.push(...missing.map((field) => missingField(file, type, field)))
  }
  return { ...(artifact.id && { artifact }), diagnostics: found }
}

/** Reads a linked Markdown file that is not an artifact. Errors in its frontmatter are ignored. */
export function parseDocument(file: string, text: string): Artifact {
  const split = splitFrontmatter(text, ['title', 'summary', 'description'])
  const artifact = { ...blankArtifact(file, 'doc', split), id: file }
  for (const field of split.map?.fields ?? []) if (!isEmpty(field.value)) readField(artifact, field, [])
  addOutline(artifact)
  return artifact
}

/** A placeholder artifact for a linked file whose content is never read. */
export const opaqueDocument = (file: string): Artifact => ({
  ...blankArtifact(file, 'doc', { body: '', bodyLine: 1 }),
  id: file,
  title: file,
  opaque: true,
})

/** The line of a merge conflict in a body, outside the code blocks that may show one on purpose. */
function findConflict({ body, bodyLine }: Frontmatter): number | undefined {
  if (!body.includes('\n>>>>>>> ')) return undefined
  const index = withoutCode(body.split('\n')).findIndex((line) => line.startsWith('<<<<<<< '))
  return index < 0 ? undefined : bodyLine + index
}

/** The type, and perhaps the task, that follow from a file's path under `.contextia/`. */
function inferFromPath(file: string): { type?: ArtifactType; task?: string } {
  const path = file.slice(file.lastIndexOf(`${CONTEXTIA_FOLDER}/`) + CONTEXTIA_FOLDER.length + 1)
  for (const type of ARTIFACT_TYPES) {
    const { pathPattern, folder } = KINDS[type]
    const match = pathPattern?.exec(path)
    if (match || (folder && path.toLowerCase().startsWith(`${folder}/`)))
      return { type, task: match?.[1] ?? match?.[2] }
  }
  return {}
}
