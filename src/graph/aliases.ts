// The other names of an artifact, such as `task-7` for `TASK-007`, or `ADR-0002` for `ui/ADR-0002`.
import type { Artifact } from '../model/artifact.ts'
import { append } from '../model/maps.ts'

export const aliasKey = (name: string): string => name.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '')

/** Returns a function that finds every artifact with a given alias. */
export function createAliasLookup(artifacts: Artifact[]): (name: string) => Artifact[] {
  const byAlias = new Map<string, Artifact[]>()
  for (const artifact of artifacts) {
    for (const key of new Set(artifact.aliases?.map(aliasKey))) append(byAlias, key, artifact)
  }
  return (name) => (byAlias.size > 0 && byAlias.get(aliasKey(name))) || []
}
