// Reviews and the baseline may store a section under a name made from its heading's raw Markdown (`sourceName`). These
// functions convert such a target to the section's `name`.
import type { Reviews } from './fingerprints.ts'
import type { Graph } from './graph.ts'

export function respellTarget(graph: Graph, stored: string): string {
  const found = stored.includes('#') && graph.resolve(stored, '')
  const isSourceName = found && found.kind === 'artifact' && found.section && found.section.sourceName === found.label
  return isSourceName ? `${found.head}#${found.section!.name}` : stored
}

export const respellReviews = (graph: Graph, reviews: Reviews): Reviews =>
  new Map([...reviews].map(([target, accepted]) => [respellTarget(graph, target), accepted]))
