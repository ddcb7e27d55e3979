// Which artifacts define a requirement ID such as `FR-001`.
import { type Artifact, hasRetiredStatus, KINDS } from '../model/artifact.ts'
import { append, lazy } from '../model/maps.ts'
import { leadingRequirementId } from '../parse/section-names.ts'

/**
 * Whether an artifact's requirement IDs are likely defined elsewhere: tasks, plans and logs only quote them, and a
 * retired artifact's have moved to its successor.
 */
const onlyQuotesRequirements = (artifact: Artifact): boolean =>
  /^(task|plan|log|proposal)$/.test(artifact.type) || hasRetiredStatus(artifact)

const withoutLastNumber = (id: string): string => id.toLowerCase().replace(/\d+$/, '')

export function createRequirementLookup(artifacts: Artifact[]): (id: string) => Artifact[] {
  const definers = lazy(() => {
    const byId = new Map<string, Artifact[]>()
    for (const artifact of artifacts) {
      const ids = artifact.outline.sections.flatMap(({ label }) => leadingRequirementId(label)?.toLowerCase() ?? [])
      for (const id of new Set(ids)) append(byId, id, artifact)
    }
    return byId
  })
  // The prefixes of artifact IDs, such as `spec-`, are never looked up as requirements. Otherwise a table of contents
  // that still lists a deleted `SPEC-7` would keep links to it from breaking.
  const artifactSeries = lazy(
    () =>
      new Set([
        ...artifacts.filter(({ id }) => /\d$/.test(id)).map(({ id }) => withoutLastNumber(id)),
        ...Object.values(KINDS).flatMap(({ prefix }) => (prefix ? `${prefix.toLowerCase()}-` : [])),
      ]),
  )
  return (id) => {
    if (!/-\d/.test(id) || artifactSeries().has(withoutLastNumber(id))) return []
    const all = definers().get(id.toLowerCase()) ?? []
    const defining = all.filter((artifact) => !onlyQuotesRequirements(artifact))
    return defining.length > 0 ? defining : all
  }
}
